"""Tiled maps. `tiled` reads the files, `prepared` makes an asset of them, and `scene` puts that to work.

The classes here are what game code sees.
"""

from tickwright.maps.layer import MapLayer
from tickwright.maps.map_object import MapObject
from tickwright.maps.tile import Tile
from tickwright.maps.tile_map import TileMap

__all__ = ["MapLayer", "MapObject", "Tile", "TileMap"]
