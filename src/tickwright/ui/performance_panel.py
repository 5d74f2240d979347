"""The performance overlay."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from time import perf_counter

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from tickwright.core.profiler import FrameProfile
from tickwright.settings import Settings
from tickwright.ui import theme
from tickwright.ui.painting import LEFT, RIGHT, Readout, faded, in_ms, smooth_painter
from tickwright.ui.performance import SPAN, Summary, intervals, summarize

_REDRAW_INTERVAL = 0.25
_KEEPING_UP = 0.85
_HISTORY = 2000
_BARS = 200
_WIDTH, _MARGIN, _GAP, _LINE, _GRAPH, _WARNING = 424, 12, 16, 16, 56, 54
_INNER = _WIDTH - 2 * _MARGIN
_COLUMN = (_INNER - _GAP) / 2
_MAX_SYSTEMS, _MAX_OTHERS = 16, 8

Row = tuple[str, float | None]
"""A marker and its time, or with None a heading."""


def _section(heading: str, markers: list[tuple[str, float]], limit: int) -> list[Row]:
    rows: list[Row] = [(name.removeprefix("Systems/"), time) for name, time in markers[:limit]]
    if rest := markers[limit:]:
        rows.append((f"{len(rest)} more", sum(time for _, time in rest)))
    return [(heading, None), *rows] if rows else []


class PerformancePanel(Readout):
    """Shows where the game's time goes. It redraws four times a second, so that it costs little itself."""

    _text_size = 11
    _elision = Qt.TextElideMode.ElideMiddle

    def __init__(self, settings: Settings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.summary: Summary | None = None
        self.renderer = ""
        self.render_time = 0.0
        self.frames_shown = 0
        """How many of the game's frames the player has seen so far."""
        self.shown_rate: float | None = None
        self.refresh_rate = 60.0
        self._settings = settings
        self._history: deque[FrameProfile] = deque(maxlen=_HISTORY)
        self._picture = QPixmap()
        self._counts: deque[tuple[float, int]] = deque(maxlen=round(SPAN / _REDRAW_INTERVAL) + 1)

    def clear(self) -> None:
        """Forget the frames so far."""
        self._history.clear()
        self._counts.clear()

    def add(self, profiles: Iterable[FrameProfile]) -> None:
        """Take in new frames, oldest first."""
        self._history.extend(profiles)
        now, counts = perf_counter(), self._counts
        if self._history and (not counts or now - counts[-1][0] >= _REDRAW_INTERVAL):
            counts.append((now, self.frames_shown))
            then, shown = counts[0]
            self.shown_rate = (self.frames_shown - shown) / (now - then) if len(counts) > 1 else None
            history = list(self._history)
            settings = self._settings
            self.summary = summarize(history, settings.fixed_update_rate, settings.loop_mode == "ticks")
            if not self.summary.warning and (lag := self._lag(self.summary.frames_per_second)):
                self.summary = replace(self.summary, warning=lag)
            self._redraw(self.summary, history)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(self.rect(), self._picture)

    def _lag(self, game_rate: float) -> str:
        """Return a warning if the window shows clearly fewer frames than the game and the display allow."""
        if self.shown_rate is None or self.shown_rate >= _KEEPING_UP * min(game_rate, self.refresh_rate) - 1:
            return ""
        return (
            f"The window shows only {self.shown_rate:.0f} of the game's {game_rate:.0f} frames a second. "
            f"Drawing one takes {in_ms(self.render_time)}."
        )

    def _redraw(self, summary: Summary, history: list[FrameProfile]) -> None:
        figures = [
            ("Fixed steps a frame", f"{summary.steps_per_frame:.2f}", False),
            ("Script time", in_ms(summary.script_time), False),
            ("Fixed steps a second", f"{summary.steps_per_second:.0f}", False),
            ("Garbage collections", str(summary.collections), False),
            ("Dropped time", in_ms(summary.dropped_time), summary.dropped_time > 0),
            ("Render time", in_ms(self.render_time), self.render_time > 1 / self.refresh_rate),
            ("Skipped renders", str(summary.skipped_renders), summary.skipped_renders > 0),
            ("Game frames a second", f"{summary.frames_per_second:.1f}", False),
        ]
        left = _section("STEPS", summary.steps, len(summary.steps))
        right = _section("SYSTEMS", summary.systems, _MAX_SYSTEMS)
        right += _section("SCRIPTS AND OTHERS", summary.others, _MAX_OTHERS)
        lines = len(figures) // 2 + max(len(left), len(right)) + 1
        height = 2 * _MARGIN + 28 + _GRAPH + 20 + lines * _LINE + (_WARNING + 8 if summary.warning else 0)

        ratio = self.devicePixelRatioF()
        self._picture = QPixmap(round(_WIDTH * ratio), round(height * ratio))
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(Qt.GlobalColor.transparent)
        with smooth_painter(self._picture) as painter:
            painter.setPen(QColor(theme.OUTLINE))
            painter.setBrush(faded(theme.PANEL, 248))
            painter.drawRoundedRect(QRectF(0.5, 0.5, _WIDTH - 1, height - 1), 10, 10)
            painter.translate(_MARGIN, _MARGIN)
            self._draw_head(painter, summary)
            self._draw_graph(painter, history)
            if summary.warning:
                self._draw_warning(painter, summary.warning)
            for index, (name, value, is_bad) in enumerate(figures):
                area = QRectF(index % 2 * (_COLUMN + _GAP), index // 2 * _LINE, _COLUMN, _LINE)
                self._text(painter, area, name, theme.MUTED)
                self._text(painter, area, value, theme.BAD if is_bad else theme.TEXT, RIGHT)
            painter.translate(0, len(figures) // 2 * _LINE + 8)
            self._draw_markers(painter, 0, left, summary.mean_time)
            self._draw_markers(painter, _COLUMN + _GAP, right, summary.mean_time)
            foot = QRectF(0, max(len(left), len(right)) * _LINE + 4, _INNER, _LINE)
            self._text(painter, foot, self.renderer, theme.MUTED, size=10)

        room = self.parentWidget()
        fit = min(1.0, (room.width() - 16) / _WIDTH, (room.height() - 16) / height) if room else 1.0
        self.resize(round(_WIDTH * max(fit, 0.5)), round(height * max(fit, 0.5)))
        self.update()

    def _draw_head(self, painter: QPainter, summary: Summary) -> None:
        area = QRectF(0, 0, _INNER, 22)
        color = theme.BAD if summary.warning else theme.GOOD
        rate = "…" if self.shown_rate is None else f"{self.shown_rate:.0f}"
        self._text(painter, area, f"{rate} fps shown", color, size=18, bold=True)
        work = f"work {in_ms(summary.mean_time)} a frame, worst {in_ms(summary.worst_time)}"
        self._text(painter, area, work, theme.TEXT, RIGHT)
        painter.translate(0, 28)

    def _draw_graph(self, painter: QPainter, history: list[FrameProfile]) -> None:
        """A bar for each frame: the time since the last one, and brighter, the part of it that was work."""
        interval = 1 / self.refresh_rate
        scale = _GRAPH / (2.5 * interval)
        painter.fillRect(QRectF(0, 0, _INNER, _GRAPH), faded("#000000", 90))
        bars = intervals(history[-_BARS - 1 :])
        width = _INNER / _BARS
        waiting = faded(theme.ACCENT, 60)
        for index, (gap, frame) in enumerate(bars, _BARS - len(bars)):
            is_late = frame.duration > interval or not frame.rendered
            color = theme.BAD if frame.dropped_time else theme.WARNING if is_late else theme.GOOD
            for time, fill in ((gap, waiting), (frame.duration, QColor(color))):
                height = min(max(time * scale, 1), _GRAPH)
                painter.fillRect(QRectF(index * width, _GRAPH - height, width, height), fill)
        level = _GRAPH - interval * scale
        painter.setPen(QPen(faded(theme.TEXT, 110), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(0, level), QPointF(_INNER, level))
        label = f"{interval * 1000:.1f} ms"
        self._text(painter, QRectF(4, level - 14, _INNER, 14), label, theme.TEXT, size=10)
        painter.translate(0, _GRAPH + 8)

    def _draw_warning(self, painter: QPainter, warning: str) -> None:
        area = QRectF(0, 0, _INNER, _WARNING)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.BAD, 50))
        painter.drawRoundedRect(area, 6, 6)
        painter.setPen(QColor(theme.TEXT))
        painter.setFont(self._font(11, bold=False))
        painter.drawText(area.adjusted(8, 0, -8, 0), int(LEFT) | int(Qt.TextFlag.TextWordWrap), warning)
        painter.translate(0, _WARNING + 8)

    def _draw_markers(self, painter: QPainter, x: float, rows: list[Row], whole: float) -> None:
        for index, (name, time) in enumerate(rows):
            area = QRectF(x, index * _LINE, _COLUMN, _LINE)
            if time is None:
                self._text(painter, area, name, theme.ACCENT, size=10, bold=True)
                continue
            share = min(time / whole, 1) if whole > 0 else 0
            painter.fillRect(QRectF(x, area.top() + 1, _COLUMN * share, _LINE - 2), faded(theme.ACCENT, 45))
            self._text(painter, area.adjusted(0, 0, -56, 0), name, theme.MUTED)
            self._text(painter, area, in_ms(time), theme.TEXT, RIGHT)
