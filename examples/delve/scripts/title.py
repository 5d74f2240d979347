"""The title screen, where the player types a name or goes on with a saved run."""

import logging

from options import show_effects, show_options
from run import SLOT, Run, begin_run
from theme import MUTED, OUTLINED, set_up_gui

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
    slot = game.slots.get(SLOT)
    panels = gui.Row(*([saved_run(scene, slot)] if slot else []), menu, align="center")
    scene.gui.add(gui.Column(gui.Picture("art/logo.png"), motto, panels, align="center"))


def saved_run(scene: tw.Scene, slot: tw.Slot) -> gui.Panel:
    game = scene.game

    async def resume() -> None:
        try:
            game.slots.load(SLOT)
        except (tw.StateError, tw.SaveError) as error:
            logging.getLogger("delve").warning("%s", error)
            await scene.gui.ask(game.translate("This save cannot be read."), game.translate("Back"))

    return gui.Panel(
        gui.Picture(slot.thumbnail, height=54),
        gui.Label(f"{slot.label}  {slot.saved_at:%Y-%m-%d %H:%M}", color=MUTED, align="center", name="saved"),
        gui.Button(game.translate("Continue"), resume, name="continue"),
        width="16em",
    )
