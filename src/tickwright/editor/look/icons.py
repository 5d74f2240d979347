"""Line icons, as paths on a grid of 24 units."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from tickwright.editor.look import theme


def _ring(x: float, y: float, r: float) -> str:
    return f"M{x - r} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z"


def _box(x: float, y: float, w: float, h: float, r: float = 2) -> str:
    across, down, arc = w - 2 * r, h - 2 * r, f"a{r} {r} 0 0 1"
    return (
        f"M{x + r} {y}h{across}{arc} {r} {r}v{down}{arc} {-r} {r}h{-across}{arc} {-r} {-r}"
        f"v{-down}{arc} {r} {-r}z"
    )


_PAGE = "M6 3h8l5 5v13H6zM14 3v5h5"
_PATHS = {
    "add": "M12 5v14M5 12h14",
    "close": "M7 7l10 10M17 7L7 17",
    "check": "M5 12.5l5 5 9-11",
    "down": "M6 9l6 6 6-6",
    "up": "M6 15l6-6 6 6",
    "left": "M15 6l-6 6 6 6",
    "right": "M9 6l6 6-6 6",
    "more": _ring(5, 12, 0.9) + _ring(12, 12, 0.9) + _ring(19, 12, 0.9),
    "search": _ring(10.5, 10.5, 6) + "M15 15l5 5",
    "new": _PAGE + "M12.5 12v6M9.5 15h6",
    "file": _PAGE,
    "folder": "M3 6h6l2 2.5h10V19H3z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6",
    "undo": "M8 5L4 9.5l4 4.5M4 9.5h10.5a5 5 0 0 1 0 10H10",
    "redo": "M16 5l4 4.5-4 4.5M20 9.5H9.5a5 5 0 0 0 0 10H14",
    "refresh": "M19.5 12a7.5 7.5 0 1 1-2.5-5.6M18 2.5V7h-4.5",
    "copy": _box(9, 9, 11, 11) + "M5 15V5h10",
    "delete": "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
    "move": "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5"
    "M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
    "rotate": "M19.5 12a7.5 7.5 0 1 1-2.5-5.6M18 2.5V7h-4.5" + _ring(12, 12, 1),
    "scale": "M4 13h7v7H4zM4 9V4h16v16h-5M11 13l5.5-5.5M12.5 7.5h4v4",
    "snap": "M5 4v8a7 7 0 0 0 14 0V4h-4.5v8a2.5 2.5 0 0 1-5 0V4zM5 8h4.5M14.5 8H19",
    "grid": "M9 4v16M15 4v16M4 9h16M4 15h16",
    "frame": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5" + _ring(12, 12, 2),
    "entity": "M12 4l8 8-8 8-8-8z",
    "group": _box(4, 4, 7, 7, 1.5) + _box(13, 13, 7, 7, 1.5) + "M7.5 11v5.5H13",
    "prefab": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "scene": "M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5",
    "sprite": _box(3, 4, 18, 16) + "M3 17l5.5-5.5 5 5 3-3L21 18" + _ring(15.5, 9, 1.2),
    "sheet": _box(3, 5, 18, 14) + "M7.5 5v14M16.5 5v14M3 12h4.5M16.5 12H21",
    "text": "M5 8V5h14v3M12 5v14M9 19h6",
    "light": _ring(12, 12, 3.5) + "M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6L7 7M17 17l1.4 1.4"
    "M5.6 18.4L7 17M17 7l1.4-1.4",
    "shadow": _ring(12, 12, 8) + "M12 4v16M12 9l4-4M12 14l7-6.5M12 19l8-7",
    "particles": "M9 7l1.6 4.4L15 13l-4.4 1.6L9 19l-1.6-4.4L3 13l4.4-1.6zM17 3v5M14.5 5.5h5"
    + _ring(19, 17, 1),
    "sound": "M4 9.5h3.5L12 5v14l-4.5-4.5H4zM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12",
    "collider": "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2",
    "body": _ring(14, 14, 6) + "M3 9l3 3M4 4l4 4M9 3l3 3",
    "character": _ring(12, 5.5, 2.3) + "M6 11l6-1 6 1M12 10v5l-3.5 6M12 15l3.5 6",
    "joint": _ring(6.5, 17.5, 3) + _ring(17.5, 6.5, 3) + "M8.7 15.3l6.6-6.6",
    "bricks": _box(3, 4, 7, 6, 1.5) + _box(14, 14, 7, 6, 1.5) + "M10 7c5 0-1 10 4 10",
    "script": "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
    "map": "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
    "camera": _box(3, 7, 12, 10) + "M15 11l6-3.5v9L15 13",
    "sliders": "M4 7h8M17 7h3M4 17h3M12 17h8" + _ring(14.5, 7, 2.5) + _ring(9.5, 17, 2.5),
    "console": _box(3, 4, 18, 16) + "M7 9l3 3-3 3M13 15h4",
    "warning": "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
    "error": _ring(12, 12, 8.5) + "M9 9l6 6M15 9l-6 6",
    "info": _ring(12, 12, 8.5) + "M12 11v5M12 8v.1",
    "flag": "M6 21V4h13l-3 4.5 3 4.5H6",
    "sensor": "M2.5 12Q12 0 21.5 12Q12 24 2.5 12z" + _ring(12, 12, 2.5),
    "controller": "M7 5h5a7 7 0 0 1 0 14H7zM2.5 9H7M2.5 15H7M19 12h3",
    "actuator": "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z",
    "play": "M7 4.5L19.5 12 7 19.5z",
    "pause": "M7 5h3v14H7zM14 5h3v14h-3z",
    "step": "M5 5l10 7-10 7zM19 5v14",
    "stop": _box(6, 6, 12, 12, 1),
    "rewind": "M19 5L9 12l10 7zM5 5v14",
    "game": _box(2.5, 7, 19, 11, 4) + "M8 10.5v4M6 12.5h4M15 13.5v.1M17.5 11.5v.1",
    "profiler": "M3 13h4l3-8 4 14 3-6h4",
    "clock": _ring(12, 12, 8.5) + "M12 7v5l3.5 2",
}
_FILLED = ("play", "pause", "step", "stop", "rewind")
_COLORS = {
    **dict.fromkeys(("sprite", "sheet", "text"), theme.ACCENT),
    **dict.fromkeys(("light", "shadow", "particles", "warning"), theme.WARNING),
    **dict.fromkeys(("body", "character", "collider", "joint"), theme.GOOD),
    "sound": "#f590c8",
    "bricks": theme.BRICKS,
}


@cache
def pixmap(name: str, color: str = theme.TEXT, size: int = 16, weight: float = 1.8) -> QPixmap:
    """Return an icon's picture, sharp on screens of up to twice the usual density."""
    path = name if name.startswith("M") else _PATHS[name]
    source = (
        f'<svg viewBox="0 0 24 24"><path d="{path}" fill="{color if name in _FILLED else "none"}" '
        f'stroke="{color}" stroke-width="{weight}" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    made = QPixmap(2 * size, 2 * size)
    made.fill(Qt.GlobalColor.transparent)
    with QPainter(made) as painter:
        QSvgRenderer(QByteArray(source.encode())).render(painter)
    made.setDevicePixelRatio(2)
    return made


@cache
def icon(name: str, color: str = theme.TEXT) -> QIcon:
    """Return an icon by its name, or by a path of its own."""
    made = QIcon()
    for size in (16, 18, 32):
        made.addPixmap(pixmap(name, color, size))
        made.addPixmap(pixmap(name, color, size), QIcon.Mode.Selected)
        made.addPixmap(pixmap(name, theme.FAINT, size), QIcon.Mode.Disabled)
    return made


def symbol_of(declared: str) -> tuple[str, str]:
    """Return the icon and the colour for a component that has declared an icon."""
    is_known = declared in _PATHS or declared.startswith("M")
    return declared if is_known else "script", _COLORS.get(declared, "#56d4dd")
