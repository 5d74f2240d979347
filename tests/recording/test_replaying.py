"""All that comes from outside is recorded, and comes again in the same frame and order."""

import threading

import pytest
from support.recordings import file_of, main_of, make_game, recording, replaying

import tickwright as tw
from tickwright.recording.playback import Playback
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import warnings_for
from tickwright.recording.writer import RecordingWriter

DIARY = """
    from dataclasses import dataclass
    LOG = []

    @dataclass(frozen=True)
    class Knock:
        who: str

    @tw.command
    def say(game, *words):
        LOG.append((game.time.frame_count, *words))

    class Diary(tw.Script):
        def on_start(self):
            self.subscribe(Knock, lambda knock: say(self.game, "knock", knock.who))

        def update(self):
            self.game.post(say, self.game, "own post")
            self.game.events.enqueue(Knock("self"))
            i = self.input
            say(self.game, self.time.delta_time, self.time.unscaled_delta_time, self.random.random(),
                i.axis("Run"), i.pointer_world, i.text, i.wheel, self.scene.camera.visible_rect)

        def draw(self, frame):
            say(self.game, "draw")

    def build(scene):
        say(scene.game, scene.game.storage.load("best"), scene.game.storage.load("none", 7))
        scene.game.storage.save("best", 0)
        scene.spawn(Diary())
"""
CONFIG = {
    "config/game.json": '{"pauseWhenInactive": true, "fixedUpdateRate": 50}',
    "config/input.json": '{"actions": {"Run": [{"type": "axis", "negative": "A", "positive": "D"}]}}',
}


def replayed_log(folder, path=None):
    with replaying(folder, path) as replay:
        assert replay.verify() is None
        return list(main_of(replay.game).LOG)


@pytest.mark.parametrize("rounds", [False, True])
def test_game_code_sees_the_same_in_a_replay(tmp_path, rounds):
    folder = make_game(tmp_path, DIARY, CONFIG)
    with tw.Game() as earlier:
        earlier._runtime.saves.use_folder(tmp_path / "saves")
        earlier.storage.save("best", {"score": 12})
    with recording(folder, seed=2**70, saves=tmp_path / "saves", rounds=rounds) as driver:
        game, main = driver.game, main_of(driver.game)
        driver.press("Run", -1)
        driver.resize(400, 300, 2)
        driver.run(2)
        driver.post(main.say, "command", tw.Vec2(1, 2))
        game.events.enqueue(main.Knock("outside"))
        driver.click(10.5, 20)
        driver.type_text("é\ud83d")
        driver.scroll(0, 2)
        for seconds in (0.0123456789, 3.0, -1.0, 0.1, float("inf"), 0.0):
            game.tick(seconds, render=seconds != 0.1)
        driver.focus(False)
        driver.run(2)
        driver.focus(True)
        game.time_scale = 0.5
        driver.run(2)
        game.is_paused = True
        game.step_once()
        driver.run(2)
        log = list(main.LOG)
    assert log[0] == (0, {"score": 12}, 7)
    assert [line[1:] for line in log if line[0] == 3][:4] == [
        ("own post",),
        ("command", (1, 2)),
        ("knock", "self"),
        ("knock", "outside"),
    ]
    # The recording has the settings and the bindings.
    (folder / "config/game.json").write_text("{}")
    (folder / "config/input.json").write_text("{}")
    assert replayed_log(folder) == log
    assert warnings_for(read_recording(file_of(folder))) == []


def test_rounding_keeps_equal_deltas_and_the_sum_of_noisy_ones(tmp_path):
    folder = make_game(tmp_path, "def build(scene): pass")
    noisy = [1 / 60 + n * 1.37e-7 for n in range(1, 200)]
    with recording(folder, rounds=True) as driver:
        for seconds in [1 / 60] * 3 + noisy:
            driver.game.tick(seconds)
    seen = [frame.seconds for frame in read_recording(file_of(folder)).frames[1:]]
    assert seen[:3] == [1 / 60] * 3
    assert all(round(seconds * 1e6) / 1e6 == seconds for seconds in seen[3:])
    assert sum(seen[3:]) == pytest.approx(sum(noisy), abs=0.51e-6)


