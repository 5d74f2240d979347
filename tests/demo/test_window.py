import json

import pytest
from support.demo import Play
from support.x11 import desktop, find_color, x11  # noqa: F401

from tickwright.cli.demo import FOLDER
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import Replay, open_recorded

HOOD = (224, 79, 69)


def hood(picture):
    """Return the left of the hero's hood, which is the only such red between the cottage and the stream."""
    found = find_color(picture[340:430, 240:700], HOOD, tolerance=1)
    return found and found[0]


def has_menu(picture):
    return picture[104, 768].max() < 200  # the moon is dimmed


@pytest.mark.window
def test_it_is_played_and_set_up_and_left_with_the_keyboard(desktop, tmp_path):  # noqa: F811
    program = desktop.tickwright("demo", "--mute", "--renderer", "cpu", env={"XDG_DATA_HOME": str(tmp_path)})
    window = desktop.window("Lamplighter", program)
    start = window.wait_for(hood, "the hero")
    window.press("Right")
    window.wait_for(lambda picture: (hood(picture) or 0) > start + 20, "the hero to run")
    window.release("Right")

    window.tap("Escape")
    window.wait_for(has_menu, "the pause menu")
    window.tap("Down", "Return", "Left", "Left")
    saves = tmp_path / "tickwright"
    window.wait_until(
        lambda: any(
            json.loads(file.read_text())["data"]["music"] == 0.8
            for file in saves.glob("games/*/saves/options.json")
        ),
        "the volume to be saved",
    )
    window.tap("Escape", "q")
    assert program.wait() == 0, program.output


def places_in_the_settings(*names):
    with Play() as play:
        play.tap("Pause")
        for name in ("Settings", *names):
            play.run(1)
            play.click_on(name)
            play.run(1)
            if name in names:
                yield tuple(map(round, play.game.input.pointer_window))


@pytest.mark.window
def test_a_play_with_menus_and_typing_replays_exactly(desktop, tmp_path):  # noqa: F811
    def saved(save):
        return next((json.loads(file.read_text())["data"] for file in tmp_path.rglob(f"{save}.json")), {})

    effects, name = places_in_the_settings("effects", "name")
    file, flags = tmp_path / "menus.twrec", ("--mute", "--renderer", "cpu")
    program = desktop.tickwright("demo", "--record", file, *flags, env={"XDG_DATA_HOME": str(tmp_path)})
    window = desktop.window("Lamplighter", program)
    start = window.wait_for(hood, "the hero")
    window.tap("Escape")
    window.wait_for(has_menu, "the pause menu")
    window.tap("Down", "Return")
    window.drag(effects, (effects[0] - 40, effects[1]))
    window.click(*name)
    window.type("[b]Quirk p")  # Q, R and P are shortcuts outside the field
    window.tap("BackSpace", "BackSpace", "Home", "shift+Right", "shift+Right", "shift+Right", "ctrl+x", "End")
    window.wait_until(lambda: saved("options").get("name") == "Quirk", "the name")
    window.type(" the Red")
    window.tap("Escape", "Down", "Return", "Down", "Return", "l")  # Controls, and L to run right
    window.wait_until(lambda: saved("bindings"), "the binding")
    window.tap("p")
    window.press("l")
    window.wait_for(lambda picture: (hood(picture) or 0) > start + 20, "the hero to run")
    window.release("l")
    window.close()
    assert program.wait() == 0, program.output
    assert saved("options")["name"] == "Quirk the Red" and saved("options")["effects"] < 0.5

    played = read_recording(file)
    with open_recorded(FOLDER, played) as game:
        replay = Replay(game, played)
        replay.start()
        assert replay.verify() is None and replay.frame == played.length
        assert game.state_hash() == played.ending.state_hash
        assert game.storage.load("options") == saved("options")
        assert game.storage.load("bindings") == saved("bindings")
