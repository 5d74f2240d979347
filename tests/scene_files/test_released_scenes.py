"""Every scene, prefab and map that release 1.0.0 stored opens whole."""

import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.scene_files import problems_in

import tickwright as tw
from tickwright.logic import Bricks
from tickwright.scene_files.reader import read_scene
from tickwright.scene_files.writer import dump_scene

GAMES = Path(__file__).parents[1] / "released" / "1.0.0" / "games.zip"
with zipfile.ZipFile(GAMES) as archive:
    NAMES = archive.namelist()
SCENES = [name for name in NAMES if name.endswith(".json") and name.split("/")[1] in ("scenes", "prefabs")]
MAPS = [name for name in NAMES if name.endswith(".tmx")]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(GAMES) as archive:
        archive.extractall(folder)
    return folder


def written(folder, entities):
    """Yield each entity's name and its components by type, from the JSON alone."""
    for entity in entities:
        name, parts, below = "", {}, []
        if "prefab" in entity:
            (name, parts), *below = written(
                folder, json.loads((folder / entity["prefab"]).read_text())["entities"]
            )
        for part in entity.get("components", ()):
            parts[part["type"]] = parts.get(part["type"], {}) | part
        yield entity.get("name", name), parts
        yield from below
        yield from written(folder, entity.get("children", ()))


def test_the_release_has_files_of_each_kind():
    assert (len(SCENES), len(MAPS)) == (8, 3)


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_or_prefab_gives_all_that_it_lists_and_saves_as_it_was(games, name, caplog):
    game_name, path = name.split("/", 1)
    stored = json.loads((games / name).read_text(encoding="utf-8"))
    document = read_scene(games / name)
    with tw.Game.load(games / game_name) as game:
        assert problems_in(document, game) == []
        entities = game.scenes.add("stored", path).query()
        for entity, (called, parts) in zip(entities, written(game.folder, stored["entities"]), strict=True):
            assert entity.name == called
            assert {type(part).__name__ for part in entity.components} >= set(parts)
            if "Bricks" in parts:
                bricks, given = entity.get(Bricks), parts["Bricks"]
                assert [len(rule.actuators) for rule in bricks.rules] == [
                    len(rule["actuators"]) for rule in given.get("rules", ())
                ]
                assert bricks.properties.items() >= given.get("properties", {}).items()
    assert json.loads(dump_scene(document)) | {"version": 1} == stored
    assert not caplog.records


@pytest.mark.parametrize("name", MAPS)
def test_a_map_gives_all_of_its_objects(games, name, caplog):
    game_name, path = name.split("/", 1)
    with tw.Game.load(games / game_name) as game:
        level = game.scenes.add("stored", path).maps[0]
        assert len(level.objects) == len(ElementTree.parse(games / name).findall("objectgroup/object"))
    assert not caplog.records
