import pytest

import tickwright as tw
from tickwright.logic import Bricks, Message, Rule, actuators, sensors
from tickwright.testing import Driver


class Bench:
    """One sensor on an entity, counting its pulses."""

    def __init__(self, game, sensor, *parts, then=(), **options):
        rule = Rule([sensor], [actuators.AddToProperty("n"), *then])
        self.entity = game.scene.spawn(Bricks([rule], {"n": 0, "a": 0}), *parts, **options)
        self.bricks = self.entity.get(Bricks)
        self.driver = Driver(game)

    def levels(self, ticks=1):
        found = ""
        for _ in range(ticks):
            self.driver.run(1)
            found += ".#"[self.bricks.activity()[0].sensors[0]]
        return found

    @property
    def count(self):
        return self.bricks.properties["n"]


@pytest.mark.parametrize(
    ("sensor", "levels", "count"),
    [
        (sensors.Always(), "########", 1),
        (sensors.Delay(3), "..######", 1),
        (sensors.Delay(3, duration=2), "..##....", 1),
        (sensors.Delay(3, repeat=True), "..#..#..", 2),
        (sensors.Delay(3, duration=2, repeat=True), "..##.##.", 2),
        (sensors.Delay(1, repeat=True), "########", 8),
        (sensors.Random(1, skipped_ticks=2), "#..#..#.", 3),
        (sensors.Random(0), "........", 0),
    ],
)
def test_timed_sensors(game, sensor, levels, count):
    bench = Bench(game, sensor)
    assert (bench.levels(8), bench.count) == (levels, count)


def test_random_follows_its_chance(game):
    bench = Bench(game, sensors.Random(0.25))
    bench.driver.run(200, fps=15)
    assert 160 < bench.count < 240


@pytest.mark.parametrize(("key", "levels"), [(tw.Key.A, "###"), ("a", "###"), (None, "#.."), ("B", "...")])
def test_keyboard(game, key, levels):
    bench = Bench(game, sensors.Keyboard(key))
    bench.driver.press(tw.Key.A)
    assert (bench.levels(3), bench.count) == (levels, "#" in levels)


@pytest.mark.parametrize("fps", [20, 144])
def test_a_tap_within_one_frame_fires_once_even_with_skipped_ticks(game, fps):
    bench = Bench(game, sensors.Keyboard("A", pulse=True, skipped_ticks=30))
    for _ in range(2):
        bench.driver.press(tw.Key.A)
        bench.driver.release(tw.Key.A)
        bench.driver.run(4, fps=fps)
    assert bench.count == 2


def test_actions_and_their_directions(game):
    game.input.define("Walk", {"type": "vector", "up": "W", "down": "S", "left": "A", "right": "D"})
    game.input.define("Run", {"type": "axis", "negative": "A", "positive": "D"})
    asked = [("Walk", way) for way in ("any", "left", "up", "right", "down")]
    benches = [Bench(game, sensors.Action(*each)) for each in [*asked, ("Run", "left"), ("Run", "right")]]
    benches[0].driver.press(tw.Key.A)
    benches[0].driver.press(tw.Key.W)
    benches[0].driver.run(3)
    assert [bench.count for bench in benches] == [1, 1, 1, 0, 0, 1, 0]


@pytest.mark.parametrize("shape", [lambda: tw.Sprite(size=(40, 10)), lambda: tw.BoxCollider(40, 10)])
def test_mouse_over_follows_the_entitys_shape(game, shape):
    bench = Bench(game, sensors.Mouse("left", over=True), shape(), position=(100, 100))
    hover = Bench(game, sensors.Mouse("hover"), shape(), position=(100, 100))
    anywhere, moves = Bench(game, sensors.Mouse()), Bench(game, sensors.Mouse("move"))
    bench.entity.rotation = 90
    bench.driver.run(1)
    counts = []
    for point in [(115, 100), (100, 115)]:
        bench.driver.click(*point)
        bench.driver.run(2)
        counts.append((bench.count, hover.count, anywhere.count, moves.count))
    assert counts == [(0, 1, 1, 1), (1, 1, 2, 2)]


def test_the_wheel(game):
    up, down = Bench(game, sensors.Mouse("wheel_up")), Bench(game, sensors.Mouse("wheel_down"))
    up.driver.scroll(0, 1)
    assert (up.levels(2), down.count) == ("#.", 0)


