"""Texts as one small picture for each glyph that shows. All the texts of a scene are placed at once."""

from __future__ import annotations

import math
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import SCREEN
from tickwright.frame.packet import InlinePicture, Rgba, Text
from tickwright.frame.resources import Texture
from tickwright.renderers.strikes import PHASES, GlyphCache, Sprite, Strike
from tickwright.renderers.transform import ROUNDING, Transform
from tickwright.text.layout import Layout, layout_of
from tickwright.text.segments import character_bounds
from tickwright.text.shaping import GLYPH

_WAVE_HEIGHT, _WAVE_SPEED, _WAVE_STEP = 0.12, 7.0, 0.6  # ems; radians a second; radians a character
_SHAKE_REACH, _SHAKES_A_SECOND = 0.07, 24  # ems
_INK_REACH = 4  # ems from its pen within which a glyph is taken to lie, with its outline

# What is noted of each run of glyphs. Lengths are physical pixels from the block's top left corner, as they
# would be if the text were upright.
_RUN = struct.Struct("<9d4B4x")
_RUN_FIELDS = np.dtype(
    {
        "names": ["text", "source", "x", "y", "unit", "em", "width", "wave", "shake", "color"],
        "formats": [*["<f8"] * 9, "<u4"],
        "itemsize": _RUN.size,
    }
)


class Glyphs(NamedTuple):
    """The glyphs of some texts in drawing order. Boxes are in units, from their text's position."""

    counts: list[int]
    """How many each text has."""
    boxes: NDArray[np.float64]
    """(4, n): left, top, width and height."""
    sources: NDArray[np.float64]
    colors: NDArray[np.uint32]
    flags: NDArray[np.float64]
    texture_ids: NDArray[np.float64]
    textures: list[Texture]


