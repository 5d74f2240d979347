"""The controls under a replay."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QShortcut
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from tickwright.link.port import Port
from tickwright.recording.playback import SPEEDS, PlaybackState
from tickwright.ui import theme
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
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            if self._is_main or self.underMouse():
                ground = QColor(theme.ACCENT if self._is_main else theme.OUTLINE)
                painter.setBrush(ground.lighter(115) if self.underMouse() else ground)
                painter.drawEllipse(self.rect())
            painter.setBrush(QColor(theme.PANEL if self._is_main else theme.TEXT))
            painter.translate(self.width() / 2, self.height() / 2)
            for part in self.shape:
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in part]))


class SeekBar(QWidget):
    """The recording from end to end, with marks where game code failed and where the replay diverged."""

    sought = Signal(int)
    _MARGIN = 8

    def __init__(self) -> None:
        super().__init__()
        self.state: PlaybackState | None = None
        self._held: int | None = None
        self.setFixedHeight(20)
        self.setAccessibleName("Seek")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.state is not None:
            share = (event.position().x() - self._MARGIN) / max(self.width() - 2 * self._MARGIN, 1)
            self._held = round(min(max(share, 0), 1) * self.state.length)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Going back replays from the start, so nothing is sought until the handle is let go."""
        self.mouseMoveEvent(event)
        if self._held is not None and self.state is not None:
            self.state = self.state._replace(target=self._held)
            self.sought.emit(self._held)
        self._held = None

    def paintEvent(self, event: QPaintEvent) -> None:
        state, middle = self.state, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)

            def fill(color: str, left: float, right: float, thickness: float) -> None:
                painter.setBrush(QColor(color))
                painter.drawRoundedRect(QRectF(left, middle - thickness / 2, right - left, thickness), 2, 2)

            fill(theme.OUTLINE, self._MARGIN, self.width() - self._MARGIN, 5)
            if state is None:
                return
            here = self._x(state, state.frame)
            fill(theme.ACCENT, self._MARGIN, here, 5)
            for frame in state.error_frames:
                fill(theme.WARNING, self._x(state, frame) - 1.5, self._x(state, frame) + 1.5, 13)
            if state.diverged_at is not None:
                mark = self._x(state, state.diverged_at)
                fill(theme.BAD, mark, max(here, mark), 5)
                fill(theme.BAD, mark - 1.5, mark + 1.5, 15)
            handle = next(frame for frame in (self._held, state.target, state.frame) if frame is not None)
            painter.setBrush(QColor(theme.TEXT))
            painter.drawEllipse(QPointF(self._x(state, handle), middle), 7, 7)

    def _x(self, state: PlaybackState, frame: int) -> float:
        return self._MARGIN + (self.width() - 2 * self._MARGIN) * frame / max(state.length, 1)


class _Line(QLabel):
    """A label that takes whatever room is left, and never widens the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._color = theme.MUTED

    def say(self, text: str, color: str) -> None:
        self._color = color
        self.setText(text)
        self.setToolTip(f"<p>{html.escape(text)}</p>" if color == theme.BAD else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(self._color))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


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
        self.seek_bar = SeekBar()
        self.seek_bar.sought.connect(partial(port.send, "replay seek"))
        self.time, self.speed, self.status = QLabel(), QLabel(), _Line()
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
        state = self.seek_bar.state = PlaybackState(*values)
        self._is_playing, self._length = state.is_playing, state.length
        self._play.shape = _PAUSE if state.is_playing else _PLAY
        self.time.setText(f"{clock_text(state.seconds)} / {clock_text(state.duration)}")
        self.speed.setText(_speed_text(self._speed))
        frame = f"Frame {state.frame:,} of {state.length:,}"
        if state.target is not None and state.target - state.frame > 1:
            self.status.say(f"Seeking frame {state.target:,}: {state.frame / state.target:.0%}", theme.ACCENT)
        elif state.diverged_at is not None:
            self.status.say(f"Frame {state.frame:,}. {state.divergence}", theme.BAD)
        else:
            self.status.say(frame, theme.MUTED)
        self.seek_bar.update()
        self._play.update()


def _speed_text(speed: float) -> str:
    return f"{speed:g}\N{MULTIPLICATION SIGN}" if speed >= 1 else f"1/{1 / speed:g}\N{MULTIPLICATION SIGN}"
