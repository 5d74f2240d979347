import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import tickwright as tw
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.testing import Driver

EXAMPLE = Path(__file__).parents[2] / "examples" / "bricks"


@pytest.fixture
def game(tmp_path):
    for name in ("art", "sounds", "prefabs"):
        shutil.copytree(EXAMPLE / name, tmp_path / name)
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "game.json").write_text('{"startScene": "first.json"}')
    for name in ("first", "second"):
        (tmp_path / f"{name}.json").write_text(json.dumps({"entities": [{"name": name}]}))
    with tw.Game.load(tmp_path) as game:
        yield game


def act(game, *bricks, parts=(), ticks=1, properties=None, rotation=0, **options):
    entity = game.scene.spawn(*parts, Bricks([Rule([sensors.Always()], bricks)], properties), **options)
    entity.rotation = rotation
    Driver(game).run(ticks)
    return entity


def test_motion_turns_moves_locally_and_stays_within(game):
    assert act(game, actuators.Motion((5, 0), turn=90, local=True)).position == pytest.approx((0, 5))
    assert act(game, actuators.Motion((5, -5), within=(0, -3, 12, 9)), ticks=4).position == (12, -3)


def test_motion_lets_walls_stop_a_character(game):
    game.scene.spawn(tw.BoxCollider(10, 100), position=(30, 0))
    parts = tw.CharacterController(top_down=True), tw.BoxCollider(10, 10)
    assert act(game, actuators.Motion((4, 0)), parts=parts, ticks=20).x == pytest.approx(20, abs=0.2)


def test_seek_goes_to_the_nearest_and_stops_there(game):
    for y in (50, -7):
        game.scene.spawn(name="food", position=(0, y))
    entity = act(game, actuators.Seek("food", 2, face=True), ticks=6)
    assert (entity.position, entity.rotation) == ((0, -7), -90)


@pytest.mark.parametrize(
    ("brick", "velocity"),
    [
        (actuators.Velocity(y=-9), (1, -9)),
        (actuators.Velocity(3, add=True), (4, 2)),
        (actuators.Velocity(5, add=True, local=True), (1, 7)),
    ],
)
def test_velocity(game, brick, velocity):
    entity = act(game, brick, parts=[tw.RigidBody("kinematic", (1, 2))], rotation=90)
    assert entity.get(tw.RigidBody).velocity == pytest.approx(velocity)


def test_teleport_keeps_the_other_axis_and_does_not_streak(game):
    entity = act(game, actuators.Teleport(x=500), position=(1, 2))
    assert entity.drawn_position == (500, 2)


def test_properties_are_set_toggled_and_computed_in_order(game):
    bank = game.scene.spawn(Bricks(properties={"gold": 1}), name="bank").get(Bricks)
    entity = act(
        game,
        actuators.SetProperty("word", "7"),
        actuators.ToggleProperty("on"),
        actuators.AddToProperty("gold", 0.5, target="bank"),
        actuators.ComputeProperty("twice", "bank.gold * 2"),
        actuators.State("rich", target="bank"),
        properties={"on": False},
    )
    assert entity.get(Bricks).properties == {"on": True, "word": "7", "twice": 3}
    assert bank.state == "rich"


def test_spawn_places_turns_and_expires(game):
    brick = actuators.Spawn("prefabs/shot.json", offset=(10, 0), local=True, lifetime=3)
    act(game, brick, position=(100, 100), rotation=90)
    shot = game.scene.find("shot")
    assert (*shot.position, shot.rotation) == pytest.approx((106, 110, 90))
    Driver(game).run(2)
    assert shot.is_alive
    Driver(game).run(1)
    assert not shot.is_alive


@pytest.mark.parametrize(("rotation", "scale"), [(0, (1, 1)), (90, (1, 1)), (0, (-2, 2)), (30, (3, 1))])
def test_seek_goes_the_right_way_under_any_parent(game, rotation, scale):
    game.scene.spawn(name="goal", position=(30, 40))
    parent = game.scene.spawn()
    parent.rotation, parent.scale = rotation, scale
    seeker = act(game, actuators.Seek("goal", 5, face=True), parent=parent, ticks=2)
    assert seeker.world_position == pytest.approx((6, 8), abs=1e-4)
    nose = game.scene.spawn(parent=seeker, position=(1, 0))
    assert (nose.world_position - seeker.world_position).normalized() == pytest.approx((0.6, 0.8), abs=1e-4)


def test_spawn_spreads_many(game):
    act(game, actuators.Spawn("prefabs/burst.json", spread=(50, 0), count=20))
    places = game.scene.query(tw.ParticleEmitter).positions
    assert len(set(places[:, 0])) == 20
    assert (abs(places) <= (50, 0)).all()


