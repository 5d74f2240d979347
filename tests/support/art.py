"""Small pictures and sheets made on the spot, and ways to look into a published frame."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from tickwright.frame.packet import Sprites

RED, GREEN, BLUE, YELLOW = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 0, 255)


def write_image(path, size=(4, 2), color=RED):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", size, color).save(path)
    return str(path)


def sheet_data(durations=(100, 100, 200, 100), tags=None, image="hero.png"):
    """Return an Aseprite export, in the array form, of 4x4 frames in a row."""
    frames = [
        {
            "filename": f"hero {i}.aseprite",
            "frame": {"x": 4 * i, "y": 0, "w": 4, "h": 4},
            "duration": duration,
        }
        for i, duration in enumerate(durations)
    ]
    if tags is None:
        tags = [{"name": "idle", "from": 0, "to": 0}, {"name": "walk", "from": 1, "to": 3}]
    return {"frames": frames, "meta": {"image": image, "frameTags": tags}}


def write_sheet(data=None, folder="art"):
    """Write hero.json, and a hero.png whose frames are red, green, blue and yellow."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    pixels = np.array([RED, GREEN, BLUE, YELLOW], np.uint8).repeat(4, axis=0)[None].repeat(4, axis=0)
    Image.fromarray(pixels).save(f"{folder}/hero.png")
    Path(f"{folder}/hero.json").write_text(json.dumps(sheet_data() if data is None else data))
    return f"{folder}/hero.json"


def run(game, frames, fps=60):
    """Tick, and fail if game code or the engine logged an error."""
    for _ in range(frames):
        game.tick(1 / fps)
    assert game._runtime.faults.count == 0


def published(game, scene=0):
    """Run a frame of no length and return what one scene put in it."""
    game.tick(0)
    assert game._runtime.faults.count == 0
    return game._runtime.presenter.frames.latest.scenes[scene]


def columns(game):
    """Return the first `Sprites` item of a new frame, or None."""
    return next((item for item in published(game).items if isinstance(item, Sprites)), None)


def shown_color(game, index=0):
    """Return the first texel that one of the drawn sprites shows."""
    sprites = columns(game)
    look = sprites.looks[index]
    texture = next(texture for texture in sprites.textures if texture.id == look["texture"])
    return tuple(texture.pixels[look["source"][1], look["source"][0]].tolist())
