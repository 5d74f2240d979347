import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.game_folders import write_folder

import tickwright as tw
from tickwright.testing import Driver


class Watcher(tw.Script):
    def __init__(self, skipped_ticks=0):
        self.skipped_ticks = skipped_ticks
        self.frames, self.steps, self.releases = [], [], 0

    def update(self):
        if self.input.was_pressed(tw.Key.SPACE):
            self.frames.append(self.time.frame_count)

    def fixed_update(self):
        self.releases += self.input.was_released(tw.Key.SPACE)
        if self.input.was_pressed(tw.Key.SPACE):
            self.steps.append((self.time.frame_count, self.time.step_count))


def watch(game, skipped_ticks=0):
    watcher = Watcher(skipped_ticks)
    game.scene.spawn(watcher)
    return watcher, Driver(game)


@pytest.mark.parametrize(("fps", "frame"), [(144, 3), (60, 1), (30, 1)])
def test_a_press_is_neither_lost_nor_doubled(game, fps, frame):
    watcher, driver = watch(game)
    driver.press(tw.Key.SPACE)
    driver.run(20, fps)
    assert (watcher.frames, watcher.steps) == ([1], [(frame, 1)])


@given(st.sampled_from([12, 30, 59.94, 144, 500]), st.integers(0, 6), st.integers(0, 12))
def test_a_skipping_script_sees_a_tap_once_at_its_next_run(fps, skipped, lead):
    with tw.Game() as game:
        watcher, driver = watch(game, skipped)
        driver.run(lead, fps)
        before = game.time.step_count
        driver.tap(tw.Key.SPACE)
        driver.run_until(lambda: game.time.step_count > before + 16, fps=fps)
        next_run = next(step for step in range(1, 999, skipped + 1) if step > before)
        assert ([step for _, step in watcher.steps], watcher.releases) == ([next_run], 1)


@pytest.mark.parametrize(("old", "new"), [(0, 5), (5, 0), (2, 6)])
@pytest.mark.parametrize("lead", [1, 2, 3])
def test_changing_skipped_ticks_neither_repeats_nor_loses_a_press(game, old, new, lead):
    watcher, driver = watch(game, old)
    driver.run(lead)
    driver.tap(tw.Key.SPACE)
    driver.run(1)
    watcher.skipped_ticks = new
    driver.run(20)
    assert len(watcher.steps) == 1


def test_a_new_skipping_script_does_not_see_an_older_press(game):
    driver = Driver(game)
    driver.tap(tw.Key.SPACE)
    driver.run(3)
    watcher, _ = watch(game, 6)
    driver.run(10)
    assert watcher.steps == []


def test_a_press_made_while_paused_never_reaches_a_step(game):
    watcher, driver = watch(game)
    game.is_paused = True
    driver.press(tw.Key.SPACE)
    driver.run(2)
    game.is_paused = False
    driver.run(5)
    assert (watcher.frames, watcher.steps, game.input.is_down(tw.Key.SPACE)) == ([1], [], True)


@pytest.mark.parametrize("pause", [False, True])
def test_losing_focus_releases_once_in_steps_too(pause):
    with tw.Game(tw.Settings(pause_when_inactive=pause)) as game:
        watcher, driver = watch(game)
        driver.press(tw.Key.SPACE)
        driver.run(2)
        driver.focus(False)
        driver.run(3)
        driver.focus(True)
        driver.release(tw.Key.SPACE)
        driver.run(3)
        assert (watcher.releases, game.input.is_down(tw.Key.SPACE)) == (1, False)


def test_the_pointer_on_a_hidpi_screen():
    with tw.Game(tw.Settings(view=tw.View(320, 180, integer_scale=True))) as game:
        driver = Driver(game)
        driver.resize(1000, 600, ratio=2)
        driver.move_pointer(500, 300)
        driver.run(1)
        assert game.input.pointer_window == (500, 300)
        assert game.input.pointer_screen == game.input.pointer_world == (160, 90)
        game.scene.camera.position = (1000, 0)
        game.scene.camera.zoom = 2
        driver.move_pointer(530, 300)
        driver.run(1)
        assert (game.input.pointer_screen, game.input.pointer_world) == ((170, 90), (1005, 0))


def test_two_loaded_games_have_their_own_actions_and_modules(tmp_path):
    main = """
        import tickwright as tw
        class Runner(tw.Script):
            def fixed_update(self):
                import pace
                self.entity.move(self.input.axis("Run") * pace.STEP, 0)
        def build(scene):
            scene.spawn(Runner(), name="runner")
    """

    def load(name, key, step):
        actions = f'{{actions: {{Run: [{{negative: "Q", positive: "{key}"}}]}}}}'
        files = {"scripts/main.py": main, "scripts/pace.py": f"STEP = {step}", "config/input.json": actions}
        return tw.Game.load(write_folder(tmp_path / name, files))

    with load("a", "A", 1) as a, load("b", "B", 10) as b:
        Driver(a).press(tw.Key.A)
        Driver(b).press(tw.Key.B)
        for game in (a, b, a, b):
            game.tick(1 / 60)
        assert [game.scene.find("runner").x for game in (a, b)] == [2, 20]
