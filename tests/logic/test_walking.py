"""Walkers, worked by bricks. What a designer types is what happens, at any physics rate."""

import pytest
from support.art import sheet_data, write_sheet
from support.states import through_json

import tickwright as tw
from tickwright.logic import Bricks, Rule, actuators, controllers, sensors
from tickwright.testing import Driver

RATES = pytest.mark.parametrize("rate", [30, 60, 120])
RUN = Rule([sensors.Always()], [actuators.Walk("Run")])
JUMP = Rule([sensors.Action("Jump")], [actuators.Jump()])
PATROL = (
    Rule([sensors.Always()], [actuators.Walk()]),
    Rule([sensors.Grounded("wall"), sensors.Grounded("ledge")], [actuators.Turn()], controllers.Or()),
)


class Stage:
    """A floor whose top is at 0, and a hero of 12 by 16 whose position is at its feet."""

    def __init__(self, rate=60, rules=(RUN, JUMP), floor=(-500, 500), at=(0, 0), parts=(), **walker):
        self.game, self.rate = tw.Game(tw.Settings(fixed_update_rate=rate)), rate
        self.game.input.define("Run", tw.Binding.gamepad_axis("LeftX", dead_zone=0))
        self.game.input.define("Move", tw.Binding.vector(up="Up", down="Down", left="Left", right="Right"))
        self.game.input.define("Jump", "Space")
        self.driver, self.walker = Driver(self.game), tw.Walker(**walker)
        self.driver.connect_gamepad()
        if floor:
            self.block(*floor, 0)
        body = tw.BoxCollider(12, 16, offset=(0, -8))
        self.bricks = Bricks(rules, {"n": 0})
        self.hero = self.game.scene.spawn(*parts, self.walker, body, self.bricks, position=at, name="hero")
        self.steps(1)

    def block(self, left, right, top, height=16, name="", **options):
        box = tw.BoxCollider(right - left, height, **options)
        return self.game.scene.spawn(box, position=((left + right) / 2, top + height / 2), name=name)

    def steps(self, count):
        """Return where the hero is after each."""
        places = []
        for _ in range(count):
            self.driver.run(1, fps=self.rate)
            places.append(self.hero.position)
        return places

    def run(self, seconds):
        return self.steps(round(seconds * self.rate))

    def rise(self, seconds=0.5):
        """Return how far it gets above where it is."""
        return self.hero.y - min(y for _, y in self.run(seconds))

    def until(self, condition):
        return self.driver.run_until(condition, 600, fps=self.rate)


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = []
    yield lambda *args, **options: made.append(Stage(*args, **options)) or made[-1]
    for each in made:
        each.game.close()


@RATES
@pytest.mark.parametrize(("height", "time"), [(64, 0.36), (17.5, 0.11), (300, 0.47)])
def test_a_jump_reaches_its_height_in_its_time_and_gets_onto_such_a_ledge(stage, rate, height, time):
    s = stage(rate, jump_height=height, jump_time=time)
    s.block(6, 400, -height, height)
    s.driver.press("Jump")
    s.driver.press("Run", 1)
    places = s.run(0.55)
    top = min(places, key=lambda place: round(place.y, 6))
    assert top.y == pytest.approx(-height, abs=1e-6) == s.hero.y and s.hero.x > 0
    assert places.index(top) + 1 == pytest.approx(time * rate, abs=1) and s.walker.is_grounded


@RATES
@pytest.mark.parametrize("also", [[], [sensors.Grounded()]])
def test_a_tap_is_a_hop_and_holding_longer_goes_higher(stage, rate, also):
    s = stage(rate, [Rule([sensors.Action("Jump"), *also], [actuators.Jump(100)])], short_jump=0.25)
    s.driver.tap("Jump")
    assert s.rise() == pytest.approx(25)
    s.driver.press("Jump")
    s.run(0.2)
    s.driver.release("Jump")
    gravity, gone = 2 * 64 / 0.36**2, -s.hero.y
    assert gone == pytest.approx((200 * gravity) ** 0.5 * 0.2 - gravity * 0.02)
    assert s.rise() == pytest.approx((100 - gone) / 4)


def test_a_jump_by_a_direction_is_cut_while_it_runs_on_and_one_by_a_timer_is_whole(stage):
    s = stage(rules=[Rule([sensors.Action("Move", "up")], [actuators.Jump()])])
    s.driver.press("Move", (0.7, -0.7))
    s.steps(1)
    s.driver.press("Move", (1, 0))
    assert 15 < s.rise() < 25
    assert stage(rules=[Rule([sensors.Delay(2, 1)], [actuators.Jump()])]).rise() == pytest.approx(64)


