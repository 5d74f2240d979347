"""The one rule for what the log and the commands print: text stays text, in any encoding."""

import io
import sys
import unicodedata

_LAYOUT = "\n\t\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"


def as_text(text: str) -> str:
    """Return text in which whatever a terminal would obey or hide is spelled out, as in `\\x1b`.

    Line breaks, tabs, spaces and the joiners that scripts and emoji need stay as they are.
    """
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _LAYOUT or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


def say(text: object = "", *, err: bool = False) -> None:
    """Print a line of a command's output, to standard error with `err`."""
    if stream := sys.stderr if err else sys.stdout:
        print(as_text(str(text)), file=stream, flush=True)


def tolerate_any_text() -> None:
    """Have standard output spell out what its encoding lacks, as standard error does, and not raise."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
