import numpy as np
import pytest
from support.art import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    columns,
    run,
    sheet_data,
    shown_color,
    write_image,
    write_sheet,
)

import tickwright as tw


@pytest.fixture
def animator(game):
    """Its "walk" is green for 0.1 s, blue for 0.2 s and yellow for 0.1 s."""
    return game.scene.spawn(tw.Animator(write_sheet())).get(tw.Animator)


def frames_until_done(game, routine):
    start = game.time.frame_count
    while not routine.done():
        run(game, 1)
        assert game.time.frame_count < start + 200
    return game.time.frame_count - start


def test_each_picture_lasts_exactly_its_duration(game, animator):
    assert shown_color(game) == RED and not animator.is_playing
    animator.play("walk")
    seen = []
    for _ in range(48):
        seen.append(shown_color(game))
        run(game, 1)
    assert seen == ([GREEN] * 6 + [BLUE] * 12 + [YELLOW] * 6) * 2


@pytest.mark.parametrize("fps", [7, 30, 144])
def test_it_does_not_drift(game, animator, fps):
    animator.speed = 2.25
    animator.play("walk")
    run(game, fps * 6, fps)
    assert animator.frame == 3
    run(game, fps * 2, fps)
    assert animator.frame == 1


@pytest.mark.parametrize(("loop", "after"), [(None, GREEN), (False, YELLOW)])
def test_awaiting_waits_for_one_pass(game, animator, loop, after):
    routine = game.start_routine(animator.play("walk", loop=loop))
    assert frames_until_done(game, routine) == 24
    assert (routine.result(), animator.is_playing, shown_color(game)) == (True, loop is None, after)
    assert frames_until_done(game, game.start_routine(animator.play("walk", loop=loop))) == 24


@pytest.mark.parametrize("method", ["update", "fixed_update", "late_update", "draw"])
def test_playing_it_every_frame_goes_on_and_time_before_the_call_does_not_count(game, animator, method):
    game.scene.spawn(type("Player", (tw.Script,), {method: lambda *_: animator.play("walk")})())
    run(game, 6)
    assert animator.frame == 1
    run(game, 1)
    assert animator.frame == 2


def test_an_interrupted_wait_gives_false_and_a_destroyed_one_is_cancelled(game, animator):
    first = game.start_routine(animator.play("walk"))
    second = game.start_routine(animator.play("walk", restart=True))
    run(game, 1)
    assert first.result() is False and not second.done()
    animator.entity.destroy()
    run(game, 1)
    assert second.cancelled()


def test_a_tag_with_a_count_ends(game):
    path = write_sheet(sheet_data(tags=[{"name": "hit", "from": 0, "to": 1, "repeat": "2"}]))
    animator = game.scene.spawn(tw.Animator(path, "hit")).get(tw.Animator)
    run(game, 23)
    assert animator.is_playing
    run(game, 30)
    assert (animator.is_playing, animator.frame) == (False, 1)


def test_pause_suspension_speed_zero_and_stop_hold_the_picture(game, animator):
    animator.play("walk")
    game.is_paused = True
    run(game, 9)
    game.is_paused = False
    game.scene.suspend()
    run(game, 9)
    game.scene.resume()
    animator.speed = 0
    run(game, 9)
    animator.speed = 1
    run(game, 5)
    assert animator.frame == 1
    run(game, 1)
    animator.stop()
    run(game, 15)
    assert (shown_color(game), animator.animation) == (BLUE, None)
    animator.frame = 3
    assert shown_color(game) == YELLOW


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("size", [None, (9, 9)])
def test_it_shares_the_entity_with_a_sprite(game, order, size):
    path, sprite = write_sheet(), tw.Sprite("art/hero.png", size=size, color="#808080")
    game.scene.spawn(*[sprite, tw.Animator(path, "walk")][::order])
    assert (shown_color(game), sprite.size) == (GREEN, size or (4, 4))
    run(game, 6)
    sprite.flip_x, sprite.pivot = True, (0, 0)
    assert (shown_color(game), sprite.size, sprite.color.hex) == (BLUE, size or (4, 4), "#808080")


