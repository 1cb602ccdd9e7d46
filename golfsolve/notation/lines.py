"""Splits a board's text into lines and words, and finds its labels and how it spells its cards.

Nothing here decides where a card lies.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from golfsolve.errors import notice, quoted
from golfsolve.game.cards import UNSEEN, Card, has_suit
from golfsolve.game.variants import Variant
from golfsolve.notation.pasted import pasted_board
from golfsolve.notation.text import Lines, typed_lines
from golfsolve.notation.words import (
    ACE_AS_ONE,
    GAP,
    NUMBERS_FOR_LETTERS,
    Entry,
    join_cards,
    not_a_card,
    read_card,
    read_cards,
)

# The labels that each part of a board may have.
_PILES = {
    "stock": "talon|stock|deck|draw",
    "waste": "foundations?|waste|discards?|hole",
    "unseen": "unseen",
    "tableau": "tableau|columns|rows|board|peaks",
}
_NAMES = "|".join(f"(?P<{pile}>{names})" for pile, names in _PILES.items())
_LABEL = re.compile(
    rf"[\s,;|*#]*(?:{_NAMES})(?: ?pile| cards?)?\b\**\s*"
    r"(?:\((?P<count>[0-9]{1,3})(?: cards?)?\)\s*)?(?P<colon>[:=]\*{0,2}|is\b)?",
    re.IGNORECASE,
)
# `Hole 3` and `Deck 7` are titles, though they start as labels do.
_NUMBERED_TITLE = re.compile(r"[\s,;|]*((hole|board):?|deck|draw)\s+[0-9]+[\s,;|]*", re.IGNORECASE)
_NEXT_PART = re.compile(
    rf"(?<=[\s,;|])(?=(?:{'|'.join(_PILES.values())})(?: pile)?:)|(?<=\])[\s,;]*(?=\[)", re.I
)
_PILE_WORD = r"(?:column|col\.?|pile|stack|row|[ct](?=[0-9]))"
_NUMBER = re.compile(rf"[\s|]*({_PILE_WORD})?\s*([0-9]{{1,2}})(\s*[:)]|\.|(?=[\s,;|]|$))", re.I)
_COUNT = re.compile(r"\s*\(?([0-9]{1,3}) cards?(?: left)?\)?(, next first|, face down)?:?", re.I)
_REMARK = re.compile("(?<=empty): any card starts")  # our own drawings print this
_BORDER = re.compile(r"\s*(```\w*|[-=_*~\u2500]{3,}|\|?( *:?-{3,}:? *\|)+( *:?-{3,}:?)?)\s*")
_JOINED_RANKS = re.compile(r"\b[0-9TJQKA]{3,}\b", re.IGNORECASE)
_SEPARATORS = ",;\t|"
_WORD = re.compile(r"[,;\t|]|[^\s,;|]+")
_BRACKET = re.compile(r"\[|\](?![^\s,;\[\]])")


class Word(NamedTuple):
    """A word, and where it is in the text."""

    text: str
    line: int
    start: int  # characters from the start of the line
    cell: int  # its CSV cell: the number of separators before it


@dataclass
class Line:
    """A line of text without its label. A line with several labels or lists becomes several."""

    number: int
    text: str
    words: list[Word]  # a blank line or a border has none
    pile: str | None = None  # stock, waste, unseen or tableau, if it has that part's label
    label: str = ""  # the label's word, in lower case
    count: int | None = None  # the size that it gives for its pile, as in `Stock (16):`
    is_shuffled: bool = False  # it says that its pile is face down

    @property
    def cells(self) -> int:
        """Count the cells that a spreadsheet would split the line into."""
        return sum(map(self.text.count, _SEPARATORS)) + 1


class Page:
    """A board's lines, and how they spell their cards."""

    def __init__(self, text: str, variant: Variant) -> None:
        self.variant, self.lines = variant, _split(text, variant)
        words = [word.text for line in self.lines for word in line.words]
        cards = [card for word in words for card in read_cards(word) if card not in (GAP, UNSEEN)]
        self.has_suits = 2 * sum(map(has_suit, cards)) > len(cards)
        # A short number is more likely a count, or one of 11 to 13, than two ranks run together.
        others = [word for word in words if not (word.isdigit() and len(word) < 3)]
        joined = [word for word in others if _are_joined_ranks(read_cards(word))]
        self.joins_ranks = len(joined) > sum(word in NUMBERS_FOR_LETTERS[1:] for word in words)
        # Where an Ace is written `1` and a Ten `0`, `10` is two cards.
        has_zeros = any(re.search("(?<!1)0", word) for word in joined)
        self._splits_tens = has_zeros and any(map(ACE_AS_ONE.search, words))

    @property
    def is_a_programs(self) -> bool:
        """Whether the labels are black-hole-solver's, whose format leaves nothing open."""
        labels = {line.label for line in self.lines if line.label} - {"unseen"}
        return labels in ({"foundations"}, {"foundations", "talon"})

    def _cards(self, word: str) -> tuple[Card, ...]:
        """Return a word's cards, or none if it is not spelled as the rest of the page is.

        Among suited cards, `KQ` and `12` are typos. Among bare ranks `12` is a Queen, unless the
        ranks are run together: then it is an Ace and a Two.
        """
        if self.joins_ranks and not self.has_suits:
            word = word.replace("1", "A") if self._splits_tens else ACE_AS_ONE.sub("A", word)
        cards = read_cards(word, bool(self.variant.jokers))
        if self.has_suits:
            return () if _are_joined_ranks(cards) or word in NUMBERS_FOR_LETTERS else cards
        return () if _are_joined_ranks(cards) and ACE_AS_ONE.search(word) else cards

    def read(self, word: Word) -> list[Entry]:
        """Return a word's cards, and refuse any other word."""
        if not (cards := self._cards(word.text)):
            raise not_a_card(word.text, word.line)
        return [Entry(card, word.line, word.text.startswith("<")) for card in cards]

    def entries(self, *lines: Line) -> list[Entry]:
        """Return all the cards in some lines."""
        return [entry for line in lines for word in line.words for entry in self.read(word)]

    def size(self, *lines: Line) -> int:
        """Count the cards and gaps in some lines, passing over any other word."""
        return sum(len(self._cards(word.text)) for line in lines for word in line.words)


