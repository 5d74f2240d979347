"""Only what the player changed is saved, so a game's later defaults arrive."""

import json
import zipfile
from pathlib import Path

import pytest

from tickwright.core.errors import ConfigError
from tickwright.input import Input
from tickwright.input.profile import InputProfile

RELEASED = Path(__file__).parent.parent / "released" / "1.0.0"


def game(**actions):
    return Input(InputProfile.from_data({"actions": actions}), tuple, tuple)


def saved(input):
    return json.loads(json.dumps(input.export_bindings()))


def names(input, action):
    return [str(binding) for binding in input.bindings(action)]


@pytest.mark.parametrize("fire", [["X", "GamepadB"], ["C"], [], ["MouseLeft", "X"]])
def test_an_action_that_the_player_left_alone_follows_the_game(fire):
    old = game(Jump=["Space"], Fire=["X"])
    old.rebind("Jump", "J")
    old.rebind("Fire", "X")
    assert (saved(old)["version"], list(saved(old)["actions"])) == (2, ["Jump"])
    new = game(Jump=["Space"], Fire=fire)
    new.import_bindings(saved(old))
    assert (names(new, "Jump"), names(new, "Fire"), saved(new)) == (["J"], fire, saved(old))


@pytest.mark.parametrize(
    ("default", "chosen", "later", "result"),
    [
        ("Space", "J", "Space GamepadA", "J GamepadA"),
        ("Space", "J", "Up W", "J"),
        ("Space GamepadA", "J", "Space GamepadA GamepadB", "J"),
        ("Space GamepadA", "GamepadA J", "Space GamepadA", "GamepadA J"),
        ("Space GamepadA", "GamepadX Space", "Up GamepadA", "GamepadX Up"),
        ("Space", "", "Space", ""),
    ],
)
def test_so_does_a_device_that_they_left_alone(default, chosen, later, result):
    old, new = game(Jump=default.split()), game(Jump=later.split())
    old.rebind("Jump", *chosen.split())
    new.import_bindings(saved(old))
    old.define("Jump", *later.split())
    assert names(new, "Jump") == names(old, "Jump") == result.split()


def test_importing_undoes_what_was_changed_since_but_no_save_at_all_changes_nothing():
    input = game(Jump=["Space"])
    before = saved(input)
    input.rebind("Jump", "J")
    input.import_bindings({})
    assert names(input, "Jump") == ["J"]
    input.import_bindings(before)
    assert names(input, "Jump") == ["Space"]


def test_a_change_waits_for_an_action_that_a_later_scene_defines():
    first, second = game(Swim=["S"]), game()
    first.rebind("Swim", "K")
    second.import_bindings(saved(first))
    assert (second.actions, saved(second)) == ((), saved(first))
    second.define("Swim", "S")
    assert names(second, "Swim") == ["K"]


def test_what_the_release_saved_opens_whole_and_is_saved_again_as_changes():
    with zipfile.ZipFile(RELEASED / "games.zip") as games:
        actions = json.loads(games.read("shooter/config/input.json"))["actions"]
    data = json.loads((RELEASED / "bindings.json").read_text())
    first, second = game(**actions), game(**actions)
    first.import_bindings(data)
    assert list(saved(first)["actions"]) == ["Fly", "Fire", "Pause"]
    second.import_bindings(saved(first))
    for name, action in InputProfile.from_data(data).actions.items():
        assert first.bindings(name) == second.bindings(name) == action.bindings


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"version": 3}, "version 3, from a newer Tickwright"),
        ({"version": "new"}, "version is 'new'"),
        ({"version": 2, "untouched": {"Jump": 1}}, "untouched must list devices"),
        ({"version": 2, "actions": {"Jump": ["K"]}, "untouched": {"Jump": ["hat"]}}, "a device of 'Jump'"),
        ([], "saved bindings"),
    ],
)
def test_bad_data_changes_nothing(data, message):
    input = game(Jump=["Space"])
    input.rebind("Jump", "J")
    with pytest.raises(ConfigError, match=message):
        input.import_bindings(data)
    assert names(input, "Jump") == ["J"]
