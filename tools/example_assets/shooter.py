"""Starbloom's art: smooth shapes, from distance fields and large drawings scaled down."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tools.demo_assets.canvas import Picture, blank, rgba, save

Field = NDArray[np.float64]
SEEDS = {"gold": "#ffb52e", "pink": "#ff4f9a", "blue": "#3f9bff", "green": "#2fd6a0"}


def plane(width: int, height: int) -> tuple[Field, Field]:
    """Return x and y for each pixel, from -1 to 1."""
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    return x, y


def ramped(field: Field, stops: dict[float, str]) -> Picture:
    channels = [np.interp(field, list(stops), channel) for channel in rgba(*stops.values()).T]
    return Image.fromarray(np.dstack(channels).round().astype(np.uint8))


def seed(color: str) -> Picture:
    stops = {0.28: "#ffffff", 0.45: color, 0.58: color, 0.68: f"{color}50", 1: f"{color}00"}
    return ramped(np.hypot(*plane(44, 32)), stops)


def petal() -> Picture:
    x, y = plane(192, 88)
    edge = np.hypot(x, y / (0.72 + 0.28 * x))
    picture = ramped(
        edge, {0: "#ffffff", 0.8: "#d8d0e8", 0.86: "#ffffff", 0.92: "#ffffff", 0.97: "#ffffff00"}
    )
    pixels = np.array(picture).astype(float)
    pixels[..., :3] *= (np.clip(0.85 + 0.5 * x, 0.3, 1) - 0.15 * np.exp(-((y * 22) ** 2)) * (x < 0.6))[
        ..., None
    ]
    return Image.fromarray(pixels.astype(np.uint8))


def heart() -> Picture:
    stops = {0: "#5a2450", 0.42: "#2a1238", 0.46: "#ffe9b8", 0.5: "#ffc86070", 1: "#ffc86000"}
    picture = ramped(np.hypot(*plane(600, 600)), stops)
    florets, draw = blank(600, 600)
    for number in range(1, 110):
        turn, far, size = np.radians(137.508 * number), 11.3 * number**0.5, 4 + number / 28
        x, y = 300 + far * np.cos(turn), 300 + far * np.sin(turn)
        draw.ellipse((x - size, y - size, x + size, y + size), (255, 240 - number, 190 - number))
    return Image.alpha_composite(picture, florets).resize((200, 200), Image.Resampling.LANCZOS)


def ship() -> Picture:
    picture, draw = blank(416, 416)
    halves = (
        ([(0, 130), (185, 300), (195, 375), (70, 310), (0, 330)], "#3b56c4"),
        ([(40, 190), (185, 300), (190, 335), (50, 260)], "#7fe8ff"),
        ([(0, 15), (42, 130), (62, 300), (35, 350), (0, 335)], "#dfe8ff"),
        ([(0, 105), (24, 170), (28, 245), (0, 270)], "#27307a"),
    )
    for points, color in halves:
        for side in (1, -1):
            draw.polygon([(208 + side * x, y) for x, y in points], color)
    return picture.resize((104, 104), Image.Resampling.LANCZOS)


def nebula() -> Picture:
    random, clouds = np.random.RandomState(5), np.zeros((240, 320))
    for cells in (3, 6, 12, 24):
        coarse = Image.fromarray(random.rand(cells, cells).astype(np.float32))
        clouds += np.array(coarse.resize((320, 240), Image.Resampling.BICUBIC)) * 1.6 / cells
    x, y = plane(320, 240)
    glow = clouds * 0.8 + 0.45 * np.exp(-(x**2 + (y + 0.4) ** 2) * 1.6)
    return ramped(glow, {0.2: "#060716", 0.5: "#0e1130", 0.75: "#1d1644", 1.1: "#3a1c56"}).convert("RGB")


def make(folder: Path) -> None:
    shot = ramped(np.hypot(*plane(72, 24)), {0: "#c8f6ffb0", 0.4: "#40b0ff70", 1: "#4060ff00"})
    pictures = {"petal": petal(), "heart": heart(), "ship": ship(), "nebula": nebula(), "shot": shot}
    for name, picture in (pictures | {f"seed-{name}": seed(color) for name, color in SEEDS.items()}).items():
        save(picture, folder / f"art/{name}.png")
