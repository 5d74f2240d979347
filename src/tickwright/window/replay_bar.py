"""The controls under a replay."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QPaintEvent, QPolygonF, QShortcut
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from tickwright.link.port import Port
from tickwright.recording.playback import SPEEDS, PlaybackState
from tickwright.ui import theme
from tickwright.ui.painting import ElidedLabel, smooth_painter
from tickwright.ui.seek_bar import Band, SeekBar
from tickwright.window.game_window import GameWindow

SKIP_SECONDS = 5.0

_Shape = Sequence[Sequence[tuple[float, float]]]


def _bar(left: float, top: float, right: float, bottom: float) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


_PLAY: _Shape = [[(-4, -7), (7, 0), (-4, 7)]]
_PAUSE: _Shape = [_bar(-5, -6, -1.5, 6), _bar(1.5, -6, 5, 6)]
_NEXT: _Shape = [_bar(-6, -5, -4, 5), [(-1, -5), (7, 0), (-1, 5)]]
_PREVIOUS: _Shape = [[(-x, y) for x, y in part] for part in _NEXT]
_RESTART: _Shape = [_bar(-8, -5, -6, 5), [(1, -5), (-6, 0), (1, 5)], [(8, -5), (1, 0), (8, 5)]]
_SLOWER: _Shape = [_bar(-5, -1, 5, 1)]
_FASTER: _Shape = [*_SLOWER, _bar(-1, -5, 1, 5)]


def add_replay_bar(window: GameWindow) -> None:
    """Turn the player's window into a viewer: the game and its overlays take no input."""
    window.view.takes_input = False
    window.view.layer.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    window.box.addWidget(ReplayBar(window.view.port, window))


def clock_text(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class _Button(QAbstractButton):
    def __init__(
        self, shape: _Shape, tip: str, action: Callable[[], object], *, is_main: bool = False
    ) -> None:
        super().__init__()
        self.shape = shape
        self._is_main = is_main
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        self.setFixedSize(32, 32)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: action())

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self._is_main or self.underMouse():
                ground = QColor(theme.ACCENT if self._is_main else theme.OUTLINE)
                painter.setBrush(ground.lighter(115) if self.underMouse() else ground)
                painter.drawEllipse(self.rect())
            painter.setBrush(QColor(theme.PANEL if self._is_main else theme.TEXT))
            painter.translate(self.width() / 2, self.height() / 2)
            for part in self.shape:
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in part]))


class ReplayBar(QFrame):
    """Sends what the viewer asks for to the playback, and shows its state."""

    def __init__(self, port: Port, window: QWidget) -> None:
        super().__init__(window)
        self._port = port
        self._is_playing, self._speed, self._length = True, 1.0, 0
        self.setStyleSheet(
            f"ReplayBar {{ background: {theme.PANEL}; border-top: 1px solid {theme.OUTLINE}; }}"
            f"QLabel {{ color: {theme.TEXT}; font-size: 13px; }}"
            f"QToolTip {{ color: {theme.TEXT}; background: {theme.CONTROL}; border: none; padding: 4px; }}"
        )
        self.seek_bar = SeekBar("Seek")
        self.seek_bar.released.connect(partial(port.send, "replay seek"))
        self.time, self.speed, self.status = QLabel(), QLabel(), ElidedLabel(theme.MUTED)
        self.speed.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed.setFixedWidth(44)
        restart = partial(port.send, "replay seek", 0)
        back, forward = (partial(port.send, "replay step", frames) for frames in (-1, 1))
        slower, faster = (partial(self._change_speed, notches) for notches in (-1, 1))
        self._play = _Button(_PAUSE, "Play or pause (Space)", self._toggle, is_main=True)
        row = QHBoxLayout()
        row.setSpacing(4)
        row.addWidget(_Button(_RESTART, "To the start (Home)", restart))
        row.addWidget(_Button(_PREVIOUS, "One frame back (comma)", back))
        row.addWidget(self._play)
        row.addWidget(_Button(_NEXT, "One frame forward (full stop)", forward))
        row.addSpacing(10)
        row.addWidget(self.time)
        row.addSpacing(14)
        row.addWidget(self.status, 1)
        row.addWidget(_Button(_SLOWER, "Slower (Down)", slower))
        row.addWidget(self.speed)
        row.addWidget(_Button(_FASTER, "Faster (Up)", faster))
        box = QVBoxLayout(self)
        box.setContentsMargins(10, 6, 10, 8)
        box.setSpacing(2)
        box.addWidget(self.seek_bar)
        box.addLayout(row)
        keys: dict[str, Callable[[], object]] = {
            "Space": self._toggle,
            ",": back,
            ".": forward,
            "Left": partial(port.send, "replay skip", -SKIP_SECONDS),
            "Right": partial(port.send, "replay skip", SKIP_SECONDS),
            "Down": slower,
            "Up": faster,
            "Home": restart,
            "End": lambda: port.send("replay seek", self._length),
            "Esc": port.quit,
        }
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), window)
            shortcut.setAutoRepeat(key != "Space")
            shortcut.activated.connect(action)
        port.on("replay state", self._show)

    def sizeHint(self) -> QSize:
        return QSize(0, super().sizeHint().height())

    def _toggle(self) -> None:
        self._is_playing = not self._is_playing
        self._port.send("replay play", self._is_playing)

    def _change_speed(self, notches: int) -> None:
        self._speed = SPEEDS[min(max(SPEEDS.index(self._speed) + notches, 0), len(SPEEDS) - 1)]
        self._port.send("replay speed", self._speed)
        self.speed.setText(_speed_text(self._speed))

    def _show(self, values: tuple[Any, ...]) -> None:
        state = PlaybackState(*values)
        self._is_playing, self._length = state.is_playing, state.length
        self._play.shape = _PAUSE if state.is_playing else _PLAY
        self._play.update()
        self.time.setText(f"{clock_text(state.seconds)} / {clock_text(state.duration)}")
        self.speed.setText(_speed_text(self._speed))
        text, self.status.color = _status(state)
        self.status.setText(text)
        self.status.setToolTip(state.divergence and f"<p>{html.escape(state.divergence)}</p>")
        bands = [Band(0, state.frame, theme.ACCENT)]
        bands += [Band(frame, frame, theme.WARNING, 13) for frame in state.error_frames]
        if (at := state.diverged_at) is not None:
            bands += [Band(at, max(at, state.frame), theme.BAD), Band(at, at, theme.BAD, 15)]
        self.seek_bar.show_span(0, state.target or state.frame, state.length, bands)


def _status(state: PlaybackState) -> tuple[str, str]:
    """Return what to say of a playback, and its colour."""
    if state.target is not None and state.target - state.frame > 1:
        return f"Seeking frame {state.target:,}: {state.frame / state.target:.0%}", theme.ACCENT
    if state.diverged_at is not None:
        return f"Frame {state.frame:,}. {state.divergence}", theme.BAD
    return f"Frame {state.frame:,} of {state.length:,}", theme.MUTED


def _speed_text(speed: float) -> str:
    return f"{speed:g}\N{MULTIPLICATION SIGN}" if speed >= 1 else f"1/{1 / speed:g}\N{MULTIPLICATION SIGN}"