def _are_joined_ranks(cards: Sequence[Card]) -> bool:
    return len(cards) > 1 and min(map(len, cards)) == 1


def _split(text: str, variant: Variant) -> list[Line]:
    """Split text into lines, without its titles. Of our own pasted output, keep the drawing."""
    typed = list(typed_lines(text))
    # A lone number, such as a year or a seed, is a title unless other ranks are run together too.
    joins_ranks = len(_JOINED_RANKS.findall(text)) > 1
    lines: list[Line] = []
    has_begun = False
    for number, part, is_in_list in _parts(pasted_board(typed, variant, _is_sentence) or typed):
        line = _labelled(number, part, lines)
        if not has_begun and not line.pile and _is_title(line, joins_ranks):
            notice(f"line {number}, {quoted(part.strip())}, is read as a title")
            # It may be a mistyped label, so the cards below must not continue the pile above.
            above = [each for each in lines if each.pile]
            if above and (above[-1].words or part.rstrip().endswith(":")):
                lines.append(Line(number, "", [], "tableau"))
        elif is_in_list and lines:  # a program wraps a list anywhere
            lines[-1].words += line.words
        elif line.words or line.pile or not _COUNT.match(part):
            has_begun |= bool(line.words) and not line.pile
            lines.append(line)
    return [row for line in lines for row in _as_rows(line, variant)]


def _as_rows(line: Line, variant: Variant) -> list[Line]:
    """Split a list that was wrapped just at the ends of the rows of places, as no program does."""
    rows = [list(words) for _, words in groupby(line.words, lambda word: word.line)]
    widths = variant.layout.row_widths
    if tuple(map(len, rows)) not in (widths, widths[::-1]) or len({*widths}) == 1:
        return [line]
    if line.pile not in (None, "tableau"):
        return [line]
    return [replace(line, words=rows[0]), *(Line(row[0].line, "", row) for row in rows[1:])]


def _parts(lines: Lines) -> Iterator[tuple[int, str, bool]]:
    """Split lines where a label or a list starts, and blank out brackets and borders.

    Each part comes with its line's number, and whether it continues a list in brackets.
    """
    is_in_list = False
    for number, line in lines:
        text = "" if _BORDER.fullmatch(line) else join_cards(_REMARK.sub("", line))
        for part in _NEXT_PART.split(text):
            brackets = _BRACKET.findall(part)
            cards = _BRACKET.sub(" ", re.sub(r"\[\s*\]", GAP, part))
            if cards.strip(" " + _SEPARATORS) or not text.strip(" " + _SEPARATORS):
                yield number, cards, is_in_list and brackets[:1] != ["["]
            elif brackets[-1:] == ["["]:
                yield number, "", False
            is_in_list = brackets[-1] == "[" if brackets else is_in_list


