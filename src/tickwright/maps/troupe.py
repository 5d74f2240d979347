"""Animating the sprites of a map's tile objects, all of one tile together."""

from __future__ import annotations

import math
from collections.abc import Iterable

from msgspec.structs import replace

from tickwright.assets.image import Image
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.style import Style
from tickwright.maps.map_object import MapObject
from tickwright.maps.palette import Cycle, Palette
from tickwright.world.world import World


class Troupe:
    """Sprites that show the same frame of one animation. One whose picture the game replaces leaves."""

    def __init__(self, world: World, palette: Palette, cycle: Cycle, shown: object) -> None:
        self.sprites: list[Sprite] = []
        self._world, self._palette, self._cycle, self._shown = world, palette, cycle, shown

    def show(self, milliseconds: float) -> float:
        """Show the frame of a time, and return the time of the next change."""
        gid, due = self._cycle.at(milliseconds)
        if (image := self._palette.kind(gid).image) is not self._shown:
            self._turn_to(image)
        return due if self.sprites else math.inf

    def _turn_to(self, image: Image) -> None:
        store, staying = self._world.subsystem(SpriteStore), []
        rows: dict[Style, list[int]] = {}
        for sprite in self.sprites:
            entity = sprite._attached_to
            if entity is not None and entity.is_alive and entity._world is self._world:
                style = store.styles.view[entity._row]
                if style.image is self._shown:
                    rows.setdefault(style, []).append(entity._row)
                    staying.append(sprite)
        for style, alike in rows.items():
            store.restyle_alike(alike, replace(style, image=image))
        self.sprites, self._shown = staying, image


def troupes_of(world: World, objects: Iterable[MapObject]) -> list[Troupe]:
    """Group those tile objects that have a sprite and an animation."""
    troupes: dict[tuple[object, ...], Troupe] = {}
    for each in objects:
        palette, sprite = each._layer._palette, each._sprite
        if sprite and sprite._attached_to and (cycle := palette.kind(each._placed.data.cell).cycle):
            if (key := (cycle, id(sprite.image))) not in troupes:
                troupes[key] = Troupe(world, palette, cycle, sprite.image)
            troupes[key].sprites.append(sprite)
    return list(troupes.values())