def test_collision_pulses_for_each_matching_entity(game):
    take = [actuators.Destroy(target="@other")]
    parts = tw.RigidBody("kinematic", (600, 0)), tw.BoxCollider(10, 10)
    bench = Bench(game, sensors.Collision(property="worth"), *parts, then=take)
    for x in (40, 40, 50, 90):
        game.scene.spawn(tw.CircleCollider(4, trigger=True), Bricks(properties={"worth": 1}), position=(x, 0))
    game.scene.spawn(tw.CircleCollider(4, trigger=True), name="bush", position=(70, 0))
    bench.driver.run(15)
    assert bench.count == 4
    assert [entity.name for entity in game.scene.query(tw.CircleCollider)] == ["bush"]


def test_collision_sees_a_bounce_and_stays_on_at_rest(game):
    game.scene.spawn(tw.BoxCollider(400, 10), name="floor", position=(0, 30))
    touch = sensors.Collision("floor")
    ball = Bench(game, touch, tw.RigidBody(velocity=(0, 600)), tw.CircleCollider(5, bounce=1))
    crate = Bench(game, touch, tw.RigidBody(), tw.BoxCollider(10, 10), position=(50, 0))
    assert crate.levels(40).endswith("#" * 20)
    assert (ball.count, crate.count) == (1, 1)


def test_both_sides_see_a_collision_that_destroys_them(game):
    def parts():
        return tw.RigidBody("kinematic"), tw.CircleCollider(5, trigger=True)

    both = [Bench(game, sensors.Collision(), *parts(), then=[actuators.Destroy()]) for _ in range(2)]
    both[0].driver.run(3)
    assert [(bench.count, bench.entity.is_alive) for bench in both] == [(1, False), (1, False)]


def test_near_has_a_reset_distance_and_ignores_itself_and_others(game):
    bench = Bench(game, sensors.Near(50, name="cat", reset_distance=80), name="cat", position=(-3, -3))
    game.scene.spawn(name="dog")
    cat = game.scene.spawn(name="cat")
    levels = ""
    for distance in (60, 50, 79, 81, 60):
        cat.position = (-3 + distance * 0.6, -3 - distance * 0.8)
        levels += bench.levels()
    assert levels == ".##.."


def test_a_ray_turns_with_its_entity_and_is_blocked(game):
    game.scene.spawn(tw.BoxCollider(10, 10), name="hero", position=(0, 80))
    eye = Bench(game, sensors.Ray(name="hero"), tw.CircleCollider(4))
    x_ray = Bench(game, sensors.Ray((0, 1), name="hero", x_ray=True))
    assert eye.levels() == "."
    eye.entity.rotation = 90
    assert eye.levels() == "#"
    game.scene.spawn(tw.BoxCollider(10, 10), position=(0, 40))
    assert (eye.levels(), x_ray.levels()) == (".", "#")


@pytest.mark.parametrize(
    ("test", "levels"),
    [
        ("==", ".##."),
        ("!=", "#..#"),
        ("<", "#..."),
        ("<=", "###."),
        (">", "...#"),
        (">=", ".###"),
        ("changed", ".#.#"),
    ],
)
def test_property(game, test, levels):
    bench = Bench(game, sensors.Property("a", test, 2))
    seen = ""
    for value in (1, 2, 2, 3):
        bench.bricks.properties["a"] = value
        seen += bench.levels()
    assert seen == levels


def test_every_message_counts_in_the_tick_after_and_scripts_take_part(game):
    heard = []
    game.events.subscribe(Message, heard.append)
    till = Bench(game, sensors.Message("coin"), name="till")
    other, everything = Bench(game, sensors.Message("coin")), Bench(game, sensors.Message())
    mail = [actuators.Message("coin", to="till"), actuators.Message("coin"), actuators.Message("bell")]
    sender = Bench(game, sensors.Always(), then=mail)
    assert till.levels(3) == ".#."
    assert (till.count, other.count, everything.count) == (2, 1, 2)
    assert heard[0] == Message("coin", "till", sender.entity)
    game.events.publish(Message("coin"))
    assert other.levels(2) == "#."


def test_comparing_a_number_with_text_is_an_error_and_not_silently_false(game):
    bench = Bench(game, sensors.Property("a", "==", "0"))
    with pytest.raises(TypeError, match="only one of it and '0' is text"):
        bench.levels()
