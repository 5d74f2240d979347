"""Typed text: from keys, from dead keys and the Compose key, and from an input method."""

import ctypes
import locale
import math
import unicodedata
import weakref
from collections.abc import Callable, Sequence
from ctypes import c_size_t, c_void_p

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from tickwright.input.events import InputEvent, TextComposing, TextPasted, TextTyped
from tickwright.ui.toast import Toast

_CTRL, _ALT, _META = (
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
    Qt.KeyboardModifier.MetaModifier,
)
_LONGEST_PASTE = 100_000
_COMPOSING, _COMPOSED = 1, 2
_FIRST_DEAD_KEY, _LAST_DEAD_KEY = Qt.Key.Key_Dead_Grave.value, Qt.Key.Key_Dead_Longsolidusoverlay.value


class _Composer:
    """Joins dead keys and Compose sequences on X11 and Wayland, by the user's own table.

    Qt does this only as an input method, which keeps the presses from the game.
    """

    def __init__(self) -> None:
        self._xkb = xkb = ctypes.CDLL("libxkbcommon.so.0")
        for make in (xkb.xkb_context_new, xkb.xkb_compose_table_new_from_locale, xkb.xkb_compose_state_new):
            make.restype = c_void_p
        self._state = c_void_p()
        context = c_void_p(xkb.xkb_context_new(1))  # 1: it needs no folder of layouts
        own = locale.setlocale(locale.LC_CTYPE).encode()
        load = xkb.xkb_compose_table_new_from_locale
        if table := c_void_p(load(context, own, 0) or load(context, b"en_US.UTF-8", 0)):
            self._state = c_void_p(xkb.xkb_compose_state_new(table, 0))
            weakref.finalize(self, xkb.xkb_compose_state_unref, self._state)
            xkb.xkb_compose_table_unref(table)
        xkb.xkb_context_unref(context)

    def text_of(self, event: QKeyEvent) -> str:
        if not (self._state and self._xkb.xkb_compose_state_feed(self._state, event.nativeVirtualKey())):
            return event.text()
        status = self._xkb.xkb_compose_state_get_status(self._state)
        if status == _COMPOSED:
            text = ctypes.create_string_buffer(256)
            self._xkb.xkb_compose_state_get_utf8(self._state, text, c_size_t(len(text)))
            return text.value.decode(errors="ignore")
        return "" if status == _COMPOSING else event.text()


class TypedText:
    """Sends the game what is typed into its view."""

    def __init__(self, view: QWidget, send: Callable[[InputEvent], None]) -> None:
        self._view = view
        self._send = send
        self._composer: _Composer | None = None
        self.draft = Toast(view, stays=True)
        """Shows what an input method is still composing, unless a text field of the game's does."""
        self._caret: QRect | None = None

    def follow_text_field(self, caret: Sequence[float] | None) -> None:
        """Learn where the caret of the game's text field is, or that none has the keyboard."""
        self._caret = None if caret is None else QRect(*map(math.ceil, caret))
        QGuiApplication.inputMethod().update(Qt.InputMethodQuery.ImCursorRectangle)

    def pastes(self, event: QKeyEvent) -> bool:
        """Send the clipboard's text if this is the key for it. Without a text field it is never read."""
        if self._caret is None or not event.matches(QKeySequence.StandardKey.Paste):
            return False
        self._send(TextPasted(QGuiApplication.clipboard().text()[:_LONGEST_PASTE]))
        return True

    def use_input_method(self, wanted: bool) -> None:
        """Turn the system's input method on or off. While it is on, it takes the presses that it composes."""
        if not wanted and self._view.hasFocus():
            QGuiApplication.inputMethod().commit()
        self._view.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, wanted)
        self.forget()

    def forget(self) -> None:
        """Drop what is half composed."""
        self._composer = None
        self.draft.hide()

    def key_pressed(self, event: QKeyEvent) -> None:
        # Windows reports AltGr as Ctrl and Alt together.
        if event.modifiers() & (_CTRL | _ALT | _META) in (_CTRL, _META):
            return
        begins = _FIRST_DEAD_KEY <= event.key() <= _LAST_DEAD_KEY or event.key() == Qt.Key.Key_Multi_key
        if begins and self._composer is None and QGuiApplication.platformName() in ("xcb", "wayland"):
            self._composer = _Composer()
        self._type(self._composer.text_of(event) if self._composer else event.text())

    def composed(self, event: QInputMethodEvent) -> None:
        self._type(event.commitString())
        if self._caret is not None:
            self._send(TextComposing(event.preeditString()))
        elif event.preeditString():
            self.draft.say(event.preeditString())
        else:
            self.draft.hide()

    def caret(self) -> QRect:
        """Return where the draft shows, or is about to."""
        if self._caret is not None:
            return self._caret
        if self.draft.isVisible():
            return self.draft.geometry()
        return QRect(self._view.width() // 2, self._view.height() - 56, 1, 36)

    def _type(self, text: str) -> None:
        # macOS gives the arrows and the like characters for private use.
        if text := "".join(mark for mark in text if unicodedata.category(mark) not in ("Cc", "Co", "Cs")):
            self._send(TextTyped(text))