class TextRaster:
    """Turns texts into glyphs. Those outside `clip` are not rasterised."""

    def __init__(self) -> None:
        self.clip = (0, 0, 0, 0)
        self.cache = GlyphCache()
        self._made: list[tuple[object, Glyphs]] = []
        """This frame's glyphs, each with all that they depend on."""
        self._earlier: list[tuple[object, Glyphs]] = []

    def end_frame(self) -> None:
        """Keep this frame's glyphs, and let go of those before, with their fonts."""
        self._earlier, self._made = self._made, []

    def glyphs(self, texts: list[Text], world: Transform, screen: Transform) -> Glyphs:
        """Return the glyphs that may show. Texts that are as in the last frame are not placed again."""
        is_in_world = any(not text.flags & SCREEN for text in texts)
        key = self.clip, screen, is_in_world and world, texts
        kept = next((glyphs for earlier, glyphs in self._earlier if earlier == key), None)
        self._made.append((key, glyphs := kept or self._place(texts, world, screen)))
        return glyphs

    def _place(self, texts: list[Text], world: Transform, screen: Transform) -> Glyphs:
        notes = _Notes(texts, world, screen)
        runs = np.frombuffer(b"".join(notes.runs), _RUN_FIELDS)
        blocks = _Blocks(notes.blocks, self.clip)
        owners, half = runs["text"].astype(np.intp), runs["width"] / 2
        shown = blocks.shows(owners, runs["x"] + half, runs["y"], half + runs["em"] * _INK_REACH)
        packed = notes.glyphs if shown.all() else [notes.glyphs[run] for run in np.flatnonzero(shown)]
        runs, counts = runs[shown], np.fromiter(map(len, packed), np.intp, len(packed)) // GLYPH.size

        # From here on there is one entry for each glyph.
        ids, clusters, x_offsets, y_offsets, advances = (
            np.frombuffer(b"".join(packed), "<i4").reshape(-1, 5).T
        )

        def each(field: str) -> NDArray[Any]:
            return runs[field].repeat(counts)

        pens = advances.cumsum() - advances
        pens -= pens[counts.cumsum() - counts].repeat(counts)
        owners, units, ems = each("text").astype(np.intp), each("unit"), each("em")
        x, y = each("x") + (pens + x_offsets) * units, each("y") - y_offsets * units
        if runs["wave"].any() or runs["shake"].any():
            across, down = _motion(clusters, blocks.time[owners], each("wave"), each("shake"))
            x, y = x + across * ems, y + down * ems
        keep = clusters < blocks.revealed[owners]
        if (runs["width"] > self.clip[2]).any():
            keep &= blocks.shows(owners, x, y, ems * _INK_REACH)

        sources = each("source").astype(np.int64)
        phases, texels = np.array(notes.scales).reshape(-1, 2).T[:, sources]
        quarters = (np.floor(x * phases + ROUNDING) * (PHASES / phases)).astype(np.int64)
        keys = np.where(keep, (sources << 32 | ids) * PHASES + quarters % PHASES, -1)
        keys, which = np.unique(keys, return_inverse=True)
        sprites = [self._sprite(notes.sources, key) for key in keys.tolist()]
        facts = np.array([_facts(sprite) for sprite in sprites], np.float64).reshape(-1, 11).T
        rows = np.flatnonzero(facts[0, which])
        facts, owners = facts.take(which[rows], axis=1), owners[rows]

        boxes = facts[1:5] * texels[rows]
        boxes[0] += quarters[rows] // PHASES - blocks.pivot_x[owners]
        boxes[1] += np.floor(y[rows] + ROUNDING) - blocks.pivot_y[owners]
        boxes[0::2] *= blocks.unit_x[owners]
        boxes[1::2] *= blocks.unit_y[owners]
        colors = each("color")[rows] | (facts[10] * 0xFFFFFF).astype(np.uint32)
        return Glyphs(
            np.bincount(owners, minlength=len(texts)).tolist(),
            *(boxes, facts[5:9], colors, facts[9], facts[0]),
            [sprite.texture for sprite in sprites if sprite.texture],
        )

    def _sprite(self, sources: list[Strike | tuple[InlinePicture, ...]], key: int) -> Sprite:
        if key < 0:
            return Sprite()
        key, phase = divmod(key, PHASES)
        source, glyph = sources[key >> 32], key & 0xFFFFFFFF
        if isinstance(source, Strike):
            return self.cache.sprite(source, glyph, phase)
        return Sprite.of_picture(source[glyph])


class _Notes:
    """The numbers of each text and of each of its runs, and the strikes and pictures that they draw from."""

    def __init__(self, texts: list[Text], world: Transform, screen: Transform) -> None:
        self.blocks: list[bytes] = []
        self.runs: list[bytes] = []
        self.glyphs: list[bytes] = []
        self.sources: list[Strike | tuple[InlinePicture, ...]] = []
        self.scales: list[tuple[int, float]] = []
        """For each source, its phases and the physical pixels of its texel."""
        self._strikes: dict[object, int] = {}
        spaces = (*world[:4], world.scale), (*screen[:4], screen.scale)
        for number, text in enumerate(texts):
            cos, sin, left, top, scale = spaces[bool(text.flags & SCREEN)]
            (across, down), style = text.scale, text.style
            zoom = scale * max(abs(across), abs(down))
            if not (0.5 <= style.size * zoom < 1e7 and math.isfinite(style.line_spacing)):
                self.blocks.append(bytes(_Blocks.ROW.size))
                continue
            layout = layout_of(text)
            self.blocks.append(
                _Blocks.ROW.pack(
                    *(cos, sin, left, top, text.x, text.y, text.rotation, slant_of(text)),
                    *(across / zoom, down / zoom),
                    *(text.pivot[0] * layout.width * zoom, text.pivot[1] * layout.height * zoom),
                    math.inf if text.visible_characters is None else _index_of(layout, text),
                    text.time or 0.0,
                )
            )
            if text.outline > 0:
                self._add_runs(number, text, layout, zoom, text.outline * zoom)
            self._add_runs(number, text, layout, zoom, 0.0)

    def _add_runs(self, number: int, text: Text, layout: Layout, zoom: float, outline: float) -> None:
        for line in layout.lines:
            for run in line.runs:
                font, look, em = run.font, run.look, run.size * zoom
                if not run.packed or (outline and font is None):
                    continue
                if font is None:
                    source = self._add_source(text.pictures, 1, em)
                elif (source := self._strikes.get((font, em, outline), -1)) < 0:
                    strike = Strike.of(font, em, outline)
                    source = self._add_source(strike, strike.phases, strike.texel)
                    self._strikes[font, em, outline] = source
                own = text.outline_color if outline else look.color
                self.glyphs.append(run.packed)
                self.runs.append(
                    _RUN.pack(
                        *(number, source, (line.left + run.x) * zoom, line.baseline * zoom),
                        *(font.unit * em if font else 0.0, em, run.width * zoom, look.wave, look.shake),
                        *(text.color if own is None else _as_opaque_as(own, text.color)),
                    )
                )

    def _add_source(self, source: Strike | tuple[InlinePicture, ...], phases: int, texel: float) -> int:
        self.sources.append(source)
        self.scales.append((phases, texel))
        return len(self.sources) - 1


