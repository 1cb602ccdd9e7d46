"""Turns a file's bytes into plain numbered lines or JSON, whichever program saved it."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import Any, TextIO

from golfsolve.errors import InputError, quoted

Lines = list[tuple[int, str]]  # each with its number in the file

LARGEST_TEXT = 1_000_000  # bytes, for boards and moves
LONGEST_LINE = 1 << 16  # characters, in files that are read as a stream
_MOST_WRITTEN = 50_000  # characters of a board or of moves, not counting comments

# Turns word processors' dashes into `-`, and deletes invisible marks.
_PLAIN = str.maketrans("\u2010\u2012\u2013\u2014\u2212", "-----", "\ufeff\u200b\u200e\u200f\x1a")
_COLOUR = re.compile("\x1b\\[[0-9;]{0,20}m")
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_NUMBER_SIGN = re.compile(r"\b(col|column|pile|stack|place|row|move)(\.?\s*)#(?=\s?[0-9])", re.I)
_JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"]|[0-9]+\s*,|$))')


def encoding_of(start: bytes) -> str:
    """Return the codec for a file that begins with these bytes: UTF-8, UTF-16 or UTF-32.

    No other encoding is needed: cards and moves are ASCII, apart from Unicode's suit symbols.
    Callers decode with `errors="replace"`, so a title in an old code page does no harm.
    """
    return json.detect_encoding(start)


def decode(content: str | bytes) -> str:
    """Return a small file as text with `\\n` line ends, and refuse a huge or a binary one."""
    if not isinstance(content, str | bytes):
        raise InputError(f"expected text, not a {type(content).__name__}")
    if len(content) > LARGEST_TEXT:
        raise InputError("it is over 1 MB, which is too large for a board or a list of moves")
    if isinstance(content, bytes):
        content = content.decode(encoding_of(content), errors="replace")
    require_text(content)
    return _LINE_END.sub("\n", plain(content))


def short_lines(file: TextIO, of_what: str) -> Iterator[str]:
    """Yield a file's lines, and refuse one so long that it might fill the memory.

    `of_what` names the kind of file in that error.
    """
    for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE), ""), 1):
        if len(line) == LONGEST_LINE:
            require_text(line)
            raise InputError(f"the line is far too long for {of_what}", number)
        yield line


def require_text(text: str) -> None:
    """Refuse the content of a binary file."""
    if "\0" in text:
        raise InputError("it is not a text file: save it as plain text or CSV")


def plain(text: str) -> str:
    """Remove colour codes and invisible marks, and turn word processors' dashes into `-`."""
    return _COLOUR.sub("", text.translate(_PLAIN))


def typed_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield numbered lines without their `#` comments. Blank lines are kept.

    A line that is only a comment is left out. The `#` of `column #3` starts no comment.
    """
    written = 0
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        content, comment_mark, _ = _NUMBER_SIGN.sub(r"\1\2 ", line).partition("#")
        if content.strip(' \t",;'):
            written += len(content)
            if written > _MOST_WRITTEN:
                raise InputError("there is far more here than any game needs", number)
            yield number, unicodedata.normalize("NFKC", content)
        elif not comment_mark:
            yield number, ""


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def json_values(text: str) -> list[Any]:
    """Parse JSON that may be several values in a row, as our output for several games is."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    values, end = [], 0
    try:
        while start := re.compile(r"\S").search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON: {error.msg}", error.lineno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("its JSON is nested too deeply, or has too long a number") from None
    return values


def read_json(text: str, variant_name: str | None) -> Any:
    """Parse JSON, and return its one value, or the one of several whose `variant` is this name."""
    values = json_values(text)
    if len(values) == 1:
        return values[0]
    results = [value for value in values if isinstance(value, dict)]
    own = [result for result in results if result.get("variant") == variant_name]
    if len(own) == 1:
        return own[0]
    if results and all(each.get("position") == results[0].get("position", 0) for each in results):
        return {"variant": results[0].get("variant"), "position": results[0]["position"]}
    raise InputError(f"it has several JSON values, and not just one for {variant_name or 'a game'}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, and refuse a repeated key, whose first value would be lost."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"its JSON has {quoted(key)} twice")
        fields[key] = value
    return fields
