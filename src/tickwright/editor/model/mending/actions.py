"""What scenes say after an input action has a new name."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import partial

from tickwright.editor.model.mending.renames import Renames
from tickwright.editor.model.mending.scenes import reworded
from tickwright.editor.model.tabs import is_prefab_path
from tickwright.scene_files.model import SceneDocument

_FIELDS = {(owner, "action") for owner in ("action", "walk", "drive", "rebind")}
"""The engine's bricks and widgets that name an action."""


def _renamed(old: str, new: str, path: str, document: SceneDocument) -> SceneDocument:
    def reword(text: str, keys: tuple[str, ...]) -> str:
        return new if keys[-2:] in _FIELDS and unicodedata.normalize("NFC", text) == old else text

    return reworded(document, reword, is_prefab=is_prefab_path(path))


class ActionRenames(Renames):
    def rename(self, old: str, new: str, profile: str, contents: tuple[bytes, bytes]) -> bool:
        """Write the file of actions, with what it holds and is to hold, and mend the scenes in one step."""
        self._doubts, scenes = [], self._scenes()
        change = self._of_scenes(
            partial(_renamed, old, new), {"", *scenes, *self._library.paths("scene", "prefab")}
        )
        change.texts[profile] = contents
        self._doubts += self._uses(old)
        self._doubts += [
            f"{path} still has the text {old!r}, in a field that may not be an action."
            for path, document in scenes.items()
            if _has_own_field(old, document)
        ]
        return self._do(f"Rename the action {old}", change)

    def tell_of_users(self, name: str) -> None:
        """List what names an action that has gone."""
        users = (path for path, doc in self._scenes().items() if _renamed(name, "", path, doc) is not doc)
        self._doubts = [f"{path} still uses the action {name!r}." for path in users]
        self._doubts += self._uses(name)
        self._tell_of_doubts()

    def _uses(self, name: str) -> Iterator[str]:
        return self._mentions(name, self._library.paths("script", "map"), f"the action {name!r}")


def _has_own_field(name: str, document: SceneDocument) -> bool:
    """Tell whether a field of one of the game's own classes holds a name."""

    def blank(text: str, keys: tuple[str, ...]) -> str:
        return "" if text == name and any(":" in key for key in keys) else text

    return reworded(document, blank) is not document
