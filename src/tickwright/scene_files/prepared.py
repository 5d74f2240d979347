"""What `game.assets` makes of a scene file. The code that reads one is imported on first use."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tickwright.assets.loader import Loader, Source, register
from tickwright.files.spelling import fold

if TYPE_CHECKING:
    from tickwright.scene_files.model import SceneDocument
    from tickwright.scene_files.problem import Problem


@dataclass(frozen=True, eq=False)
class PreparedScene:
    """A scene file or a prefab whose prefabs, map, pictures and sounds are in memory."""

    source: str
    document: SceneDocument
    expanded: SceneDocument
    warnings: tuple[Problem, ...]
    """What expanding the prefabs had to say."""


def _is_scene(source: Source) -> bool:
    data = source.read_json()
    return isinstance(data, dict) and any(fold(key) == "entities" for key in data)


def _read(source: Source) -> PreparedScene:
    from tickwright.scene_files.loaders import prepare

    return prepare(source)


register(Loader(PreparedScene, "a scene", (".json",), _read, claims=_is_scene))
