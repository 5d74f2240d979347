"""What the analyzer reports."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

CODES = {
    "TW001": "A file that Python cannot read",
    "TW101": "Sleeping on the game thread",
    "TW102": "Waiting for a future, a thread, a lock or a queue on the game thread",
    "TW103": "Files on the game thread",
    "TW104": "The network on the game thread",
    "TW105": "A subprocess on the game thread",
    "TW106": "Reading the terminal on the game thread",
    "TW201": "A wait that is never awaited",
    "TW202": "A coroutine that is never awaited",
    "TW203": "asyncio in a routine",
    "TW204": "An async function where the engine calls a plain one",
    "TW301": "Random numbers that the game's seed does not decide",
    "TW302": "A wall clock",
    "TW303": "Arithmetic that differs between machines",
    "TW401": "A force applied once a frame",
    "TW402": "Drawing outside PreRender",
    "TW403": "A game object touched from the UI thread",
    "TW404": "A game object touched from background work",
    "TW501": "A bad setting",
    "TW502": "A bad input profile",
    "TW503": "A bad scene file, prefab or brick",
    "TW504": "An unknown action",
    "TW505": "A missing asset",
    "TW506": "An asset's path in the wrong letter case",
    "TW507": "A map or sprite sheet that cannot be read",
    "TW508": "A brick that relies on an entity, a property or a component that is not there",
    "TW509": "An unknown animation",
    "TW510": "A misspelt class in a map",
    "TW601": "An attribute or an argument that an engine object does not take",
    "TW602": "A value that is not a colour",
    "TW701": "A font that cannot be read",
    "TW702": "Bad markup in a text",
    "TW703": "A translation file that cannot be read, or that has a text twice",
    "TW704": "A missing translation",
    "TW705": "A placeholder that has no value, or that a translation lacks",
    "TW801": "A shader that does not compile",
    "TW802": "A uniform that a shader does not have, or a value that does not fit one",
}
"""Every code and what it stands for. A code never changes its meaning."""


@dataclass(frozen=True, order=True)
class Finding:
    """One mistake. `str` gives `path:line:column: CODE message`.

    `path` is the folder as it was given, joined with the file's place in it. Lines and columns count
    characters from 1. `message` is one line: what is wrong, how it is reached, and how to fix it.
    """

    path: Path
    line: int
    column: int
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.code} {self.message}"

    def to_data(self) -> dict[str, str | int]:
        """Return the finding as `tickwright check --json` writes it."""
        return {
            "path": str(self.path),
            "line": self.line,
            "column": self.column,
            "code": self.code,
            "message": self.message,
        }
