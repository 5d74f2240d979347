"""Maps. `tiled` and `ldtk` read the files, `prepared` makes an asset of them, and `scene` puts that to work.

The classes here are what game code sees.
"""

from tickwright.maps.autotile.autotiler import Autotiler
from tickwright.maps.layer import MapLayer
from tickwright.maps.map_object import MapObject
from tickwright.maps.tile import Tile
from tickwright.maps.tile_map import TileMap
from tickwright.maps.tiled.model import MapLevel, MapLink

__all__ = ["Autotiler", "MapLayer", "MapLevel", "MapLink", "MapObject", "Tile", "TileMap"]