def _labelled(number: int, text: str, earlier: Sequence[Line]) -> Line:
    """Split a line into its label and its words. A count goes to the pile last labelled."""
    line, label = Line(number, text, []), _LABEL.match(text)
    is_prose = label and not label["colon"] and _is_prose(_words(text[label.end() :], number))
    if label and not is_prose and not _NUMBERED_TITLE.fullmatch(text):
        line.pile = next(pile for pile in _PILES if label[pile])
        line.label = label[line.pile].lower()
        line.count = int(label["count"]) if label["count"] else None
        text = _blank_out(text, label.end())
    if count := _COUNT.match(text):
        for each in (each for each in (line, *earlier[::-1]) if each.pile):
            each.count, each.is_shuffled = int(count[1]), count[2] == ", face down"
            text = _blank_out(text, count.end())
            break
    line.words = _words(text, number)
    return line


def _blank_out(text: str, end: int) -> str:
    """Replace the start of a line with spaces, so that the words after it do not move."""
    return re.sub(f"[^{_SEPARATORS}]", " ", text[:end]) + text[end:]


def _words(text: str, line: int) -> list[Word]:
    words, cell = [], 0
    for found in _WORD.finditer(text):
        if found[0] in _SEPARATORS:
            cell += 1
        else:
            words.append(Word(found[0], line, found.start(), cell))
    return words


def _is_title(line: Line, joins_ranks: bool) -> bool:
    """Say whether a line above the tableau is a title, such as `Game 7` or a seed."""
    if re.fullmatch(r"[0-9]{4,20}", line.text.strip(" \t,;")):
        return not joins_ranks
    is_numbered = (number := _NUMBER.match(line.text)) and number[1]
    return not is_numbered and _is_prose(line.words)


def _is_sentence(text: str) -> bool:
    """Say whether a line is prose, and is not about a pile."""
    is_about_a_pile = _LABEL.match(text) or _COUNT.match(text)
    return not is_about_a_pile and _is_prose(_words(join_cards(text), 0))


def _is_prose(words: list[Word]) -> bool:
    """Say whether words are prose, as `Game 7` is.

    A column with a mistyped card must not count as prose, or it would be dropped as a title.
    """
    texts = [word.text for word in words]
    cards = [card for text in texts if (card := read_card(text))]
    others = [text for text in texts if not read_cards(text.strip(":"))]
    is_labelled = len(cards) == len(texts) - 1 and texts[0].endswith(":")
    if is_labelled and (cards[1:] or any(map(has_suit, cards))):
        return False  # a pile under a label that we do not know
    if any(re.search(r"[^\W\d]{3}", text) for text in others):
        return len(cards) <= len(texts) / 2 + 1 and sum(map(has_suit, cards)) < len(texts) / 2
    return bool(texts) and all(len(text) > 3 and text in others for text in texts)


def has_waste_label(text: str) -> bool:
    """Say whether a line starts with a label of the waste. `Hole 3:` is a deal's name instead."""
    label = _LABEL.match(text)
    return bool(label and label["waste"] and (label["colon"] or label["waste"].lower() != "hole"))


def header_numbers(line: Line) -> dict[int, Word]:
    """Return the numbers of a line like `1 2 3` or `Col 1, Col 2`, or nothing for any other line.

    Each number comes with the word at which its heading starts.
    """
    numbers, start = {}, None
    for word in line.words:
        number = _NUMBER.fullmatch(word.text)
        if re.fullmatch(_PILE_WORD, word.text, re.IGNORECASE) and not start:
            start = word
        elif number and int(number[2]) not in numbers:
            numbers[int(number[2])], start = start or word, None
        else:
            return {}
    return {} if start else numbers


class Numbered(NamedTuple):
    """A line like `Col 3: KH 2S`, or like `: KH 2S` as black-hole-solver writes a column."""

    number: int | None
    marks: str  # the word and the punctuation around the number, such as `col:`
    rest: Line


def numbered(line: Line) -> Numbered | None:
    """Split off the number or the colon that a line starts with, if it does."""
    if not (start := _NUMBER.match(line.text) or re.match(r"\s*()()(:)", line.text)):
        return None
    if start[1] and len(line.words) == 1 and read_cards(line.words[0].text):
        return None  # `T5` alone is a Ten and a Five
    text = re.sub("^[,;\t]", "", line.text[start.end() :])
    wrapped = [word for word in line.words if word.line != line.number]
    rest = Line(line.number, text, _words(text, line.number) + wrapped)
    marks = f"{start[1] or ''}{start[3]}".lower()
    return Numbered(int(start[2]) if start[2] else None, marks, rest)