@RATES
@pytest.mark.parametrize(("late", "jumps"), [(0.06, True), (0.14, False)])
def test_coyote_time(stage, rate, late, jumps):
    s = stage(rate, floor=(-50, 0))
    s.driver.press("Run", 1)
    s.until(lambda: not s.walker.is_grounded)
    s.run(late)
    s.driver.press("Jump")
    assert (s.rise() > 63.9) == jumps


@RATES
@pytest.mark.parametrize(("early", "jumps"), [(0.07, True), (0.2, False)])
def test_a_jump_that_is_pressed_early_waits_for_the_ground(stage, rate, early, jumps):
    falling = stage(rate, at=(0, -100))
    steps = falling.until(lambda: falling.walker.is_grounded)
    s = stage(rate, at=(0, -100))
    s.steps(steps - round(early * rate))
    s.driver.press("Jump")
    s.until(lambda: s.walker.is_grounded)
    assert s.rise() == pytest.approx(64 * jumps)


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_it_jumps_in_the_air_only_as_often_as_asked_for(stage, air_jumps):
    s = stage(air_jumps=air_jumps)
    for _landing in range(2):
        top = 0
        for _press in range(4):
            s.driver.press("Jump")
            top = min(top, *(y for _, y in s.steps(22 if _press <= air_jumps else 1)))
            s.driver.release("Jump")
        assert top == pytest.approx(-64 * (air_jumps + 1))
        s.run(0.9)


@RATES
def test_gravity_acts_once_however_many_rules_are_on_and_a_fall_has_a_limit(stage, rate):
    few, many = (stage(rate, [RUN] * count, floor=None, fall_speed=200) for count in (0, 5))
    assert few.run(0.5) == many.run(0.5) and few.walker.velocity == (0, 200)
    assert few.hero.y == pytest.approx(200 * (0.5 + 1 / rate) - 200**2 / (2 * 1.4 * 128 / 0.36**2))


def test_a_plain_character_still_has_no_gravity_and_an_entity_has_one_of_the_two(game):
    parts = tw.CharacterController(), tw.BoxCollider(4, 4), Bricks([Rule([], [actuators.Motion((1, 0))])])
    entity = game.scene.spawn(*parts)
    Driver(game).run(5)
    assert entity.position == (5, 0)
    with pytest.raises(ValueError, match="a Walker is one too"):
        entity.add(tw.Walker())


@RATES
@pytest.mark.parametrize(("speed", "push"), [(140, 1), (90, -0.5), (700, 0.25)])
def test_it_runs_as_far_as_the_stick_is_pushed(stage, rate, speed, push):
    s = stage(rate, [RUN, RUN], speed=speed, acceleration_time=0.2)
    s.driver.press(tw.GamepadAxis.LEFT_X, push)
    s.run(0.5)
    assert s.hero.x == pytest.approx(speed * push * (0.5 - 0.1 * abs(push)))
    s.driver.release(tw.GamepadAxis.LEFT_X)
    s.run(0.3)
    assert s.hero.x == pytest.approx(speed * push * 0.5) and s.walker.doing == "idle"
    assert s.walker.facing == ("left" if push < 0 else "right")


def test_diagonals_are_as_fast_as_straight_lines_from_above_and_do_not_slow_a_run(stage):
    keys = [Rule([sensors.Keyboard(way)], [actuators.Walk(direction=way)]) for way in ("right", "up")]
    for rules in (keys, [Rule([], [actuators.Walk("Move")])]):
        above, side = stage(rules=rules, floor=None, top_down=True), stage(rules=rules)
        for s in (above, side):
            s.driver.press("Move", (0.7, -0.7))
            s.run(0.2)
        assert above.walker.velocity == pytest.approx((140 / 2**0.5, -140 / 2**0.5))
        assert side.walker.velocity == pytest.approx((140, 0))


@RATES
def test_one_way_platforms_ceilings_and_lifts(stage, rate):
    s = stage(rate, [JUMP, Rule([sensors.Keyboard("Down")], [actuators.Drop()])])
    shelf = s.block(-20, 20, -40, 4, one_way=True)
    s.driver.press("Jump")
    s.run(0.7)
    assert s.walker.ground is shelf
    shelf.add(tw.RigidBody("kinematic", (10, -20)))
    s.run(0.5)
    assert s.hero.position == pytest.approx((5, -50))
    s.driver.tap("Down")
    s.run(0.5)
    assert s.hero.y == pytest.approx(0)
    s.block(-20, 20, -40, 10)
    s.driver.release("Jump")
    s.driver.press("Jump")
    assert s.rise(0.3) == pytest.approx(14) and s.walker.is_grounded


