"""The events that Qt's own platform code sends on macOS and Windows, and those of an input method."""

import functools
from itertools import permutations
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputMethodEvent, QInputMethodQueryEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication
from support.widgets import texts

import tickwright as tw
from tickwright import gui
from tickwright.input import Key, Place
from tickwright.link.channel import LocalChannel
from tickwright.link.port import Port
from tickwright.ui import controls, keyboard
from tickwright.ui.view import GameView

K = Qt.Key


class Machine:
    """A view whose input goes straight to a game's `Input`."""

    def __init__(self, qtbot, monkeypatch, game, platform):
        for module in (controls, keyboard):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(GameView, "_send_input", lambda _, event: game._runtime.inbox.input.put(event))
        self.game, self.input, self.platform = game, game.input, platform
        self.view = GameView(Port(LocalChannel.pair()[1], tw.Settings(), None))
        qtbot.addWidget(self.view)

    def send(self, event):
        self.view.controls.eventFilter(self.view, event)  # the native window sees each event first
        QApplication.sendEvent(self.view, event)
        self.game.tick(1 / 60)

    def key(self, down, symbol, code, text=""):
        native = (0, code, 0x100) if self.platform == "darwin" else (code, 0, 0)
        kind = QEvent.Type.KeyPress if down else QEvent.Type.KeyRelease
        self.send(QKeyEvent(kind, symbol, Qt.KeyboardModifier.NoModifier, *native, text))

    @property
    def held(self):
        return {key for key in Key if self.input.is_down(key)}


@pytest.fixture
def machine(qtbot, monkeypatch, game):
    # The cache keeps each view from being collected while Qt still has events for it.
    return functools.cache(lambda platform: Machine(qtbot, monkeypatch, game, platform))


@pytest.mark.parametrize(
    ("platform", "symbol", "codes", "key"),
    [
        ("win32", K.Key_Shift, (42, 54), Key.SHIFT),
        ("darwin", K.Key_Shift, (56, 60), Key.SHIFT),
        ("darwin", K.Key_Control, (55, 54), Key.META),
        ("darwin", K.Key_Meta, (59, 62), Key.CTRL),
        ("darwin", K.Key_Alt, (58, 61), Key.ALT),
    ],
)
def test_of_a_pair_only_the_first_press_and_the_last_release_arrive(machine, platform, symbol, codes, key):
    machine = machine(platform)
    for first, last in permutations(codes):
        machine.key(True, symbol, first)
        assert key in machine.held
        machine.key(False, symbol, last)
        assert machine.input.was_released(key) and not machine.held


def test_linux_reports_each_shift(machine):
    linux = machine("linux")
    for down, code in ((True, 50), (True, 62), (False, 50)):
        linux.key(down, K.Key_Shift, code)
    assert linux.held == {Key.SHIFT, Key.RIGHT_SHIFT}


def test_a_key_that_is_let_go_under_command_can_be_pressed_again_and_goes_up_with_it(machine):
    mac = machine("darwin")
    mac.key(True, K.Key_A, 0)
    mac.key(True, K.Key_Shift, 56)
    mac.key(True, K.Key_Control, 55)
    for _ in range(2):
        mac.key(True, K.Key_Z, 6)
        assert mac.input.was_pressed(Key.Z) and mac.input.is_down(Key.A)
    mac.key(False, K.Key_Control, 55)
    assert mac.held == {Key.SHIFT, Key.LEFT_SHIFT}


def test_caps_lock_on_macos_is_one_tap_as_its_light_goes_on_and_one_as_it_goes_off(machine):
    mac = machine("darwin")
    for light in (False, True, False, True):
        mac.key(light, K.Key_CapsLock, 57)
        assert mac.input.pressed == (Key.CAPS_LOCK,)
        assert mac.input.was_released(Key.CAPS_LOCK) and not mac.held


@pytest.mark.parametrize(
    ("platform", "codes"), [("linux", (25, 38, 47)), ("win32", (17, 30, 39)), ("darwin", (13, 0, 41))]
)
def test_each_systems_codes_give_the_place_of_a_french_key(machine, platform, codes):
    machine = machine(platform)
    for letter, place, code in zip("ZQM", (Place.W, Place.A, Place.SEMICOLON), codes, strict=True):
        machine.key(True, ord(letter), code)
        assert (machine.input.pressed, machine.input.pressed_by_place) == ((Key[letter],), (place,))
        machine.key(False, ord(letter), code)
        assert not machine.input.is_down(place)
    assert len(keyboard.place_codes(platform)) == len(Place)


@pytest.mark.parametrize(
    ("system", "delta", "wheel"),
    [
        ("windows", (120, 0), (0, 1)),
        ("wayland", (-120, 0), (0, -1)),
        ("wayland", (0, -120), (0, -1)),
        ("cocoa", (120, 0), (-1, 0)),
    ],
)
def test_the_wheel_with_alt_held(machine, monkeypatch, system, delta, wheel):
    machine = machine("linux")
    monkeypatch.setattr(controls, "QApplication", SimpleNamespace(platformName=lambda: system))
    held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.AltModifier
    event = QWheelEvent(
        QPointF(), QPointF(), QPoint(), QPoint(*delta), *held, Qt.ScrollPhase.NoScrollPhase, False
    )
    machine.send(event)
    assert machine.input.wheel == wheel


def test_an_input_methods_draft_is_shown_as_text_and_only_its_result_is_typed(machine):
    linux = machine("linux")
    text, draft = linux.view.controls.text, linux.view.controls.text.draft
    linux.view.resize(400, 300)
    linux.view.show()
    for wanted in (False, True):
        text.use_input_method(wanted)
        query = QInputMethodQueryEvent(Qt.InputMethodQuery.ImQueryAll)
        QApplication.sendEvent(linux.view, query)
        assert query.value(Qt.InputMethodQuery.ImEnabled) is wanted
    linux.send(QInputMethodEvent("<b>にほ", []))
    assert (linux.input.text, draft.text(), draft.isVisible()) == ("", "<b>にほ", True)
    assert draft.textFormat() == Qt.TextFormat.PlainText
    assert linux.view.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle) == draft.geometry()
    done = QInputMethodEvent()
    done.setCommitString("日本\u3000🚀")
    linux.send(done)
    assert (linux.input.text, draft.isVisible()) == ("日本\u3000🚀", False)


def test_a_text_field_shows_the_draft_itself_and_alone_is_sent_the_clipboard(machine):
    linux = machine("linux")
    text, inbox = linux.view.controls.text, linux.game._runtime.inbox.input
    paste = QKeyEvent(QEvent.Type.KeyPress, K.Key_V, Qt.KeyboardModifier.ControlModifier)
    QApplication.clipboard().setText("語")
    assert not text.pastes(paste) and not inbox
    field = linux.game.scene.gui.add(gui.TextField())
    text.follow_text_field((10, 20, 2, 16))
    linux.send(QInputMethodEvent("にほ", []))
    assert texts(linux.game) == ["にほ"] and field.text == "" and text.draft.isHidden()
    assert linux.view.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle).getRect() == (10, 20, 2, 16)
    done = QInputMethodEvent()
    done.setCommitString("日本")
    linux.send(done)
    linux.send(paste)
    assert texts(linux.game) == [field.text] == ["日本語"]


@pytest.mark.parametrize(
    ("text", "typed"), [("\xa0", "\xa0"), ("\u200c", "\u200c"), ("\r", ""), ("\uf700", "")]
)
def test_spaces_and_joiners_are_text_but_control_characters_are_not(machine, text, typed):
    linux = machine("linux")
    linux.key(True, K.Key_Space, 65, text)
    assert linux.input.text == typed
