"""The editor's Profiler tab: where the time of each frame goes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen

from tickwright.core.profiler import FrameProfile
from tickwright.editor.look import theme
from tickwright.settings import Settings
from tickwright.ui.painting import RIGHT, Readout, faded, in_ms
from tickwright.ui.performance import STEPS, Summary, summarize

HISTORY = 240
_REDRAW_MILLISECONDS = 200
_MARGIN, _LINE, _HEAD = 12, 18, 48
_GROUPS = (
    ("Fixed steps", theme.ACCENT, ("FixedUpdate",)),
    ("Update", theme.GOOD, ("PreUpdate", "Update", "LateUpdate")),
    ("Drawing", theme.PREFAB, ("PreRender", "Publish")),
    ("Other", theme.FAINT, ()),
)
_COLORS = {step: color for _, color, steps in _GROUPS for step in steps}


class ProfilerPanel(Readout):
    """Sums up the last second, or the frame under the pointer. It keeps its figures after a play."""

    def __init__(self) -> None:
        super().__init__()
        self.frames: deque[FrameProfile] = deque(maxlen=HISTORY)
        self._settings = Settings()
        self._is_stale = False
        self._pointer: QPointF | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._timer.timeout.connect(self.update)
        self.setMouseTracking(True)
        self.setMinimumHeight(110)

    @property
    def summary(self) -> Summary | None:
        rate, is_ticks = self._settings.fixed_update_rate, self._settings.loop_mode == "ticks"
        return summarize(list(self.frames), rate, is_ticks) if self.frames else None

    def begin(self, settings: Settings) -> None:
        """Expect the frames of another process. The old ones show until then."""
        self._settings, self._is_stale = settings, True

    def add(self, profiles: Iterable[FrameProfile]) -> None:
        if self._is_stale:
            self.frames.clear()
            self._is_stale = False
        last = self.frames[-1].frame if self.frames else 0
        new = [profile for profile in profiles if profile.frame > last]
        if new and new[0].frame > last + 1:  # none were asked for while the panel was hidden
            self.frames.clear()
        self.frames.extend(new)
        if not self._timer.isActive():
            self._timer.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if (summary := self.summary) is None:
                words = "Play the game to see where the time of each frame goes."
                self._text(painter, QRectF(self.rect()), words, theme.MUTED, Qt.AlignmentFlag.AlignCenter)
                return
            inner = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN - 4, -_MARGIN, -_MARGIN + 4)
            side = min(inner.width() * 0.36, 320)
            left = inner.adjusted(0, 0, -side - 18, 0)
            self._draw_figures(painter, left, summary)
            picked = self._draw_graph(painter, left.adjusted(0, _HEAD, 0, -_LINE - 4))
            self._draw_legend(painter, left.adjusted(0, left.height() - _LINE, 0, 0), summary.warning)
            title = "Mean of the last second" if picked is None else f"Frame {picked.frame}"
            shown = summary if picked is None else summarize([picked], self._settings.fixed_update_rate)
            self._draw_markers(painter, inner.adjusted(inner.width() - side, 0, 0, 0), title, shown)

    def _draw_figures(self, painter: QPainter, area: QRectF, summary: Summary) -> None:
        figures = [
            ("frames a second", f"{summary.frames_per_second:.1f}", False),
            ("steps a second", f"{summary.steps_per_second:.0f}", bool(summary.warning)),
            ("mean work", in_ms(summary.mean_time), False),
            ("worst frame", in_ms(summary.worst_time), summary.worst_time > self._budget),
            ("in scripts", in_ms(summary.script_time), False),
            ("dropped", in_ms(summary.dropped_time), summary.dropped_time > 0),
            ("collections", str(summary.collections), False),
        ][: max(int(area.width() // 96), 1)]
        width = area.width() / len(figures)
        for index, (name, value, is_bad) in enumerate(figures):
            cell = QRectF(area.left() + index * width, area.top(), width, 22)
            self._text(painter, cell, value, theme.BAD if is_bad else theme.TEXT, size=16, bold=True)
            self._text(painter, cell.translated(0, 18), name, theme.MUTED, size=11)

    @property
    def _budget(self) -> float:
        return 1 / self._settings.fixed_update_rate

    def _draw_graph(self, painter: QPainter, area: QRectF) -> FrameProfile | None:
        """Draw a bar for each frame, and return the one under the pointer."""
        painter.fillRect(area, QColor(theme.FIELD))
        usual = sorted(frame.duration for frame in self.frames)[len(self.frames) * 95 // 100]
        top = self._budget / 16
        while top < usual * 1.1:
            top *= 2
        scale, width, picked = area.height() / (top * 1.2), area.width() / HISTORY, None
        painter.setClipRect(area)
        for index, frame in enumerate(self.frames, HISTORY - len(self.frames)):
            x, y, markers = area.left() + index * width, area.bottom(), frame.markers
            slot = QRectF(x, area.top(), width, area.height())
            if picked is None and self._pointer is not None and slot.contains(self._pointer):
                picked = frame
                painter.fillRect(slot, faded(theme.TEXT, 70))
            rest = frame.duration
            for _, color, steps in _GROUPS:
                time = sum(markers.get(step, 0.0) for step in steps) if steps else rest
                rest, y = rest - time, y - time * scale
                painter.fillRect(QRectF(x, y, width, time * scale), QColor(color))
            if frame.duration > self._budget or frame.dropped_time:
                painter.fillRect(QRectF(x, area.top(), width, 4), QColor(theme.BAD))
        level = area.bottom() - top * scale
        painter.setPen(QPen(faded(theme.TEXT, 70), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(area.left(), level), QPointF(area.right(), level))
        self._text(painter, QRectF(area.left() + 5, level - 15, 80, 14), in_ms(top), theme.MUTED, size=10)
        painter.setClipping(False)
        return picked

    def _draw_legend(self, painter: QPainter, area: QRectF, warning: str) -> None:
        if warning:
            self._text(painter, area, warning, theme.BAD, size=11)
            return
        for name, color, _ in _GROUPS:
            painter.fillRect(QRectF(area.left(), area.center().y() - 4, 8, 8), QColor(color))
            self._text(painter, area.adjusted(13, 0, 0, 0), name, theme.MUTED, size=11)
            area = area.adjusted(painter.fontMetrics().horizontalAdvance(name) + 30, 0, 0, 0)

    def _draw_markers(self, painter: QPainter, area: QRectF, title: str, summary: Summary) -> None:
        line = QRectF(area.left(), area.top(), area.width(), _LINE)
        self._text(painter, line, title, theme.TEXT, bold=True)
        markers = sorted([*summary.steps, *summary.systems, *summary.others], key=lambda marker: -marker[1])
        for name, time in markers[: max(int(area.height() // _LINE) - 1, 0)]:
            line = line.translated(0, _LINE)
            share = min(time / summary.mean_time, 1) if summary.mean_time > 0 else 0
            color = _COLORS.get(name, theme.FAINT if name in STEPS else theme.WARNING)
            bar = QRectF(line.left(), line.top() + 2, line.width() * share, _LINE - 3)
            painter.fillRect(bar, faded(color, 70))
            self._text(painter, line.adjusted(5, 0, -62, 0), name, theme.TEXT)
            self._text(painter, line, in_ms(time), theme.MUTED, RIGHT)