def test_a_prefab_that_spawns_itself_stops_at_the_limit(game, monkeypatch, caplog):
    monkeypatch.setattr("tickwright.logic.spawn_limits.MAX_MEMBERS", 50)
    rule = {"sensors": "Always", "actuators": {"type": "Spawn", "prefab": "cell.json", "count": 2}}
    cell = {"entities": [{"components": [{"type": "Bricks", "rules": [rule]}]}]}
    (game.folder / "cell.json").write_text(json.dumps(cell))
    game.scene.spawn_prefab("cell.json")
    for _ in range(10):
        game.tick(1 / 60)
    assert len(game.scene.query(Bricks)) == 50
    (message,) = caplog.messages
    assert "which is the limit" in message


def test_destroy_waits_for_the_actuators_after_it(game):
    entity = act(game, actuators.Destroy(), actuators.Spawn("prefabs/burst.json"), position=(3, 4))
    assert (entity.is_alive, game.scene.find("burst").position) == (False, (3, 4))


def test_scenes_restart_and_are_replaced(game):
    old = game.scene
    act(game, actuators.Scene("restart"))
    assert game.scene is not old
    assert game.scene.find("first")
    act(game, actuators.Scene("replace", "second.json"))
    assert game.scene.find("second")


def test_scenes_are_added_once_suspended_resumed_and_removed(game):
    add = actuators.Scene("add", "second.json")
    act(game, add, add, actuators.Scene("suspend"))
    assert ([scene.name for scene in game.scenes], game.scene.is_suspended) == (["main", "second"], True)
    leave = [actuators.Scene("resume", name="main"), actuators.Scene("remove")]
    game.scenes[1].spawn(Bricks([Rule([sensors.Always()], leave)]))
    Driver(game).run(1)
    assert (len(game.scenes), game.scene.is_suspended) == (1, False)


def test_sound_and_music(game):
    source = tw.SoundSource("sounds/hit.wav", autoplay=False)
    bricks = (
        actuators.Sound("sounds/pop.wav", 0.5, vary=0.1),
        actuators.Sound(),
        actuators.Music("sounds/won.wav"),
    )
    act(game, *bricks, parts=[source])
    pop, hit = game.audio.effects
    assert (pop.volume, hit.path, game.audio.music.path) == (0.5, "sounds/hit.wav", "sounds/won.wav")
    assert 0 < abs(pop.pitch - 1) <= 0.1
    source.entity.get(Bricks).rules = [Rule([], [actuators.Sound(stop=True), actuators.Music()])]
    Driver(game).run(1)
    assert (source.is_playing, game.audio.music) == (False, None)


def test_animation(game):
    animator = tw.Animator("art/jelly.json")
    act(game, actuators.Animation("swim"), parts=[animator], ticks=25)
    assert (animator.animation, animator.frame) == ("swim", 1)


def test_visibility_reaches_children(game):
    sign = game.scene.spawn(tw.Sprite(), name="sign")
    label = game.scene.spawn(tw.Text("Hi"), parent=sign).get(tw.Text)
    act(game, actuators.Visibility("hide", target="sign"))
    assert (sign.get(tw.Sprite).visible, label.visible) == (False, False)
    act(game, actuators.Visibility("toggle", children=False, target="sign"))
    assert (sign.get(tw.Sprite).visible, label.visible) == (True, False)


def test_text_keeps_showing_a_property(game):
    label = tw.Text()
    act(game, actuators.Text("Score {n:03d}"), parts=[label], properties={"n": 0})
    label.entity.get(Bricks).properties["n"] = 42
    Driver(game).run(1)
    assert label.text == "Score 042"


def test_rumble_and_cursor(game, tmp_path):
    driver = Driver(game)
    driver.tap(tw.GamepadButton.A)
    Image.new("RGBA", (4, 4)).save(hand := (tmp_path / "hand.png").as_posix())
    act(game, actuators.Rumble(0.5), actuators.Cursor(hand, (1, 2)))
    assert driver.rumble() == (0.5, 0.5)
    assert (game.cursor.image, game.cursor.hotspot, game.cursor.visible) == (hand, (1, 2), True)
    act(game, actuators.Cursor(visible=False))
    assert (game.cursor.image, game.cursor.visible) == (None, False)


def test_shake_and_quit(game):
    still = game.scene.camera._view
    act(game, actuators.Shake(), ticks=3)
    assert game.scene.camera._view != still
    act(game, actuators.Quit())
    assert game.get_service(tw.GameLifetime).is_quitting
