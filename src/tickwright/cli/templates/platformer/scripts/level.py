"""The level, as text. For a bigger game, draw one in Tiled and call `scene.load_map` instead."""

import re

from hero import Hero
from things import Coin, Flag

import tickwright as tw

TILE = 30
# '#' is ground, '=' a plank to jump through, 'o' a coin, 'H' the hero and 'F' the flag.
ROWS = [
    "                                            ",
    "                                            ",
    "                                            ",
    "                             o o            ",
    "            o o             =====           ",
    "           =====                            ",
    "       o                ===              F  ",
    "      ===          o                o  #####",
    "                           o        ########",
    "  H      o    ###        #####   ###########",
    "##################  ##########   ###########",
    "##################  ##########   ###########",
]
BOUNDS = tw.Rect(0, 0, len(ROWS[0]) * TILE, len(ROWS) * TILE)


def spawn_level(scene: tw.Scene) -> None:
    for row, line in enumerate(ROWS):
        for run in re.finditer(r"#+|=+|\S", line):
            width = len(run[0]) * TILE
            x, top = run.start() * TILE + width / 2, row * TILE
            middle = (x, top + TILE / 2)
            match run[0][0]:
                case "#":
                    soil = tw.Sprite(size=(width, TILE), color="#232142")
                    scene.spawn(soil, tw.BoxCollider(width, TILE), position=middle)
                case "=":
                    plank = tw.Sprite(size=(width, 10), color="#232142")
                    scene.spawn(plank, tw.BoxCollider(width, 10, one_way=True), position=(x, top + 5))
                case "o":
                    scene.spawn(Coin(), tw.CircleCollider(9, trigger=True), name="coin", position=middle)
                case "F":
                    scene.spawn(Flag(), tw.BoxCollider(12, TILE, trigger=True), name="flag", position=middle)
                case "H":
                    body = (tw.CharacterController(), tw.BoxCollider(18, 22))
                    hero = scene.spawn(Hero(bottom=BOUNDS.height + 60), *body, name="hero", position=middle)
                    scene.camera.follow(hero, smoothing=0.15)
                case other:
                    raise ValueError(f"Row {row} of the level has {other!r}, which stands for nothing.")
        for column, tile in enumerate(line):
            if tile in "#=" and (row == 0 or ROWS[row - 1][column] != "#"):
                grass = tw.Sprite(size=(TILE, 4), color="#62d2a2", pivot=(0, 0), layer=1)
                scene.spawn(grass, position=(column * TILE, row * TILE))
    for x in (-TILE / 2, BOUNDS.width + TILE / 2):
        scene.spawn(tw.BoxCollider(TILE, BOUNDS.height * 4), name="wall", position=(x, 0))
    scene.camera.bounds = BOUNDS
