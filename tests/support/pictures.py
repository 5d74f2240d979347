"""Packets that show everything a renderer can draw, and small helpers for building others."""

import numpy as np

from tickwright.frame import looks as flag
from tickwright.frame.looks import new_looks
from tickwright.frame.packet import (
    Box,
    CameraView,
    ChunkDraw,
    Circle,
    Light,
    Line,
    Packet,
    Polygon,
    ScenePacket,
    Sprites,
    Stamp,
    Text,
    TextStyle,
)
from tickwright.frame.resources import Chunk, Texture
from tickwright.frame.viewport import Viewport
from tickwright.settings import View

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, BLACK, GOLD = (255, 255, 255, 255), (0, 0, 0, 255), (255, 200, 60, 255)


def floats(values):
    return np.array(values, np.float32)


def packet(*items, size=(32, 32), camera=None, view=None, ratio=1, lit=None, **options):
    """One scene on black. With no camera, world and screen are the same."""
    viewport = Viewport.of(view, *size, ratio)
    scene = ScenePacket([camera or CameraView(*viewport.home)], list(items), **(lit or {}))
    return Packet(viewport, [scene], **{"clear_color": BLACK, **options})


def block(x, y, width, height, color=WHITE, texture=None, **options):
    """A sprite from its top left corner."""
    return Stamp(texture, x, y, width, height, pivot=(0, 0), color=color, **options)


def corners(nearest=True):
    """Red and green above blue and white."""
    return Texture([[RED, GREEN], [BLUE, WHITE]], nearest)


def ball(side=16, nearest=None):
    y, x = (np.mgrid[:side, :side] + 0.5) / side
    alpha = np.clip((0.5 - np.hypot(x - 0.5, y - 0.5)) * side, 0, 1)
    return Texture(np.dstack([x * 255, y * 255, 220 - x * 120, alpha * 255]), nearest)


def sprites(positions, size, texture=None, rotations=None, scales=None, **fields):
    looks = new_looks(len(positions))
    looks["size"], looks["texture"] = size, texture.id if texture else 0
    for name, values in fields.items():
        looks[name] = values
    turns, sizes = (None if column is None else floats(column) for column in (rotations, scales))
    return Sprites(floats(positions), looks, (texture,) if texture else (), turns, sizes)


def tiles(columns, rows, texture, side=16, **fields):
    cells = [(x * side, y * side) for y in range(rows) for x in range(columns)]
    batch = sprites(cells, side, texture, pivot=0, **fields)
    return Chunk(batch.positions, batch.looks, batch.textures)


def _sprites():
    soft, sharp = ball(), ball(nearest=True)
    items = [block(0, 130, 320, 20, (60, 80, 120, 255))]
    items += [Stamp(sharp, 24 + 38 * i, 24, 32, 32, flags=i) for i in range(8)]
    items += [Stamp(soft, 24 + 38 * i, 64, 32, 32, rotation=25 * i, color=GOLD) for i in range(8)]
    items += [
        Stamp(None, 24 + 38 * i, 104, 24, 14, rotation=30 * i, color=(90, 200, 120, 200)) for i in range(8)
    ]
    items.append(sprites([(20 + 12 * i, 140) for i in range(10)], 32, soft, tint=(255, 255, 255, 120)))
    glow = [(180 + 12 * i, 140) for i in range(10)]
    items.append(sprites(glow, 32, soft, tint=(255, 180, 90, 150), flags=flag.ADDITIVE))
    return packet(*items, size=(320, 180))


