"""Every path that a user writes finds its file however accents are stored, and explains a lone backslash."""

import json
import unicodedata

import pytest
from PIL import Image

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.files.paths import locate

FORMS = [("NFC", "NFD"), ("NFD", "NFC")]
ESCAPES = {"\t": "t", "\n": "n", "\b": "b", "\f": "f", "\r": "r"}


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        Image.new("RGBA", (8, 8), "red").save(file, "PNG")
    else:
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def scene_of(*entities, **settings):
    return {"version": 1, "entities": list(entities), **settings}


def sprite(path):
    return {"name": "shown", "components": [{"type": "Sprite", "image": path}]}


def map_of(**tileset):
    layer = {"type": "tilelayer", "name": "ground", "width": 1, "height": 1, "data": [1]}
    size = {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    tilesets = [{"firstgid": 1, **tileset}]
    return {"type": "map", "orientation": "orthogonal", **size, "tilesets": tilesets, "layers": [layer]}


def tileset_of(image):
    sizes = {"tilewidth": 8, "tileheight": 8, "imagewidth": 8, "imageheight": 8, "columns": 1, "tilecount": 1}
    return {"type": "tileset", "name": "tiles", "image": image, **sizes}


def sheet_of(image):
    return {"frames": [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}], "meta": {"image": image}}


def accented_game(folder, stored, written, start):
    animated = {"name": "animated", "components": [{"type": "Animator", "sheet": "décor/fée.json"}]}
    files = {
        "config/game.json": {"startScene": start, "inputProfile": "config/entrée.json"},
        "config/entrée.json": {"actions": {"Jump": ["Space"]}},
        "scènes/forêt.json": scene_of(
            sprite("décor/château.png"), animated, {"prefab": "modèles/épée.json"}, map="cartes/île.tmj"
        ),
        "modèles/épée.json": scene_of(sprite("décor/한글й.png") | {"name": "sword"}),
        "décor/château.png": None,
        "décor/한글й.png": None,
        "décor/fée.json": sheet_of("C:/à moi/château.png"),
        "cartes/île.tmj": map_of(source="../décor/pavés.tsj"),
        "cartes/île.json": map_of(source="../décor/pavés.tsj"),
        "décor/pavés.tsj": tileset_of("château.png"),
    }
    for name, data in files.items():
        text = data and unicodedata.normalize(written, json.dumps(data, ensure_ascii=False))
        write(folder / unicodedata.normalize(stored, name), text)


@pytest.mark.parametrize(("stored", "written"), FORMS)
def test_every_file_of_a_game_is_found_however_its_accents_are_stored(tmp_path, stored, written):
    accented_game(tmp_path, stored, written, "scènes/forêt.json")
    assert check_folder(tmp_path) == []
    with tw.Game.load(tmp_path) as game:
        assert all(game.scene.find(name) for name in ("shown", "animated", "sword"))
        assert not game.input.is_down("Jump")
        path = unicodedata.normalize(written, "décor/château.png")
        assert game.assets.load(path) is game.assets.load(unicodedata.normalize(stored, path))
        assert game.assets.reload(path)


@pytest.mark.parametrize(("stored", "written"), FORMS)
@pytest.mark.parametrize("start", ["cartes/île.tmj", "cartes/île.json"])
def test_a_map_with_an_accent_can_be_the_start_scene(tmp_path, stored, written, start):
    accented_game(tmp_path, stored, written, start)
    assert check_folder(tmp_path) == []
    with tw.Game.load(tmp_path) as game:
        assert game.scene.camera.bounds == (0, 0, 8, 8)


def test_the_exact_spelling_wins_and_a_folder_in_both_spellings_is_searched_in_both(tmp_path):
    composed, decomposed = "\u00e9", "e\u0301"
    for name in (f"{composed}/{composed}", f"{composed}/{decomposed}", f"{decomposed}/only"):
        write(tmp_path / name, name)
    for name in (f"{composed}/{composed}", f"{composed}/{decomposed}"):
        assert locate(tmp_path, name) == tmp_path / name
    assert locate(tmp_path, f"{composed}/only").read_text("utf-8") == f"{decomposed}/only"


def test_a_missing_file_in_an_accented_folder_still_gets_its_suggestion(tmp_path, monkeypatch):
    write(tmp_path / "de\u0301cor/hero.png", None)
    monkeypatch.chdir(tmp_path)
    with tw.Game() as game, pytest.raises(tw.AssetError, match=r"Did you mean .*/hero\.png"):
        game.assets.load("d\u00e9cor/hreo.png")


PLACES = {
    "sprite": lambda path: {"scenes/main.json": scene_of(sprite(path + ".png"))},
    "prefab": lambda path: {"scenes/main.json": scene_of({"prefab": path + ".json"})},
    "map": lambda path: {"scenes/main.json": scene_of(map=path + ".tmx")},
    "music": lambda path: {"scenes/main.json": scene_of(music=path + ".ogg")},
    "tileset": lambda path: {"scenes/main.json": map_of(source=path + ".tsj")},
    "tiles": lambda path: {"scenes/main.json": map_of(**tileset_of(path + ".png"))},
    "sheet": lambda path: {
        "scenes/main.json": scene_of({"components": [{"type": "Animator", "sheet": "sheet.json"}]}),
        "sheet.json": sheet_of(path + ".png"),
    },
    "startScene": lambda path: {"config/game.json": {"startScene": path + ".json"}},
    "inputProfile": lambda path: {"config/game.json": {"inputProfile": path + ".json"}},
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("character", ESCAPES)
def test_a_lone_backslash_in_json_is_named_by_the_game_and_by_check(tmp_path, place, character):
    files = {"config/game.json": {"startScene": "scenes/main.json"}} | PLACES[place](f"art{character}iles")
    for name, data in files.items():
        write(tmp_path / name, data)
    cause = f"lone backslash, so \\{ESCAPES[character]} was read as an escape. In a path write /"
    with pytest.raises(tw.TickwrightError) as raised:
        tw.Game.load(tmp_path)
    assert cause in str(raised.value)
    assert character not in str(raised.value)
    assert any(cause in finding.message for finding in check_folder(tmp_path))


@pytest.mark.parametrize("escape", [*"tnbfrav", "0", "1"])
@pytest.mark.parametrize(
    "call",
    [
        "scene.spawn(tw.Sprite('art\\{}iles.png'))",
        "scene.game.audio.play('art\\{}iles.wav')",
        "scene.load_map('art\\{}iles.tmx')",
        "scene.spawn_prefab('art\\{}iles.json')",
        "scene.game.scenes.add('more', 'art\\{}iles.json')",
    ],
)
def test_a_lone_backslash_in_python_is_named_by_the_game_and_by_check(tmp_path, call, escape):
    code = f"import tickwright as tw\n\ndef build(scene: tw.Scene):\n    {call.format(escape)}\n"
    write(tmp_path / "scripts/main.py", code)
    cause = f"lone backslash, so \\{escape} was read"
    with pytest.raises(tw.TickwrightError) as raised:
        tw.Game.load(tmp_path)
    assert cause in str(raised.value)
    assert any(cause in finding.message for finding in check_folder(tmp_path))
