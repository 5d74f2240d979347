"""A floor of the dungeon. The map's objects name their scripts, and each script dresses its own entity."""

from hud import Hud
from menus import Menus
from theme import set_up_gui

import tickwright as tw


def build(scene: tw.Scene) -> None:
    scene.ambient_light = "#585582"
    set_up_gui(scene)
    scene.camera.bounds = scene.load_map("maps/floor.tmj").bounds
    scene.spawn(Hud(), Menus())
    scene.game.is_paused = False
