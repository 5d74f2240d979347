"""A large scene replaces another a slice at a time. Work is counted here, never timed."""

import json
import sys
import threading
from collections import Counter

import pytest
from support.frames import errors, run, script
from support.recordings import main_of, make_game, recording, replaying
from support.tiled import layer, objects, properties, thing, write_map, write_sheet

import tickwright as tw
from tickwright.physics.bodies.builder import Bodies
from tickwright.reload.reloader import Reloader
from tickwright.routines import workers

COUNT = 120
MAIN = """
    LOG = []

    class Coin(tw.Script):
        number: int = 0

        def __init__(self, number: int = 0):
            self.number = number
            LOG.append(("make", GAME[0].time.frame_count, number))

        def note(self, what):
            LOG.append((what, self.time.frame_count, self.number))

        def on_create(self):
            assert self.game.scene is self.scene
            self.entity.add(tw.CircleCollider(3))
            self.note("create")

        def on_start(self):
            self.note("start")

        def fixed_update(self):
            self.note("step")

        def draw(self, frame):
            self.note("draw")

        def on_destroy(self):
            self.note("destroy")

    class Speed(tw.Component):
        x: float = 1.0

    def coins(scene):
        for number in range(120):
            scene.spawn(Coin(number), Speed(), position=(10 * number, 0))
            if number % 10 == 9:
                yield

    def from_map(scene):
        level = yield from scene.load_map_gradually("level.tmx")
        assert level is scene.maps[0]

    @tw.command
    def go(game, build, fade):
        game.scenes.replace(game.scene, build, fade=fade)

    def build(scene):
        global GAME
        GAME = [scene.game]
"""
WAYS = [("level.tmx", 0.1), ("level.json", 0.1), ("main:coins", 0.1), ("main:coins", 0), ("main:from_map", 0)]


@pytest.fixture
def folder(tmp_path):
    entities = [
        {"position": [10 * n, 0], "components": [{"type": "main:Coin", "number": n}]} for n in range(COUNT)
    ]
    entities.append({"prefab": "sign.json"})
    sign = {"entities": [{"components": [{"type": "Sprite", "image": "sign.png"}]}]}
    files = {"level.json": json.dumps({"entities": entities}), "sign.json": json.dumps(sign)}
    folder = make_game(tmp_path, MAIN, files)
    write_sheet(folder / "sign.png")
    things = [thing(n + 1, properties(number=n), type="Coin", x=10 * n) for n in range(COUNT)]
    write_map(folder, layer([[1]]), objects(*things), size=(1, 1))
    return folder


@pytest.fixture
def game(folder):
    with tw.Game.load(folder) as game:
        yield game


def until(game, condition, fps=60):
    for _ in range(2000):
        if condition():
            return
        game._runtime.jobs.wait_idle()
        run(game, 1, fps)
    pytest.fail("the change never got there")


def change(game, build, fade):
    task = game.scenes.replace(game.scene, build, fade=fade)
    until(game, task.done)
    return task.result()


@pytest.mark.parametrize(("build", "fade"), WAYS)
def test_every_part_of_a_change_is_spread_and_keeps_its_order(game, monkeypatch, caplog, build, fade):
    log, make_parts = main_of(game).LOG, Bodies._make_parts
    change(game, "level.json", 0)
    run(game, 1)
    log.clear()

    def counted(bodies, member, *rest):
        log.append(("collider", game.time.frame_count, 0))
        return make_parts(bodies, member, *rest)

    monkeypatch.setattr(Bodies, "_make_parts", counted)
    new = change(game, build, fade)
    run(game, 1)

    stages = ["make", "destroy", "create", "start", "collider"]
    work = [entry for entry in log if entry[0] in stages]
    assert [what for what, _, _ in work] == [stage for stage in stages for _ in range(COUNT)]
    assert [number for what, _, number in work if what != "collider"] == [*range(COUNT)] * 4
    most = Counter(frame for what, frame, _ in work if what != "destroy").most_common(1)[0][1]
    assert most <= 45 and len({frame for what, frame, _ in work if what == "destroy"}) > 1
    between = log[log.index(work[COUNT]) : len(log) - log[::-1].index(work[-1])]
    assert not any(what in ("step", "draw") for what, _, _ in between)
    assert new is game.scene and new.is_ready and not new.is_suspended and log[-1][0] == "draw"
    assert new.physics.raycast((10 * 77, -20), (10 * 77, 20)).entity.get(tw.Script).number == 77
    assert not caplog.records


@pytest.mark.parametrize("build", ["level.tmx", "level.json"])
def test_a_file_with_no_fade_still_acts_at_the_end_of_the_frame(game, build):
    old = game.scene
    game.post(game.scenes.replace, old, build)
    run(game, 1)
    assert game.scene is not old and game.scene.is_ready and len(game.scene.query(tw.Script)) == COUNT


