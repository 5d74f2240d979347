import gc
import subprocess
import sys

import pytest
from support.frames import errors, run, script

import tickwright as tw

STEPS = (
    "Continuations Input Events Audio Scheduling PreUpdate FixedUpdate Update LateUpdate PreRender Publish"
)


def test_importing_and_making_a_game_loads_no_window_library_and_starts_no_thread():
    code = (
        "import sys, threading, tickwright as tw; tw.Game().tick(0.1);"
        "print(threading.active_count(), [m for m in ('PySide6', 'wgpu', 'sdl2') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1 []"


def test_a_frame_is_these_steps(game):
    run(game, 1)
    game.tick(1 / 60, render=False)
    whole, unrendered = ([n for n in p.markers if n != "GarbageCollection"] for p in game.profiler.frames)
    assert whole == STEPS.split() and unrendered == whole[:-2]


def test_game_code_runs_in_the_order_of_the_steps(game):
    log = []

    async def waiter():
        await tw.next_frame()
        log.append("wait")

    game.scene.spawn(script(fixed_update=lambda s: log.append("step"), update=lambda s: log.append("update")))
    game.tween(
        type("T", (), {"x": property(lambda s: 0, lambda s, v: log.append("tween"))})(), "x", to=1, duration=0
    )
    game.every(0.01, lambda: log.append("every"))
    game.start_routine(waiter())
    game.events.subscribe(str, log.append)
    game.events.enqueue("event")
    game.post(lambda: log.append(f"post in frame {game.time.frame_count}"))
    run(game, 1)
    assert log == ["post in frame 1", "event", "wait", "every", "tween", "step", "update"]


def test_the_profiler_names_scripts_and_systems(game):
    class Wind(tw.System):
        def update(self):
            with self.game.profiler.measure("Gusts"):
                gc.collect(0)

    game.scene.add_system(Wind())
    game.scene.spawn(script(update=lambda self: None))
    game.tick(0.11)
    profile = game.profiler.frames[-1]
    assert {"Scripts/Probe", "Systems/Wind", "Gusts", "GarbageCollection"} <= set(profile.markers)
    assert (profile.frame, profile.fixed_steps, profile.dropped_time) == (1, 5, pytest.approx(1 / 60))
    assert profile.collections >= 1 and profile.script_time > 0


def test_a_frame_cannot_tick_or_close_its_game(game, caplog):
    game.post(game.tick, 0.1)
    game.post(game.close)
    run(game, 2)
    assert ["inside a frame" in errors(caplog)[0], "game.quit()" in errors(caplog)[1]] == [True, True]
    assert game.time.frame_count == 2


def test_closing_destroys_and_a_closed_game_refuses_to_tick():
    log = []
    with tw.Game() as game:
        game.scene.spawn(script(on_destroy=lambda self: log.append("destroyed")))
        waiting = game.start_routine(tw.wait(5))
        run(game, 1)
    game.close()
    assert log == ["destroyed"] and waiting.cancelled()
    with pytest.raises(tw.GameClosedError):
        game.tick(0)


def test_services(game):
    class Score: ...

    class HighScore(Score): ...

    with pytest.raises(LookupError, match="no Score service"):
        game.get_service(Score)
    assert not game.has_service(Score)
    score = game.add_service(HighScore())
    assert game.has_service(Score)
    game.scenes.replace(game.scene, lambda scene: None)
    assert game.get_service(Score) is score and game.get_service(tw.FramePacing) is game.pacing
    game.get_service(tw.GameLifetime).quit()
    assert game.is_quitting


def test_steady_frames_leave_no_cycles(game):
    class Spark(tw.Script):
        def on_start(self):
            self.subscribe(int, self.hear)
            self.every(0.02, self.entity.position.normalized)
            self.start_routine(self.live())

        def hear(self, event): ...

        def fixed_update(self):
            self.entity.move(1, self.random.random())

        async def live(self):
            await tw.first_of(tw.wait(9), self.tween(self.entity, "rotation", to=9, duration=0.05))
            self.entity.destroy()

    def spawn():
        parent = game.scene.spawn(Spark(), tw.Sprite(size=(2, 2)), name="spark")
        game.scene.spawn(tw.Sprite(size=(1, 1)), parent=parent)
        game.events.enqueue(1)

    game.every_steps(1, spawn)
    run(game, 20)
    while gc.collect():  # finalizers of earlier tests' garbage can leave more of it
        pass
    gc.disable()
    try:
        run(game, 1000)
        assert gc.collect() == 0
    finally:
        gc.enable()


class Wanderer(tw.Script):
    health: int = 3

    def fixed_update(self):
        self.entity.move(self.random.random(), 0)


def hash_after(fps, seed=0, change=lambda entity: None):
    with tw.Game(seed=seed) as game:
        entity = game.scene.spawn(Wanderer())
        entity.get(Wanderer).bag = {"key", "map", "rope"}
        run(game, fps, fps)
        change(entity)
        return game.state_hash()


def test_the_hash_follows_the_simulation_and_not_the_frame_rate():
    assert hash_after(30) == hash_after(60) == hash_after(144)
    changes = [lambda e: e.move(1e-9, 0), lambda e: e.get(Wanderer).bag.pop(), lambda e: e.scene.spawn()]
    hashes = [hash_after(60), hash_after(60, seed=1), *(hash_after(60, change=change) for change in changes)]
    assert len(set(hashes)) == 5


@pytest.mark.parametrize(("mode", "delta"), [("frames", 0.25), ("ticks", 0.5)])
def test_only_a_tick_is_longer_than_a_quarter_second(mode, delta):
    with tw.Game(tw.Settings(fixed_update_rate=2, loop_mode=mode)) as game:
        game.tick(3)
        assert game.time.unscaled_delta_time == delta
