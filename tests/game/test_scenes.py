import pytest
from support.frames import errors, run, script

import tickwright as tw


def names(game):
    return [scene.name for scene in game.scenes]


def test_between_frames_changes_act_at_once(game):
    hud = game.scenes.add("hud", lambda scene: scene.spawn(name="score"))
    game.scenes.add("sky", background=True)
    assert names(game) == ["sky", "main", "hud"] and hud.game is game and game.scenes.find("hud") is hud
    score = hud.find("score")
    game.scenes.remove(hud)
    assert names(game) == ["sky", "main"] and not score.is_alive
    with pytest.raises(tw.DestroyedError, match="'hud'"):
        hud.spawn()


def test_a_change_acts_at_the_end_of_its_step_or_frame(game):
    log = []

    def step(self):
        log.append(names(game))
        if self.time.step_count == 1:
            game.scenes.add("step")
            log.append(names(game))

    game.post(game.scenes.add, "post")
    game.scene.spawn(script(fixed_update=step, late_update=lambda self: log.append(names(game))))
    game.tick(2 / 60)
    assert log == [["main"], ["main"], ["main", "step"], ["main", "step"]]
    assert names(game) == ["main", "step", "post"]


def test_a_step_finishes_one_scene_before_the_next(game):
    log = []
    for scene in (game.scene, game.scenes.add("top")):
        scene.spawn(tw.BoxCollider(9, 9, trigger=True))
        scene.spawn(
            tw.RigidBody(),
            tw.CircleCollider(2),
            script(
                fixed_update=lambda self: log.append(f"{self.scene.name} logic"),
                on_trigger_enter=lambda self, other: log.append(f"{self.scene.name} physics"),
            ),
        )
    run(game, 1)
    assert log == ["main logic", "main physics", "top logic", "top physics"]


@pytest.mark.parametrize("fade", [0, 0.2])
def test_replace_outlives_the_script_that_asked(game, fade, caplog):
    old, asked = game.scene, []

    async def leave(self):
        asked.append(game.scenes.replace(self.scene, lambda scene: scene.spawn(name="new"), fade=fade))
        assert game.scenes.replace(self.scene, print) is asked[0]
        await asked[0]

    old.spawn(script(on_start=lambda self: self.start_routine(leave(self))))
    run(game, 15)
    assert asked[0].result() is game.scene is not old and game.scene.find("new") and not caplog.records


def test_a_fade_changes_the_scene_at_its_darkest_even_while_paused(game):
    old, seen = game.scene, []
    game.is_paused = True
    game.scenes.replace(old, lambda scene: None, fade=0.4)
    for _ in range(5):
        game.tick(0.1)
        seen.append((round(game._runtime.presenter.packet.fade, 6), game.scene is old))
    assert seen == [(0.5, True), (1, False), (1, False), (0.5, False), (0, False)]


@pytest.mark.parametrize("fade", [0, 0.1])
@pytest.mark.parametrize("build", [lambda scene: scene.spawn(name="half") / 0, "missing.tmx", "missing.json"])
def test_a_scene_that_fails_to_load_leaves_the_old_one(game, caplog, build, fade):
    old = game.scene
    keeper = old.spawn()
    change = game.scenes.replace(old, build, fade=fade)
    while not change.done():
        game._runtime.jobs.wait_idle()
        run(game, 1)
    assert (
        game.scene is old and keeper.is_alive and len(errors(caplog)) == 1 and not game._runtime.scenes.fades
    )


def test_suspending_freezes_logic_routines_timers_and_tweens_but_still_draws(game):
    log = []

    async def sleeper():
        await tw.wait(0.1)
        log.append(("woke", game.time.frame_count))

    async def counter():
        while True:
            await tw.next_frame()
            counts["frames"] += 1

    counts = dict.fromkeys(["frames", "fixed_update", "update", "draw"], 0)
    probe = script(**{m: lambda s, *_, m=m: counts.update({m: counts[m] + 1}) for m in list(counts)[1:]})
    entity = game.scene.spawn(probe)
    probe.start_routine(sleeper())
    probe.start_routine(counter())
    probe.every(0.1, lambda: log.append(("timer", game.time.frame_count)))
    probe.tween(entity, "x", to=60, duration=1)
    run(game, 3)
    game.scene.suspend()
    run(game, 100)
    assert (log, entity.x) == ([], pytest.approx(3))
    game.scene.resume()
    run(game, 3)
    assert log == [("woke", 106), ("timer", 106)] and entity.x == pytest.approx(6)
    assert counts == {"frames": 6, "fixed_update": 6, "update": 6, "draw": 106}


def test_the_scenes_compare_and_slice_as_a_list(game):
    top = game.scenes.add("top")
    assert game.scenes == [game.scene, top]
    assert game.scenes != [top, game.scene]
    assert game.scenes[1:] == [top]
    assert game.scenes.index(top) == 1


def test_a_scene_removed_in_a_step_before_its_frame_adds_it_stays_out(game):
    added = []
    game.post(lambda: added.append(game.scenes.add("brief")))
    game.every_steps(1, lambda: game.scenes.remove(added[0]))
    game.tick(1 / 60)
    assert list(game.scenes) == [game.scene]
