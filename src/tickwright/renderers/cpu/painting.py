"""Drawing quads with one QPainter, in as few Python calls as it allows."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from tickwright.frame.looks import ADDITIVE, FLIP_X, FLIP_Y, NEAREST, TRANSPOSE
from tickwright.renderers.cpu.images import Images, Picture, picture_of
from tickwright.renderers.plan import Outline, PlacedTiles, Tiles
from tickwright.renderers.quads import Clip, Quads, place, runs, whole_corners
from tickwright.renderers.rows import BOX, CHUNK, KINDS, POLYGON, SOLID, UPRIGHT
from tickwright.renderers.transform import ROUNDING, Transform

_OVER = QPainter.CompositionMode.CompositionMode_SourceOver
_PLUS = QPainter.CompositionMode.CompositionMode_Plus
_SMOOTH = QPainter.RenderHint.SmoothPixmapTransform
_ANTIALIASING = QPainter.RenderHint.Antialiasing

_LARGEST_COPY = 1 << 22  # pixels; a larger picture is scaled as it is drawn, not beforehand
_MANY_TINTS = 512  # With more in one pass, each channel keeps five bits, so that pictures can be shared.
_SMALL_TILE = 32 * 32  # pixels; a chunk of smaller tiles is drawn once and then copied


class Painting:
    """Draws on one picture, inside a clip. It is a context manager."""

    def __init__(self, target: Picture, images: Images, clip: Clip) -> None:
        self._images = images
        self._clip = clip
        self._painter = QPainter(target.image)
        self._painter.setClipRect(*clip)
        self._painter.setPen(Qt.PenStyle.NoPen)

    def __enter__(self) -> Painting:
        return self

    def __exit__(self, *_: object) -> None:
        self._painter.end()

    def lay(self, picture: Picture, area: Clip, additive: bool) -> None:
        """Draw an area of a picture on the same area of this one."""
        self._painter.setCompositionMode(_PLUS if additive else _OVER)
        self._painter.drawImage(area[0], area[1], picture.image, *area)

    def draw(self, quads: Quads, extras: Mapping[int, PlacedTiles | Outline], transform: Transform) -> None:
        """Draw quads in their order."""
        painter, flags = self._painter, quads.flags
        start, end = whole_corners(quads.shape)
        solid = flags & SOLID != 0
        if solid.any():
            low = np.array(self._clip[:2])[:, None]
            high = low + np.array(self._clip[2:])[:, None]
            start, end = (np.where(solid, np.clip(corner, low, high), corner) for corner in (start, end))
        size = end - start
        copied = (flags & UPRIGHT != 0) & (solid | (size[0] * size[1] <= _LARGEST_COPY))
        keep = ~copied | (flags & BOX != 0) | size.all(axis=0)
        if not keep.all():
            quads, start, size, copied = quads.where(keep), start[:, keep], size[:, keep], copied[keep]
            flags = quads.flags
        # `_held` keeps the memory of the images alive, whatever the cache forgets meanwhile.
        images, opacities, _held = self._pictures(quads, size * copied)
        xs, ys = start.astype(np.int64).tolist()
        colors = quads.color.tolist() if (flags & KINDS).any() else []

        keys = flags & (KINDS | ADDITIVE) | copied * UPRIGHT | ~copied * (flags & NEAREST)
        for first, stop in runs(keys):
            key, part = int(keys[first]), slice(first, stop)
            painter.setCompositionMode(_PLUS if key & ADDITIVE else _OVER)
            if key & CHUNK or key & POLYGON:
                for index, color in zip(quads.reference[part].tolist(), colors[part], strict=True):
                    extra = extras[index]
                    if isinstance(extra, Outline):
                        self._polygon(extra, color)
                    else:
                        self._chunk(extra.tiles, transform.moved(extra.x, extra.y), color, key & ADDITIVE)
            elif key & BOX:
                self._boxes(quads[part])
            elif key & SOLID and key & UPRIGHT:
                widths, heights = size[:, part].astype(np.int64).tolist()
                paints = {color: QColor.fromRgba(color) for color in set(colors[part])}
                fills = map(paints.__getitem__, colors[part])
                _exhaust(map(painter.fillRect, xs[part], ys[part], widths, heights, fills))
            elif key & SOLID:
                square = QRectF(0, 0, 1, 1)
                matrices = np.roll(quads.shape[:, part], -2, axis=0).T.tolist()
                for matrix, color in zip(starmap(QTransform, matrices), colors[part], strict=True):
                    painter.setTransform(matrix)
                    painter.fillRect(square, QColor.fromRgba(color))
                painter.resetTransform()
            elif not key & UPRIGHT:
                self._turned(quads[part], images[part], opacities[part], smooth=not key & NEAREST)
            elif min(opacities[part]) == 1:
                _exhaust(map(painter.drawImage, xs[part], ys[part], images[part]))
            else:
                for x, y, image, opacity in zip(
                    xs[part], ys[part], images[part], opacities[part], strict=True
                ):
                    painter.setOpacity(opacity)
                    painter.drawImage(x, y, image)
                painter.setOpacity(1)

    def _pictures(
        self, quads: Quads, size: NDArray[np.float64]
    ) -> tuple[list[QImage], list[float], list[Picture]]:
        """Return an image and an opacity for each quad. Those that are not pictures get meaningless ones."""
        which = np.flatnonzero(quads.flags & KINDS == 0)
        if not len(which):
            return [], [], []
        # Qt applies opacity to a sum after it has been clamped, so added pictures carry theirs in the tint.
        added = quads.flags & ADDITIVE != 0
        opacities = np.where(added, 1, (quads.color >> 24) / 255).tolist()
        tints = np.where(added, quads.color, quads.color | 0xFF000000)[which]
        if len(tints) > _MANY_TINTS and len(np.unique(tints)) > _MANY_TINTS:
            tints = tints & 0xF8F8F8F8 | tints >> 5 & 0x07070707
        looks = np.empty((9, len(which)), np.int64)
        looks[:4], looks[4:6] = quads.source[:, which], size[:, which]
        looks[6] = quads.flags[which] & (FLIP_X | FLIP_Y | TRANSPOSE | NEAREST)
        looks[7], looks[8] = tints, quads.reference[which]
        firsts, numbers = _distinct(looks)
        pictures = [
            self._images.get(
                quads.textures[texture], (x, y, w, h), flags, tint, (wide, high) if wide else None
            )
            for x, y, w, h, wide, high, flags, tint, texture in looks[:, firsts].T.tolist()
        ]
        chosen = np.zeros(len(quads), np.intp)
        chosen[which] = numbers
        images = [picture.image for picture in pictures]
        return list(map(images.__getitem__, chosen.tolist())), opacities, pictures

    def _turned(self, quads: Quads, images: list[QImage], opacities: list[float], smooth: bool) -> None:
        painter, shape = self._painter, quads.shape
        texels = np.where(quads.flags & TRANSPOSE, quads.source[:1:-1], quads.source[2:])
        # Qt draws an evenly scaled image as a thick line, whose edges stray into its neighbours. One that is
        # uneven by a hair is filled as a polygon.
        texels[0] *= 1 + 1e-9
        matrices = np.concatenate([shape[2:4] / texels[0], shape[4:] / texels[1], shape[:2]]).T.tolist()
        painter.setRenderHint(_SMOOTH, smooth)
        for matrix, image, opacity in zip(starmap(QTransform, matrices), images, opacities, strict=True):
            painter.setTransform(matrix)
            painter.setOpacity(opacity)
            painter.drawImage(0, 0, image)
        painter.setRenderHint(_SMOOTH, False)
        painter.setOpacity(1)
        painter.resetTransform()

    def _boxes(self, quads: Quads) -> None:
        painter = self._painter
        painter.setRenderHint(_ANTIALIASING)
        rows = zip(quads.shape.T.tolist(), quads.source[:2].T.tolist(), quads.color.tolist(), strict=True)
        for (x, y, ux, uy, vx, vy), (radius, stroke), color in rows:
            width, height = math.hypot(ux, uy), math.hypot(vx, vy)
            if min(width, height) < 1e-3:
                continue
            radius = min(radius, width / 2, height / 2)
            path = QPainterPath()
            path.addRoundedRect(0, 0, width, height, radius, radius)
            if 0 < 2 * stroke < min(width, height):
                inner = max(radius - stroke, 0)
                path.addRoundedRect(stroke, stroke, width - 2 * stroke, height - 2 * stroke, inner, inner)
            painter.setTransform(QTransform(ux / width, uy / width, vx / height, vy / height, x, y))
            painter.fillPath(path, QColor.fromRgba(color))
        painter.resetTransform()
        painter.setRenderHint(_ANTIALIASING, False)

    def _polygon(self, outline: Outline, color: int) -> None:
        painter, path = self._painter, QPainterPath()
        path.addPolygon(QPolygonF(list(starmap(QPointF, outline.points.tolist()))))
        if outline.closed:
            path.closeSubpath()
        painter.setRenderHint(_ANTIALIASING)
        if outline.stroke:
            # Up to one pixel Qt draws hairlines, which are too dark on slopes and where they join.
            pen = QPen(QColor.fromRgba(color), max(outline.stroke, 1.001))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setOpacity(min(outline.stroke, 1))
            painter.strokePath(path, pen)
            painter.setOpacity(1)
        else:
            painter.fillPath(path, QColor.fromRgba(color))
        painter.setRenderHint(_ANTIALIASING, False)

    def _chunk(self, tiles: Tiles, transform: Transform, color: int, additive: int) -> None:
        red, green, blue, alpha = color.to_bytes(4, "little")
        quads, scale = tiles.quads, transform.cos
        left, top, right, bottom = (side * scale for side in tiles.bounds)
        area = (right - left) * (bottom - top)
        dense = transform.sin == 0 and scale > 0 and area <= min(len(quads) * _SMALL_TILE, _LARGEST_COPY)

        def bake() -> Picture:
            clip = (0, 0, round(right - left), round(bottom - top))
            picture = picture_of(np.zeros((clip[3], clip[2], 4), np.uint8))
            local = Transform(scale, 0, -left, -top, True)
            with Painting(picture, self._images, clip) as painting:
                painting.draw(place(quads.tinted((red, green, blue, alpha)), local, clip), {}, local)
            return picture

        if dense and not additive and _moves_as_one(quads, scale):
            picture = self._images.remembered(tiles, (scale, color), bake)
            x, y = math.floor(transform.x + left + ROUNDING), math.floor(transform.y + top + ROUNDING)
            self._painter.setCompositionMode(_OVER)
            self._painter.drawImage(x, y, picture.image)
        else:
            shown = place(quads, transform, self._clip).tinted((red, green, blue, alpha))
            shown.flags |= additive
            self.draw(shown, {}, transform)


def _moves_as_one(quads: Quads, scale: float) -> bool:
    """Tell whether every corner is on a whole pixel, so that the quads round alike wherever they are put."""
    shape = quads.shape * scale
    return bool((shape == np.rint(shape)).all() and (quads.flags & (UPRIGHT | ADDITIVE) == UPRIGHT).all())


def _distinct(looks: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return one index for each distinct column, and for each column which of those it equals."""
    varying = looks[(looks != looks[:, :1]).any(axis=1)]
    if not len(varying):
        return np.zeros(1, np.intp), np.zeros(looks.shape[1], np.intp)
    order = np.lexsort(varying)
    ordered = varying[:, order]
    new = np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
    numbers = np.empty_like(order)
    numbers[order] = new.cumsum() - 1
    return order[new], numbers


def _exhaust(calls: Iterable[object]) -> None:
    deque(calls, maxlen=0)
