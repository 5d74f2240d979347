"""Choosing the game's icon, which is no setting but the file `icon.png`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.look.widgets import action, button, row, with_menu
from tickwright.editor.model.config_files import write_step
from tickwright.editor.panels.thumbnails import thumbnail
from tickwright.editor.project.rows import Row
from tickwright.window.icon import window_icon

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

ICON = "icon.png"
_MOST_THUMBNAILS = 50
_ABOUT = f"The picture of the window, the program and the page. It is copied to {ICON}."


class IconRow:
    def __init__(self, grid: QGridLayout, window: EditorWindow) -> None:
        self._window, self._project = window, window.project
        self._picture, field, chooser = QLabel(), QWidget(), button("Choose an image")
        chooser.setAutoDefault(False)
        row(self._picture, with_menu(chooser, self._offer), None, on=field, spacing=10)
        self.row = Row(grid, "Icon", field, _ABOUT, partial(self.choose, None))

    def refresh(self) -> None:
        self._window.setWindowIcon(icon := window_icon(self._project.folder))
        self._picture.setPixmap(icon.pixmap(28))
        self.row.show(is_given=(self._project.folder / ICON).is_file(), default="the engine's own")

    def choose(self, path: str | None) -> None:
        """Make the icon of an image, or go back to the engine's."""
        try:
            content = None if path is None else self._as_png(path)
            write_step(self._project.session, "Set icon" if path else "Reset icon", ICON, content)
        except ConfigError as error:
            return self.row.show_mistake(f"Not changed. {error}")
        self.row.show_mistake("")
        return self.refresh()

    def _as_png(self, path: str) -> bytes:
        picture, file = QImage(str(self._project.folder / path)), QBuffer()
        if picture.isNull() or not QImageWriter(file, b"png").write(picture):
            raise ConfigError(f"{path} cannot be read as a PNG, JPEG, WebP, BMP or GIF picture.")
        return bytes(file.data().data())

    def _offer(self, menu: QMenu) -> None:
        paths = [path for path in self._project.library.paths("image") if path != ICON]
        action(menu, "A file from elsewhere...", self._browse, "", "folder")
        for at, path in enumerate(paths):
            item = action(menu, path, partial(self.choose, path), "", "sprite")
            if at < _MOST_THUMBNAILS:
                item.setIcon(thumbnail(self._project, path))

    def _browse(self) -> None:
        for file in self._window.documents.dialogs.files("Choose the icon")[:1]:
            self.choose(file)