class _Blocks:
    """Where each text stands, as arrays. `unit_x` and `unit_y` turn its upright pixels into units."""

    ROW = struct.Struct("<14d")

    def __init__(self, rows: list[bytes], clip: tuple[int, int, int, int]) -> None:
        table = np.frombuffer(b"".join(rows), "<f8").reshape(-1, 14).T
        self._places, self._clip = table[:8], clip
        self.unit_x, self.unit_y, self.pivot_x, self.pivot_y, self.revealed, self.time = table[8:]

    def shows(
        self, texts: NDArray[np.intp], x: NDArray[Any], y: NDArray[Any], reach: NDArray[Any]
    ) -> NDArray[np.bool_]:
        """Tell which points of some texts come within `reach` pixels of the clip."""
        cos, sin, left, top, text_x, text_y, rotation, slant = self._places[:, texts]
        y = (y - self.pivot_y[texts]) * self.unit_y[texts]
        x = (x - self.pivot_x[texts]) * self.unit_x[texts] + y * slant
        own_cos, own_sin = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
        x, y = text_x + own_cos * x - own_sin * y, text_y + own_sin * x + own_cos * y
        clip_x, clip_y, width, height = self._clip
        x, y = cos * x - sin * y + left - clip_x, sin * x + cos * y + top - clip_y
        return np.asarray((np.minimum(x, y) > -reach) & (np.maximum(x - width, y - height) < reach))


def slant_of(text: Text) -> float:
    """Return how many units to the right a text's shear moves a point for each unit downward."""
    return text.shear / (text.scale[1] or 1)


def _index_of(layout: Layout, text: Text) -> int:
    """Return the index of the first character that is not yet revealed."""
    bounds = character_bounds(layout.text)
    return bounds[min(max(text.visible_characters or 0, 0), len(bounds) - 1)]


def _as_opaque_as(color: Rgba, other: Rgba) -> Rgba:
    return color[0], color[1], color[2], (color[3] * other[3] + 127) // 255


def _facts(sprite: Sprite) -> tuple[float, ...]:
    texture, left, top, width, height, source, flags, is_colored = sprite
    return (texture.id if texture else 0, left, top, width, height, *source, flags, is_colored)


def _motion(
    clusters: NDArray[Any], time: NDArray[Any], wave: NDArray[Any], shake: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return how many ems [wave] and [shake] move each glyph. It depends only on the time and the index."""
    noise = (clusters.astype(np.uint32) << 16) + (time * _SHAKES_A_SECOND % 65536).astype(np.uint32)
    for _ in range(3):
        noise = (noise ^ noise >> 15) * np.uint32(0x9E3779B1)
    across, down = (shake * _SHAKE_REACH * (part / 127.5 - 1) for part in (noise >> 24, noise >> 16 & 255))
    return across, down + wave * _WAVE_HEIGHT * np.sin(clusters * _WAVE_STEP - time * _WAVE_SPEED)
