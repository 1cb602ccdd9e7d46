"""The two ways a request can fail, and how users' text is quoted in the message."""


class InputError(ValueError):
    """The request or a file is wrong. The message names the cause."""


class RunError(RuntimeError):
    """The request was sound, but the disk, the memory or the cluster let it down."""


def printable(text: object) -> str:
    """Spell out control characters, so that users' text cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def quoted(text: object, limit: int = 40) -> str:
    """A short, printable quotation of something that the user gave us."""
    whole = str(text)
    return f"'{printable(whole[:limit])}{'...' if len(whole) > limit else ''}'"


def located(cause: str, file: str | None = None, line: int | None = None) -> InputError:
    """An error that says where its cause is, as far as that is known."""
    place = [printable(file)] if file else []
    if line:
        place.append(f"line {line}")
    return InputError(f"{', '.join(place)}: {cause}" if place else cause)


def counted(number: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
