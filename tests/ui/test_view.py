"""The view and its overlays, against a scripted game end."""

import sys
import threading
from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QFrame, QPushButton, QSlider, QVBoxLayout

import tickwright as tw
from tickwright.core.errors import TickwrightError
from tickwright.input import events
from tickwright.link.channel import LocalChannel
from tickwright.link.port import Port, snapshot_key
from tickwright.ui import Overlay
from tickwright.ui.view import GameView

K = Qt.Key
pytestmark = pytest.mark.qt_no_exception_capture


class Score(NamedTuple):
    points: int


@tw.command
def double(game, number):
    return 2 * number


class NoRenderer:
    description = "none"

    def render(self, packet):
        return np.zeros((1, 1, 4), np.uint8)

    def close(self):
        pass


class Rig:
    def __init__(self, qtbot, folder=None, make_renderer=NoRenderer, **settings):
        self.qtbot = qtbot
        self.game, window_end = LocalChannel.pair()
        self.port = Port(window_end, tw.Settings(**settings), folder)
        self.messages = []
        self.game.open(self.messages.append)
        self.view = GameView(self.port, make_renderer=make_renderer)
        qtbot.addWidget(self.view)

    def start(self):
        self.publish(Score(1))
        self.game.send("state", self.port.state, "state")
        self.view.resize(300, 300)
        self.view.setFocus()
        self.view.start()
        self.view.show()
        self.qtbot.waitUntil(lambda: bool(self.sent("ready")) and self.view.hasFocus(), timeout=30_000)
        self.window = self.view.windowHandle()
        return self

    def publish(self, snapshot):
        self.game.send("snapshot", snapshot, snapshot_key(type(snapshot)))

    def sent(self, name):
        return [message.payload for message in self.messages if message.name == name]

    def input(self, kind):
        return [event for event in self.sent("input") if isinstance(event, kind)]

    def tap(self, *keys):
        for key in keys:
            QTest.keyClick(self.window, key)
            QApplication.processEvents()

    def click(self, x, y):
        QTest.mouseClick(self.window, Qt.MouseButton.LeftButton, pos=QPoint(x, y))
        QApplication.processEvents()


@pytest.fixture
def rig(qtbot):
    rig = Rig(qtbot).start()
    yield rig
    rig.view.stop()


def test_watch_starts_with_the_current_snapshot_after_init_and_then_gets_only_the_newest(rig):
    class Hud(Overlay):
        def __init__(self):
            super().__init__()
            self.watch(Score, lambda score: self.seen.append(score.points))
            self.seen = [self.value(Score), self.value(int)]

    hud = rig.view.layer.add(Hud)
    for points in range(2, 100):
        rig.publish(Score(points))
    QApplication.processEvents()
    assert hud.seen == [Score(1), None, 1, 99]
    assert hud.isVisible()
    assert hud.size() == rig.view.size()


def test_routines_resume_on_the_ui_thread_and_end_with_the_game(rig):
    log = []

    async def ask():
        try:
            log.append((await overlay.invoke_async(double, 21), threading.current_thread()))
            await overlay.invoke_async(double, 1)
        finally:
            log.append("finally")

    overlay = rig.view.layer.add(Overlay)
    routine = overlay.start_routine(ask())
    assert rig.sent("command") == [(double, (21,), 0)]
    answer = threading.Thread(target=rig.game.send, args=("result", ("value", 42), "result 0"))
    answer.start()
    answer.join()
    QApplication.processEvents()
    rig.game.close()
    QApplication.processEvents()
    assert log == [(42, threading.main_thread()), "finally"]
    assert routine.done()
    assert rig.port.faults.count == 0


