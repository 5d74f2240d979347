"""Each part of the engine goes on after a restore as it did after the capture."""

import numpy as np
import pytest
from support.everything import write_everything

import tickwright as tw
from tickwright.game.states.names import engine_classes
from tickwright.testing import Driver


def seen(game, frames=25):
    driver, found = Driver(game), []
    for frame in range(frames):
        driver.run(1, 50)
        picture = driver.screenshot().tobytes() if frame % 12 == 0 else None
        found.append((game.state_hash(), game.audio.music.position, len(game.audio.effects), picture))
    return found


def test_pictures_sounds_and_rules_go_on_in_this_game_and_in_another(tmp_path, keep):
    with tw.Game.load(write_everything(tmp_path)) as game:
        Driver(game).run(17, 50)
        state, future = keep(game), seen(game)
        game.scene.maps[1].unload()
        game.scene.gui.clear()
        game.audio.stop_music()
        game.restore(state)
        assert seen(game) == future
        assert [what for what, _step in game.scene.find("hero").get(tw.Script).log] == ["enter", "exit"]
    with tw.Game.load(tmp_path) as game:
        game.scenes.replace(game.scene, lambda _scene: None)
        Driver(game).run(3)
        game.restore(state)
        assert seen(game) == future


def test_music_can_play_on_through_a_restore(tmp_path):
    with tw.Game.load(write_everything(tmp_path)) as game:
        state, music = game.capture(), game.audio.music
        Driver(game).run(30)
        game.restore(state, music=False)
        assert game.audio.music is music and music.position == pytest.approx(0.5, abs=0.02)


class Listener(tw.Script):
    def __init__(self):
        self.heard = []

    def on_collision_enter(self, _contact):
        self.heard.append("enter")

    def on_collision_exit(self, _contact):
        self.heard.append("exit")


@pytest.mark.parametrize("frames", [20, 150])
def test_bodies_that_touch_or_sleep_stay_so_and_nobody_hears_of_it_again(game, keep, frames):
    floor = game.scene.spawn(tw.BoxCollider(200, 10), position=(0, 10))
    crate = game.scene.spawn(listener := Listener(), tw.RigidBody(), tw.BoxCollider(10, 10))
    (driver := Driver(game)).run(frames)
    state, was_sleeping = keep(game), crate.get(tw.RigidBody).is_sleeping
    assert was_sleeping == (frames == 150) and listener.heard == ["enter"]
    crate.position = (0, -500)
    driver.run(5)
    game.restore(state)
    driver.run(2)
    assert crate.get(tw.RigidBody).is_sleeping == was_sleeping and listener.heard == ["enter"]
    floor.destroy()
    driver.run(20)
    assert listener.heard == ["enter", "exit"] and crate.y > 20


def test_a_joint_holds_as_it_was_made(game, keep):
    bob = game.scene.spawn(
        tw.RigidBody(), tw.CircleCollider(2), tw.HingeJoint(anchor=(-50, 0)), position=(50, 0)
    )
    (driver := Driver(game)).run(20)
    state = keep(game)
    driver.run(20)
    later = bob.position
    game.restore(state)
    driver.run(20)
    assert bob.position == pytest.approx(later, abs=0.5) and np.hypot(*later) == pytest.approx(50, abs=0.5)


def test_no_two_of_the_engines_classes_have_one_name():
    assert len(set(engine_classes().values())) == len(engine_classes())
