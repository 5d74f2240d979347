"""Animating a map's tile objects. The sprites of one tile change together."""

from __future__ import annotations

import math
from collections.abc import Iterable

from msgspec.structs import replace

from tickwright.assets.image import Image
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.style import Style
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.palette import Cycle, Palette
from tickwright.world.component import entity_of
from tickwright.world.entity import row_of, world_of
from tickwright.world.world import World


class TileAnimation:
    """Sprites that show the same frame of one animation. One whose picture the game replaces is dropped."""

    def __init__(self, world: World, palette: Palette, cycle: Cycle, shown: object) -> None:
        self.sprites: list[Sprite] = []
        self._world, self._palette, self._cycle, self._shown = world, palette, cycle, shown

    def show(self, milliseconds: float) -> float:
        """Show the frame of a time, and return the time of the next change."""
        gid, due = self._cycle.at(milliseconds)
        if (image := self._palette.kind(gid).image) is not self._shown:
            self._change_to(image)
        return due if self.sprites else math.inf

    def _change_to(self, image: Image) -> None:
        store, staying = self._world.subsystem(SpriteStore), []
        rows: dict[Style, list[int]] = {}
        for sprite in self.sprites:
            entity = entity_of(sprite)
            if entity is not None and entity.is_alive and world_of(entity) is self._world:
                style = store.styles.view[row_of(entity)]
                if style.image is self._shown:
                    rows.setdefault(style, []).append(row_of(entity))
                    staying.append(sprite)
        for style, alike in rows.items():
            store.restyle_alike(alike, replace(style, image=image))
        self.sprites, self._shown = staying, image


def animations_of(world: World, objects: Iterable[MapObject]) -> list[TileAnimation]:
    """Group those tile objects that have a sprite and an animation."""
    groups: dict[tuple[object, ...], TileAnimation] = {}
    for each in objects:
        palette, sprite = each._layer._palette, each._sprite
        if sprite and entity_of(sprite) and (cycle := palette.kind(each._prepared.data.cell).cycle):
            if (key := (cycle, id(sprite.image))) not in groups:
                groups[key] = TileAnimation(world, palette, cycle, sprite.image)
            groups[key].sprites.append(sprite)
    return list(groups.values())
