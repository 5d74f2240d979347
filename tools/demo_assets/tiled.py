"""Writing Tiled's tilesets and maps."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tools.demo_assets.canvas import Picture, grid, save
from tools.demo_assets.details import Tile
from tools.demo_assets.layout import SIZE, Cell, Layout, Thing

_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
_COLUMNS = 16
# Each band of the backdrop: its top on the screen, and how fast it passes sideways and upwards.
BANDS = {"sky": (0, 0, 0), "mountains": (92, 0.08, 0.04), "far": (146, 0.22, 0.1), "near": (150, 0.45, 0.22)}


def add(parent: Element, tag: str, **attributes: object) -> Element:
    texts = {
        key: f"{value:g}" if isinstance(value, float) else str(value) for key, value in attributes.items()
    }
    return SubElement(parent, tag, texts)


def describe(element: Element, properties: Mapping[str, object]) -> None:
    holder = add(element, "properties") if properties else element
    for name, value in properties.items():
        kind = "color" if str(value).startswith("#") else _TYPES[type(value)]
        text = str(value).lower() if kind == "bool" else value
        add(holder, "property", name=name, type=kind, value=text)


def write(root: Element, path: Path) -> None:
    indent(root, " ")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n', newline="\n")


class Tilesets:
    """The tilesets that all maps share. `gids` gives a tile's number by its name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.gids: dict[str, int] = {}
        self.sizes: dict[str, tuple[int, int]] = {}
        self.firsts: dict[str, int] = {}
        self._next = 1

    def add_sheet(self, name: str, tiles: Mapping[str, Tile]) -> None:
        sheet = grid([frame for tile in tiles.values() for frame in tile.frames], _COLUMNS)
        save(sheet, self.folder / f"art/{name}.png")
        first = self._next
        root = self._begin(name, (SIZE, SIZE), _COLUMNS * sheet.height // SIZE, _COLUMNS)
        add(root, "image", source=f"../art/{name}.png", width=sheet.width, height=sheet.height)
        number = 0
        for key, tile in tiles.items():
            self.gids[key], self.sizes[key] = first + number, (SIZE, SIZE)
            if tile.shape or tile.duration:
                element = add(root, "tile", id=number)
                describe(element, tile.properties)
            if tile.shape:
                holder = add(add(element, "objectgroup"), "object", id=1, x=0, y=0)
                add(holder, "polygon", points=" ".join(f"{x},{y}" for x, y in tile.shape))
            if tile.duration:
                animation = add(element, "animation")
                for frame in range(len(tile.frames)):
                    add(animation, "frame", tileid=number + frame, duration=tile.duration)
            number += len(tile.frames)
        write(root, self.folder / f"maps/{name}.tsx")

    def add_collection(self, name: str, pictures: Mapping[str, Picture]) -> None:
        """Add pictures of any size."""
        first = self._next
        widths, heights = zip(*(picture.size for picture in pictures.values()), strict=True)
        root = self._begin(name, (max(widths), max(heights)), len(pictures), 0)
        for number, (key, picture) in enumerate(pictures.items()):
            self.gids[key], self.sizes[key] = first + number, picture.size
            file = f"art/{name}/{key.replace(' ', '-')}.png"
            save(picture, self.folder / file)
            element = add(root, "tile", id=number)
            add(element, "image", source=f"../{file}", width=picture.width, height=picture.height)
        write(root, self.folder / f"maps/{name}.tsx")

    def _begin(self, name: str, size: tuple[int, int], count: int, columns: int) -> Element:
        self.firsts[name] = self._next
        self._next += count
        shape = {"tilewidth": size[0], "tileheight": size[1], "tilecount": count, "columns": columns}
        return add(Element(""), "tileset", version="1.8", name=name, **shape)


class MapWriter:
    """Writes one level. The unlit layers lie below and above all lit ones, so lighting takes one pass.

    The scene's props have sprite layer -25, behind the ground, and its unlit actors have 0.
    """

    def __init__(self, level: Layout, tilesets: Tilesets) -> None:
        self._level, self._tilesets = level, tilesets
        self._layers = self._objects = 0
        self._root = add(
            Element(""),
            "map",
            version="1.8",
            orientation="orthogonal",
            renderorder="right-down",
            width=level.width,
            height=level.height,
            tilewidth=SIZE,
            tileheight=SIZE,
            infinite=0,
            parallaxoriginx=240,
            parallaxoriginy=level.height * SIZE - 135,
        )
        for name, first in tilesets.firsts.items():
            add(self._root, "tileset", firstgid=first, source=f"{name}.tsx")

    def write(self, bands: Mapping[str, Picture], ground: dict[Cell, str], walls: dict[Cell, str]) -> None:
        level = self._level
        for name, picture in bands.items():
            self._band(name, picture)
            if name == "sky":
                self._things(self._layer("objectgroup", "Stars", (0, 0), unlit=True), _stars(level))
        self._cells("Walls", walls)
        scenery = [thing for thing in level.things if not thing.size]
        self._things(self._layer("objectgroup", "Scenery", scenery=True), scenery)
        self._cells("Ground", ground | level.planks, solid=True)
        self._cells("Plants", _plants(level), draw_layer=-10)
        self._cells("Dangers", level.unlit, unlit=True, draw_layer=10)
        self._things(self._layer("objectgroup", "Hazards"), [thing for thing in level.things if thing.size])
        edges = self._layer("objectgroup", "Edges", solid=True)
        for x in (-1, level.width):
            self._object(edges, x=x * SIZE, y=-10 * SIZE, width=SIZE, height=(level.height + 10) * SIZE)
        route = self._layer("objectgroup", "Autoplay")
        route.attrib |= {"visible": "0", "draworder": "index"}
        for move, column, row in level.route:
            point = self._object(route, x=column * SIZE, y=row * SIZE)
            describe(point, {"move": move})
            add(point, "point")
        self._root.attrib |= {"nextlayerid": str(self._layers + 1), "nextobjectid": str(self._objects + 1)}
        write(self._root, self._tilesets.folder / f"maps/{level.name}.tmx")

    def _layer(
        self, tag: str, name: str, parallax: tuple[float, float] | None = None, **properties: object
    ) -> Element:
        self._layers += 1
        rates = {"parallaxx": parallax[0], "parallaxy": parallax[1]} if parallax else {}
        layer = add(self._root, tag, id=self._layers, name=name, **rates)
        describe(layer, properties)
        return layer

    def _band(self, name: str, picture: Picture) -> None:
        top, across, down = BANDS[name]
        file = f"art/{self._level.name}/{name}.png"
        save(picture, self._tilesets.folder / file)
        layer = self._layer("imagelayer", name.title(), (across, down), unlit=True)
        layer.attrib |= {
            "offsetx": "0",
            "offsety": str(self._level.height * SIZE - 270 + top),
            "repeatx": "1",
        }
        add(layer, "image", source=f"../{file}", width=picture.width, height=picture.height)

    def _cells(self, name: str, cells: Mapping[Cell, str], **properties: object) -> None:
        level, gids = self._level, self._tilesets.gids
        layer = self._layer("layer", name, None, **properties)
        layer.attrib |= {"width": str(level.width), "height": str(level.height)}
        rows = (
            ",".join(str(gids[cells[x, y]]) if (x, y) in cells else "0" for x in range(level.width))
            for y in range(level.height)
        )
        add(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"

    def _object(self, layer: Element, **attributes: object) -> Element:
        self._objects += 1
        return add(layer, "object", id=self._objects, **attributes)

    def _things(self, layer: Element, things: list[Thing]) -> None:
        layer.set("draworder", "index")
        for thing in things:
            x, y = round(thing.x * SIZE), round(thing.y * SIZE)
            if thing.size:
                width, height = (round(side * SIZE) for side in thing.size)
                self._object(
                    layer, name=thing.kind.lower(), type=thing.kind, x=x, y=y, width=width, height=height
                )
            else:
                (width, height), gid = self._tilesets.sizes[thing.kind], self._tilesets.gids[thing.kind]
                self._object(layer, gid=gid, x=x - width // 2, y=y, width=width, height=height)


def _stars(level: Layout) -> list[Thing]:
    places = ((2, 3.6), (9.5, 1.8), (11, 5.2), (14.5, 3), (18, 1.6), (19.5, 4.6), (28.6, 2.6))
    return [Thing(f"star {n % 2}", x, level.height - 270 / SIZE + y) for n, (x, y) in enumerate(places)]


def _plants(level: Layout) -> dict[Cell, str]:
    """Sow grass on level earth, and hang vines under roofs."""
    random, plants = Random(7), {}
    for (x, y), ground in sorted(level.ground.items()):
        is_level = ground.left == ground.right and (x, y - 1) not in level.ground
        if is_level and random.random() < (0.3 if ground.is_stone else 0.9):
            plants[x, y - 1] = f"grass {random.randrange(6)}"
        if y + 1 < level.height and (x, y + 1) not in level.ground and random.random() < 0.7:
            plants[x, y + 1] = f"vine {random.randrange(2)}"
    return plants