@pytest.mark.parametrize("build", ["level.tmx", "level.json", "main:coins"])
def test_a_change_across_frames_gives_the_scene_that_one_at_once_gives(game, build):
    def content(scene):
        return [(e.id, e.position, [type(part) for part in e.components]) for e in scene.query()]

    change(game, build, 0.1)
    spread = content(game.scene)
    game.scenes.remove(game.scene)
    at_once = game.scenes.add("at once", build)
    game._runtime.scenes.main = at_once._runner
    assert len(at_once.query(tw.Script)) == COUNT
    run(game, 1)
    assert content(at_once) == spread


def test_slices_do_not_depend_on_what_is_cached_or_on_the_pool(folder, monkeypatch):
    def frames(game, build):
        log, start = main_of(game).LOG, game.time.frame_count
        change(game, lambda scene: None, 0)
        log.clear()
        change(game, build, 0.1)
        return [(what, frame - start, number) for what, frame, number in log]

    with tw.Game.load(folder) as game:
        game.scenes.add("keeps the assets")
        for build in ("level.tmx", "level.json"):
            cold = frames(game, build)
            game.assets.load("level.tmx"), game.assets.load("sign.png")
            assert frames(game, build) == cold
        monkeypatch.setattr(workers.ThreadWorkers, "run", lambda pool, work: None)
        assert frames(game, "level.json") == cold


def test_a_scene_file_and_its_art_are_read_off_the_game_thread_and_take_no_job_number(game, monkeypatch):
    readers, read, has_read = {}, game.assets._store.cache.read, threading.Event()

    def noted(_cache, loader, source):
        readers[source.name] = game.is_game_thread
        if source.name == "sign.png":
            has_read.set()
        return read(loader, source)

    monkeypatch.setattr(type(game.assets._store.cache), "read", noted)
    task = game.scenes.replace(game.scene, "level.json", fade=0.1)
    assert has_read.wait(30)
    until(game, task.done)
    assert readers == {"sign.json": False, "sign.png": False}
    assert game._runtime.jobs.submit(int).number == 1


@pytest.mark.parametrize(("build", "fade"), WAYS)
def test_it_replays(folder, build, fade):
    with recording(folder) as driver:
        driver.post(main_of(driver.game).go, build, fade)
        for fps in [60, 144, 30] * 40:
            driver.game._runtime.jobs.wait_idle()
            driver.run(1, fps)
        played = main_of(driver.game).LOG[:], driver.game.state_hash()
    assert played[0][-1][0] == "draw"
    with replaying(folder) as replay:
        while not replay.is_over:
            replay.step()
        assert replay.divergence is None
        assert (main_of(replay.game).LOG, replay.game.state_hash()) == played


def test_asked_for_in_a_step_it_ends_on_the_same_step_at_any_frame_rate(folder):
    def first_step(fps):
        with tw.Game.load(folder) as game:
            steps = []

            def build(scene):
                yield from scene.load_map_gradually("level.tmx")
                scene.every_steps(1, lambda: steps.append(game.time.step_count))

            old = game.scene
            old.every_steps(3, lambda: game.scenes.replace(old, build))
            until(game, lambda: steps, fps)
            return steps[0]

    found = {first_step(fps) for fps in (20, 30, 60, 144)}
    assert len(found) == 1 and found.pop() > 20


@pytest.mark.parametrize("stop", [{"is_paused": True}, {"time_scale": 0}])
def test_a_change_that_steps_began_ends_although_time_stops(game, stop):
    old = game.scene
    old.every_steps(1, lambda: game.scenes.replace(old, "main:coins"))
    run(game, 2)
    setattr(game, *stop.popitem())
    until(game, lambda: game.scene is not old and game.scene.is_ready)


@pytest.mark.parametrize("fade", [0, 0.1])
def test_other_scenes_wait_in_the_dark_and_otherwise_go_on(game, fade):
    seen = set()
    watcher = script(
        update=lambda _: seen.add((len(game._runtime.scenes.alive) > len(game.scenes), game.scene.is_ready))
    )
    hud = game.scenes.add("hud", lambda scene: scene.spawn(watcher))
    paused = game.scenes.add("paused")
    paused.suspend()
    change(game, "main:coins", fade)
    assert seen == ({(False, True)} if fade else {(True, True), (False, False)})
    seen.clear()
    run(game, 1)
    assert seen and paused.is_suspended and not hud.is_suspended


def test_time_begins_for_a_scene_when_it_is_ready(game):
    woke = []

    async def sleep(scene):
        await tw.wait(0.1)
        woke.append(game.time.frame_count)

    def build(scene):
        scene.start_routine(sleep(scene))
        yield from [None] * 20

    change(game, build, 0)
    ready = game.time.frame_count
    run(game, 10)
    assert woke == [ready + 6]


def test_a_build_waits_for_a_task_that_it_yields(game):
    def build(scene):
        yield (loading := game.assets.load_async("sign.png"))
        scene.spawn(tw.Sprite(loading.result()), name="sign")

    assert change(game, build, 0).find("sign")


