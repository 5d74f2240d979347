"""What is said of a scene file that is not UTF-8, and what is not said of a file outside the game."""

import json

import pytest
from support.game_folders import write_folder
from support.tiled import element, objects, thing, write_map

import tickwright as tw

SECRET = "hunter2"
PRIVATE = [
    "hunter2",
    "TOKEN=hunter2\n",
    "# keys\nhunter2=1\n",
    "[hunter2]\nkey = 1\n",
    "{hunter2}",
    "{'token': hunter2}",
    '{"token": "a" "hunter2"}',
    '{"hunter2": 1, "hunter2": 2}',
    '"hunter2"',
    "12hunter2",
    "<hunter2",
]
NAMERS = {
    "prefab": lambda path: {"entities": [{"prefab": path}]},
    "map": lambda path: {"map": path, "entities": []},
    "sheet": lambda path: {"entities": [{"components": [{"type": "Animator", "sheet": path}]}]},
    "image": lambda path: {"entities": [{"components": [{"type": "Sprite", "image": path}]}]},
    "tileset": lambda path: {"map": "tileset.tmx", "entities": []},
    "template": lambda path: {"map": "template.tmx", "entities": []},
}


@pytest.fixture
def game(tmp_path):
    files = {"config/game.json": '{"startScene": "empty.json"}', "empty.json": '{"entities": []}'}
    with tw.Game.load(write_folder(tmp_path / "game", files)) as game:
        yield game


def refusal(game, build, fade):
    change = game.scenes.replace(game.scene, build, fade=fade)
    while not change.done():
        game.tick(0.1)
    with pytest.raises((tw.ConfigError, tw.AssetError)) as caught:
        change.result()
    return str(caught.value)


@pytest.mark.parametrize("kind", NAMERS)
@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_a_file_outside_the_game_folder_is_not_quoted(game, tmp_path, caplog, kind, way):
    private = tmp_path / "private.json"
    path = {"relative": "../private.json", "absolute": str(private), "link": "private.json"}[way]
    if way == "link":
        (game.folder / path).symlink_to(private)
    write_map(game.folder, name="tileset.tmx", tilesets=element("tileset", firstgid=1, source=path))
    write_map(game.folder, objects(thing(1, template=path)), name="template.tmx")
    (game.folder / "level.json").write_text(json.dumps(NAMERS[kind](path)))
    for text in PRIVATE:
        private.write_text(text)
        for build, fade in [("level.json", 0), ("level.json", 0.1), (path, 0)]:
            message = refusal(game, build, fade)
            assert "private.json" in message and SECRET not in message
    assert SECRET not in caplog.text


def test_the_games_own_file_is_quoted(game):
    (game.folder / "level.json").write_text('{"entities": [lamp]}')
    assert "did not expect 'lamp" in refusal(game, "level.json", 0)


@pytest.mark.parametrize("as_prefab", [False, True])
@pytest.mark.parametrize("name", ["Пещера".encode("cp1251"), "Château".encode() + b"\xe9"])
def test_a_scene_that_is_not_utf_8_is_named_with_the_encoding_that_it_is_read_in(
    game, caplog, name, as_prefab
):
    (game.folder / "level.json").write_bytes(b'{"entities": [{"name": "' + name + b'"}]}')
    entity = (
        game.scene.spawn_prefab("level.json") if as_prefab else game.scenes.add("x", "level.json").query()[0]
    )
    assert entity.name.encode("cp1252") == name
    assert any(
        text.startswith("level.json is not UTF-8") and "Windows-1252" in text for text in caplog.messages
    )


def test_a_scene_that_is_in_no_known_encoding_is_refused_by_name(game):
    (game.folder / "level.json").write_bytes('{"entities": [{"name": "Лес"}]}'.encode() + b"\xff")
    assert refusal(game, "level.json", 0).startswith("level.json: this is not a text file in UTF-8")
