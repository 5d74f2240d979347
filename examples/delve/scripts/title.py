"""The title screen, where the player types a name."""

from options import show_effects, show_options
from run import Run, begin_run
from theme import OUTLINED, set_up_gui

import tickwright as tw
from tickwright import gui


def build(scene: tw.Scene) -> None:
    game = scene.game
    game.is_paused = False
    scene.ambient_light = "#484570"
    scene.camera.position = scene.load_map("maps/hall.tmj").bounds.center

    def begin() -> None:
        begin_run(scene, name.text.strip() or game.translate("Wren"))

    name = gui.TextField(
        game.get_service(Run).name,
        placeholder=game.translate("Type your name"),
        max_length=16,
        on_submit=lambda _: begin(),
        name="name",
    )
    menu = gui.Panel(
        name,
        gui.Button(game.translate("Descend"), begin, name="begin"),
        gui.Button(game.translate("Options"), lambda: show_options(scene), name="options"),
        gui.Button(game.translate("Quit"), game.quit, name="quit"),
        width="16em",
    )
    motto = gui.Label(game.translate("The only way out is down"), theme=OUTLINED)
    set_up_gui(scene)
    show_effects(scene)
    scene.gui.add(gui.Column(gui.Picture("art/logo.png"), motto, menu, align="center"))
