"""Chunks of tiles, as pictures that are drawn once and then copied, or as quads among those of their pass."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tickwright.frame.looks import ADDITIVE, MULTIPLY, UNLIT
from tickwright.frame.resources import Texture
from tickwright.renderers.cpu.images import WHITE, Images, Picture, picture_of
from tickwright.renderers.cpu.painting import LARGEST_COPY, Painting, painter_on
from tickwright.renderers.figures import Outline, PlacedTiles, Tiles
from tickwright.renderers.plan import Pass
from tickwright.renderers.quads import Quads, place
from tickwright.renderers.rows import CHUNK, KINDS, UPRIGHT
from tickwright.renderers.transform import ROUNDING, Transform

_SMALL_TILE = 32 * 32  # pixels; a chunk of smaller tiles is drawn once and then copied


def painting_of(step: Pass, images: Images) -> Painting:
    """Prepare a pass. All its loose tiles are placed in one go, which costs about what one chunk's would."""
    quads = replace(step.quads, material=None)
    extras: dict[int, Outline | Picture] = {
        key: extra for key, extra in step.extras.items() if isinstance(extra, Outline)
    }
    loose: dict[int, PlacedTiles] = {}
    if len(extras) < len(step.extras):
        quads.shape = quads.shape.copy()
        for row in np.flatnonzero(quads.flags & CHUNK).tolist():
            key = int(quads.reference[row])
            placed = step.extras[key]
            assert isinstance(placed, PlacedTiles)
            tiles, at = placed.tiles, step.transform.moved(placed.x, placed.y)
            if quads.flags[row] & (ADDITIVE | MULTIPLY) or not _is_dense(tiles, at):
                loose[row] = placed
                continue
            picture = extras[key] = _baked(tiles, at.cos, int(quads.color[row]), images)
            x, y = (math.floor(side + ROUNDING) for side in at.apply(*tiles.bounds[:2]))
            quads.shape[:, row] = x, y, picture.image.width(), 0, 0, picture.image.height()
    if loose:
        quads = _with_tiles(quads, loose, step)
    return Painting(quads, extras, images, step.clip, lit=step.lighting is not None)


def _is_dense(tiles: Tiles, transform: Transform) -> bool:
    """Tell whether tiles are small, with each corner on a whole pixel so that they round alike anywhere."""
    quads, scale = tiles.quads, transform.cos
    left, top, right, bottom = tiles.bounds
    area = (right - left) * (bottom - top) * scale * scale
    if transform.sin != 0 or scale <= 0 or area > min(len(quads) * _SMALL_TILE, LARGEST_COPY):
        return False
    shape = quads.shape * scale
    return bool((shape == np.rint(shape)).all() and (quads.flags & (UPRIGHT | ADDITIVE) == UPRIGHT).all())


def _baked(tiles: Tiles, scale: float, color: int, images: Images) -> Picture:
    def bake() -> Picture:
        red, green, blue, alpha = color.to_bytes(4, "little")
        left, top, right, bottom = (side * scale for side in tiles.bounds)
        clip = (0, 0, round(right - left), round(bottom - top))
        picture = picture_of(np.zeros((clip[3], clip[2], 4), np.uint8))
        quads = place(
            tiles.quads.tinted((red, green, blue, alpha)), Transform(scale, 0, -left, -top, True), clip
        )
        with painter_on(picture.image, clip) as painter:
            Painting(quads, {}, images, clip).draw(painter)
        return picture

    return images.remembered(tiles, (scale, color), bake)


def _with_tiles(quads: Quads, chunks: dict[int, PlacedTiles], step: Pass) -> Quads:
    """Return the quads with the tiles that show in place of the chunks, which are given by row."""
    counts = [len(placed.tiles.quads) for placed in chunks.values()]
    rows = np.repeat(list(chunks), counts)
    tiles = _joined([placed.tiles.quads for placed in chunks.values()])
    tiles.shape[:2] += np.array([(placed.x, placed.y) for placed in chunks.values()]).T.repeat(counts, axis=1)
    tiles.material = rows  # The CPU draws no materials, so this column is free to keep each tile's place.
    tiles = place(tiles, step.transform, step.clip)
    assert tiles.material is not None
    rows = tiles.material
    tiles.flags |= quads.flags[rows] & (ADDITIVE | MULTIPLY | UNLIT)
    if (quads.color[list(chunks)] != WHITE).any():
        product = np.multiply(tiles.color.view(np.uint8), quads.color[rows].view(np.uint8), dtype=np.uint16)
        tiles.color = ((product + 127) // 255).astype(np.uint8).view(np.uint32)
    others = np.delete(np.arange(len(quads)), list(chunks))
    return _joined([quads[others], tiles])[np.concatenate([others, rows]).argsort(kind="stable")]


def _joined(parts: list[Quads]) -> Quads:
    """Return some quads one after another, with each of their textures listed once."""
    numbers: dict[Texture, int] = {}
    renumbered = [numbers.setdefault(texture, len(numbers)) for part in parts for texture in part.textures]
    flags = np.concatenate([part.flags for part in parts])
    reference = np.concatenate([part.reference for part in parts])
    if renumbered:
        firsts = np.cumsum([0, *(len(part.textures) for part in parts[:-1])])
        named = np.take(renumbered, reference + firsts.repeat(list(map(len, parts))), mode="clip")
        reference = np.where(flags & KINDS, reference, named)
    flash = None
    if any(part.flash is not None for part in parts):
        flash = np.concatenate([np.zeros_like(p.color) if p.flash is None else p.flash for p in parts])
    return Quads(
        np.concatenate([part.shape for part in parts], axis=1),
        np.concatenate([part.source for part in parts], axis=1),
        np.concatenate([part.color for part in parts]),
        *(flags, reference, list(numbers), flash),
    )
