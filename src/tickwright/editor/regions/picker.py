"""The dialog in which a region, or a nine-slice picture's borders, is picked. The scene follows at once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QSpinBox, QWidget

from tickwright.assets.image import MAX_IMAGE_SIDE, Image
from tickwright.editor.look.widgets import button, column, label, row, tool
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.session import EditSession
from tickwright.editor.regions.areas import Cells
from tickwright.editor.regions.view import RegionView
from tickwright.scene_files.model import SceneDocument

Change = Callable[[Outline, tuple[int, ...]], SceneDocument]
_HINTS = {
    "free": "Drag a rectangle or its sides, or click a shape. Shift+click adds another.",
    "cells": "Click a cell, or drag over several.",
    "borders": "Drag the lines. The corners keep their size, and the rest is stretched.",
}
_last_cells: dict[str, tuple[bool, Cells]] = {}
"""For each image, how it was last cut."""


class RegionPicker(QDialog):
    """All that is picked in it is one step of undo, and Cancel takes that back."""

    def __init__(
        self,
        parent: QWidget,
        session: EditSession,
        path: str,
        image: Image,
        old: Any,
        change: Change,
        *,
        is_slicing: bool,
    ) -> None:
        super().__init__(parent)
        self._session, self._change, self._is_slicing = session, change, is_slicing
        self._key, self._whole = f"{session.folder}/{path}", QRect(0, 0, image.width, image.height)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"{'Borders' if is_slicing else 'Region'} of {path}".replace("[*]", "[*][*]"))
        self.view = RegionView(image, self._area_of(old), is_slicing=is_slicing)
        self.hint, self.reading = label(_HINTS["borders"], "muted"), label("", "heading")
        done = button("OK", self.accept)
        done.setDefault(True)
        box = column(on=self, margin=14, spacing=10)
        if not is_slicing:
            box.addLayout(self._cell_row())
        box.addWidget(self.view, 1)
        zooms = (
            tool("M5 12h14", "Zoom out", partial(self.view.zoom_by, -1)),
            tool("add", "Zoom in", partial(self.view.zoom_by, 1)),
        )
        box.addLayout(row(self.hint, None, label("Right-drag pans  ", "muted"), *zooms))
        box.addLayout(row(self.reading, None, done, button("Cancel", self.reject), spacing=6))
        self.view.picked.connect(self._apply)
        self.view.chosen.connect(self.accept)
        self.view.setFocus()
        self.resize(self.screen().availableSize().boundedTo(QRect(0, 0, 720, 580).size()))
        self._show_reading()
        session.seal()

    def done(self, result: int) -> None:
        if not result and self._session.history.is_merging(self):
            self._session.give_up()
        self._session.seal()
        super().done(result)

    def _area_of(self, old: Any) -> QRect:
        whole = self._whole
        if not self._is_slicing:
            area = whole & QRect(*(int(min(max(each, 0), MAX_IMAGE_SIDE)) for each in old)) if old else whole
        else:
            sides = (whole.width() // 3, whole.height() // 3) * 2 if old is None else old
            sides = sides if isinstance(sides, tuple | list) else (sides,) * 4
            left, top, right, bottom = (min(max(each, 0), MAX_IMAGE_SIDE) for each in sides)
            area = whole.adjusted(left, top, -right, -bottom)
        return area if area.isValid() else whole

    def _cell_row(self) -> QHBoxLayout:
        area = self.view.area
        guess = Cells(16, 16) if area == self._whole else Cells(area.width(), area.height())
        is_on, cells = _last_cells.get(self._key, (False, guess))
        self.snaps, self.numbers = QCheckBox("Snap to cells"), []
        self.snaps.setChecked(is_on)
        bar = row(self.snaps, None, spacing=6)
        for name, value, least in zip(Cells._fields, cells, (1, 1, 0, 0), strict=True):
            number = QSpinBox(minimum=least, maximum=MAX_IMAGE_SIDE, value=value)
            number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            number.setAccessibleName(f"Cell {name}")
            number.setFixedWidth(52)
            number.valueChanged.connect(self._resize_cells)
            bar.addWidget(label(f"  {name.capitalize()}", "muted"))
            bar.addWidget(number)
            self.numbers.append(number)
        self.snaps.toggled.connect(self._cut)
        self._show_cells(is_on, cells)
        return bar

    def _resize_cells(self) -> None:
        self.snaps.setChecked(True)
        self._cut()

    def _cut(self) -> None:
        _last_cells[self._key] = self.snaps.isChecked(), Cells(*(each.value() for each in self.numbers))
        self._show_cells(*_last_cells[self._key])

    def _show_cells(self, is_on: bool, cells: Cells) -> None:
        self.view.cells = cells if is_on else None
        self.hint.setText(_HINTS["cells" if is_on else "free"])
        self.view.update()

    def _value(self) -> tuple[int, ...]:
        area, whole = self.view.area, self._whole
        if self._is_slicing:
            return area.left(), area.top(), whole.right() - area.right(), whole.bottom() - area.bottom()
        return area.x(), area.y(), area.width(), area.height()

    def _show_reading(self) -> None:
        form = "Left {}, top {}, right {}, bottom {}" if self._is_slicing else "{2} x {3} at {0}, {1}"
        self.reading.setText(form.format(*self._value()))

    def _apply(self) -> None:
        self._show_reading()
        step = "Set the borders" if self._is_slicing else "Set region"
        self._session.edit(step, lambda outline: self._change(outline, self._value()), merge=self)