def test_cancelling_a_routine_reaches_whoever_awaits_it(rig):
    async def inner():
        await overlay.invoke_async(double, 1)

    async def outer():
        try:
            await first
        except tw.Cancelled:
            return "cancelled"

    overlay = rig.view.layer.add(Overlay)
    first = overlay.start_routine(inner())
    second = overlay.start_routine(outer())
    first.cancel()
    rig.game.send("result", ("value", 2), "result 0")
    QApplication.processEvents()
    assert second.result() == "cancelled"


def test_misuse_is_explained(rig, caplog):
    async def sleeps():
        import asyncio

        await asyncio.sleep(0)

    overlay = rig.view.layer.add(Overlay)
    with pytest.raises(TypeError, match=r"@tw\.command"):
        overlay.post(print)
    with pytest.raises(TypeError, match="takes a coroutine"):
        overlay.start_routine(sleeps)
    with pytest.raises(TickwrightError, match="not over a game"):
        Overlay().value(Score)
    overlay.start_routine(sleeps())
    assert "can await only" in caplog.text


def fail(*_):
    raise ValueError("oops")


async def fail_later():
    fail()


class Fails(Overlay):
    where = ""

    def __init__(self):
        super().__init__()
        button = QPushButton(self)
        button.setGeometry(0, 0, 50, 50)
        if self.where == "init":
            self.watch(Score, fail)
            fail()
        elif self.where == "handler":
            self.watch(Score, fail)
        elif self.where == "slot":
            button.clicked.connect(fail)
        elif self.where == "routine":
            self.start_routine(fail_later())

    def showEvent(self, event):
        if self.where == "event":
            fail()


@pytest.mark.parametrize("where", ["init", "handler", "slot", "routine", "event"])
def test_an_overlay_that_raises_is_logged_once_with_its_line(rig, caplog, monkeypatch, where):
    monkeypatch.setattr(Fails, "where", where)
    rig.view.layer.add(Fails)
    rig.click(10, 10)
    rig.tap(K.Key_A)
    (record,) = caplog.records
    assert f"{__file__}:{fail.__code__.co_firstlineno + 1}: ValueError: " in record.getMessage()
    assert rig.input(events.KeyChanged) == [events.KeyChanged(tw.Key.A, down) for down in (True, False)]


def test_the_exception_hook_is_given_back(qtbot):
    before = sys.excepthook
    rig = Rig(qtbot).start()
    rig.view.layer.add(Overlay)
    rig.view.stop()
    assert sys.excepthook is before


def test_a_module_that_fails_is_logged_but_a_wrong_name_is_refused(qtbot, tmp_path, monkeypatch, caplog):
    (tmp_path / "needy_hud.py").write_text("\nimport not_installed\n")
    monkeypatch.syspath_prepend(tmp_path)
    Rig(qtbot, overlays=("needy_hud:Hud",))
    assert "needy_hud.py:2: ModuleNotFoundError" in caplog.text
    with pytest.raises(tw.ConfigError, match=r"game\.json.*there is no ui/absent_hud\.py"):
        Rig(qtbot, tmp_path, overlays=("absent_hud:Hud",))
    with pytest.raises(tw.ConfigError, match="must be a subclass"):
        Rig(qtbot, overlays=("pathlib:Path",))


class Menu(Overlay):
    def __init__(self):
        super().__init__()
        self.panel = QFrame(self, objectName="panel")
        self.panel.setGeometry(0, 0, 200, 250)
        self.button, self.check = QPushButton("Go"), QCheckBox()
        self.slider, self.choice = QSlider(Qt.Orientation.Horizontal), QComboBox()
        self.choice.addItems(["a", "b"])
        column = QVBoxLayout(self.panel)
        for widget in (self.button, self.check, self.slider, self.choice):
            column.addWidget(widget)
        self.clicks = []
        self.button.clicked.connect(lambda: self.clicks.append(1))


