"""The forms for a new map, a tileset and a map's size."""

from __future__ import annotations

import contextlib
import math
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.assets.image import Image
from tickwright.core.errors import TickwrightError
from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.look.combo import Combo
from tickwright.editor.look.widgets import button, column, label, row
from tickwright.editor.model.library import Library
from tickwright.editor.tiles import chunks, map_edits, pictures
from tickwright.editor.tiles.file import TILESET
from tickwright.editor.tiles.names import named
from tickwright.editor.tiles.tileset_edits import Cut
from tickwright.editor.tiles.workbench import Workbench
from tickwright.maps.tiled.document import read_document
from tickwright.maps.tiled.limits import MAX_COORDINATE, MAX_TILE_SIZE
from tickwright.ui.painting import faded

_PICTURE = 400, 220
_MAX_LINES = 256


class Form(QDialog):
    """It stays open, with the cause, if what it asks for is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        named(self, f"{title} form").setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.rows = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        self.picture, self.problem = (
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter),
            label("", "error", wrap=True),
        )
        done, cancel = named(button(verb, self.accept)), named(button("Cancel", self.reject))
        done.setDefault(True)
        column(
            self.rows,
            self.picture,
            self.problem,
            row(None, done, cancel, spacing=6),
            on=self,
            margin=16,
            spacing=8,
        )
        self.setMinimumWidth(_PICTURE[0] + 32)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except (TickwrightError, ValueError, OSError) as error:
            return self.problem.setText(str(error))
        return super().accept()

    def numbers(
        self, title: str, names: tuple[str, str], values: tuple[int, int], low: int, high: int
    ) -> list[QSpinBox]:
        boxes = [named(QSpinBox(minimum=low, maximum=high), name) for name in names]
        for box, value in zip(boxes, values, strict=True):
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setToolTip(box.accessibleName())
            box.setValue(value)
        self.rows.addRow(title, row(*boxes, spacing=6))
        return boxes


class TilesetForm(Form):
    """Asks where tiles come from and how an image is cut, and shows the cut."""

    def __init__(
        self,
        parent: QWidget,
        bench: Workbench,
        library: Library,
        title: str = "Add a tileset",
        verb: str = "Add",
    ) -> None:
        super().__init__(parent, title, verb)
        self._bench = bench
        self._image: Image | None = None
        self.source = named(Combo(), "Tiles from")
        for path in _sources(bench, library):
            self.source.addItem(path, path)
        self.rows.addRow("Tiles from", self.source)
        width, height = bench.map.tile_size if bench.map else (16, 16)
        self._cut = self.numbers(
            "Tile size", ("Tile width", "Tile height"), (int(width), int(height)), 1, MAX_TILE_SIZE
        )
        self._cut += self.numbers("Margin, spacing", ("Margin", "Spacing"), (0, 0), 0, MAX_TILE_SIZE)
        self.picture.setMinimumSize(*_PICTURE)
        self.source.currentIndexChanged.connect(self._read)
        for box in self._cut:
            box.valueChanged.connect(self._draw)
        self._read()

    @property
    def cut(self) -> Cut:
        return Cut(*(box.value() for box in self._cut))

    def apply(self) -> None:
        if not self.source.currentData():
            raise ValueError("The game folder has no image. Put one there first.")
        self._bench.add_tileset(self.source.currentData(), self.cut)

    def _read(self) -> None:
        self._image, is_cut = None, False
        self.problem.clear()
        try:
            found = self._bench.read_source(path) if (path := self.source.currentData()) else None
            if found is None or isinstance(found, Image):
                self._image = found
            else:
                data, is_cut = found.data, found.data.image is not None
                self._image = found.images.open(data.image) if data.image else None
                for box, value in zip(self._cut, (*data.tile_size, data.margin, data.spacing), strict=True):
                    box.setValue(value)
        except TickwrightError as error:
            self.problem.setText(str(error))
        for box in self._cut:
            box.setEnabled(not is_cut)
        self._draw()

    def _draw(self) -> None:
        if (image := self._image) is None:
            return self.picture.clear()
        scale, cut = min(_PICTURE[0] / image.width, _PICTURE[1] / image.height), self.cut
        scale = math.floor(scale) or scale
        made = QPixmap(math.ceil(image.width * scale) + 1, math.ceil(image.height * scale) + 1)
        made.fill(QColor(theme.FIELD))
        columns, rows = cut.grid((image.width, image.height))
        with QPainter(made) as painter:
            painter.drawImage(QRectF(0, 0, *image.size * scale), pictures.to_qt(image))
            painter.setPen(faded(theme.TEXT, 110))
            for y, x in np.ndindex(min(rows, _MAX_LINES), min(columns, _MAX_LINES)):
                corner = Vec2(
                    x * (cut.width + cut.spacing) + cut.margin, y * (cut.height + cut.spacing) + cut.margin
                )
                painter.drawRect(QRectF(*corner * scale, cut.width * scale, cut.height * scale))
        return self.picture.setPixmap(made)


class NewMapForm(TilesetForm):
    """Until its size is typed, the map covers the screen."""

    def __init__(self, parent: QWidget, bench: Workbench, library: Library, screen: Vec2) -> None:
        super().__init__(parent, bench, library, "New map", "Create")
        self._screen, self._fitted = screen, (1, 1)
        self.source.addItem("Nothing yet", "")
        self._size = self.numbers("Columns, rows", ("Columns", "Rows"), self._fitted, 1, MAX_COORDINATE)
        self._infinite = named(QCheckBox("Infinite"), "Infinite")
        self._path = named(
            QLineEdit(bench.session.files.free_path(f"maps/{Path(bench.session.path or 'level').stem}.tmx")),
            "Map file",
        )
        self.rows.addRow("", self._infinite)
        self.rows.addRow("File", self._path)
        for box in self._cut[:2]:
            box.valueChanged.connect(self._fit)
        self._fit()

    def apply(self) -> None:
        size = self._size[0].value(), self._size[1].value()
        self._bench.new_map(
            self._path.text().strip() or "maps/level",
            size,
            self._infinite.isChecked(),
            self.source.currentData(),
            self.cut,
        )

    def _fit(self) -> None:
        if tuple(box.value() for box in self._size) == self._fitted:
            self._fitted = (
                math.ceil(self._screen.x / self.cut.width),
                math.ceil(self._screen.y / self.cut.height),
            )
            for box, value in zip(self._size, self._fitted, strict=True):
                box.setValue(value)


class ResizeForm(Form):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, "Resize the map", "Resize")
        assert bench.file is not None
        self._bench, self._file = bench, bench.file
        self._size = self.numbers("Columns, rows", ("Columns", "Rows"), bench.file.size, 1, MAX_COORDINATE)
        self._infinite = named(QCheckBox("Infinite"), "Infinite")
        self._infinite.setChecked(bench.file.limits is None)
        self.rows.addRow("", self._infinite)
        self.picture.hide()
        for signal in (self._infinite.toggled, *(box.valueChanged for box in self._size)):
            signal.connect(self._warn)

    def apply(self) -> None:
        self._bench.refresh()
        if self._bench.file is not None:
            size = self._size[0].value(), self._size[1].value()
            resized = map_edits.resize(self._bench.file, size, self._infinite.isChecked())
            self._bench.edit("Resize map", lambda _: resized)

    def _warn(self) -> None:
        size, layers = (
            [box.value() for box in self._size],
            () if self._infinite.isChecked() else self._file.cells.values(),
        )
        lost = sum(chunks.count(layer) - chunks.count(chunks.cropped(layer, *size)) for layer in layers)
        self.problem.setText(f"This cuts off {lost:,} tile{'s' * (lost > 1)}." if lost else "")


def _sources(bench: Workbench, library: Library) -> list[str]:
    """List tilesets that the map lacks, and then images, with those that are named like tiles first."""
    files, used = bench.session.files, {each.data.path for each in bench.tilesets}
    tilesets = [path for path, content in files.now.items() if content.kind == TILESET]
    for path in library.paths("other", "map"):
        if path.lower().endswith((".tsx", ".tsj", ".json")):
            with contextlib.suppress(TickwrightError):
                if library.files[path].stamp[1] < 2**22 or not path.lower().endswith(".json"):
                    read_document(files.folder / path, "tileset", files.folder)
                    tilesets.append(path)
    images = library.paths("image") + [
        path for path in library.paths("sheet") if path.lower().endswith(ASEPRITE)
    ]
    unused = [path for path in dict.fromkeys(tilesets) if files.folder / path not in used]
    return unused + sorted(images, key=lambda path: "tile" not in path.lower())
