"""A second camera, which sees only a plan of the floor and draws it into an image for the HUD."""

import numpy as np
from combat import Monster
from dungeon import TILE
from hero import Hero
from loot import Key
from monsters import Warden
from numpy.typing import NDArray
from props import Stairs

import tickwright as tw

PLAN = 50
"""The layer that only the minimap shows."""
MARKS = {Stairs: "#7fe0d0", Warden: "#ffc94d", Key: "#ffc94d", Hero: "#ffffff"}


class Minimap(tw.Script):
    def __init__(self, rock: NDArray[np.bool_]) -> None:
        self.rock = rock

    def on_create(self) -> None:
        rows, columns = self.rock.shape
        pixels = np.where(self.rock[..., None], (0, 0, 0, 0), (93, 87, 127, 255))
        plan = tw.Image.from_array(pixels)
        self.entity.add(tw.Sprite(plan, size=(columns * TILE, rows * TILE), pivot=(0, 0), layer=PLAN))
        self.camera = self.scene.add_camera(size=(columns, rows))
        self.camera.position, self.camera.zoom = self.scene.maps[0].bounds.center, 1 / TILE
        self.camera.layers = self.scene.camera.hidden_layers = [PLAN]
        self.camera.lit, self.camera.background = False, "#07050fb0"

    def draw(self, frame: tw.Frame) -> None:
        with frame.only_for(self.camera):
            monsters = self.scene.query(Monster).positions
            frame.sprites(None, monsters, size=(TILE, TILE), colors=(255, 98, 87, 255), layer=PLAN)
            for kind, color in MARKS.items():
                for entity in self.scene.query(kind):
                    frame.circle(entity.position, 1.5 * TILE, color, layer=PLAN)
