"""What a cell of a map holds."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tickwright.maps.tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, Properties


@dataclass(frozen=True, slots=True)
class Tile:
    """A tile of a tileset, and how it is flipped. Read one from a layer, or get one from `TileMap.tile`.

    Two are equal when they are the same tile flipped in the same way.
    """

    tileset: str
    """The name of its tileset."""
    id: int
    """Its number in that tileset, as Tiled shows it."""
    class_name: str = field(compare=False)
    properties: Properties = field(compare=False, repr=False)
    """Its custom properties, over those of its tileset."""
    _cell: int = field(repr=False)
    _takes_gids: bool = field(default=True, compare=False, repr=False)

    @property
    def gid(self) -> int:
        """Its number in the map, as the map's file has it, without the flips.

        Only Tiled counts from 1. In any other map it is the number that a layer's `cells` has.
        """
        return (self._cell & GID_MASK) - (not self._takes_gids)

    @property
    def flip_x(self) -> bool:
        """Whether left and right are swapped."""
        return bool(self._cell & FLIP_X)

    @property
    def flip_y(self) -> bool:
        """Whether top and bottom are swapped."""
        return bool(self._cell & FLIP_Y)

    @property
    def flip_diagonal(self) -> bool:
        """Whether its axes are swapped before the other flips. On a hexagonal map it turns by 60 degrees."""
        return bool(self._cell & FLIP_DIAGONAL)

    def flipped(self, *, x: bool = False, y: bool = False, diagonal: bool = False) -> Tile:
        """Return the same tile with these flips toggled."""
        return replace(self, _cell=self._cell ^ (FLIP_X * x | FLIP_Y * y | FLIP_DIAGONAL * diagonal))
