"""Keys by place and by letter, on several layouts."""

import json
from pathlib import Path

import pytest

import tickwright as tw
from tickwright.input import Key, Place
from tickwright.input.events import LayoutChanged
from tickwright.input.layout import KNOWN_LAYOUTS, key_at
from tickwright.input.profile import InputProfile
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.testing import Driver

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(path for top in ("examples", "src") for path in (ROOT / top).rglob("config/input.json"))
WASD = {"qwerty": "WASD", "azerty": "ZQSD", "dvorak": ",AOE"}


@pytest.fixture
def driver():
    with tw.Game() as game:
        game.input.define("Move", tw.Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD"))
        game.input.define("Undo", "Ctrl+Z")
        yield Driver(game)


@pytest.mark.parametrize("layout", WASD)
def test_the_same_four_places_move_on_every_layout_and_show_their_printed_names(driver, layout):
    input = driver.game.input
    driver.set_layout(layout)
    for mark, direction in zip(WASD[layout], [(0, -1), (-1, 0), (0, 1), (1, 0)], strict=True):
        driver.press(mark)
        driver.run()
        assert input.vector("Move") == direction
        assert input.label(input.pressed_by_place[0]) == input.label(input.pressed[0]) == mark
        driver.release("Move")
    up, left, down, right = WASD[layout]
    assert input.label(input.bindings("Move")[0]) == f"{up}/{left}/{down}/{right}"


@pytest.mark.parametrize(
    ("layout", "place"), [("qwerty", Place.Z), ("azerty", Place.W), ("dvorak", Place.SLASH)]
)
def test_a_binding_by_letter_follows_the_letter(driver, layout, place):
    input = driver.game.input
    driver.set_layout(layout)
    driver.press(Key.CTRL)
    fired = []
    for each in Place:
        driver.tap(each)
        driver.run()
        assert input.was_pressed(each) and input.was_released(each)
        fired += [each] * input.was_pressed("Undo")
    assert fired == [place]
    assert input.label(input.bindings("Undo")[0]) == "Ctrl+Z"


@pytest.mark.parametrize("layout", KNOWN_LAYOUTS.values(), ids=KNOWN_LAYOUTS)
def test_the_drivers_keyboards_have_each_key_once(layout):
    assert len({key_at(place, layout) for place in Place}) == len(Place) == 47


def test_a_place_that_the_player_chose_stays_where_it_is_on_another_layout(driver):
    input = driver.game.input
    driver.set_layout("azerty")
    for key in (Key.A, Key.SPACE, Key.LEFT_SHIFT, tw.GamepadButton.A):
        driver.tap(key)
    driver.run()
    assert input.pressed == (Key.A, Key.SPACE, Key.LEFT_SHIFT, tw.GamepadButton.A)
    assert input.pressed_by_place == (Place.Q, *input.pressed[1:])
    input.rebind("Undo", input.pressed_by_place[0])
    saved = json.loads(json.dumps(input.export_bindings()))
    input.reset_bindings()
    input.import_bindings(saved)
    driver.set_layout("qwerty")
    driver.tap(Key.Q)
    driver.run()
    assert input.was_pressed("Undo")


def test_a_key_is_labelled_by_what_is_printed_on_it(driver):
    german = {Place.RIGHT_BRACKET: "+", Place.SLASH: "-", Place.LEFT_BRACKET: "Ü", Place.Y: "Z", Place.Z: "Y"}
    driver.game._runtime.inbox.input.put(LayoutChanged(german))
    driver.run()
    names = ["Ctrl+Plus", "Minus", "LeftBracket", "Slash", "Z", "D1", "Space", "MouseLeft"]
    labels = ["Ctrl++", "-", "Ü", "Slash", "Z", "1", "Space", "Left click"]
    assert list(map(driver.game.input.label, names)) == labels


def test_a_keyboard_sensor_goes_by_letter_or_by_place(driver):
    movers = []
    for data in ({"key": "W"}, {"key": "W", "by_place": True}, {"key": "Space", "by_place": True}):
        rule = Rule([sensors.Keyboard(**data)], [actuators.Motion(move=(1, 0))])
        movers.append(driver.game.scene.spawn(Bricks([rule])))
    driver.set_layout("azerty")
    for key, moved in ((Key.Z, [0, 1, 0]), (Key.W, [1, 1, 0]), (Key.SPACE, [1, 1, 1])):
        driver.tap(key)
        driver.run(3)
        assert [mover.x for mover in movers] == moved


@pytest.mark.parametrize("layout", WASD)
@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.parents[1].name)
def test_the_bundled_games_move_by_place_and_no_letter_of_theirs_lies_on_such_a_place(path, layout):
    actions = InputProfile.load(path).actions
    used = {control for action in actions.values() for b in action.bindings for control in b.controls}
    assert {Place.A, Place.D} <= used
    shared = used & {key_at(place, KNOWN_LAYOUTS[layout]) for place in used & set(Place)}
    assert shared <= {Key.Q}  # the demo's Quit, which acts only in its menus


def test_changing_the_layout_lets_go(driver):
    driver.press("Move", (0, -1))
    driver.set_layout("azerty")
    driver.run()
    assert not driver.game.input.is_down("Move") and not driver.game.input.is_down(Key.W)
    with pytest.raises(tw.ConfigError, match="Did you mean 'azerty'"):
        driver.set_layout("azerti")


def test_names_of_places():
    names = ["PlaceW", "place w", "PLACE_1", "Place,", "Shift+PlaceLeftBracket", {"key": "PlaceEquals"}]
    profile = InputProfile.from_data({"actions": {"Any": names}})
    assert list(map(str, profile.actions["Any"].bindings)) == [
        *("PlaceW", "PlaceW", "PlaceD1", "PlaceComma", "Shift+PlaceLeftBracket", "PlacePlus")
    ]
    assert InputProfile.from_data(profile.to_data()) == profile
    assert (
        [Place.parse(place.name) for place in Place] == [Place.parse(p.value) for p in Place] == list(Place)
    )
    with pytest.raises(tw.ConfigError, match="'PlaceSpace' is not a place of a letter"):
        tw.Binding.key("PlaceSpace")
