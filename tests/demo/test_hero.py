import pytest
from support.demo import Play

import tickwright as tw


@pytest.fixture
def play():
    with Play() as play:
        yield play


def jump_height(play, held):
    start = top = play.hero.entity.y
    play.press("Jump")
    for frame in range(60):
        if frame == held:
            play.release("Jump")
        play.run(1)
        top = min(top, play.hero.entity.y)
    return start - top


def test_every_control_moves_the_hero_and_the_first_dismisses_the_title(play):
    assert (play.screen, play.referee.seconds) == ("title", 0)
    pad = tw.GamepadButton
    for control, sign in [("LEFT", -1), ("D", 1), ("A", -1), ("RIGHT", 1), (pad.DPAD_LEFT, -1)]:
        play.press(control)
        play.run(1)
        assert play.hero.vx * sign > 0 and play.screen == "playing"
        play.release(control)
        play.run(1)
    for control in ("SPACE", "W", "UP", pad.A):
        play.tap(control)
        play.run(1)
        assert play.hero.vy < 0
        play.run_until(lambda: play.hero.character.is_grounded)


def test_a_tap_hops_and_a_hold_clears_three_cells_but_not_four(play):
    assert 16 < jump_height(play, held=1) < 28
    assert 48 < jump_height(play, held=40) < 64


@pytest.mark.parametrize(("late", "jumps"), [(6, True), (7, False)])
def test_coyote_time(play, late, jumps):
    play.place(22, 16)
    play.press("Run", 1)
    play.run(2)
    play.run_until(lambda: not play.hero.character.is_grounded)
    play.run(late - 1)
    play.press("Jump")
    play.run(1)
    assert (play.hero.vy < 0) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(7, True), (8, False)])
def test_jump_buffer(play, early, jumps):
    def drop():
        play.place(8.5, 13)
        play.run(1)

    drop()
    falling = play.run_until(lambda: play.hero.character.is_grounded)
    drop()
    play.run(falling - early)
    play.press("Jump")
    play.run(early)
    assert play.hero.character.is_grounded
    play.run(1)
    assert (play.hero.vy < 0) == jumps


def test_water_returns_the_hero_to_the_lantern_that_was_lit(play):
    play.place(15.5, 17)
    play.run(2)
    assert play.referee.lanterns == 1
    play.place(24.5, 18)
    play.run_until(lambda: play.hero.is_hurt)
    play.run_until(lambda: not play.hero.is_hurt)
    assert play.hero.entity.position == pytest.approx((15.75 * 16, 17 * 16 - 15), abs=0.1)
    assert (play.referee.lanterns, play.referee.falls) == (1, 1)


@pytest.mark.parametrize(("row", "pops"), [(15.5, True), (17, False)])
def test_a_gloom_pops_from_above_and_hurts_from_the_side(play, row, pops):
    gloom = play.all("dangers:Gloom")[0].entity
    play.place(gloom.x / 16 - (0 if pops else 1), row)
    play.run(20)
    assert (gloom.is_alive, play.hero.is_hurt) == (not pops, not pops)


def test_down_drops_through_a_plank(play):
    play.place(29.5, 13.9)
    play.run(10)
    assert play.hero.entity.y == pytest.approx(14 * 16 - 15)
    play.tap("Drop")
    play.run(30)
    assert play.hero.entity.y == pytest.approx(17 * 16 - 15)


def test_a_crate_that_is_pushed_into_the_lake_comes_back(play):
    crate = play.all("things:Crate")[0]
    crate.entity.teleport(64.6 * 16, crate.home.y)
    play.place(65.7, 18)
    play.press("Run", -1)
    play.run_until(lambda: crate.entity.y > crate.home.y + 16, 200)
    play.release("Run")
    play.run(90)
    assert crate.entity.position == pytest.approx(crate.home, abs=1)
