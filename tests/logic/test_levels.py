"""What takes a game of bricks from level to level: kept properties, edges, checkpoints and the camera."""

import json

import pytest
from support import tiled
from support.checking import expect_marked
from support.game_folders import write_folder
from support.recordings import recording, replaying
from support.states import through_json

import tickwright as tw
from tickwright.logic import Bricks, CameraTarget, Rule, actuators, sensors
from tickwright.testing import Driver


def rule(sensor, *acts):
    return {"sensors": [sensor], "actuators": acts}


def key(name):
    return {"type": "Keyboard", "key": name}


def entity(name, position, *parts, rules=(), **bricks):
    return {
        "name": name,
        "position": position,
        "components": [*parts, {"type": "Bricks", "rules": rules, **bricks}],
    }


@pytest.fixture
def folder(tmp_path):
    lose = {"type": "AddToProperty", "property": "lives", "amount": -1}
    rules = [
        rule({"type": "Action", "action": "Run"}, {"type": "Walk", "action": "Run"}),
        rule(
            key("Space"),
            {"type": "Jump"},
            {"type": "ComputeProperty", "property": "score", "expression": "score + 5"},
        ),
        rule({"type": "Outside", "margin": 8}, lose, "Scene"),
        rule(
            {"type": "Property", "property": "lives", "value": 0},
            {"type": "Scene", "action": "replace", "path": "end.json"},
        ),
        rule({"type": "Collision", "name": "Ground"}, {"type": "SetProperty", "property": "touched"}),
    ]
    parts = "Walker", {"type": "BoxCollider", "width": 6, "height": 8}, "CameraTarget"
    parts = [{"type": part} if isinstance(part, str) else part for part in parts]
    hero = entity("hero", [12, 44], *parts, rules=rules, kept={"lives": 2, "score": 0})
    again = rule(key("N"), "ResetProperties", {"type": "Scene", "action": "replace", "path": "level.json"})
    end = entity(
        "end", [0, 0], {"type": "Text"}, rules=[rule("Always", {"type": "Text", "text": "{score}"}), again]
    )
    files = {
        "config/game.json": {"startScene": "level.json", "view": {"width": 64, "height": 32}},
        "config/input.json": {
            "actions": {"Run": {"bindings": [{"type": "axis", "negative": "Left", "positive": "Right"}]}}
        },
        "level.json": {"map": "level.tmx", "entities": [hero]},
        "end.json": {"entities": [end]},
    }
    folder = write_folder(tmp_path / "game", {name: json.dumps(data) for name, data in files.items()})
    rows = [[0] * 20] * 6 + [[1] * 10 + [0] * 10]
    tiled.write_map(folder, tiled.layer(rows, tiled.properties(solid=True)), size=(20, 7))
    return folder


def test_a_change_of_a_camera_target_acts_at_once_and_is_restored(folder):
    with tw.Game.load(folder) as game:
        Driver(game).run(2)
        hero, camera, state = game.scene.find("hero"), game.scene.camera, game.capture().to_data()
        target, bounds = hero.get(CameraTarget), camera.bounds
        target.within_map, target.smoothing, target.offset = False, 0, (-300, 5)
        Driver(game).run(2)
        assert camera.bounds is None and camera.position == pytest.approx((hero.x - 300, hero.y + 5), abs=1)
        target.within_map = True
        assert camera.bounds == bounds and bounds.width > 64
        with pytest.raises(ValueError, match=r"CameraTarget\.dead_zone"):
            target.dead_zone = (-1, 4)
        game.restore(tw.GameState.from_data(state))
        assert game.scene.find("hero").get(CameraTarget).offset == (0, 0)


