"""A game whose files all name each other, and the editor's model of it, with no window."""

import json

import numpy as np
import pytest
from PIL import Image
from support.game_folders import write_folder

from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.mending.renames import Renames
from tickwright.editor.model.project import Project
from tickwright.editor.tiles import chunks
from tickwright.editor.tiles.file import MAP

MAIN = """// The first level.
{"map": "maps/cave.tmj", "entities": [
  {"id": "hero", "name": "hero",   // the player
   "components": [{"type": "Sprite", "image": "art/leaf.png"}, {"type": "Text", "text": "art/leaf.png"},
     {"type": "Bricks", "properties": {"score": 0}}]},
  {"id": "coin", "prefab": "prefabs/coin.json", "position": [50, 0]},
  {"id": "sign", "name": "sign", "components": [{"type": "Sprite", "image": 'art/bat.json#a'},
    {"type": "Text"}, {"type": "Bricks", "rules": [{"name": "hero",
      "sensors": [{"type": "Property", "property": "hero.score", "test": ">=", "value": 0}],
      "controller": {"type": "Expression", "expression": "hero.score >= 0 and name != 'hero.x'"},
      "actuators": [{"type": "Text", "text": "hero. {hero.score:02d} {{hero.x}}"}]}]}]},
]}
"""
COIN = """// A coin.
{"entities": [{"id": "c", "name": "coin", "components": [{"type": "Sprite", "image": "./art/leaf.png"},
  {"type": "Bricks", "rules": [{"sensors": [{"type": "Near", "name": "hero"}],
    "actuators": [{"type": "AddToProperty", "property": "score", "target": "hero"}]}]}],
  "children": [{"id": "glow", "name": "glow", "components": [{"type": "Light", "radius": 9}]}]}]}
"""
_LAYER = {"type": "tilelayer", "name": "ground", "width": 2, "height": 2, "data": [0, 0, 0, 0]}
_SIZES = {"width": 2, "height": 2, "tilewidth": 4, "tileheight": 4, "orientation": "orthogonal"}
FILES = {
    "config/game.json": '{\n  // mine\n  "startScene": "scenes/main.json"\n}',
    "scenes/main.json": MAIN,
    "scenes/other.json": '{"map": "maps/cave.tmj", "entities": [{"id": "o", "name": "owl"}]}',
    "prefabs/coin.json": COIN,
    "maps/cave.tmj": json.dumps(
        _SIZES | {"layers": [_LAYER], "tilesets": [{"firstgid": 1, "source": "t.tsx"}]}
    ),
    "maps/t.tsx": '<!-- source="t.tsx" -->\n<tileset name="t" tilewidth="4" tileheight="4">\n'
    ' <image source=\'../art/leaf.png\' width="8" height="8"/>\n</tileset>',
    "art/bat.json": '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}},'
    ' "meta": {"image": "leaf.png"}}',
    "scripts/tools.py": "LEAF = 'art/leaf.png'  # é\nOTHER = f'art/{LEAF}'\nWHO = 'hero'\n",
}


def write_linked_game(folder):
    write_folder(folder, FILES)
    Image.new("RGB", (8, 8), "green").save(folder / "art/leaf.png")
    return folder


def contents(folder):
    found = (file for file in folder.rglob("*") if "__pycache__" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.is_file() and file.read_bytes() for file in found}


def paint(session, x, y, tile):
    path = session.document.settings["map"]
    old = session.files.open(path, MAP)
    ((key, layer),) = old.cells.items()
    new = old.changed(cells={key: chunks.written(layer, x, y, np.array([[tile]], np.uint32))})
    session.edit_files("Paint", {path: new})


def tiles_in(data):
    return json.loads(data)["layers"][0]["data"]


def open_project(folder):
    project = Project(folder)
    project.said, project.renames = [], Renames(project)
    project.session.refused.connect(project.said.append)
    project.session.open("scenes/main.json")
    return project


@pytest.fixture
def no_inspection(monkeypatch):
    monkeypatch.setattr(Catalogue, "refresh", lambda self: None)


@pytest.fixture
def project(qapp, tmp_path, no_inspection):
    yield (project := open_project(write_linked_game(tmp_path / "game")))
    project.close()