@pytest.mark.parametrize("fade", [0, 0.1])
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda scene: 1 / 0, "division by zero"),
        (lambda scene: tw.wait(1), "yields nothing, or a task"),
        (lambda scene: scene.load_map_gradually("level.tmx"), "yield from scene.load_map_gradually"),
        (lambda scene: scene.load_map("gone.tmx"), "no such file"),
        (lambda scene: scene.game.scenes.remove(scene), "was removed"),
    ],
)
def test_a_build_that_fails_late_leaves_the_old_scene_running(game, caplog, fade, mistake, message):
    old, made, steps = game.scene, [], []
    old.every_steps(1, lambda: steps.append(1))

    def build(scene):
        made.append(scene.spawn())
        yield
        yield mistake(scene)

    until(game, game.scenes.replace(old, build, fade=fade).done)
    steps.clear()
    run(game, 2)
    assert game._runtime.scenes.alive == (old,) and len(steps) == 2 and not made[0].is_alive
    assert len(errors(caplog)) == 1 and message in caplog.text


@pytest.mark.parametrize("fade", [0, 0.1])
@pytest.mark.parametrize("ending", ["cancel", "remove", "replace", "close"])
def test_a_change_can_be_cut_short_in_any_frame(folder, caplog, fade, ending):
    for frames in range(0, 50, 4):
        with tw.Game.load(folder) as game:
            log = main_of(game).LOG
            log.clear()
            game.scene.spawn(main_of(game).Coin(-1))
            run(game, 1)
            task = game.scenes.replace(game.scene, "main:coins", fade=fade)
            task._on_done(lambda _: None)
            run(game, frames)
            if ending == "cancel":
                task.cancel()
            elif ending == "remove":
                game.scenes.remove(game.scene)
            elif ending == "replace":
                game.scenes.replace(game.scene, lambda scene: None)
            if ending != "close":
                until(game, task.done)
                until(game, lambda: not game._runtime.scenes.gradual and not game._runtime.scenes.fades)
                assert (
                    game._runtime.scenes.alive == tuple(game.scenes) and not game._runtime.scheduler._frozen
                )
                assert all(scene.is_ready for scene in game.scenes)
        counts = Counter(what for what, _, _ in log)
        assert counts["create"] == counts["destroy"]
    assert not caplog.records


def test_a_reload_reaches_a_scene_and_a_map_that_are_half_built(game, folder):
    task = game.scenes.replace(game.scene, "main:coins")
    run(game, 3)
    file = folder / "scripts/main.py"
    file.write_text(file.read_text().replace("x: float = 1.0", "x: float = 2.0"))
    assert Reloader(game).apply([file]).problems == ()
    until(game, task.done)
    assert {entity.get(sys.modules["main"].Speed).x for entity in game.scene.query()} == {2.0}

    task = game.scenes.replace(game.scene, "main:from_map")
    run(game, 3)
    write_map(folder, objects(thing(1, name="only")))
    assert game.assets.reload("level.tmx")
    until(game, task.done)
    assert [entity.name for entity in game.scene.query()] == ["only"]


def test_bodies_that_were_made_ahead_keep_what_is_attached_to_them(game):
    def build(scene):
        for number in range(30):
            foot = scene.spawn(tw.BoxCollider(10, 10), name="foot")
            foot.parent = scene.spawn(tw.RigidBody(), position=(30 * number, 0))
            scene.spawn(tw.BoxCollider(30, 10), position=(30 * number, 30))
        yield

    scene = change(game, build, 0)
    assert not scene.physics._inside.changed
    run(game, 60)
    assert [body.y for body in scene.query(tw.RigidBody)] == pytest.approx([20] * 30, abs=0.5)
    assert change(game, build, 0) is not scene


def test_the_shapes_of_an_old_map_go_a_few_at_a_time(game, folder, monkeypatch):
    write_map(folder, layer([[1, 0] * 160], properties(solid=True)), name="posts.tmx", size=(320, 1))
    game.scene.load_map("posts.tmx")
    run(game, 10)
    dropped, drop = Counter(), Bodies._drop_parts

    def counted(bodies, parts):
        dropped[game.time.frame_count] += len(parts := list(parts))
        drop(bodies, parts)

    monkeypatch.setattr(Bodies, "_drop_parts", counted)
    change(game, "level.json", 0.1)
    assert dropped.total() == 160 and max(dropped.values()) <= 80


def test_scripts_may_query_destroy_and_change_parents_as_they_start(game, caplog):
    def on_create(self):
        number = self.entity.id
        if number % 5 == 0:
            self.scene.physics.raycast((0, 0), (9, 9))
        body = self.scene.spawn(tw.RigidBody(), tw.CircleCollider(2), position=(50 * number, 0))
        earlier, self.entity.parent = self.entity.parent, body
        if number % 3 == 0:
            earlier.destroy()

    def build(scene):
        for _ in range(20):
            scene.spawn(tw.BoxCollider(4, 4), script(on_create=on_create), parent=scene.spawn(tw.RigidBody()))
        yield

    for _ in range(2):
        scene = change(game, build, 0)
        run(game, 10)
        assert all(entity.world_position.y > 10 for entity in scene.query(tw.Script))
    assert not caplog.records