@RATES
@pytest.mark.parametrize("speed", [30, 150])
def test_a_patrol_takes_slopes_and_steps_and_turns_at_walls_and_ledges(stage, rate, speed):
    s = stage(rate, PATROL, floor=(-20, 90), speed=speed, at=(20, 0))
    s.game.scene.spawn(tw.PolygonCollider([(30, 0), (46, -16), (60, -16), (60, 0)]))
    s.block(60, 74, -20)
    s.block(74, 90, -80, 80)
    s.block(-200, -20, 16)
    across = []
    for _ in range(round(rate * 240 / speed)):
        across.append(s.steps(1)[0].x)
        assert s.walker.is_grounded
    assert max(across) == pytest.approx(68) and -26 < min(across) <= -14 and across[-1] > 0


@pytest.mark.parametrize("walker", [{"speed": 330}, {"acceleration_time": 1}])
def test_a_quick_or_slippery_patrol_does_not_skid_off_its_ledge(stage, walker):
    s = stage(rules=PATROL, floor=(-50, 50), **walker)
    across, down = zip(*s.run(3), strict=True)
    assert min(across) < -43 and max(across) > 43 and max(down) == pytest.approx(0)


@pytest.mark.parametrize("has_twin", [False, True])
def test_what_a_patrol_passes_through_does_not_hide_a_ledge(stage, has_twin):
    s = stage(rules=(), floor=(-30, 30), at=(-25, 0))
    for _ in range(1 + has_twin):
        parts = tw.BoxCollider(14, 10), tw.Walker(speed=60), Bricks(PATROL)
        enemy = s.game.scene.spawn(*parts, position=(0, -5))
    if not has_twin:
        s.block(15, 90, -8, 2, one_way=True)
    s.run(0.8)
    assert enemy.y == pytest.approx(-5) and enemy.get(tw.Walker).facing == "left"


def test_a_patrol_stays_on_a_perch(stage):
    s = stage(rules=PATROL, floor=(-3, 3), speed=40)
    assert all(abs(x) < 6 and y == pytest.approx(0) for x, y in s.run(1))


def test_facing_flips_the_picture_and_what_is_local(stage, tmp_path):
    shot = '{"entities": [{"name": "shot", "components": [{"type": "Bricks", "rules": [%s]}]}]}'
    (tmp_path / "shot.json").write_text(
        shot % '{"actuators": [{"type": "Motion", "move": [2, 0], "local": true}]}'
    )
    rules = [
        Rule([sensors.Ray(distance=60, name="post")], [actuators.Spawn("shot.json", (10, -8), local=True)]),
        Rule([sensors.Keyboard("T")], [actuators.Turn()]),
        Rule([sensors.Keyboard("K")], [actuators.Velocity(-300, local=True)]),
        Rule([], [actuators.Text("{facing} {velocity_x}", target="label")]),
    ]
    s = stage(rules=rules, parts=[tw.Sprite(flip_x=True)], air_control=0)
    label = s.game.scene.spawn(tw.Text(), tw.Sprite(), parent=s.hero, position=(5, -20), name="label")
    s.block(-50, -40, -30, 40, name="post")
    s.driver.tap("T")
    s.steps(5)
    assert s.game.scene.find("shot").position == pytest.approx((-16, -8))
    assert not s.hero.get(tw.Sprite).flip_x and label.get(tw.Sprite).flip_x and label.position == (-5, -20)
    s.driver.tap("K")
    s.walker.bounce()
    s.steps(2)
    assert label.get(tw.Text).text == "-1 300"


def test_animations_follow_what_it_does_and_give_way_to_one_that_is_played(stage):
    tags = [{"name": name, "from": 0, "to": 1} for name in ("Idle", "walk", "jump")]
    animator = tw.Animator(write_sheet(sheet_data(tags=[*tags, {"name": "hit", "from": 2, "to": 3}])))
    hit = Rule([sensors.Keyboard("H")], [actuators.Animation("hit", loop=False)])
    counts = [
        Rule([sensors.Movement(each)], [actuators.AddToProperty("n", n)])
        for each, n in (("take_off", 1), ("land", 10))
    ]
    s = stage(rules=[RUN, JUMP, hit, *counts], parts=[animator])
    seen = [(s.walker.doing, animator.animation)]
    s.driver.press("Run", 1)
    for step in range(60):
        if step == 5:
            s.driver.press("Jump")
        s.steps(1)
        seen.append((s.walker.doing, animator.animation))
    assert list(dict.fromkeys(seen)) == [
        ("idle", "Idle"),
        ("run", "walk"),
        ("jump", "jump"),
        ("fall", "jump"),
    ]
    assert s.bricks.properties["n"] == 11
    s.driver.tap("H")
    s.driver.release("Run")
    s.run(0.2)
    assert (s.walker.doing, animator.animation) == ("idle", "hit")
    s.run(0.2)
    assert animator.animation == "Idle"