WORK = """
    import json
    LOG, RAN = [], []
    GATE = threading.Event()

    class Refused(Exception):
        def __init__(self, code):
            super().__init__(f"refused with {code}")
            self.code = code

    def slow():
        GATE.wait(20)
        RAN.append("slow")
        return {"noise": random.random(), "array": np.arange(3).tolist()}

    def refuse():
        raise Refused(403)

    async def fetch():
        RAN.append("fetch")
        return random.random()

    async def note(game, work):
        try:
            outcome = await work
        except Exception as error:
            parts = [getattr(error, name, None) for name in ("code", "errno", "lineno")]
            outcome = type(error).__name__, str(error), parts
        LOG.append((game.time.frame_count, outcome if isinstance(outcome, dict | tuple | float) else "thing"))

    def build(scene):
        game = scene.game
        for work in (
            tw.in_thread(refuse),
            tw.in_thread(open, "/no/such/file"),
            tw.in_thread(json.loads, "{"),
            tw.in_asyncio(fetch()),
            game.assets.load_async("dot.png"),
            tw.in_thread(slow),
        ):
            game.start_routine(note(game, work))
"""


def work_game(tmp_path):
    from PIL import Image

    folder = make_game(tmp_path, WORK)
    Image.new("RGB", (1, 1)).save(folder / "dot.png")
    with recording(folder) as driver:
        main = main_of(driver.game)
        for number in range(1, 6):
            driver.game._runtime.jobs.wait_for(driver.game._runtime.jobs.find(number))
        driver.run(5)
        main.GATE.set()
        driver.settle()
        driver.run(2)
        return folder, list(main.LOG)


def test_background_outcomes_come_in_their_frames_and_the_work_is_not_done_again(tmp_path):
    folder, log = work_game(tmp_path)
    assert [frame for frame, _ in log] == [1, 1, 1, 1, 1, 6]
    assert (1, ("Refused", "refused with 403", [403, None, None])) in log
    with replaying(folder) as replay:
        assert replay.verify() is None
        assert log == main_of(replay.game).LOG
        assert main_of(replay.game).RAN == []


def test_going_live_starts_the_work_that_was_under_way_and_records_on(tmp_path):
    folder, log = work_game(tmp_path)
    with replaying(folder) as replay:
        game, main = replay.game, main_of(replay.game)
        replay.run_to(3)
        recorder = replay.go_live(RecordingWriter(file_of(folder)))
        main.GATE.set()
        game._runtime.jobs.wait_idle()
        for _ in range(70):
            game.tick(0.02)
        recorder.close()
        second = list(main.LOG)
    assert second[:5] == log[:5] and second[5][0] == 4 and second[5][1] != log[5][1]
    assert read_recording(file_of(folder)).length == 73
    assert replayed_log(folder) == second


GAPS = """
    LOG = []

    def meddle(game):
        game.post(lambda: LOG.append("lambda"))
        game.events.enqueue(threading.Lock())

    async def load(game):
        lock = await tw.in_thread(threading.Lock)
        LOG.append((game.time.frame_count, lock.locked()))

    def build(scene):
        scene.game.start_routine(load(scene.game))
"""


def test_what_cannot_be_recorded_is_reported_once_with_its_line_and_marked(tmp_path, caplog):
    folder = make_game(tmp_path, GAPS)
    with recording(folder) as driver:
        driver.settle()
        for _ in range(2):
            thread = threading.Thread(target=main_of(driver.game).meddle, args=(driver.game,))
            thread.start()
            thread.join()
            driver.run(1)
    warnings = [record.getMessage() for record in caplog.records]
    assert len(warnings) == 3
    for warning, line, what in zip(warnings, (12, 8, 9), ("result of", "<lambda>", "event"), strict=True):
        assert f"main.py:{line}: " in warning and what in warning and "frame 1 " in warning
    played = read_recording(file_of(folder))
    assert [frame for frame, _ in played.gaps] == [1, 1, 1, 2, 2]
    assert len(warnings_for(played)) == 3
    assert replayed_log(folder) == [(1, False)]


