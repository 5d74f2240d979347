import json

import jsonschema
import pytest

import tickwright as tw
from tickwright import gui
from tickwright.scene_files.schema import scene_schema

ENTITIES = [
    {"id": "one", "name": "one", "position": [10, 20]},
    {"id": "two", "name": "two", "position": [700, 20], "components": [{"type": "Sprite"}]},
    {"id": "map", "name": "map", "components": [{"type": "Picture"}]},
]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tw.Game() as game:

        def load(**settings):
            (tmp_path / "level.json").write_text(json.dumps({**settings, "entities": ENTITIES}))
            return game.scenes.add("level", "level.json")

        yield load


def test_a_file_splits_the_screen_and_puts_a_minimap_in_a_picture(load):
    settings = {
        "camera": {"viewport": [0, 0, 0.5, 1], "follow": {"entity": "one"}, "hidden_layers": [9]},
        "cameras": [
            {"viewport": [0.5, 0, 0.5, 1], "follow": {"entity": "two"}, "offset": [0, 5], "listens": False},
            {"size": [64, 48], "shown_on": {"entity": "map"}, "layers": [9, 0], "lit": False},
        ],
    }
    jsonschema.validate({**settings, "entities": ENTITIES}, scene_schema())
    scene = load(**settings)
    left, right, minimap = scene.cameras
    assert (left.viewport, left.position, left.hidden_layers) == ((0, 0, 0.5, 1), (10, 20), (9,))
    assert (right.viewport, right.position, right.listens) == ((0.5, 0, 0.5, 1), (700, 25), False)
    assert (minimap.image.size, minimap.layers, minimap.lit) == ((64, 48), (0, 9), False)
    assert scene.find("map").get(gui.Picture).image is minimap.image


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        ({"viewport": [0, 0, 640, 360]}, "fractions of the screen"),
        ({"size": [0, 8]}, "whole numbers from 1"),
        ({"layers": ["sky"]}, "whole number"),
        ({"shown_on": {"entity": "two"}}, "needs a size"),
        ({"size": [8, 8], "shown_on": {"entity": "one"}}, "a Sprite or a Picture"),
    ],
)
def test_a_mistake_names_the_file_and_the_camera(load, camera, message):
    with pytest.raises(tw.ConfigError, match=rf"level.json.*cameras\[1\].*{message}"):
        load(cameras=[{}, camera])
