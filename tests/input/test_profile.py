import json

import msgspec
import pytest

from tickwright.core.errors import ConfigError
from tickwright.input import Binding, GamepadAxis, GamepadButton, Key, MouseButton
from tickwright.input.events import InputEvent, KeyChanged
from tickwright.input.profile import InputProfile


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "input.json").write_text(text)
        return InputProfile.load(tmp_path / "input.json")

    return load


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("a", Key.A),
        ("Esc", Key.ESCAPE),
        ("RETURN", Key.ENTER),
        ("Ctrl", Key.CTRL),
        ("Control", Key.CTRL),
        ("LeftShift", Key.LEFT_SHIFT),
        ("left_shift", Key.LEFT_SHIFT),
        ("ShiftRight", Key.RIGHT_SHIFT),
        ("ArrowUp", Key.UP),
        ("1", Key.D1),
        (1, Key.D1),
        ("D1", Key.D1),
        ("NumPad1", Key.NUMPAD_1),
        ("Plus", Key.PLUS),
        ("Add", Key.NUMPAD_ADD),
        ("-", Key.MINUS),
        (" ", Key.SPACE),
        ("\uff37", Key.W),
        ("Page Up", Key.PAGE_UP),
    ],
)
def test_key_names_and_aliases(name, key):
    assert Key.parse(name) is key


@pytest.mark.parametrize("kind", [Key, MouseButton, GamepadButton, GamepadAxis])
def test_every_control_is_found_by_both_its_names(kind):
    assert [kind.parse(member.name) for member in kind] == list(kind)
    assert [kind.parse(member.value) for member in kind] == list(kind)


EVERY_TYPE = """{Actions: {
    Run: {kind: "Axis", bindings: [
        {type: "axis", negative: "a", positive: "D"},
        {TYPE: "gamepad_axis", axis: "LeftX", dead_zone: "0.3", invert: "true", pad: 1},
        {negative: "DpadLeft", positive: "GamepadB"},
    ]},
    Move: {bindings: [{type: "vector", up: "W", down: "S", left: "A", right: "D"}, {stick: "Right"}]},
    Save: {kind: "button", bindings: [
        {type: "key", key: "S", modifiers: ["ctrl", "Shift"]},
        {type: "key", key: "S", modifiers: "Control, Shift"},
        {type: "mouse", button: "right", modifiers: "None"},
        {type: "gamepadButton", button: "South"},
    ]},
    Zoom: ["Ctrl++", "MouseMiddle", "Numpad+"],
    Later: {kind: "vector"},
}}"""


def test_every_type_of_binding(load, caplog):
    actions = load(EVERY_TYPE).actions
    assert [action.kind for action in actions.values()] == ["axis", "vector", "button", "button", "vector"]
    assert actions["Run"].bindings == (
        Binding.axis(Key.A, Key.D),
        Binding.gamepad_axis(GamepadAxis.LEFT_X, dead_zone=0.3, invert=True, pad=1),
        Binding.axis(GamepadButton.DPAD_LEFT, GamepadButton.B),
    )
    labels = [str(binding) for name in ("Move", "Save", "Zoom") for binding in actions[name].bindings]
    assert labels == [
        *("W/S/A/D", "GamepadRightStick"),
        *("Ctrl+Shift+S", "Ctrl+Shift+S", "MouseRight", "GamepadA"),
        *("Ctrl+Plus", "MouseMiddle", "NumpadAdd"),
    ]
    assert not caplog.messages


def test_a_profile_survives_plain_data(load):
    profile = load(EVERY_TYPE)
    assert InputProfile.from_data(json.loads(json.dumps(profile.to_data()))) == profile
    assert load("") == InputProfile()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            '{bindings: [{type: "key", key: "Spcae"}]}',
            "binding 1: 'Spcae' is not a key. Did you mean 'Space'",
        ),
        ('{bindings: [{type: "key", key: true}]}', "true is not a key"),
        ('{bindings: ["A", {type: "kee"}]}', "binding 2: type is 'kee'.*Did you mean 'key'"),
        ('{bindings: [{type: "axis", negative: "A"}]}', 'needs "positive"'),
        ('{bindings: [{button: "Left"}]}', 'needs a "type"'),
        ('{bindings: [{key: "A", modifiers: ["B"]}]}', "'B' is not a modifier"),
        ('{bindings: [{key: "A", modifiers: 3}]}', "modifiers is 3"),
        ('{bindings: [{stick: "left", deadZone: 1}]}', "deadZone is 1, but must be a number from 0 to 0.95"),
        ('{bindings: [{stick: "left", pad: 16}]}', "pad is 16"),
        ('{kind: "slider"}', "kind is 'slider'"),
        ('{kind: "vector", bindings: ["A"]}', "cannot drive"),
        ('{kind: "axis", bindings: [{stick: "left"}]}', "cannot drive"),
        ("[" + '"A",' * 65 + "]", "The limit is 64"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_action_is_refused_by_name(load, action, message):
    with pytest.raises(ConfigError, match=rf"input\.json: action 'Jump'.*{message}"):
        load("{actions: {Jump: " + action + "}}")


def test_bad_shapes_and_too_many_actions(load):
    with pytest.raises(ConfigError, match="actions must be an object"):
        load("{actions: []}")
    with pytest.raises(ConfigError, match="The limit is 1000"):
        load(json.dumps({"actions": {f"a{n}": [] for n in range(1001)}}))


def test_an_accent_saved_apart_from_its_letter_is_the_same_name(load):
    assert list(load('{actions: {"Saute\\u0301": "A"}}').actions) == ["Saut\u00e9"]


def test_an_unknown_key_is_a_warning(load, caplog):
    load('{actions: {Jump: [{key: "A", modifers: ["Ctrl"]}]}}')
    assert "Did you mean 'modifiers'" in caplog.text


def test_events_are_plain_data():
    encoded = msgspec.json.encode(KeyChanged(Key.LEFT_SHIFT, True))
    assert encoded == b'["key","LeftShift",true]'
    assert msgspec.json.decode(encoded, type=InputEvent) == KeyChanged(Key.LEFT_SHIFT, True)
