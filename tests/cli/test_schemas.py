import codecs
import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from support.game_folders import write_folder

import tickwright as tw
from tickwright.cli import main
from tickwright.cli.new import NAMES
from tickwright.cli.schemas import _described_files
from tickwright.files.jsonfile import read_json
from tickwright.game.schemas import SCHEMAS
from tickwright.input.binding import KEYS, name_of, read_binding
from tickwright.input.profile import InputProfile

ROOT = Path(__file__).parents[2]
GAMES = [
    *sorted(path.parent for path in ROOT.glob("examples/*/config")),
    ROOT / "src/tickwright/demo/game",
]
VALIDATORS = {kind: Draft202012Validator(make()) for kind, make in SCHEMAS.items()}


def command(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(list(map(str, arguments)))
    return ending.value.code


def bound(*bindings):
    return {"actions": {"Jump": {"bindings": list(bindings)}}}


def holding(*components):
    return {"entities": [{"components": list(components)}]}


@pytest.mark.parametrize("kind", SCHEMAS)
def test_each_is_a_schema(kind):
    Draft202012Validator.check_schema(SCHEMAS[kind]())


@pytest.mark.parametrize("folder", GAMES, ids=lambda folder: str(folder.relative_to(ROOT)))
def test_the_examples_and_the_demo_fit(folder):
    files = dict(_described_files(folder))
    assert {"game", "input"} <= set(files.values())
    assert all(files[file] == "scene" for file in folder.glob("scenes/*.json"))
    for file, kind in files.items():
        assert [error.message for error in VALIDATORS[kind].iter_errors(read_json(file))] == [], file


def test_whatever_the_engine_writes_fits():
    VALIDATORS["game"].validate(tw.Settings().to_data())
    VALIDATORS["game"].validate(tw.Settings(view=tw.View(), overlays=("hud:Hud",)).to_data())
    names = [name_of(button) for kind in (tw.Key, tw.MouseButton, tw.GamepadButton) for button in kind]
    actions = {name: [name, tw.Binding.axis(name, "A", pad=1)] for name in names}
    actions["Look"] = [tw.Binding.gamepad_stick("right", invert=True), tw.Binding.vector(*"WSAD")]
    actions["Other"] = [tw.Binding.key("S", "Ctrl"), tw.Binding.gamepad_axis("LeftX", dead_zone=0.5)]
    written = InputProfile.from_data({"actions": actions}).to_data()
    assert {b["type"] for action in written["actions"].values() for b in action["bindings"]} == set(KEYS)
    VALIDATORS["input"].validate(written)


@pytest.mark.parametrize(
    "name", ["Ctrl+S", "GamepadBack", "DpadUp", "LeftShoulder", "esc", "ArrowUp", "1", "\\"]
)
def test_short_forms_and_aliases_fit(name):
    read_binding(name, "a test")
    VALIDATORS["input"].validate({"actions": {"Save": [name], "_comment": "notes are fine"}})


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("game", {"fixedUpdateRate": 0}),
        ("game", {"fixedUpdateRate": True}),
        ("game", {"fixedUpdateRat": 60}),
        ("game", {"renderer": "metal"}),
        ("game", {"overlays": ["Hud"]}),
        ("game", {"view": {"scaleMode": "stretch"}}),
        ("game", {"view": {"widht": 320}}),
        ("input", {"action": {}}),
        ("input", {"actions": {"Jump": {"kind": "trigger"}}}),
        ("input", {"actions": {"Jump": ["Spcae"]}}),
        ("input", bound({"type": "key"})),
        ("input", bound({"type": "key", "key": "Spcae"})),
        ("input", bound({"type": "key", "key": "S", "modifiers": ["A"]})),
        ("input", bound({"type": "mouse", "button": "Start"})),
        ("input", bound({"type": "axis", "negative": "A"})),
        ("input", bound({"type": "joystick"})),
        ("input", bound({"type": "gamepadAxis", "axis": "LeftX", "deadZone": 2})),
        ("scene", {"entities": [{"position": [1]}]}),
        ("scene", holding({"type": "Spirte"})),
        ("scene", holding({"type": "Sprite", "colour": "red"})),
        ("scene", holding({"type": "Bricks", "rules": [{"sensors": [{"type": "Motion"}]}]})),
    ],
    ids=str,
)
def test_mistakes_are_rejected(kind, data):
    assert not VALIDATORS[kind].is_valid(data)


@pytest.mark.parametrize("template", [name for name in NAMES if name != "demo"])
def test_a_new_games_files_fit_schemas_that_lie_in_its_folder(tmp_path, template):
    assert command("new", tmp_path, "--template", template) == 0
    files = [file for name in ("config", "scenes", "prefabs") for file in tmp_path.glob(f"{name}/*.json")]
    assert dict(_described_files(tmp_path)).keys() == set(files) and len(files) >= 4
    for file in files:
        data = json.loads(file.read_bytes())
        Draft202012Validator(json.loads((file.parent / data["$schema"]).read_bytes())).validate(data)


def test_an_existing_game_gains_the_key_and_nothing_else_changes(tmp_path):
    write_folder(tmp_path, {"scenes/deep/a.json": '{"entities": []}', "art/sheet.json": '{"frames": []}'})
    write_folder(tmp_path, {"config/input.json": "", "scenes/own.json": '{"$schema": "x", "entities": []}'})
    settings = tmp_path / "config/game.json"
    text = '// {mine}\r\n{\r\n\t"title": "Été", // why\r\n}\r\n'
    settings.write_bytes(codecs.BOM_UTF16_LE + text.encode("utf-16-le"))

    assert command("schemas", tmp_path) == 0
    assert command("schemas", tmp_path) == 0

    key = '"$schema": "../.schemas/game.schema.json",\r\n\t'
    assert settings.read_bytes().decode("utf-16") == text.replace('"title"', key + '"title"')
    assert read_json(tmp_path / "config/input.json") == {"$schema": "../.schemas/input.schema.json"}
    assert read_json(tmp_path / "scenes/deep/a.json")["$schema"] == "../../.schemas/scene.schema.json"
    assert read_json(tmp_path / "scenes/own.json")["$schema"] == "x"
    assert read_json(tmp_path / "art/sheet.json") == {"frames": []}
    assert tw.Settings.load(settings).title == "Été"


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp1252")]
)
def test_a_file_keeps_its_encoding(tmp_path, mark, encoding):
    write_folder(tmp_path, {"config/game.json": ""})
    settings = tmp_path / "config/game.json"
    settings.write_bytes(f'{mark}// 5 €\r\n{{"title": "Été"}}\r\n'.encode(encoding))
    assert command("schemas", tmp_path) == 0
    key = '"$schema": "../.schemas/game.schema.json"'
    assert settings.read_bytes() == f'{mark}// 5 €\r\n{{{key}, "title": "Été"}}\r\n'.encode(encoding)


def test_a_schema_of_someone_elses_is_not_replaced(tmp_path):
    write_folder(tmp_path, {"config/game.json": "{}", ".schemas/scene.schema.json": "{}"})
    assert command("schemas", tmp_path) == 2
    assert [file.read_text() for file in tmp_path.rglob("*.json")] == ["{}", "{}"]


def test_a_folder_that_is_no_game_is_left_alone(tmp_path):
    assert command("schemas", tmp_path) == 2
    assert list(tmp_path.iterdir()) == []
