"""One level replaces the other over many steps, and nothing of that shows."""

import sys

from support.demo import Play


def go_to_the_gate(play):
    play.hero.entity.teleport(*play.game.scene.find("gate").position)
    play.run_until(lambda: play.game._runtime.scenes.is_changing)


def test_the_picture_stays_dark_from_the_old_level_to_the_new():
    with Play() as play:
        old = play.game.scene
        go_to_the_gate(play)
        while play.game.scene is old or not play.game.scene.is_ready:
            assert (play.screenshot()[..., :3] == (10, 13, 42)).all()
            play.run(3)
        play.run(30)
        assert play.screenshot()[..., :3].max() > 200 and play.referee.title == "Beacon Hill"


def test_no_frame_of_the_change_does_a_quarter_of_its_work():
    def calls_in_a_frame():
        calls = []
        sys.setprofile(lambda frame, event, _: event == "call" and calls.append(1))
        try:
            play.game.tick(1 / 60)
        finally:
            sys.setprofile(None)
        return len(calls)

    with Play() as play:
        play.run(40)
        play.settle()
        old, usual = play.game.scene, calls_in_a_frame()
        play.hero.entity.teleport(*old.find("gate").position)
        play.run(25)
        counts = [max(calls_in_a_frame() - usual, 0) for _ in range(35)]
        assert play.game.scene is not old and play.game.scene.is_ready
        assert max(counts) < sum(counts) / 4
