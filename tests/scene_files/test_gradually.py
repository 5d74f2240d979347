"""Reading a scene file ahead, and building it over several frames."""

import json
import shutil
import subprocess
import sys

import pytest
from support import tiled
from support.game_folders import write_folder

import tickwright as tw
from tickwright.testing import Driver

POSTS = [{"id": f"post-{n}", "prefab": "prefabs/post.json", "position": [n, 0]} for n in range(90)]
FILES = {
    "config/game.json": {},
    "scenes/a.json": {"map": "level.tmx", "ambient_light": "#102030", "entities": POSTS},
    "prefabs/post.json": {"entities": [{"name": "post", "children": [{"prefab": "prefabs/sign.json"}]}]},
    # A text that names a scene must not send the reader round in circles.
    "prefabs/sign.json": {
        "entities": [
            {
                "components": [
                    {"type": "Sprite", "image": "art/sign.png"},
                    {"type": "Text", "text": "scenes/a.json"},
                ]
            }
        ]
    },
}


@pytest.fixture
def game(tmp_path):
    texts = {name: json.dumps(data) for name, data in FILES.items()}
    write_folder(tmp_path, {**texts, "scripts/main.py": "def build(scene): pass"})
    tiled.write_sheet(tmp_path / "art/sign.png")
    tiled.write_map(tmp_path, tiled.layer([[1, 2]]), size=(2, 1))
    with tw.Game.load(tmp_path) as game:
        yield game


def read_ahead(game, path):
    reading, driver = game.assets.load_async(path), Driver(game)
    driver.run_until(lambda: driver.settle() or reading.done())


def change_to(game, path):
    """Return how many frames the change took, and the entities by their ids."""
    found = {}

    def build(scene):
        found.update((yield from scene.load_scene_gradually(path)))

    change = game.scenes.replace(game.scene, build)
    frames = Driver(game).run_until(change.done)
    change.result()
    return frames, found


def test_what_was_read_ahead_needs_no_file_and_takes_as_many_frames(game):
    frames, found = change_to(game, "scenes/a.json")
    assert frames > 5 and found["post-89"].x == 89 and len(game.scene.query(tw.Sprite)) == 90
    assert game.scene.maps and game.scene.ambient_light == tw.Color(16, 32, 48)

    game.scenes.replace(game.scene, lambda scene: None)
    read_ahead(game, "scenes/a.json")
    for name in ("scenes", "prefabs", "art"):
        shutil.rmtree(game.folder / name)
    (game.folder / "level.tmx").unlink()
    assert change_to(game, "scenes/a.json")[0] == frames and len(game.scene.query(tw.Sprite)) == 90


def test_a_prefab_that_is_reloaded_after_reading_ahead_is_the_one_spawned(game):
    read_ahead(game, "scenes/a.json")
    (game.folder / "prefabs/sign.json").write_text('{"entities": [{"name": "new"}]}')
    assert game.assets.reload("prefabs/sign.json")
    change_to(game, "scenes/a.json")
    assert game.scene.find("new") and not game.scene.query(tw.Sprite)


@pytest.mark.parametrize(
    ("lost", "error"), [("prefabs/sign.json", tw.ConfigError), ("art/sign.png", tw.AssetError)]
)
def test_a_missing_file_is_named_and_leaves_the_old_scene_until_it_is_back(game, lost, error):
    old, kept = game.scene, (game.folder / lost).read_bytes()
    (game.folder / lost).unlink()
    with pytest.raises(error, match=lost):
        change_to(game, "scenes/a.json")
    assert game.scene is old
    (game.folder / lost).write_bytes(kept)
    assert len(change_to(game, "scenes/a.json")[1]) == 180


def test_a_game_that_began_with_a_function_can_read_a_scene_ahead(game):
    code = "import tickwright as tw; print(len(tw.Game().assets.load('scenes/a.json').expanded.entities))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=game.folder, text=True).strip() == "90"