@pytest.mark.parametrize("shape", [lambda: tw.BoxCollider(16, 16), lambda: tw.CircleCollider(8)])
def test_a_body_is_driven_by_an_axis_and_knows_its_floor_wall_and_ceiling(stage, shape):
    s = stage(floor=None, at=(900, 0), rules=())
    for left in range(-32, 96, 16):
        s.block(left, left + 16, 0, friction=0)
    s.block(60, 80, -60, 60, friction=0)
    s.block(-32, 80, -56)
    sides = [Rule([sensors.Grounded(side)], []) for side in ("floor", "wall", "ceiling")]
    bricks, body = (
        Bricks([*sides, Rule([], [actuators.Drive("Run", 200)])]),
        tw.RigidBody(fixed_rotation=True),
    )
    s.game.scene.spawn(body, shape(), bricks, position=(0, -14))
    seen = []
    s.driver.press(tw.GamepadAxis.LEFT_X, 0.5)
    for step in range(75):
        if step == 20:
            assert body.velocity.x == pytest.approx(100)
        if step == 45:
            body.velocity = (0, -400)
        s.steps(1)
        now = "".join(
            letter for letter, rule in zip("fwc", bricks.activity(), strict=False) if rule.sensors[0]
        )
        seen += [now] * (seen[-1:] != [now])
    assert seen == ["", "f", "fw", "w", "wc", "w", "fw"]


def test_slowed_time_keeps_the_height_and_a_stop_keeps_the_place(stage):
    s = stage()
    s.hero.time_scale = 0.5
    s.driver.press("Jump")
    assert s.rise(0.4) < 60
    s.hero.time_scale, place = 0, s.hero.position
    assert s.steps(3)[-1] == place
    s.hero.time_scale = 0.5
    assert s.rise() - place.y == pytest.approx(64)


@pytest.mark.parametrize("keep", [through_json, lambda state: state])
def test_a_jump_goes_on_from_a_saved_state_and_counts_in_the_hash(stage, keep):
    s = stage(parts=[tw.Sprite()])
    s.driver.press("Run", -1)
    s.driver.press("Jump")
    s.steps(5)
    state = keep(s.game.capture())

    def future():
        s.hero = s.game.scene.find("hero")
        return s.steps(40), s.game.state_hash(), s.hero.get(tw.Sprite).flip_x

    first = future()
    s.game.restore(state)
    assert future() == first and first[2]
    s.hero.get(tw.Walker).velocity = (1, 0)
    assert s.game.state_hash() != first[1]


def test_mistakes_are_named_and_logged_once(game, caplog):
    for wrong in ({"jump_height": 0}, {"speed": float("nan")}, {"facing": "up"}, {"air_jumps": -1}):
        with pytest.raises(ValueError, match=f"Walker.{next(iter(wrong))}"):
            tw.Walker(**wrong)
    with pytest.raises(ValueError, match="height"):
        actuators.Jump(-3)
    game.scene.spawn(tw.Walker(), name="ghost")
    sound = game.scene.spawn(tw.Walker(), tw.BoxCollider(4, 4))
    for _ in range(4):
        game.tick(1 / 60)
    (message,) = caplog.messages
    assert "ghost" in message and "needs a collider" in message and sound.y > 0


@RATES
def test_a_spring_and_a_wall_jump(stage, rate):
    at_wall = [sensors.Action("Jump", tap=True), sensors.Grounded("wall"), sensors.Grounded(invert=True)]
    s = stage(rate, [RUN, JUMP, Rule(at_wall, [actuators.Velocity(-200, local=True), actuators.Bounce()])])
    spring = Rule([sensors.Grounded("ceiling", "hero")], [actuators.Bounce(90, target="@other")])
    s.block(-30, -10, -4, 4).add(Bricks([spring]))
    s.block(-60, -30, -400, 400)
    s.driver.press("Run", -1)
    assert s.rise(0.7) == pytest.approx(94) and s.walker.is_on_wall and not s.walker.is_grounded
    s.driver.tap("Jump")
    start = s.hero.position
    places = s.run(0.4)
    assert max(x for x, _ in places) > start.x + 10 and min(y for _, y in places) == pytest.approx(
        start.y - 64
    )
