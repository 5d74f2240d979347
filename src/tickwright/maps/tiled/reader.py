"""Reading a map, with the tilesets and templates that it names."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.core.vec2 import Vec2
from tickwright.files.jsonfile import read_json
from tickwright.maps.tiled import limits
from tickwright.maps.tiled.cells import decode_cells, paste
from tickwright.maps.tiled.document import read_document
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.model import (
    CHUNK,
    GID_MASK,
    WHITE,
    Cells,
    ChunkKey,
    LayerData,
    MapData,
    ObjectData,
    TilesetData,
)
from tickwright.maps.tiled.objects import object_fields, read_object
from tickwright.maps.tiled.properties import Project, merge, read_properties
from tickwright.maps.tiled.tilesets import read_image, read_tileset


def read_map(path: Path, root: Path) -> MapData:
    """Read a map, or raise `AssetError`. Paths in its properties become relative to `root`."""
    return _Reader(read_document(path, "map", root), root).read()


def read_cells(path: Path, root: Path) -> list[dict[ChunkKey, Cells]]:
    """Read only the cells of a map's tile layers, the lowest first. It opens no tileset or template."""
    fields = read_document(path, "map", root)
    return _Reader(fields, root).cells_in(fields)


def read_tileset_file(path: Path, root: Path) -> tuple[TilesetData, list[Path]]:
    """Read a tileset that has a file of its own, and return it with the files that it was read from."""
    files = [path]
    return read_tileset(read_document(path, "tileset", root), _open_project(root, files)), files


def _open_project(root: Path, files: list[Path]) -> Project:
    """Read the Tiled project that is nearest to the first file: beside it, or above it in the game folder."""
    for index, folder in enumerate(files[0].parents):
        if index and not folder.is_relative_to(root):
            break
        for path in sorted(folder.glob("*.tiled-project")):
            files.append(path)
            return Project(root, Element(read_json(path, empty={}, error=AssetError), path, ""))
    return Project(root)


