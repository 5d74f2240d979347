"""What the Assets panel shows of a file."""

from __future__ import annotations

import contextlib

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QImageReader, QPainter, QPixmap

from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.assets.aseprite_file import Document, named_layers
from tickwright.assets.files import MAX_FILE_BYTES
from tickwright.core.errors import TickwrightError
from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap
from tickwright.editor.model.project import Project
from tickwright.files.paths import locate
from tickwright.files.textfile import read_bytes
from tickwright.ui.painting import smooth_painter

SIDE = 104
_MAX_PIXELS = 2**24
KINDS = {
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
    symbol, color = (
        ("folder", theme.WARNING) if path.endswith("/") else KINDS.get(kind, ("file", theme.MUTED))
    )
    picture, tile = _picture(project, path, kind), QPixmap(SIDE, SIDE)
    tile.fill(Qt.GlobalColor.transparent)
    with smooth_painter(tile) as painter:
        painter.setBrush(QColor(theme.FIELD))
        painter.drawRoundedRect(tile.rect(), 14, 14)
        if picture.isNull():
            painter.drawPixmap(QRect(24, 24, 56, 56), pixmap(symbol, color, 28, 1.5))
        else:
            size = picture.size().scaled(SIDE - 20, SIDE - 20, Qt.AspectRatioMode.KeepAspectRatio)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, size.width() < picture.width())
            target = QRect(
                (SIDE - size.width()) // 2, (SIDE - size.height()) // 2, size.width(), size.height()
            )
            painter.drawImage(target, picture)
            if kind != "image":
                painter.drawRoundedRect(QRect(SIDE - 38, SIDE - 38, 38, 38), 12, 12)
                painter.drawPixmap(QRect(SIDE - 34, SIDE - 34, 30, 30), pixmap(symbol, color, 15))
    made = QIcon(tile)
    made.addPixmap(tile, QIcon.Mode.Selected)
    return made


def animations_of(project: Project, path: str) -> list[str]:
    with contextlib.suppress(TickwrightError):
        if project.library.kind_of(path) == "sheet":
            return list(project.sheet(path).animations)
    return []


def layers_of(project: Project, path: str) -> dict[str, bool]:
    """Return the layers of an Aseprite file, and whether each is visible. Other files have none."""
    with contextlib.suppress(TickwrightError):
        if path.lower().endswith(ASEPRITE):
            layers = Document(read_bytes(project.folder / path, max_bytes=MAX_FILE_BYTES), path).layers
            return {name: layer.is_shown for layer, name in named_layers(layers)}
    return {}


def description(project: Project, path: str) -> str:
    """Return a file's path, with a sheet's animations and the layers of an Aseprite file."""
    layers = [name + " (hidden)" * (not is_shown) for name, is_shown in layers_of(project, path).items()]
    facts = {"Animations": animations_of(project, path), "Layers": layers}
    return "\n".join(
        [path, *(f"{title}: {', '.join(names[:30])}" for title, names in facts.items() if names)]
    )
