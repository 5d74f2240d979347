"""The Driver makes a game's Qt overlays, and clicks and types in them."""

import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QLabel, QLineEdit
from shiboken6 import isValid
from support.game_folders import write_folder

import tickwright as tw
from tickwright.testing import Driver

pytestmark = pytest.mark.qt_no_exception_capture

FILES = {
    "config/game.json": """{"windowWidth": 400, "windowHeight": 300, "renderer": "cpu",
        "clearColor": "#000040", "overlays": ["form:Form", "form:Cover"]}""",
    "scripts/main.py": """
        from typing import NamedTuple
        import tickwright as tw
        from tickwright import gui

        class Count(NamedTuple):
            frames: int

        class Log(tw.Script):
            def on_create(self):
                self.lines, self.count = [], tw.ViewState(self.game.ui, Count(0))
                self.scene.gui.add(gui.Button("Own", lambda: self.lines.append("own"), name="own"))
            def update(self):
                self.count.publish(Count(self.time.frame_count))
                self.lines += ["click"] * self.input.was_pressed(tw.MouseButton.LEFT) + list(self.input.text)

        @tw.command
        def note(game, line):
            game.scene.get(Log).lines.append(line)
            return len(game.scene.get(Log).lines)

        def build(scene):
            scene.spawn(Log(), name="log")
        """,
    "ui/form.py": """
        from main import Count, note
        from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QLineEdit, QPushButton
        from tickwright.ui import Overlay

        class Form(Overlay):
            def __init__(self):
                super().__init__()
                label, box = QLabel(self, objectName="count"), QLineEdit(self, objectName="name")
                parts = [
                    label,
                    box,
                    QPushButton("&Save && go", self, clicked=lambda: self.start_routine(self.save(box))),
                    QCheckBox("Loud", self, toggled=lambda on: self.post(note, on)),
                    QPushButton("Off", self, enabled=False),
                    QPushButton("Fail", self, clicked=lambda: 1 / 0),
                    QPushButton("Leak", self, clicked=lambda: self.post(note, self)),
                ]
                for row, part in enumerate(parts):
                    part.setGeometry(0, 40 * row, 130, 36)
                self.watch(Count, lambda count: label.setNum(count.frames))

            async def save(self, box):
                box.setText(f"line {await self.invoke_async(note, box.text())}")

        class Cover(Overlay):
            def __init__(self):
                super().__init__()
                QFrame(self, objectName="panel", styleSheet="background: #ff0000").resize(400, 300)
                self.hide()
        """,
}


@pytest.fixture
def driver(tmp_path):
    with tw.Game.load(write_folder(tmp_path, FILES)) as game:
        driver = Driver(game)
        driver.run(1)
        yield driver


def lines(driver):
    driver.run(1)
    return driver.game.scene.find("log").get(tw.Script).lines


def test_they_follow_the_game_and_end_with_it(driver):
    hook = sys.excepthook
    driver.run(2)
    form, cover = driver.show_overlays()
    label = form.findChild(QLabel, "count")
    assert label.text() == "3" and driver.show_overlays() == [form, cover]
    driver.resize(500, 320, 2)
    driver.run(2)
    assert (label.text(), form.size().toTuple()) == ("5", (500, 320))

    cover.show()
    picture = driver.screenshot()
    assert [tuple(picture[300, x]) for x in (780, 820)] == [(255, 0, 0, 255), (0, 0, 64, 255)]
    driver.game.close()
    assert not isValid(form) and sys.excepthook is hook


def test_clicks_and_text_go_to_a_control_or_else_to_the_game(driver):
    form, _ = driver.show_overlays()
    driver.click_on("name")
    driver.type_text("Zoë")
    driver.click_on("Save & go")
    driver.click_on("Loud")
    assert lines(driver) == ["Zoë", True] and form.findChild(QLineEdit, "name").text() == "line 1"

    driver.click_on("own")
    driver.click(5, 5)  # a label lets it through
    driver.type_text("x")
    assert lines(driver)[2:] == ["own", "click", "x"]


def test_what_a_player_could_not_click_says_why(driver):
    def refusal(name):
        with pytest.raises(LookupError) as refused:
            driver.click_on(name)
        return str(refused.value)

    assert "call show_overlays first" in refusal("Loud")
    form, cover = driver.show_overlays()
    assert "disabled" in refusal("Off") and "no control" in refusal("count")
    assert "'Quiet' cannot be clicked" in refusal("Quiet")
    cover.show()
    assert "behind" in refusal("Loud") and "behind an overlay" in refusal("own")
    driver.click(5, 5)
    form.hide()
    assert "hidden" in refusal("Loud") and lines(driver) == []


@pytest.mark.parametrize(("button", "error"), [("Fail", ZeroDivisionError), ("Leak", TypeError)])
def test_an_overlays_error_fails_the_test(driver, button, error):
    driver.show_overlays()
    driver.click_on(button)
    with pytest.raises(error):
        driver.run(1)


def test_they_need_no_display_and_qt_is_loaded_only_for_them(tmp_path):
    code = """if True:
        import sys, tickwright as tw
        from tickwright.testing import Driver
        driver = Driver(tw.Game.load(sys.argv[1]))
        driver.run(1)
        assert "PySide6" not in sys.modules
        driver.show_overlays()
        driver.click_on("Loud")
        driver.run(1)
        print(driver.game.scene.find("log").get(tw.Script).lines)
    """
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    printed = subprocess.check_output([sys.executable, "-c", code, write_folder(tmp_path, FILES)], env=env)
    assert printed.strip() == b"[True]"
