import json

import pytest
from support.x11 import desktop, find_color, x11  # noqa: F401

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
            json.loads(file.read_text())["data"]["music"] == 0.8 for file in saves.rglob("options.json")
        ),
        "the volume to be saved",
    )
    window.tap("Escape", "q")
    assert program.wait() == 0, program.output
