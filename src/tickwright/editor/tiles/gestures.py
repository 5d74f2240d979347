"""What each tool does from the press of the button to its release. Any of it may raise `ValueError`."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF

from tickwright.core.vec2 import Vec2
from tickwright.editor.tiles import chunks, inks
from tickwright.editor.tiles.inks import Stamp
from tickwright.editor.tiles.objects import MapObjects
from tickwright.editor.tiles.workbench import Workbench
from tickwright.editor.viewport.canvas import Canvas
from tickwright.maps.arrays import Cell
from tickwright.maps.tiled.model import CHUNK, GID_MASK, CellRect

MAX_STAMP = 256
_FILL_REACH = 2047
_SLACK = 4


def cell_at(bench: Workbench, canvas: Canvas, at: QPointF) -> Cell | None:
    """Return the cell of the chosen layer under a point of the widget, if that is a layer of tiles."""
    layer = bench.shown.get(bench.layer)
    return layer.cell_at(canvas.to_world(at)) if layer and layer.kind == "tiles" else None


def footprint(bench: Workbench, cell: Cell) -> CellRect:
    """Return the cells that a click on one would cover. A stamp is held by its middle."""
    columns, rows = bench.ink.size if bench.tool == "brush" and isinstance(bench.ink, Stamp) else (1, 1)
    return cell[0] - (columns - 1) // 2, cell[1] - (rows - 1) // 2, columns, rows


class Gesture:
    block: CellRect | None = None
    """The cells that it has marked out."""
    box: QRectF | None = None
    """The part of the widget that it has marked out."""

    def move(self, at: QPointF, is_control_down: bool = False) -> None:
        """Follow the pointer."""

    def finish(self) -> None:
        """The button has been released."""


class OnCells(Gesture):
    def __init__(self, bench: Workbench, canvas: Canvas, at: QPointF) -> None:
        self._bench, self._canvas = bench, canvas
        self._erases = bench.tool == "eraser"
        self.start = x, y = self._cell(at)
        size = bench.file.limits if bench.file else None
        self._grows = size is not None and not (0 <= x < size[0] and 0 <= y < size[1])
        """Only what begins outside the map makes it larger, so a stroke may run over its edge."""

    def _cell(self, at: QPointF) -> Cell:
        if (cell := cell_at(self._bench, self._canvas, at)) is None:
            raise ValueError("Choose a layer of tiles, or add one.")
        return cell

    def _paint(self, label: str, area: inks.Area, anchor: Cell) -> None:
        label = "Erase tiles" if self._erases else label
        self._bench.paint(label, area, anchor, erases=self._erases, grows=self._grows, merge=self)


class Stroke(OnCells):
    def __init__(self, bench: Workbench, canvas: Canvas, at: QPointF) -> None:
        super().__init__(bench, canvas, at)
        self._first = footprint(bench, self.start)
        self._last: Cell | None = None

    def move(self, at: QPointF, is_control_down: bool = False) -> None:
        if (cell := self._cell(at)) != self._last:
            anchor, size = self._first[:2], self._first[2:]
            self._paint("Paint tiles", inks.line(self._last or cell, cell, size, anchor), anchor)
            self._last = cell


class Rectangle(OnCells):
    block: CellRect

    def move(self, at: QPointF, is_control_down: bool = False) -> None:
        self.block = inks.between(self.start, self._cell(at))

    def finish(self) -> None:
        self._paint("Paint a rectangle", inks.rectangle(self.block), self.block[:2])


class Pick(Rectangle):
    """Takes a stamp from the chosen layer or, where that is empty, from the highest that shows something."""

    def finish(self) -> None:
        bench = self._bench
        if max(self.block[2:]) > MAX_STAMP:
            raise ValueError(f"A stamp is at most {MAX_STAMP} cells wide and high.")
        assert bench.file is not None
        others = [key for key, layer in reversed(bench.shown.items()) if layer.visible]
        for key in (bench.layer, *others):
            if (cells := chunks.read(bench.file.cells.get(key, {}), self.block)).any():
                gid = int(cells.flat[cells.argmax()]) & GID_MASK
                bench.first = max((each.first for each in bench.tilesets if each.first <= gid), default=0)
                return bench.choose(ink=Stamp(cells))
        return None


class Fill(OnCells):
    def finish(self) -> None:
        """An infinite map is filled as far as its size, or the chunks that the layer has tiles in."""
        self._bench.check_layer()
        file, (x, y) = self._bench.file, self.start
        assert file is not None
        layer, block = file.cells[self._bench.layer], (0, 0, *file.size)
        if file.limits is None and layer:
            xs, ys = zip(*layer, strict=True)
            low = min(min(xs) * CHUNK, 0), min(min(ys) * CHUNK, 0)
            high = max((max(xs) + 1) * CHUNK, block[2]) - 1, max((max(ys) + 1) * CHUNK, block[3]) - 1
            near = x - _FILL_REACH, y - _FILL_REACH, 2 * _FILL_REACH, 2 * _FILL_REACH
            block = inks.overlap(inks.between(low, high), near)
        self._grows = False
        self._paint("Fill", inks.flood(layer, block, self.start), self.start)


class ObjectDrag(Gesture):
    """Moves the selected objects if it begins on one, and otherwise selects those in a box."""

    def __init__(self, objects: MapObjects, canvas: Canvas, at: QPointF, is_adding: bool, step: Vec2) -> None:
        self._objects, self._canvas, self._start, self._step = objects, canvas, at, step
        self._held = hit = objects.at(at)
        self._has_moved = False
        if is_adding:
            objects.selection ^= {hit.id} if hit else set()
        elif hit is None or hit.id not in objects.selection:
            objects.selection = {hit.id} if hit else set()

    def move(self, at: QPointF, is_control_down: bool = False) -> None:
        self._has_moved |= (at - self._start).manhattanLength() > _SLACK
        if self._held is None:
            self.box = QRectF(self._start, at).normalized()
        elif self._has_moved:
            by = self._canvas.to_world(at) - self._canvas.to_world(self._start)
            step = self._step if is_control_down else Vec2(1, 1)
            self._objects.offset = Vec2(round(by.x / step.x) * step.x, round(by.y / step.y) * step.y)

    def finish(self) -> None:
        if self.box is not None:
            self._objects.selection |= self._objects.inside(self.box)
        self._objects.move(self._objects.offset)
