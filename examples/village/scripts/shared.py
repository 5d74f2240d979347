"""What crosses between the game and its overlay."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    text: str


@dataclass(frozen=True)
class Speech:
    """The dialogue box. It is closed while there is no text."""

    speaker: str = ""
    text: str = ""
    letters: int = 0
    """How much of the text has been typed out."""
    choices: tuple[str, ...] = ()
    selected: int = 0


@dataclass(frozen=True)
class Clicked:
    choice: int