def test_the_camera_follows_into_a_map_that_has_grown_while_it_plays(folder):
    with tw.Game.load(folder) as game:
        for columns, own in (30, None), (40, (0, 0, 99, 50)):
            game.scene.camera.bounds = own or game.scene.camera.bounds
            tiled.write_map(folder, tiled.layer([[1] * columns] * 7), size=(columns, 7))
            assert game.assets.reload("level.tmx")
            assert game.scene.camera.bounds == (own or (0, 0, 8 * columns, 56))


def test_a_game_of_files_keeps_its_score_and_lives_until_a_new_game_and_replays(folder):
    with recording(folder) as driver:
        game = driver.game
        assert game.scene.camera.position == (32, 40) and game.scene.camera.bounds == (0, 0, 160, 56)
        driver.run(3)
        assert game.scene.find("hero").get(Bricks).properties == {"touched": True}
        driver.tap("Space")
        driver.press("Run", 1)
        driver.run_until(lambda: game.scene.camera.position.x > 60)
        driver.run_until(lambda: game.properties["lives"] == 1)
        driver.run(2)
        assert game.properties == {"lives": 1, "score": 5} and game.scene.find("hero").x < 20
        state = through_json(game.capture())
        driver.run_until(lambda: game.scene.find("end"))
        driver.run(1)
        assert game.scene.find("end").get(tw.Text).text == "5"
        driver.tap("N")
        driver.run(3)
        assert game.properties == {"lives": 2, "score": 0} and game.scene.find("hero")
        last = game.state_hash()
    with replaying(folder) as replay:
        assert replay.verify() is None and replay.game.state_hash() == last
    with tw.Game.load(folder) as game:
        game.keep_properties({"keys": 1})
        game.restore(state)
        assert game.properties == {"lives": 1, "score": 5}
        game.reset_properties()
        assert game.properties == {"lives": 2, "score": 0}


def test_an_entitys_own_property_comes_first_and_scripts_share_the_kept_ones(game):
    count = [
        Rule(
            [],
            [actuators.AddToProperty("n"), actuators.ToggleProperty("lit"), actuators.SetProperty("at", "b")],
        )
    ]
    own, before = Bricks(count, {"n": 10}), game.state_hash()
    game.keep_properties({"n": 0})
    assert game.state_hash() != before
    game.properties["n"] = 4
    game.scene.spawn(own)
    keeper = Bricks([Rule([], [actuators.AddToProperty("n", 3)])], kept={"n": 0, "lit": False, "at": "a"})
    game.scene.spawn(keeper)
    Driver(game).run(1)
    assert (own.properties, game.properties) == ({"n": 11}, {"n": 7, "lit": True, "at": "b"})
    assert keeper.kept == game.properties
    keeper.kept = {"n": 9, "new": 1}
    assert game.properties == {"n": 9, "lit": True, "at": "b", "new": 1}
    game.reset_properties()
    assert keeper.kept == {"n": 0, "new": 1}
    with pytest.raises(ValueError, match="finite"):
        game.keep_properties({"fine": 1, "n": float("inf")})
    assert "fine" not in game.properties


@pytest.mark.parametrize(
    ("side", "inside", "outside"),
    [
        ("bottom", (900, 19), (0, 21)),
        ("top", (0, -119), (0, -121)),
        ("left", (-19, 0), (-21, 0)),
        ("any", (119, 0), (121, 0)),
    ],
)
def test_without_a_map_the_level_ends_with_its_walls_and_a_checkpoint_brings_back(
    game, side, inside, outside
):
    back = Rule([sensors.Outside(side, 10)], [actuators.Teleport(y=-3, to="flag")])
    hero, driver = game.scene.spawn(Bricks([back]), position=outside), Driver(game)
    driver.run(1)
    assert hero.position == outside
    game.scene.spawn(tw.BoxCollider(20, 20), name="flag")
    game.scene.spawn(tw.BoxCollider(20, 20), position=(100, -100))
    hero.position = inside
    driver.run(1)
    assert hero.position == inside
    hero.position = outside
    driver.run(1)
    assert hero.position == (0, -3)