def test_removing_it_gives_the_sprite_its_own_image_back(game):
    entity = game.scene.spawn(tw.Sprite(write_image("a.png")), tw.Animator(write_sheet(), "walk"))
    entity.remove(tw.Animator)
    run(game, 10)
    assert (shown_color(game), entity.get(tw.Sprite).size) == (RED, (4, 2))


def test_many_play_on_their_own_across_renumbering(game):
    batch = game.scene.spawn_many(np.zeros((3, 2)), tw.Sprite(), tw.Animator(write_sheet(), "walk"))
    batch[1].get(tw.Animator).speed = 3
    batch[2].get(tw.Animator).play("idle")
    run(game, 3)
    batch[0].destroy()
    for _ in range(600):
        game.scene.spawn().destroy()
    run(game, 3)
    assert [shown_color(game, 0), shown_color(game, 1)] == [YELLOW, RED]


def test_trimmed_frames_keep_their_places(game):
    data = sheet_data()
    data["frames"][2] |= {"spriteSourceSize": {"x": 4, "y": 0}, "sourceSize": {"w": 8, "h": 4}}
    game.scene.spawn(tw.Animator(write_sheet(data), "walk"))
    pivots = []
    for frames in (0, 6, 12):
        run(game, frames)
        pivots.append(columns(game).looks["pivot"][0, 0])
    assert pivots == [0.5, 0, 0.5]


def test_it_goes_on_after_a_reload(game, animator):
    animator.play("walk")
    run(game, 7)
    game.assets.reload(write_image("art/hero.png", (16, 4), (9, 9, 9, 255)))
    assert shown_color(game) == (9, 9, 9, 255)
    run(game, 11)
    assert (animator.frame, shown_color(game)) == (3, (9, 9, 9, 255))
    game.assets.reload(write_sheet(sheet_data([100], [])))
    run(game, 30)
    assert (animator.frame, animator.is_playing) == (0, False)


def test_an_unknown_name_suggests_the_nearest_and_changes_nothing(game, animator):
    animator.play("idle")
    with pytest.raises(ValueError, match=r"art/hero\.json has no animation 'wlak'\. Did you mean 'walk'"):
        animator.play("wlak")
    assert animator.animation == "idle" and animator.is_playing
    with pytest.raises(ValueError, match="no animation"):
        game.scene.spawn(tw.Animator("art/hero.json", "fly"))
    assert len(game.scene.query()) == 1


def frames_seen(game, animator, count, fps=60):
    seen = []
    for _ in range(count):
        seen.append(animator.frame)
        run(game, 1, fps)
    return seen


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize(("speed", "fps"), [(-1, 60), (-2, 120), (-0.5, 30)])
def test_a_negative_speed_plays_backwards(game, speed, fps, count):
    batch = game.scene.spawn_many(np.zeros((count, 2)), tw.Animator(write_sheet(), "walk", speed=speed))
    assert shown_color(game) == YELLOW
    assert frames_seen(game, batch[-1].get(tw.Animator), 48, fps) == ([3] * 6 + [2] * 12 + [1] * 6) * 2


@pytest.mark.parametrize("is_set_first", [True, False])
def test_a_backward_pass_ends_on_the_first_frame(game, animator, is_set_first):
    animator.speed = -1 if is_set_first else 1
    routine = game.start_routine(animator.play("walk", loop=False))
    animator.speed = -1
    assert frames_until_done(game, routine) == 24
    assert (routine.result(), animator.is_playing, shown_color(game)) == (True, False, GREEN)


@pytest.mark.parametrize("played", [3, 6, 10, 20])
def test_changing_the_sign_turns_round_where_it_is(game, animator, played):
    animator.play("walk", loop=False)
    forward = frames_seen(game, animator, played)
    animator.speed = 0
    run(game, 5)
    animator.speed = -1
    run(game, 1)
    assert frames_seen(game, animator, played - 1) == forward[::-1][1:]
    assert not animator.is_playing and animator.frame == 1
