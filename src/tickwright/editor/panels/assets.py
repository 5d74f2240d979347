"""The game's files, with thumbnails, to drag into the scene."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QRect, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices, QIcon, QImage, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QWidget

from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.core.errors import TickwrightError
from tickwright.editor.fields.plain import Combo
from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap
from tickwright.editor.look.widgets import column, label, plain_tip, row, search_box
from tickwright.editor.model.commands import ASSETS_MIME, packed
from tickwright.editor.model.project import Project
from tickwright.files.paths import locate
from tickwright.ui.painting import smooth_painter

_SIDE = 104
_MAX_PIXELS = 2**24
_KINDS = {
    "scene": ("scene", theme.TEXT),
    "prefab": ("prefab", theme.PREFAB),
    "image": ("sprite", theme.ACCENT),
    "sheet": ("sheet", theme.ACCENT),
    "map": ("map", theme.GOOD),
    "sound": ("sound", "#f590c8"),
    "font": ("text", theme.WARNING),
    "shader": ("light", theme.ACCENT),
    "script": ("script", "#56d4dd"),
}


def _picture(project: Project, path: str, kind: str) -> QImage:
    """Return an image, a sheet's first frame, or what a prefab's top entity shows. It is null if none."""
    with contextlib.suppress(TickwrightError, LookupError, TypeError, AttributeError, OverflowError):
        if kind == "image" and not path.lower().endswith(ASEPRITE):
            reader = QImageReader(str(locate(project.folder, path)))
            reader.setAutoTransform(True)
            return (
                reader.read() if reader.size().width() * reader.size().height() <= _MAX_PIXELS else QImage()
            )
        if kind in ("image", "sheet"):
            pixels = project.sheet(path).frames[0].pixels
            height, width = pixels.shape[:2]
            return QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
        for part in project.session.read_prefab(path).entities[0].components if kind == "prefab" else ():
            for key in ("image", "sheet"):
                if name := part.fields.lookup(key):
                    return _picture(project, name, key)
    return QImage()


def thumbnail(project: Project, path: str) -> QIcon:
    kind = project.library.kind_of(path)
    picture, tile, (symbol, color) = _picture(project, path, kind), QPixmap(_SIDE, _SIDE), _KINDS[kind]
    tile.fill(Qt.GlobalColor.transparent)
    with smooth_painter(tile) as painter:
        painter.setBrush(QColor(theme.FIELD))
        painter.drawRoundedRect(tile.rect(), 14, 14)
        if picture.isNull():
            painter.drawPixmap(QRect(24, 24, 56, 56), pixmap(symbol, color, 28, 1.5))
        else:
            size = picture.size().scaled(_SIDE - 20, _SIDE - 20, Qt.AspectRatioMode.KeepAspectRatio)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, size.width() < picture.width())
            target = QRect(
                (_SIDE - size.width()) // 2, (_SIDE - size.height()) // 2, size.width(), size.height()
            )
            painter.drawImage(target, picture)
            if kind != "image":
                painter.drawRoundedRect(QRect(_SIDE - 38, _SIDE - 38, 38, 38), 12, 12)
                painter.drawPixmap(QRect(_SIDE - 34, _SIDE - 34, 30, 30), pixmap(symbol, color, 15))
    made = QIcon(tile)
    made.addPixmap(tile, QIcon.Mode.Selected)
    return made


class _Files(QAbstractListModel):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.paths: list[str] = []
        self.thumbnails: dict[str, QIcon] = {}

    def rowCount(self, parent: Any = None) -> int:
        return len(self.paths)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Any, role: int = 0) -> Any:
        path = self.paths[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            if path not in self.thumbnails:
                self.thumbnails[path] = thumbnail(self._project, path)
            return self.thumbnails[path]
        if role == Qt.ItemDataRole.SizeHintRole:
            return QSize(74, 78)
        texts: dict[int, str] = {
            Qt.ItemDataRole.DisplayRole: PurePosixPath(path).stem,
            Qt.ItemDataRole.ToolTipRole: plain_tip(path),
        }
        return texts.get(role)

    def mimeTypes(self) -> list[str]:
        return [ASSETS_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return packed(ASSETS_MIME, [self.paths[index.row()] for index in indexes])


class AssetsPanel(QWidget):
    """A thumbnail is made when it first comes into view."""

    file_wanted = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._library = project, project.library
        self.files = _Files(project)
        view = self.view = QListView(viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True)
        view.setModel(self.files)
        view.setIconSize(QSize(_SIDE // 2, _SIDE // 2))
        view.setGridSize(QSize(76, 82))
        view.setResizeMode(QListView.ResizeMode.Adjust)
        view.setMovement(QListView.Movement.Static)
        view.setDragDropMode(QListView.DragDropMode.DragOnly)
        view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.activated.connect(lambda index: self.file_wanted.emit(self.files.paths[index.row()]))
        self.filter, self.kind = search_box("Filter files"), Combo()
        self.kind.addItems(["All", *(f"{kind.capitalize()}s" for kind in _KINDS)])
        self.kind.setFixedWidth(84)
        self._hint = label(
            "Put images, sounds and maps in the game folder, and they appear here.", "muted", wrap=True
        )
        column(row(self.filter, self.kind), self._hint, view, on=self, margin=6, spacing=6)
        self.filter.textChanged.connect(self.refresh)
        self.kind.currentIndexChanged.connect(self.refresh)
        project.library.changed.connect(self._files_changed)
        self.refresh()

    def open_outside(self, path: str) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(locate(self._project.folder, path))):
            self._project.session.refused.emit(f"No program on this computer opens {path}.")

    def refresh(self) -> None:
        at, wanted = self.kind.currentIndex(), self.filter.text().strip().casefold()
        kinds = list(_KINDS)[at - 1 : at] if at else _KINDS
        paths = [path for kind in kinds for path in self._library.paths(kind) if wanted in path.casefold()]
        if paths != self.files.paths:
            self.files.beginResetModel()
            self.files.paths = paths
            self.files.endResetModel()
        self._hint.setVisible(not self._library.paths(*_KINDS))
        self.view.viewport().update()

    def _files_changed(self) -> None:
        self.files.thumbnails.clear()
        self.refresh()
