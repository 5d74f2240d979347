"""Scripts whose annotations name what is imported only for type checkers.

From Python 3.14 such a module needs no `from __future__ import annotations`, and is tested without it.
"""

import json
import sys

import pytest
from support.game_folders import write_folder
from support.tiled import objects, properties, thing, write_map

import tickwright as tw
from tickwright.fields.kinds import EntityLink, Number
from tickwright.scene_files.types import find_type

HEADS = ["from __future__ import annotations", *([""] if sys.version_info >= (3, 14) else [])]
SCRIPTS = """
import dataclasses, os
from typing import TYPE_CHECKING
import tickwright as tw

if TYPE_CHECKING:
    from typing import ClassVar
    from quests import Quest
    from tickwright import Entity

class Init(tw.Script):
    def __init__(self, speed: float = 1, home: Entity | None = None, quest: Quest | None = None) -> None:
        self.speed, self.home = speed, home

class Result(tw.Script):
    def __init__(self, speed: float = 1, home: tw.Entity | None = None) -> os.NoSuchName:
        self.speed, self.home = speed, home

class Fields(tw.Script):
    made: ClassVar[int] = 0
    speed: float = 1
    home: Entity | None = None
    quest: Quest | None = None

@dataclasses.dataclass
class Data(tw.Script):
    speed: float = 1
    home: Entity | None = None
    quest: Quest | None = None
"""
CLASSES = ["Init", "Result", "Fields", "Data"]


@pytest.fixture(params=HEADS)
def folder(request, tmp_path):
    parts = [{"type": f"things:{name}", "speed": "2.5", "home": {"entity": "home"}} for name in CLASSES]
    entities = [{"id": "home", "name": "home"}, *({"components": [part]} for part in parts)]
    given = properties(speed="2.5", home=("object", 1))
    scripted = [thing(number, given, type=name) for number, name in enumerate(CLASSES, 2)]
    write_map(tmp_path, objects(thing(1, name="home"), *scripted))
    files = {
        "config/game.json": '{"startScene": "empty.json"}',
        "empty.json": '{"entities": []}',
        "level.json": json.dumps({"entities": entities}),
        "scripts/things.py": request.param + SCRIPTS,
    }
    return write_folder(tmp_path, files)


@pytest.mark.parametrize("file", ["level.tmx", "level.json"])
def test_they_load_with_their_values(folder, file, caplog):
    with tw.Game.load(folder) as game:
        scene = game.scenes.add("level", file)
        scripts = [entity.get(tw.Script) for entity in scene.query(tw.Script)]
        assert [type(script).__name__ for script in scripts] == CLASSES
        assert {(script.speed, script.home) for script in scripts} == {(2.5, scene.find("home"))}
    assert not caplog.records


def test_the_editor_is_told_their_fields(folder):
    with tw.Game.load(folder) as game:
        found = [find_type(f"things:{name}", game._runtime.folder) for name in CLASSES]
    for info in found:
        assert [type(info.field(name).type) for name in ("speed", "home")] == [Number, EntityLink]
        assert info.field("made") is None