def test_a_thread_that_runs_again_in_the_replay_is_not_heard_twice(tmp_path):
    code = """
        LOG = []
        def build(scene):
            scene.game.events.subscribe(str, LOG.append)
            thread = threading.Thread(target=scene.game.events.enqueue, args=(str(random.random()),))
            thread.start()
            thread.join()
    """
    folder = make_game(tmp_path, code)
    with recording(folder) as driver:
        driver.run(2)
        log = list(main_of(driver.game).LOG)
    assert len(log) == 1 and replayed_log(folder) == log


@pytest.mark.parametrize(
    ("ui", "expected"), [("none", ["ran", "ran"]), ("thread", []), ("process", ["refused"])]
)
def test_the_ui_acts_as_it_did_in_the_recording(tmp_path, ui, expected):
    code = """
        LOG = []
        def show():
            LOG.append("ran")
        def build(scene):
            scene.game.ui.post(show)
            try:
                scene.game.ui.post(lambda: show())
            except TypeError:
                LOG.append("refused")
    """
    folder = make_game(tmp_path, code)
    with recording(folder, ui=ui) as driver:
        driver.run(1)
    assert replayed_log(folder) == expected


def test_another_version_is_a_warning(tmp_path, monkeypatch):
    folder = make_game(tmp_path, "def build(scene): pass")
    monkeypatch.setattr("tickwright.recording.writer.versions", lambda: {"numpy": "0.1", "pymunk": "0.2"})
    with recording(folder) as driver:
        driver.run(1)
    [warning] = warnings_for(read_recording(file_of(folder)))
    assert "pymunk 0.2 (here " in warning and "numpy" not in warning


COUNTER = """
    TOTAL = [0]

    class Counter(tw.Script):
        def draw(self, frame):
            TOTAL[0] += 1
            self.entity.x = TOTAL[0]

    def build(scene):
        scene.spawn(Counter(), name="counter")
"""


@pytest.fixture
def playback(tmp_path):
    folder = make_game(tmp_path, COUNTER)
    with recording(folder) as driver:
        driver.run(240)
        driver.game._runtime.folder.modules.forget()
    playback = Playback(folder, read_recording(file_of(folder)), clock=lambda: 0.0)
    playback.start()
    yield playback
    assert playback.divergence is None
    playback.close()


def shown(playback):
    game = playback.replay.game
    assert (
        game.scene.find("counter").x == playback.state.frame == game._runtime.presenter.frames.latest.number
    )
    return playback.state.frame


@pytest.mark.parametrize(("speed", "frames"), [(1, 40), (0.25, 10), (4, 162)])
def test_a_deck_plays_at_its_speed(playback, speed, frames):
    playback.set_speed(speed)
    for _ in range(40):
        playback.advance(1 / 60)
    assert shown(playback) == frames


def test_a_deck_seeks_both_ways_with_fresh_modules_and_runs_pre_render_meanwhile(playback):
    for act, frame in [
        (lambda: playback.seek(200), 200),
        (lambda: playback.step(-1), 199),
        (lambda: None, 199),
        (lambda: playback.step(1), 200),
        (lambda: playback.skip(-2), 80),
        (lambda: playback.seek(-5), 1),
        (lambda: playback.seek(10**9), 240),
        (lambda: playback.play(True), 1),
    ]:
        act()
        playback.advance(1 / 60)
        assert shown(playback) == frame
    assert playback.state.is_playing


def test_a_state_that_cannot_be_hashed_ends_the_recording_and_not_the_game(tmp_path, caplog):
    code = """
        from tickwright.extend import State
        class Odd(tw.BoxCollider):
            declared_state = (State("ratio"),)
            @property
            def ratio(self):
                return 1 / (3 - self.entity.scene.game.time.frame_count)
        def build(scene):
            scene.spawn(Odd(1, 1))
    """
    folder = make_game(tmp_path, code)
    with recording(folder) as driver:
        driver.run(6)
    assert "the state cannot be hashed" in caplog.text
    assert read_recording(file_of(folder)).length == 2