def test_a_menu_works_by_keyboard_and_gives_the_keyboard_back(rig):
    menu = rig.view.layer.add(Menu)
    assert rig.view.hasFocus()
    menu.button.setFocus()
    rig.tap(
        K.Key_Down, K.Key_Return, K.Key_Down, K.Key_Right, K.Key_Down, K.Key_Right, K.Key_Down, K.Key_Return
    )
    assert (menu.check.isChecked(), menu.slider.value(), menu.choice.currentText()) == (True, 1, "b")
    assert len(menu.clicks) == 1
    rig.tap(K.Key_Up)
    assert menu.choice.hasFocus()
    assert rig.input(events.KeyChanged) == []
    rig.tap(K.Key_Escape)
    menu.panel.hide()
    QApplication.processEvents()
    rig.tap(K.Key_Down)
    assert [event.key for event in rig.input(events.KeyChanged) if event.down] == [tw.Key.ESCAPE, tw.Key.DOWN]


def test_a_menu_works_by_gamepad(rig):
    menu = rig.view.layer.add(Menu)
    menu.button.setFocus()
    for button in (tw.GamepadButton.DPAD_DOWN, tw.GamepadButton.A, tw.GamepadButton.START):
        rig.view.controls.gamepad_event(events.GamepadButtonChanged(0, button, True))
    assert menu.check.isChecked()
    assert [event.button for event in rig.input(events.GamepadButtonChanged)] == [tw.GamepadButton.START]
    assert rig.input(events.KeyChanged) == []


def test_a_panel_keeps_clicks_from_the_game(rig):
    rig.view.layer.add(Menu)
    rig.click(3, 120)
    assert rig.input(events.MouseButtonChanged) == []
    rig.click(250, 120)
    assert [event.down for event in rig.input(events.MouseButtonChanged)] == [True, False]


def test_a_view_that_takes_no_input_sends_only_its_size(rig):
    rig.view.takes_input = False
    rig.tap(K.Key_A)
    rig.click(5, 5)
    assert rig.sent("input") == [events.Resized(300, 300, 1)]


def test_refreshes_are_reported_only_while_the_view_can_be_seen(rig, monkeypatch):
    monkeypatch.setattr("tickwright.ui.surface._STILL_SECONDS", 1000)
    rig.view.surface.show(np.zeros((300, 300, 4), np.uint8))
    rig.qtbot.waitUntil(lambda: len(rig.sent("refresh")) > 2, timeout=30_000)
    assert set(rig.sent("refresh")) == {60}
    rig.view.hide()
    QApplication.processEvents()
    assert not rig.view.surface._timer.isActive()
    assert rig.input(events.FocusChanged) == [events.FocusChanged(False)]


def test_the_timer_rests_while_the_picture_stands_still(rig, monkeypatch):
    monkeypatch.setattr("tickwright.ui.surface._STILL_SECONDS", 0)
    rig.qtbot.waitUntil(lambda: not rig.view.surface._timer.isActive(), timeout=30_000)
    reports = len(rig.sent("refresh"))
    rig.view.surface.show(np.zeros((300, 300, 4), np.uint8))
    rig.qtbot.waitUntil(lambda: len(rig.sent("refresh")) > reports, timeout=30_000)


def test_a_renderer_that_cannot_start_ends_the_game(qtbot):
    rig = Rig(qtbot, make_renderer=fail)
    with qtbot.waitSignal(rig.view.ended, timeout=30_000):
        rig.view.start()
    assert str(rig.view.failure) == "oops"
    assert rig.sent("quit")


def test_screenshots_overwrite_nothing_and_a_failure_is_said(rig, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("platformdirs.user_pictures_path", lambda: tmp_path / "pictures")
    (tmp_path / "pictures").touch()
    rig.tap(K.Key_F12)
    rig.qtbot.waitUntil(lambda: "was not saved" in caplog.text, timeout=30_000)
    (tmp_path / "pictures").unlink()
    rig.tap(K.Key_F12, K.Key_F12)
    rig.view.stop()
    assert len(list((tmp_path / "pictures" / "Tickwright").glob("*.png"))) == 2
