"""Whatever a game keeps its state in, a difference in it is named at its frame."""

import pytest
from support.recordings import make_game, recording, replaying

from tickwright.recording.model import FULL, LIGHT

GAME = """
    import array, collections, fractions, functools, itertools, types
    from tickwright.extend import State, Subsystem

    class Wind(Subsystem):
        declared_state = (State("sway", clock="frames"), State("_cache", clock=None))

        def __init__(self, scene):
            super().__init__(scene)
            self.gusts, self.sway = {{}}, 0

    class Tag(tw.Component):
        pass

    class Worker(threading.Thread):
        pass

    class Idle(tw.Script):
        pass

    class Walker(tw.Script):
        def on_start(self):
            self.state, self.ns, self.order = self.idle, types.SimpleNamespace(hp=1), {{"a": 1, "b": 2}}
            self.own, self.rng = random.Random(1), np.random.default_rng(1)
            self.legacy, self.ids = np.random.RandomState(1), itertools.count()
            self.random.gauss()
            self.blinking = self.every(5, self.idle)

        def idle(self, *_): pass
        def walk(self, *_): pass

        async def patrol(self):
            await tw.wait(9)

    class Chance(tw.System):
        def update(self):
            if self.time.frame_count == 7:
                scene, game, odd = self.scene, self.game, "REPLAYING" in os.environ
                hero, foe, rock = scene.find("hero"), scene.find("foe"), scene.query(Tag)[0]
                w, other, wind = hero.get(Walker), foe.get(Idle), scene.subsystem(Wind)
                {action}

    def build(scene):
        scene.spawn(Walker(), name="hero")
        scene.spawn(Idle(), name="foe")
        scene.spawn_many([(0, 0)], Tag())
        scene.spawn(Idle())
        scene.add_system(Chance())
"""
HERO, FOE, ROCK, SCENE = "entity 'hero' (#1)", "entity 'foe' (#2)", "entity #3", "the scene 'main'"

CASES = {
    "w.state = w.walk if odd else w.idle": (HERO, "Walker.state"),
    "w.state = Walker.walk if odd else Walker.idle": (HERO, "Walker.state"),
    "w.state = (lambda: w.walk()) if odd else (lambda: w.idle())": (HERO, "Walker.state"),
    "w.state = (lambda: 1) if odd else (lambda: 2)": (HERO, "Walker.state"),
    "w.state = lambda: odd": (HERO, "Walker.state"),
    "w.state = functools.partial(w.walk, odd)": (HERO, "Walker.state"),
    "w.state = functools.partial(w.walk if odd else w.idle)": (HERO, "Walker.state"),
    "w.state = min if odd else max": (HERO, "Walker.state"),
    "w.state = Walker if odd else Idle": (HERO, "Walker.state"),
    "w.state = (hero if odd else foe).destroy": (HERO, "Walker.state"),
    "w._target = scene.query(Idle)[int(odd)].get(Idle)": (HERO, "Walker._target"),
    "w.ns.hp = 1 + odd": (HERO, "Walker.ns"),
    "w.ns._hidden = [odd]": (HERO, "Walker.ns"),
    "if odd: w.order['a'] = w.order.pop('a')": (HERO, "Walker.order"),
    "if odd: w.order = {'b': 2, 'a': 1}": (HERO, "Walker.order"),
    "if odd: w.nothing = 0": (HERO, "Walker.nothing"),
    "w.share = fractions.Fraction(1, 2 + odd)": (HERO, "Walker.share"),
    "w.cells = array.array('i', [odd])": (HERO, "Walker.cells"),
    "w.cells = np.array([str(odd), None])": (HERO, "Walker.cells"),
    "w.cells = np.zeros((2, 3) if odd else (3, 2))": (HERO, "Walker.cells"),
    "w.big = 2**70 + odd": (HERO, "Walker.big"),
    "odd and w.random.random()": (HERO, "Walker.random"),
    "odd and w.random.choice('abc')": (HERO, "Walker.random"),
    "odd and w.random.gauss()": (HERO, "Walker.random"),
    "w.random.seed(int(odd))": (HERO, "Walker.random"),
    "odd or other.random.random()": (FOE, "Idle.random"),
    "odd and self.random.random()": (SCENE, "Chance.random"),
    "odd and scene.random.random()": (SCENE, "random"),
    "odd and game.random.random()": ("the game", "random"),
    "odd and w.own.random()": (HERO, "Walker.own"),
    "odd and w.rng.random()": (HERO, "Walker.rng"),
    "odd and w.legacy.rand()": (HERO, "Walker.legacy"),
    "odd and other.every(9, w.idle)": (FOE, "Idle.tasks"),
    "odd or other.every(9, w.idle)": (FOE, "Idle.tasks"),
    "odd and w.every_steps(99, w.idle)": (HERO, "Walker.tasks"),
    "w.every(8 + odd, w.idle)": (HERO, "Walker.tasks"),
    "other.every(9, w.walk if odd else w.idle)": (FOE, "Idle.tasks"),
    "odd and other.tween(foe, 'x', to=5, duration=9)": (FOE, "Idle.tasks"),
    "other.tween(foe, 'x', to=5 + odd, duration=9)": (FOE, "Idle.tasks"),
    "other.tween(foe if odd else hero, 'x', to=5, duration=9)": (FOE, "Idle.tasks"),
    "odd and other.start_routine(w.patrol())": (FOE, "Idle.tasks"),
    "odd and self.every(9, w.idle)": (SCENE, "Chance.tasks"),
    "odd and scene.every(9, w.idle)": (SCENE, "tasks"),
    "odd and game.tween(scene.camera, 'zoom', to=2, duration=9)": ("the game", "tasks"),
    "foe.parent = hero if odd else None": (FOE, "parent"),
    "rock.parent = hero if odd else foe": (ROCK, "parent"),
    "if not odd: rock.name = 'rock'": (ROCK, "name"),
    "foe.skipped_ticks = int(odd)": (FOE, "skipped_ticks"),
    "odd and foe.add(Tag())": (FOE, "components"),
    "odd or hero.add(Idle())": (HERO, "components"),
    "wind.gusts['north'] = odd": (SCENE, "Wind.gusts"),
    "wind.sway = odd": (SCENE, "Wind.sway"),
    "scene.physics.gravity = (0, 980 + odd)": (SCENE, "gravity"),
}


