"""The errors that the engine raises, and the hint that many of them carry."""

import difflib
from collections.abc import Iterable


class TickwrightError(Exception):
    """The base of the engine's own errors. The message is written to be shown as it is."""


class ConfigError(TickwrightError, ValueError):
    """A game folder, setting, binding or scene file cannot be used. Names the file and the cause."""


class AssetError(TickwrightError):
    """An image, font, sound, sheet or map is missing, damaged or too large. Names the file and the cause."""


class SaveError(TickwrightError, OSError):
    """A save cannot be read or written, and its file is as it was. Names the file and the cause."""


class StateError(TickwrightError, ValueError):
    """A state cannot be captured, written or restored, and the game is as it was. Names the cause."""


class WrongThreadError(TickwrightError, RuntimeError):
    """Something that belongs to the game thread was used from another thread."""


class DestroyedError(TickwrightError, RuntimeError):
    """An entity was used after it was destroyed, or a scene after it was removed."""


class GameClosedError(TickwrightError, RuntimeError):
    """The game was closed before it could do what was asked."""


class Cancelled(BaseException):
    """Thrown into a routine that is cancelled, and into whoever awaits it.

    It is not an `Exception`, so that `except Exception` does not keep a cancelled routine alive.
    """


def suggest(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the known name nearest to `name`, or "" when none is near."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.lower(), list(by_lower), n=1, cutoff=0.5)
    return f" Did you mean {by_lower[nearest[0]]!r}?" if nearest else ""
