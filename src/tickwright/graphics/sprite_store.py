"""The columns that hold a scene's sprites, and how they are published in a frame."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from tickwright.assets.image import NO_TRIM, Image, source_of, texture_of, trim_of
from tickwright.assets.store import SceneAssets
from tickwright.core.errors import AssetError, suggest
from tickwright.frame.looks import FLIP_X, FLIP_Y, HIDDEN, LOOK, RAW_LOOK, Y_SORT, Looks
from tickwright.frame.packet import Floats, Sprites
from tickwright.frame.resources import Texture
from tickwright.graphics.sprite_effects import SpriteEffects
from tickwright.graphics.style import PICTURE, PLAIN_SIZE, RECORD, SIZE_AT, Style
from tickwright.state.keepers import run_starts
from tickwright.state.kept import InMemory, Kept, Saved, Stage, restores
from tickwright.world.column import NO_ROWS, Column, Rows, count_of, gather, indices_of, rows_from
from tickwright.world.subsystem import Subsystem

SWITCHES = {"flip_x": FLIP_X, "flip_y": FLIP_Y, "visible": HIDDEN}
_LOOK_FIELDS = {"color": "tint", "size": "size", "pivot": "pivot", "layer": "layer"}
_MAX_RECORDS = 4096
_KEPT_LOOK = LOOK[[name for name in LOOK.names or () if name != "texture"]]
"""A texture's id holds only in the process that loaded it."""


@lru_cache(maxsize=4)
def _unscaled(count: int) -> Floats:
    """Return scales of 1. They are read-only, so they cross to the window once and not in every frame."""
    scales = np.ones((count, 2), np.float32)
    scales.flags.writeable = False
    return scales