def test_check_knows_walkers_actions_and_kept_properties(tmp_path, monkeypatch):
    from support.art import write_sheet

    monkeypatch.chdir(tmp_path)
    write_sheet()
    scene = """{"entities": [
      {"name": "hero", "children": [{"components": [{"type": "CircleCollider", "radius": 4}]}],
       "components": [
        {"type": "Animator", "sheet": "art/hero.json"},
        {"type": "Walker", "run_animation": "wlak", "jump_animation": "walk"}, //! TW509
        {"type": "Bricks", "kept": {"score": 0, "lives": 3}, "rules": [
          {"sensors": ["Grounded", "Movement"], "actuators": ["Jump", "Drop", "Walk", "Velocity"]},
          {"controller": {"type": "Expression", "expression": "facing * velocity_y + keys + gems"}},
          {"actuators": [{"type": "Walk", "action": "Rnu"}]}, //! TW504
          {"actuators": [{"type": "Drive", "action": "Rnu"}]}, //! TW504 TW508
          {"sensors": [{"type": "Grounded", "name": "hreo"}]}, //! TW508
          {"actuators": [{"type": "Teleport", "to": "flag"}]}]}]}, //! TW508
      {"name": "ghost", "components": [{"type": "Walker"}]}, //! TW508
      {"name": "coin", "components": [{"type": "Bricks",
        "kept": {"score": 0, "lives": 5}, //! TW508
        "rules": [
          {"actuators": [{"type": "AddToProperty", "property": "score"}]},
          {"actuators": [{"type": "AddToProperty", "property": "scroe"}]}, //! TW508
          {"actuators": [{"type": "AddToProperty", "property": "score", "target": "hero"}]},
          {"sensors": [{"type": "Near", "property": "score"}]}, //! TW508
          {"sensors": [{"type": "Property", "property": "facing"}]}, //! TW508
          {"sensors": [{"type": "Grounded"}]}, //! TW508
          {"actuators": [{"type": "Jump"}]}]}]}]} //! TW508"""
    code = """import tickwright as tw
from tickwright.logic import Bricks, Rule, actuators
def build(scene: tw.Scene):
    scene.game.keep_properties({"keys": 0})
    scene.game.properties["gems"] = 2
    scene.spawn(Bricks([Rule([], [actuators.Jump()])])) #! TW508
    scene.spawn(tw.Walker(), Bricks([Rule([], [actuators.Walk("Rnu"), actuators.Walk("")])])) #! TW504
"""
    files = {"scenes/main.json": scene, "scripts/main.py": code, "config/input.json": '{"actions": {}}'}
    said = "\n".join(each.message for each in expect_marked(tmp_path, files))
    assert "Did you mean 'score'?" in said and "Add Walker to it" in said and "Add a collider" in said


def test_a_key_gives_a_kept_property_to_the_hero_and_a_door_reads_it_there(game):
    hero = Bricks(properties={"player": True}, kept={"key": False, "score": 0})
    game.scene.spawn(hero, name="hero")
    given = [actuators.SetProperty("key", target="@other"), actuators.AddToProperty("score", target="wall")]
    game.scene.spawn(name="wall")  # which has no Bricks
    game.scene.spawn(Bricks([Rule([sensors.Near(property="player")], given)]))
    door = game.scene.spawn(Bricks([Rule([sensors.Property("hero.key")], [actuators.Destroy()])]))
    Driver(game).run(2)
    assert game.properties == {"key": True, "score": 1} and hero.properties == {"player": True}
    assert not door.is_alive


def test_a_solid_shot_is_no_part_of_the_level_that_it_leaves(game):
    game.scene.spawn(tw.BoxCollider(20, 20))
    gone = Bricks([Rule([sensors.Outside("any")], [actuators.Destroy()])])
    shot = game.scene.spawn(tw.BoxCollider(4, 4), gone, position=(99, 0))
    Driver(game).run(1)
    assert not shot.is_alive
