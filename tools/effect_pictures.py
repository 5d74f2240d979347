"""Draws the pictures of docs/effects.md with the demo's art: `python tools/effect_pictures.py`."""

import colorsys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import tickwright as tw
from tickwright.testing import Driver

ROOT = Path(__file__).resolve().parent.parent
ART = ROOT / "src" / "tickwright" / "demo" / "game" / "art"
SHADERS = ROOT / "examples" / "shaders"
WIDTH, HEIGHT, ZOOM, GROUND = 160, 96, 2, 82


def image(name: str) -> tw.Image:
    """Return one of the demo's pictures, or a sheet's first frame."""
    sheet = ART / f"{name}.json"
    with tw.Game() as game:
        found = game.assets.load(sheet).frames[0] if sheet.exists() else game.assets.load(ART / f"{name}.png")
        return tw.Image.from_array(found.pixels)


def put(scene: tw.Scene, name: str, x: float, y: float = GROUND, **options: Any) -> tw.Sprite:
    sprite = tw.Sprite(image(name), pivot=(0.5, 1), **options)
    scene.spawn(sprite, position=(x, y))
    return sprite


def backdrop(scene: tw.Scene) -> None:
    put(scene, "wood/sky", 80, 110, lit=False)
    put(scene, "wood/mountains", 60, 128)
    put(scene, "wood/far", 100, 140)
    for top, color in ((GROUND, "#4f9a52"), (GROUND + 3, "#2f5f47"), (GROUND + 6, "#3a2f3d")):
        scene.spawn(tw.Sprite(size=(WIDTH, HEIGHT), color=color, pivot=(0, 0)), position=(0, top))


def village(*effects: Any) -> Callable[[tw.Scene], None]:
    def build(scene: tw.Scene) -> None:
        for name, x in (("scenery/small-pine", 16), ("props/cottage", 112), ("lantern", 36), ("hero", 60)):
            put(scene, name, x)
        for x, y in ((14, 30), (52, 22), (70, 44), (150, 14), (24, 62)):
            put(scene, "firefly", x, y, blend="add")
        scene.camera.effects = effects

    return build


def heroes(*each: dict[str, Any]) -> Callable[[tw.Scene], None]:
    def build(scene: tw.Scene) -> None:
        for number, options in enumerate(each):
            put(scene, "hero", 26 + number * 49, **options).entity.scale = 2

    return build


def shade(scene: tw.Scene) -> None:
    village()(scene)
    for x, color in ((30, "#ff7060"), (80, "#60ff90"), (130, "#7090ff")):
        scene.spawn(tw.Sprite(size=(40, 70), color=color, blend="multiply"), position=(x, 52))


def palette() -> tw.Image:
    """Return the hero's colours, and under them the same with other hues."""
    pixels = image("hero").pixels.reshape(-1, 4)
    own = [colorsys.rgb_to_hsv(*color) for color in np.unique(pixels[pixels[:, 3] == 255, :3], axis=0) / 255]
    rows = [
        [colorsys.hsv_to_rgb((h + turn * (s > 0.45)) % 1, s, v) for h, s, v in own] for turn in (0, 0.3, 0.6)
    ]
    return tw.Image.from_array(np.rint(np.array(rows) * 255).astype(np.uint8))


def material(name: str, **uniforms: Any) -> dict[str, Any]:
    return {"material": tw.Material(SHADERS / f"{name}.wgsl", **uniforms)}


PICTURES = {
    "flash": heroes({}, {"flash": 1}, {"flash": 0.6, "flash_color": "#ff3030"}),
    "multiply": shade,
    "outline": heroes({}, material("outline"), material("outline", width=2, line_color="#ffc857")),
    "dissolve": heroes(*(material("dissolve", amount=amount, grain=4) for amount in (0.2, 0.45, 0.65))),
    "palette-swap": heroes(*(material("palette_swap", palette=palette(), row=row) for row in range(3))),
    "none": village(),
    "bloom": village(tw.effects.Bloom(1.6, threshold=0.72, radius=10)),
    "blur": village(tw.effects.Blur(3)),
    "vignette": village(tw.effects.Vignette(0.95, radius=0.25)),
    "crt": village(tw.effects.Crt(lines=48, curvature=0.4)),
    "color-grade": village(tw.effects.ColorGrade(saturation=0.1, brightness=1.35, tint="#ffdca8")),
}


def main() -> None:
    settings = tw.Settings(
        window_width=WIDTH * ZOOM,
        window_height=HEIGHT * ZOOM,
        view=tw.View(WIDTH, HEIGHT),
        texture_filter="nearest",
        renderer="gpu",
    )
    (folder := ROOT / "docs" / "images" / "effects").mkdir(exist_ok=True)
    for name, build in PICTURES.items():
        with tw.Game(settings) as game:
            backdrop(game.scene)
            build(game.scene)
            driver = Driver(game)
            driver.run(1)
            Image.fromarray(driver.screenshot()[..., :3]).save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