class SpriteStore(Subsystem):
    """A sprite is a row of `looks`, as the renderer wants it, and the `Style` that it came from.

    Opacity, trim and animation frames have columns of their own, made on first use. Publishing folds them
    into a copy of the looks, which is reused until a sprite changes, comes or goes.
    """

    declared_state = (Kept("is exposed", "_is_exposed", bool), Kept("textures", "_textures"))

    def on_open(self) -> None:
        self.looks = self._world.column("sprite look", RAW_LOOK, kept=_KEPT_LOOK)
        self.styles = self._world.column("sprite style", object)
        self.records: dict[Style, bytes] = {}
        """The packed look of each style that needs no other column, so that spawning it is one write."""
        self.opacities: Column | None = None
        self.trims: Column | None = None
        self.frames: Column | None = None
        """The image that an animator shows in place of the style's, or None."""
        self.switches: dict[int, Column] = {}
        """Flags that a batch has asked for as booleans. They override the looks' own."""
        self.is_stale = True
        self.has_y_sort = False
        """Whether any sprite had `y_sort` when they were last published."""
        self._is_exposed = False
        self._version = -1
        self._kept: dict[int, Texture] = {}
        self._made: dict[int, Texture] = {}
        """The textures of images that the game made, which are held only while a sprite shows them."""
        self._made_before = 0
        self._rows: Rows = NO_ROWS
        self._sorted_by: NDArray[np.intp] | None = None
        """For each published row, the row by whose y it sorts. None while each sorts by its own."""
        self._published: tuple[Looks, tuple[Texture, ...]] = (np.zeros(0, LOOK), ())
        self._assets = self._world.resource(SceneAssets)
        self._assets.on_reload.append(self._reloaded)

    def on_close(self) -> None:
        self._kept, self._made, self._published = {}, {}, (np.zeros(0, LOOK), ())

    def write(self, rows: slice, style: Style) -> None:
        """Give new rows a style."""
        image, has_effects = self._image_of(style), style.has_effects
        if has_effects:
            self._world.subsystem(SpriteEffects).write(rows, style)
        record = RECORD.pack(
            *self._picture(image, style), *style.pivot, *style.color, style.layer, style.flags
        )
        if rows.stop - rows.start == 1:
            self.looks.raw[rows.start * RECORD.size : rows.stop * RECORD.size] = record
        else:
            self.looks.array[rows] = np.void(record)
        self.styles.array[rows] = style if style.material is None else replace(style, material=None)
        trim = NO_TRIM if image is None else trim_of(image)
        if trim != NO_TRIM:
            self.trim_column().array[rows] = trim
        if style.opacity != 1:
            self.opacity_column().array[rows] = style.opacity
        for flag, column in self.switches.items():
            column.array[rows] = bool(style.flags & flag) != (flag == HIDDEN)
        if trim == NO_TRIM and style.opacity == 1 and not (has_effects or style.flags & sum(self.switches)):
            if len(self.records) >= _MAX_RECORDS:
                self.records.clear()
            if not isinstance(style.image, Image):
                self.records[style] = record

    def restyle(self, row: int, style: Style, *, resize: bool = False) -> None:
        """Change a row's image or region. Its size follows if the style has none, or with `resize`."""
        self._restyle([row], style, (self.frames and self.frames.view[row]) or self._image_of(style), resize)

    def restyle_alike(self, rows: list[int], style: Style) -> None:
        """Do as `restyle` does for rows that get the same style."""
        if self.frames:
            for row in [row for row in rows if self.frames.view[row]]:
                self.restyle(row, style)
            rows = [row for row in rows if not self.frames.view[row]]
        self._restyle(rows, style, self._image_of(style), False)

    def _restyle(self, rows: list[int], style: Style, image: Image | None, resize: bool) -> None:
        packed = PICTURE.pack(*self._picture(image, style))
        if style.size is not None and not resize:
            packed = packed[:SIZE_AT]
        looks, styles = self.looks.raw, self.styles.view
        sized = self.sized_column().view if self.frames else None
        for row in rows:
            looks[row * RECORD.size : row * RECORD.size + len(packed)] = packed
            styles[row] = style
            if sized is not None:
                sized[row] = style.size is not None
        trim = NO_TRIM if image is None else trim_of(image)
        if self.trims or trim != NO_TRIM:
            self.trim_column().array[rows] = trim
        self.is_stale = True

    def show_frame(self, row: int, frame: Image | None) -> None:
        """Show an animation's frame in place of a row's own image, or with None its own image again."""
        self.frame_column().view[row] = frame
        if frame is not None:
            self.keep(texture_of(frame))
        if (style := self.styles.view[row]) is not None:
            self.restyle(row, style)

    def clear(self, row: int) -> None:
        """Put back the defaults of a row whose entity lives on without its sprite."""
        for column, default in ((self.opacities, 1.0), (self.trims, NO_TRIM), (self.frames, None)):
            if column:
                column.array[row] = default
        for flag, column in self.switches.items():
            column.array[row] = flag == HIDDEN
        if effects := self.effects:
            effects.clear(row)
        self.styles.view[row] = None
        self.looks.raw[row * RECORD.size : (row + 1) * RECORD.size] = bytes(RECORD.size)

    @property
    def effects(self) -> SpriteEffects | None:
        """The columns of flashes and materials, if a sprite has needed them."""
        return self._world.subsystems.get(SpriteEffects)  # type: ignore[return-value]

    def opacity_column(self) -> Column:
        self.opacities = self.opacities or self._world.column("sprite opacity", np.float64, (), 1.0)
        return self.opacities

    def trim_column(self) -> Column:
        self.trims = self.trims or self._world.column("sprite trim", np.float32, (4,), NO_TRIM)
        return self.trims

    def frame_column(self) -> Column:
        self.frames = self.frames or self._world.column("sprite frame", object, kept=False)
        return self.frames

    def sized_column(self) -> Column:
        """Return, for animated rows, whether the sprite has a size of its own and not the frame's."""
        return self._world.column("sprite sized", np.bool_)

    def expose(self, field: str) -> NDArray[Any]:
        """Return a field of every row. As writes to it go unnoticed, looks are then published each frame."""
        fields = (*_LOOK_FIELDS, "opacity", *SWITCHES, "flash", "flash_color")
        if field not in fields:
            raise KeyError(
                f"Sprite has no column {field!r}; it has {', '.join(fields)}.{suggest(field, fields)}"
            )
        if field == "flash":
            return self._world.subsystem(SpriteEffects).flashes.array
        self._is_exposed = True
        if field == "flash_color":
            return self._world.subsystem(SpriteEffects).flash_colors.array
        looks = self.looks.array.view(LOOK)
        if field in _LOOK_FIELDS:
            return looks[_LOOK_FIELDS[field]]
        if field == "opacity":
            return self.opacity_column().array
        flag = SWITCHES[field]
        if flag not in self.switches:
            column = self.switches[flag] = self._world.column(f"sprite {field}", np.bool_, (), flag == HIDDEN)
            column.array[:] = (looks["flags"] & flag != 0) != (flag == HIDDEN)
            self.records.clear()
        return self.switches[flag].array

    def keep(self, texture: Texture) -> None:
        """Hold a texture as long as the scene, or until a file is reloaded."""
        self._kept[texture.id] = texture

    def item(self, rows: Rows) -> Sprites | None:
        """Return the visible sprites among some rows, as an item of the packet."""
        if has_changed := self.is_stale or self._is_exposed or self._version != self._world.version:
            self._compose(rows)
        looks, textures = self._published
        if not len(looks):
            return None
        positions, rotations, scales, shears = self._world.drawn(self._rows)
        single, by = np.float32, self._sorted_by
        item = Sprites(positions.astype(single), looks, textures, rotations.astype(single))
        item.scales = scales.astype(single) if self._world.is_scaled else _unscaled(len(looks))
        if shears is not None:
            item.shears = shears.astype(single)
        if by is not None:
            item.sort_ys = self._world.drawn(by).positions[:, 1].astype(single)
        if effects := self.effects:
            effects.add_to(item, self._rows, has_changed)
        return item

    def sort_roots(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return, for each row, the nearest one at or above it whose sprite has `y_sort`, or else -1."""
        flags, roots = self.looks.array.view(LOOK)["flags"], rows.copy()
        seeking = np.arange(len(rows))
        while len(seeking := seeking[flags[roots[seeking]] & Y_SORT == 0]):
            roots[seeking] = self._world.parents.array[roots[seeking]]
            seeking = seeking[roots[seeking] >= 0]
        return roots

    def _image_of(self, style: Style) -> Image | None:
        if style.image is None:
            return None
        image = self._assets.image(style.image)
        return image if style.region is None else image.region(style.region)

    def _picture(self, image: Image | None, style: Style) -> tuple[float, ...]:
        if image is None:
            return 0, 0, 0, 0, 0, *(style.size or PLAIN_SIZE)
        texture = texture_of(image)
        if isinstance(style.image, str):
            self._kept[texture.id] = texture
        elif texture.id not in self._kept and texture.id not in self._made:
            if len(self._made) > 2 * self._made_before + 8:
                self._drop_unused()
            self._made[texture.id] = texture
        return texture.id, *source_of(image), *(style.size or (image.width, image.height))

    def _drop_unused(self) -> None:
        """Let go of images that the game made and no sprite shows any more."""
        used = self._world.used
        alive = self._world.archetype_ids.array[:used] != 0
        self.styles.array[:used][~alive] = None
        shown = set(np.unique(self.looks.array.view(LOOK)["texture"][:used][alive]).tolist())
        self._made = {key: texture for key, texture in self._made.items() if key in shown}
        self._made_before = len(self._made)

    def _compose(self, rows: Rows) -> None:
        self.is_stale, self._version = False, self._world.version
        if len(self._made) > self._made_before:
            self._drop_unused()
        if effects := self.effects:
            effects.drop_unused()
        flags = np.frombuffer(self.looks.raw, LOOK)["flags"][rows]
        self.has_y_sort = bool(np.count_nonzero(flags & Y_SORT))
        shown = gather(self.switches[HIDDEN].array, rows) if HIDDEN in self.switches else flags & HIDDEN == 0
        if np.count_nonzero(shown) < len(shown):
            rows = rows_from(indices_of(rows)[shown])
        self._rows, self._sorted_by = rows, None
        grouped = self._group_by_root() if self.has_y_sort and self._world.child_count else None
        rows = self._rows
        records = gather(self.looks.array, rows)
        looks = np.frombuffer(records.copy() if isinstance(rows, slice) else records, LOOK)
        if count_of(rows):
            self._fold_in(looks, rows)
        if grouped is not None:
            looks["flags"][grouped] |= Y_SORT
        looks.flags.writeable = False
        self._published = looks, (*self._kept.values(), *self._made.values())

    def _group_by_root(self) -> NDArray[np.bool_]:
        """Order sprites by their sort roots, so that each group stays together. Tell which have a root."""
        rows = indices_of(self._rows)
        roots = self.sort_roots(rows)
        by = np.where(roots < 0, rows, roots)
        order = by.argsort(kind="stable")
        if (by != rows).any():
            self._rows, self._sorted_by = rows[order], by[order]
        return roots[order] >= 0

    def _fold_in(self, looks: Looks, rows: Rows) -> None:
        flags = looks["flags"]
        for flag, column in self.switches.items():
            flags &= np.uint32(0xFFFFFFFF ^ flag)
            if flag != HIDDEN:
                flags |= gather(column.array, rows) * np.uint32(flag)
        if self.opacities:
            alphas = looks["tint"][:, 3]
            alphas[:] = alphas * np.fmin(np.fmax(gather(self.opacities.array, rows), 0.0), 1.0) + 0.5
        if self.trims:
            trims = gather(self.trims.array, rows)
            for axis, flag in enumerate((FLIP_X, FLIP_Y)):
                start, share = trims[:, axis], trims[:, axis + 2]
                start = np.where(flags & flag, 1 - start - share, start)
                looks["size"][:, axis] *= share
                looks["pivot"][:, axis] = (looks["pivot"][:, axis] - start) / np.maximum(share, 1e-6)

    def _reloaded(self, _asset: object) -> None:
        before = self._kept | self._made
        self.records.clear()
        self._kept = {}
        for row in self._world.archetype_ids.array[: self._world.used].nonzero()[0].tolist():
            if (style := self.styles.view[row]) is not None and (style.image or self.frames):
                try:
                    self.restyle(row, style)
                except (ValueError, AssetError):  # the new file lacks its region, so the old picture stays
                    self.keep(before[int(self.looks.array.view(LOOK)["texture"][row])])
        self._made_before = -1

    @property
    def _textures(self) -> InMemory:
        return InMemory((self._assets.store.reloads, dict(self._kept), dict(self._made)))

    @restores(Stage.PICTURES)
    def _resume(self, saved: Saved) -> None:
        world, textures = self._world, saved["_textures"]
        optional = {"opacity": self.opacity_column, "trim": self.trim_column, "sized": self.sized_column}
        for name, make in optional.items():
            if f"sprite {name}" in world.unclaimed:
                make()
        for field, flag in SWITCHES.items():
            if f"sprite {field}" in world.unclaimed:
                self.switches[flag] = world.column(f"sprite {field}", np.bool_, (), flag == HIDDEN)
        if isinstance(textures, InMemory) and textures.value[0] == self._assets.store.reloads:
            self._kept, self._made = dict(textures.value[1]), dict(textures.value[2])
        else:
            self._find_pictures()

    def _find_pictures(self) -> None:
        """Point the looks at their images as those are now. A size stays unless its image has another."""
        styles, looks = self.styles.array[: self._world.used], self.looks.array.view(LOOK)
        sources, sizes = looks["source"][:, 2:].copy(), looks["size"].copy()
        for start, stop in pairwise([*run_starts(styles).tolist(), len(styles)]):
            if (style := styles[start]) is not None:
                self.restyle_alike(list(range(start, stop)), style)
        is_same = (looks["source"][:, 2:] == sources).all(axis=1)
        looks["size"][is_same] = sizes[is_same]