def _shapes():
    star = floats([(np.sin(i * 0.8 * np.pi), -np.cos(i * 0.8 * np.pi)) for i in range(5)])
    wave = floats([(10 + 5 * i, 160 + 12 * np.sin(i / 3)) for i in range(61)])
    return packet(
        Polygon(floats([(-20, -20), (340, 10), (150, 60), (330, 200), (-5, 150)]), (30, 40, 70, 255)),
        Box(10.5, 10.25, 50, 30, GOLD),
        Box(70, 10, 50, 30, GREEN, stroke=3),
        Box(130, 10, 50, 30, WHITE, radius=10),
        Box(190, 10, 50, 30, GOLD, stroke=2, radius=8, rotation=20),
        Circle(280, 28, 20, (255, 80, 80, 180)),
        Circle(295, 38, 20, WHITE, stroke=1.5),
        *(Line(10 + 14 * i, 60, 30 + 18 * i, 130, WHITE, 0.5 + i) for i in range(5)),
        Polygon(star * 40 + (160, 100), GOLD),
        Polygon(star * 36 + (250, 105), (120, 200, 255, 160), stroke=6),
        Polygon(star * 9 + (300, 80), RED),
        Polygon(wave, GREEN, stroke=2, closed=False),
        size=(320, 180),
    )


def _text():
    story = "The quick brown fox jumps over the lazy dog, twice over."
    return packet(
        Text("Héllo, Łódź! Ça va? Привет, κόσμε", 8, 4, TextStyle(size=18)),
        Text("Small print stays legible: illicit minimum 0123456789", 8, 28, TextStyle(size=11), color=GOLD),
        *(
            Text(story, 8 + 104 * i, 48, TextStyle(size=12, wrap=96, align=align))
            for i, align in enumerate(["left", "center", "right"])
        ),
        Text("Turned", 70, 140, TextStyle(size=28), color=GREEN, rotation=-15, pivot=(0.5, 0.5)),
        Text(
            "Wide", 220, 140, TextStyle(size=24), color=(255, 120, 160, 200), scale=(2, 1), pivot=(0.5, 0.5)
        ),
        size=(320, 180),
    )


def _map():
    chunk = tiles(8, 8, ball(nearest=True), flags=np.arange(64) % 8)
    return packet(
        *(ChunkDraw(chunk, 128 * i, 0, color) for i, color in enumerate([WHITE, (255, 200, 60, 128)])),
        Text("Map", 4, 2, TextStyle(size=12), flags=flag.SCREEN),
        size=(320, 180),
        view=View(width=140, height=80, border_color="#203040"),
        camera=CameraView(120.3, 50.6, 0.8, snap=True),
        fade=0.2,
    )


def _turned():
    shown = _shapes()
    shown.scenes[0].items += [
        ChunkDraw(tiles(4, 4, ball()), 20, 90),
        Text("Zoom", 100, 40, TextStyle(size=20), color=RED),
    ]
    shown.scenes[0].cameras = [CameraView(150, 90, 1.3, 20)]
    return shown


def _night():
    walls = [(120, 60, 30, 30), (200, 110, 50, 12), (60, 120, 12, 30)]
    edges = [
        edge
        for x, y, w, h in walls
        for edge in [(x, y, x + w, y), (x + w, y, x + w, y + h), (x + w, y + h, x, y + h), (x, y + h, x, y)]
    ]
    lights = [
        Light(90, 80, 150, (255, 200, 130, 255), 1.4, depth=6),
        Light(300, 30, 220, (120, 180, 255, 255), 1.5, 1, direction=140, cone=50),
    ]
    return packet(
        block(0, 0, 320, 20, (40, 50, 110, 255), flags=flag.UNLIT),
        ChunkDraw(
            tiles(20, 10, Texture([[WHITE, (200,) * 3 + (255,)], [(200,) * 3 + (255,), WHITE]], True)), 0, 20
        ),
        *(block(*wall, (200, 120, 80, 255)) for wall in walls),
        Circle(90, 80, 4, GOLD, flags=flag.UNLIT),
        Stamp(ball(), 100, 110, 32, 32),
        Stamp(ball(), 250, 70, 32, 32, flags=flag.ADDITIVE),
        Text("Night", 4, 2, TextStyle(size=14), flags=flag.SCREEN),
        size=(320, 180),
        ratio=2,
        lit={"ambient": (30, 30, 50, 255), "lights": lights, "occluders": [floats(edges)]},
    )


SCENES = {
    "sprites": _sprites,
    "shapes": _shapes,
    "text": _text,
    "map": _map,
    "turned": _turned,
    "night": _night,
}
