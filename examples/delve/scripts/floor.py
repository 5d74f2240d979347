"""A floor of the dungeon. Each is larger and fuller than the last, and each script dresses its own entity."""

from autosave import Autosave
from bolts import Bolts
from combat import Blows
from dungeon import Dungeon
from hero import Hero
from hud import Hud
from keeper import Keeper
from menus import Menus
from minimap import Minimap
from monsters import Horde, Warden, fill_den
from options import show_effects
from props import Brazier, Chest, Stairs, Urn
from run import Run
from theme import set_up_gui

import tickwright as tw

# The rooms across and down, the monsters in each, and the light.
FLOORS = {1: (2, 2, 40, "#585582"), 2: (3, 2, 50, "#44607a"), 3: (3, 3, 55, "#6e4660")}


def build(scene: tw.Scene) -> None:
    depth = scene.game.get_service(Run).depth
    columns, rows, monsters, scene.ambient_light = FLOORS[depth]
    dungeon = Dungeon(scene.random, columns, rows)
    scene.camera.bounds = scene.create_map(dungeon.tiles(), "maps/stone.tsj").bounds

    first, *dens = dungeon.rooms
    scene.crowd.target = scene.spawn(Hero(), position=first.center)
    scene.crowd.cells_per_step = 100  # plenty for so small a map
    scene.spawn(Keeper(), position=first.center - (32, 32))
    for room in dungeon.rooms:
        furnish(scene, room)
    for number, room in enumerate(dens):
        fill_den(scene, room.grown(-24), number, monsters)
    scene.spawn(Chest(), position=dens[0].center - (32, 32))
    scene.spawn(Warden(den=len(dens) - 2), position=dens[-2].center)
    scene.spawn(Stairs(is_last=depth == len(FLOORS)), position=dens[-1].center)

    scene.add_system(Bolts())
    scene.spawn(Horde(), Blows())
    scene.spawn(Minimap(dungeon.rock), Hud(), Menus(), Autosave())
    set_up_gui(scene)
    show_effects(scene)
    scene.game.is_paused = False


def furnish(scene: tw.Scene, room: tw.Rect) -> None:
    for side in (-1, 1):
        scene.spawn(Brazier(), position=(room.center.x + side * 48, room.top + 12))
        for y in scene.random.sample([room.top + 12, room.bottom - 4], scene.random.randint(1, 2)):
            scene.spawn(Urn(), position=(room.center.x + side * (room.width / 2 - 8), y))