class _Reader:
    def __init__(self, fields: Element, root: Path) -> None:
        self._map = fields
        self._root = root
        self._files = [fields.file]
        self._project = _open_project(root, self._files)
        self._tilesets: list[tuple[int, TilesetData]] = []
        self._templates: dict[Path, ObjectData] = {}
        self._layers: list[LayerData] = []
        self._layer_count = self._cell_count = self._object_count = 0
        self._infinite = fields.flag("infinite")
        self._size = (
            fields.integer("width", 0 if self._infinite else None, 0, limits.MAX_COORDINATE),
            fields.integer("height", 0 if self._infinite else None, 0, limits.MAX_COORDINATE),
        )

    def read(self) -> MapData:
        fields = self._map
        orientation = fields.choice("orientation", ("orthogonal", "isometric", "staggered", "hexagonal"))
        least = 2 if orientation in ("staggered", "hexagonal") else 1
        tile_size = (
            fields.integer("tilewidth", None, least, limits.MAX_TILE_SIZE),
            fields.integer("tileheight", None, least, limits.MAX_TILE_SIZE),
        )
        for values in fields.items("tilesets", limits.MAX_TILESETS):
            self._add_tileset(fields.child(values, "tileset"))
        self._tilesets.sort(key=lambda entry: entry[0])
        self._add_layers(fields, LayerData(), 0)
        hex_side = fields.integer("hexsidelength", 0, 0, limits.MAX_TILE_SIZE)
        return MapData(
            path=fields.file,
            class_name=fields.name("class"),
            orientation=orientation,
            render_order=fields.choice("renderorder", ("right-down", "right-up", "left-down", "left-up")),
            size=self._size,
            tile_size=tile_size,
            infinite=self._infinite,
            hex_side=hex_side if orientation == "hexagonal" else 0,
            stagger_x=fields.choice("staggeraxis", ("y", "x")) == "x",
            stagger_even=fields.choice("staggerindex", ("odd", "even")) == "even",
            parallax_origin=fields.point("parallaxoriginx", "parallaxoriginy"),
            background=fields.color("backgroundcolor"),
            tilesets=tuple(self._tilesets),
            layers=tuple(self._layers),
            properties=read_properties(fields, self._project, fields.name("class")),
            files=tuple(self._files),
        )

    def cells_in(self, owner: Element) -> list[dict[ChunkKey, Cells]]:
        found = []
        for values in owner.items("layers", limits.MAX_LAYERS):
            fields = self._map.child(values, f"layer {owner.child(values, 'a layer').name('name')!r}")
            kind = fields.choice("type", ("tilelayer", "objectgroup", "imagelayer", "group"))
            found += [self._read_chunks(fields)] if kind == "tilelayer" else self.cells_in(fields)
        return found

    def _open(self, user: Element, key: str, kind: str) -> Element:
        path = user.path(key)
        try:
            document = read_document(path, kind, self._root)
        except AssetError as error:
            raise AssetError(f"{error} (a {kind} of {user.file})") from None
        self._files.append(path)
        return document

    def _add_tileset(self, entry: Element) -> None:
        first = entry.integer("firstgid", None, 1, GID_MASK)
        if any(first == taken for taken, _ in self._tilesets):
            raise entry.error(f"two tilesets have the 'firstgid' {first}")
        if entry.text("source"):
            fields = self._open(entry, "source", "tileset")
        else:
            fields = self._map.child(entry.values, f"tileset {entry.text('name')!r}")
        self._tilesets.append((first, read_tileset(fields, self._project)))

    def _add_layers(self, owner: Element, group: LayerData, depth: int) -> None:
        if depth > limits.MAX_DEPTH:
            raise self._map.error(f"groups are nested more than {limits.MAX_DEPTH} deep")
        for values in owner.items("layers"):
            self._layer_count += 1
            if self._layer_count > limits.MAX_LAYERS:
                raise self._map.error(f"it has more than {limits.MAX_LAYERS:,} layers")
            name = owner.child(values, "a layer").name("name")
            fields = self._map.child(values, f"layer {name!r}")
            layer = self._read_common(fields, group, depth)
            fields.text("type", None)
            match fields.choice("type", ("tilelayer", "objectgroup", "imagelayer", "group")):
                case "group":
                    self._add_layers(fields, layer, depth + 1)
                    continue
                case "tilelayer":
                    layer = replace(layer, kind="tiles", chunks=MappingProxyType(self._read_chunks(fields)))
                case "objectgroup":
                    top_down = fields.choice("draworder", ("topdown", "index")) == "topdown"
                    layer = replace(layer, objects=self._read_objects(fields), top_down=top_down)
                case _:
                    repeat = fields.flag("repeatx"), fields.flag("repeaty")
                    layer = replace(layer, kind="image", image=read_image(fields), repeat=repeat)
                    if "offsetx" not in fields and "offsety" not in fields:  # as Tiled 0.14 saved it
                        layer = replace(layer, offset=layer.offset + fields.point("x", "y"))
            self._layers.append(layer)

    def _read_common(self, fields: Element, group: LayerData, depth: int) -> LayerData:
        name, tint = fields.name("name"), fields.color("tintcolor") or WHITE
        parallax = fields.point("parallaxx", "parallaxy", 1.0)
        return LayerData(
            name=name,
            path=f"{group.path}/{name}" if depth else name,
            class_name=fields.name("class"),
            visible=fields.flag("visible", True) and group.visible,
            opacity=min(1.0, max(0.0, fields.number("opacity", 1.0))) * group.opacity,
            tint=Color(*(round(a * b / 255) for a, b in zip(tint, group.tint, strict=True))),
            offset=group.offset + fields.point("offsetx", "offsety"),
            parallax=Vec2(group.parallax.x * parallax.x, group.parallax.y * parallax.y),
            additive=fields.text("mode") == "add",
            properties=merge(group.properties, read_properties(fields, self._project, fields.name("class"))),
        )

    def _read_chunks(self, layer: Element) -> dict[ChunkKey, Cells]:
        chunks: dict[ChunkKey, Cells] = {}
        data, reach = layer.values.get("data"), limits.MAX_COORDINATE
        if "chunks" in layer:
            blocks = [layer.child(values, "a chunk") for values in layer.items("chunks")]
        elif self._infinite and (not data or (isinstance(data, str) and data.isspace())):
            blocks = []
        else:
            blocks = [layer]
        for block in blocks:
            width = block.integer("width", self._size[0] if block is layer else None, 0, reach)
            height = block.integer("height", self._size[1] if block is layer else None, 0, reach)
            if width * height > limits.MAX_LAYER_CELLS:
                raise block.error(
                    f"{width}x{height} is more than the limit of {limits.MAX_LAYER_CELLS:,} cells"
                )
            x, y = block.integer("x", 0, -reach, reach), block.integer("y", 0, -reach, reach)
            before = len(chunks)
            paste(chunks, decode_cells(layer, block, width, height), x, y)
            self._cell_count += max(width * height, (len(chunks) - before) * CHUNK * CHUNK)
            if self._cell_count > limits.MAX_CELLS:
                raise self._map.error(f"its layers hold more than {limits.MAX_CELLS:,} cells together")
        for cells in chunks.values():
            cells[cells & GID_MASK == 0] = 0  # flips left behind on an empty cell
            cells.flags.writeable = False
        return {key: cells for key, cells in chunks.items() if cells.any()}

    def _read_objects(self, layer: Element) -> tuple[ObjectData, ...]:
        entries = layer.items("objects")
        self._object_count += len(entries)
        if self._object_count > limits.MAX_OBJECTS:
            raise self._map.error(f"it has more than {limits.MAX_OBJECTS:,} objects")
        objects = []
        for values in entries:
            fields = object_fields(layer, values)
            template = self._template(fields) if fields.text("template") else None
            objects.append(read_object(fields, self._project, template))
        return tuple(objects)

    def _template(self, user: Element) -> ObjectData:
        """Return the object of a template, with its tile renumbered as the map numbers it."""
        path = user.path("template")
        if path not in self._templates:
            document = self._open(user, "template", "template")
            template = read_object(document.child(document.values.get("object"), "object"), self._project)
            if template.cell:
                entry = document.child(document.values.get("tileset"), "tileset")
                first = entry.integer("firstgid", 1, 1, template.cell & GID_MASK)
                template = replace(template, cell=template.cell - first + self._first_gid(entry))
            self._templates[path] = template
        return self._templates[path]

    def _first_gid(self, entry: Element) -> int:
        """Find a template's tileset among the map's, or add it beyond the reach of the others."""
        path = entry.path("source")
        for first, tileset in self._tilesets:
            if tileset.path == path:
                return first
        first = (self._tilesets[-1][0] if self._tilesets else 1) + limits.MAX_TILES
        if first + limits.MAX_TILES > GID_MASK:
            raise entry.error("the map has no tile numbers left for this tileset")
        self._tilesets.append((first, read_tileset(self._open(entry, "source", "tileset"), self._project)))
        return first
