"""How large a map may be. Each limit is checked before the memory that it guards is taken."""

MAX_FILE_BYTES = 128 * 1024 * 1024
MAX_IMAGE_BYTES = 1024 * 1024 * 1024  # all the images of a map together, decoded
MAX_CELLS = 4096 * 4096 * 4  # in all the layers of a map together
MAX_LAYER_CELLS = 4096 * 4096
MAX_COORDINATE = 1_000_000  # of a cell, in either direction
MAX_PIXEL = 1e8  # of any position or size
MAX_TILE_SIZE = 16_384
MAX_LAYERS = 1024
MAX_TILESETS = 1024
MAX_TILES = 262_144  # in one tileset
MAX_OBJECTS = 100_000
MAX_POINTS = 10_000  # in one polygon or polyline
MAX_MEMBERS = 10_000  # in one class of a Tiled project, with those of the classes inside it
MAX_ELEMENTS = 2_000_000  # in one XML file, cells aside
MAX_DEPTH = 64  # of groups, and of class properties
