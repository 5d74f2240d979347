"""Tiled maps: read, drawn, collided with and turned into entities."""

from tickwright.maps.layer import MapLayer
from tickwright.maps.map_object import MapObject
from tickwright.maps.tile import Tile
from tickwright.maps.tile_map import TileMap

__all__ = ["MapLayer", "MapObject", "Tile", "TileMap"]
