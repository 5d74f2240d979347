"""What bricks say after an entity has a new name, and which files that concerns."""

from __future__ import annotations

import re
from collections.abc import Mapping

from tickwright.core.errors import ConfigError
from tickwright.editor.model.mending.scenes import reworded, words_in
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.tabs import is_prefab_path
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.model import SceneDocument

_WORD = re.compile(r"""\"[^"]*"|'[^']*'|(?<![\w.])([^\W\d]\w*)(?=\s*\.)""")
_BRACES = re.compile(r"\{\{|\}\}|(\{[^{}]*\})")
_RESERVED = ("other", "and", "or", "not", "true", "false")
_FAMILIES = ("sensors", "controller", "actuators")


class NameMender:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self.doubts: list[str] = []
        self._placed: set[str] = set()
        """The files that are used as prefabs, in whichever folder."""

    def scene(self, path: str, document: SceneDocument) -> SceneDocument:
        def in_expression(text: str) -> str:
            def word(match: re.Match[str]) -> str:
                if match[1] != self.old or self.old == "other":
                    return match[0]
                if self.new.isidentifier() and self.new not in _RESERVED:
                    return self.new
                self.doubts.append(f"{path}: {text!r} is left, as an expression cannot name {self.new!r}.")
                return match[0]

            return _WORD.sub(word, text)

        def reword(text: str, keys: tuple[str, ...]) -> str:
            family = next((key for key in keys[2:] if key in _FAMILIES), "")
            if keys[0] != "bricks" or not family or ":" in keys[-2]:
                return text
            if keys[-1] in ("target", "toward", "to") or (keys[-1], family) == ("name", "sensors"):
                return self.new if text == self.old else text
            if keys[-1] == "property" and family == "sensors" and text.rpartition(".")[0] == self.old:
                return self.new + text[len(self.old) :]
            if keys[-1] == "text":
                return _BRACES.sub(lambda match: in_expression(match[1]) if match[1] else match[0], text)
            return in_expression(text) if keys[-1] == "expression" else text

        return reworded(document, reword, is_prefab=self._is_prefab(path))

    def _is_prefab(self, path: str) -> bool:
        return is_prefab_path(path) or path in self._placed

    def concerned(self, scenes: Mapping[str, SceneDocument], path: str, renamed: SceneDocument) -> set[str]:
        """Return the files in which the old name meant the entity of `path`, and now means nothing.

        A prefab is left as it is while another scene that uses it still has an entity of that name.
        """
        after = {**scenes, path: renamed}
        uses = {each: {*map(normal_path, words_in(doc))} & after.keys() for each, doc in after.items()}
        self._placed = {normal_path(word) for doc in after.values() for word in words_in(doc, "prefab")}
        lost, kept = set[str](), dict[str, str]()
        for each in (each for each in after if each == path or not self._is_prefab(each)):
            reach = [each]
            for user in reach:
                reach += [used for used in sorted(uses[user]) if used not in reach and self._is_prefab(used)]
            if self._is_in(after, reach):
                kept |= dict.fromkeys(reach, each)
            elif path in reach and self._is_in(scenes, reach):
                lost.update(reach)
        shared = lost & kept.keys() - {path}
        for each in sorted(shared):
            if NameMender(self.old, "new_name").scene(each, after[each]) is not after[each]:
                self.doubts.append(f"{each} still names {self.old!r}, because {kept[each]} has one too.")
        return lost - shared

    def _is_in(self, scenes: Mapping[str, SceneDocument], paths: list[str]) -> bool:
        """Tell whether a scene, which is the first path, or a prefab that it spawns has the old name."""

        def read(path: str) -> SceneDocument:
            if path not in scenes:
                raise ConfigError(f"{path} cannot be read.")
            return scenes[path]

        placed = {normal_path(entity.prefab) for path in paths for entity in scenes[path].walk()}
        outlines = (Outline(scenes[path], read) for path in paths if path == paths[0] or path not in placed)
        return any(entity.name == self.old for each in outlines for entity in each.entities.values())


def menders_between(before: Outline, after: Outline) -> list[NameMender]:
    """Return a mender for each name that an edit changes."""
    names = {
        before.entities[id].name: entity.name
        for id, entity in after.entities.items()
        if id in before.entities and before.entities[id].name != entity.name
    }
    return [NameMender(old, new) for old, new in names.items() if old and new]