def replay_of(tmp_path, monkeypatch, action, coverage=FULL):
    folder = make_game(tmp_path, GAME.format(action=action))
    with recording(folder, coverage=coverage) as driver:
        driver.run(9)
    monkeypatch.setenv("REPLAYING", "1")
    with replaying(folder) as replay:
        return replay.verify()


@pytest.mark.parametrize("coverage", [FULL, LIGHT], ids=["full", "flight"])
@pytest.mark.parametrize("action", CASES)
def test_a_difference_is_named_at_its_frame(tmp_path, monkeypatch, action, coverage):
    divergence = replay_of(tmp_path, monkeypatch, action, coverage)
    assert divergence.frame == 7
    assert [difference[:2] for difference in divergence.differences] == [CASES[action]]


@pytest.mark.parametrize(
    "action",
    [
        "odd and (other.random, scene.random, game.random, scene.physics, scene.ambient_light)",
        "odd and other.subscribe(int, print)",
        "odd and other.every(9, w.idle).cancel()",
        "odd and foe.add(tw.Sprite(size=(2, 2)))",
        "wind._cache = odd",
        "w.thread = Worker(name=str(odd))",
        "w.ns = types.SimpleNamespace(**({'a': 1, 'b': 2} if odd else {'b': 2, 'a': 1}))",
    ],
)
def test_what_is_not_state_makes_no_difference(tmp_path, monkeypatch, action):
    assert replay_of(tmp_path, monkeypatch, action) is None


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("w.state = w.walk if odd else w.idle", "Walker.state: Walker.walk in the replay"),
        ("odd and other.every(9, w.idle)", "1 under way, last a timer of Walker.idle in the replay"),
        ("odd or other.tween(foe, 'x', to=1, duration=9)", "field Idle.tasks"),
        ("odd and w.blinking.cancel()", "no timer, tween or routine in the replay"),
    ],
)
def test_the_report_shows_what_the_replay_has(tmp_path, monkeypatch, action, text):
    assert text in str(replay_of(tmp_path, monkeypatch, action))


def test_the_engines_generators_are_never_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("tickwright.state.counting_random.CountingRandom.getstate", None)
    assert replay_of(tmp_path, monkeypatch, "odd and w.random.random()").frame == 7
