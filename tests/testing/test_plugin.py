"""The pytest plugin, as the author of a game meets it, and picture comparison."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from support.recordings import age, file_of, make_game, recording

from tickwright.testing import assert_same_picture

GAME = """
    class Hero(tw.Script):
        def update(self):
            self.entity.x += self.input.is_down(tw.Key.D)
            if self.input.was_pressed(tw.Key.R):
                self.entity.rotation = random.random()

    def build(scene):
        scene.spawn(tw.Sprite(size=(4, 4), color="#ff0000"), Hero(), name="hero", position=(4, 4))
"""
TESTS = """
    import pytest

    def test_fixtures(game, driver):
        driver.press("D")
        driver.run(3)
        assert (game.scene.find("hero").x, game.seed) == (7, 0)

    @pytest.mark.tickwright(None, seed=4)
    def test_mark(game):
        assert (game.scene.find("hero"), game.seed) == (None, 4)

    def test_picture(driver, assert_picture):
        driver.run(1)
        assert_picture(driver.screenshot(), "start")
"""


def run_pytest(folder, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-rA",
        "-p",
        "no:pytest-qt",
        "-p",
        "no:hypothesispytest",
        *arguments,
    ]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


def test_a_game_with_tests_pictures_and_recordings_under_xdist(tmp_path):
    settings = '{"windowWidth": 16, "windowHeight": 8, "renderer": "cpu"}'
    folder = make_game(tmp_path, GAME, {"tests/test_game.py": TESTS, "config/game.json": settings})
    (folder / "tests/recordings").mkdir()
    (folder / "tests/recordings/notes.txt").write_text("not a test")
    for key, name in (("D", "walk.twrec"), ("R", "turn.rec")):
        with recording(folder) as driver:
            driver.run(2)
            driver.press(key)
            driver.run(2)
        shutil.move(file_of(folder), folder / "tests/recordings" / name)
    age(shutil.copy(folder / "tests/recordings/walk.twrec", folder / "tests/recordings/old.twrec"))
    output = run_pytest(folder, "-n", "2", "--update-pictures")
    assert sorted(re.findall(r"^(PASSED|FAILED|ERROR) tests/(\S+)", output, re.MULTILINE)) == [
        ("FAILED", "recordings/old.twrec::replay"),
        ("FAILED", "recordings/turn.rec::replay"),
        ("PASSED", "recordings/walk.twrec::replay"),
        *(("PASSED", f"test_game.py::test_{name}") for name in ("fixtures", "mark", "picture")),
    ], output
    assert "Diverged at frame 3: entity 'hero' (#1), field rotation" in output
    assert "The engine changed" in output and "old.twrec --headless --update" in output
    assert Image.open(folder / "tests/pictures/start.png").getpixel((4, 4)) == (255, 0, 0, 255)


def test_the_plugin_does_not_import_the_engine():
    code = "import sys, pytest_tickwright; print({'tickwright', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_pictures(tmp_path):
    reference, grey = tmp_path / "new" / "a.png", np.full((4, 5, 3), 100, np.uint8)
    with pytest.raises(AssertionError, match="no such reference"):
        assert_same_picture(grey, reference)
    reference.with_name("a.actual.png").rename(reference)
    spotted = grey + 4
    spotted[1, 2, 0] = 0
    with pytest.raises(AssertionError, match=r"1 of 20 pixels differ, by up to 100, from \(2, 1\)"):
        assert_same_picture(spotted, reference)
    difference = np.asarray(Image.open(reference.with_name("a.diff.png")))
    assert np.argwhere(difference[:, :, 0] == 255).tolist() == [[1, 2]]
    assert (np.asarray(Image.open(reference.with_name("a.actual.png")))[:, :, :3] == spotted).all()
    with pytest.raises(AssertionError, match="is 5x3, but the reference is 5x4"):
        assert_same_picture(grey[:3], reference)
    assert_same_picture(spotted, reference, share=0.05)
    assert [file.name for file in reference.parent.iterdir()] == ["a.png"]
    with pytest.raises(TypeError, match="uint8"):
        assert_same_picture(grey / 255, reference)
