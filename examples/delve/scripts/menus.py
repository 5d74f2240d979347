"""The menus that stop a run: the pause, and the two endings."""

from autosave import Autosave
from options import load_options, show_effects, show_options
from run import SLOT, Run, RunEnded, begin_run
from theme import GOLD, MUTED, heading

import tickwright as tw
from tickwright import gui


class Menus(tw.Script):
    def on_start(self) -> None:
        self.subscribe(RunEnded, self.on_end)

    def on_restore(self) -> None:
        """A run goes on from a pause, with today's options and not those of the save."""
        load_options(self.game)
        show_effects(self.scene)
        self.scene.gui.close_all()
        self.start_routine(self.pause())

    def update(self) -> None:
        if self.input.was_pressed("Pause"):
            if not self.game.is_paused:
                self.scene.get(Autosave).save()
                self.start_routine(self.pause())
            elif self.scene.gui.find("pause"):
                self.scene.gui.close_all()

    async def pause(self) -> None:
        game, scene = self.game, self.scene
        game.is_paused = True
        await tw.next_frame()  # so that the menu is not in the save's thumbnail
        await scene.gui.open(
            gui.Panel(
                heading(game.translate("Paused")),
                gui.Button(game.translate("Resume"), scene.gui.close, name="resume"),
                gui.Button(game.translate("Options"), lambda: show_options(scene), name="options"),
                gui.Button(game.translate("Give up"), self.give_up, name="give up"),
                gui.Button(game.translate("Save and quit"), game.quit, name="quit"),
                width="16em",
                name="pause",
            )
        )
        game.is_paused = False

    async def give_up(self) -> None:
        stay, leave = self.game.translate("Stay"), self.game.translate("Leave")
        if await self.scene.gui.ask(self.game.translate("Leave the dungeon?"), stay, leave) == leave:
            self.game.slots.delete(SLOT)
            self.show_title()

    def show_title(self) -> None:
        self.game.scenes.replace(self.scene, "title:build", fade=0.5)

    def on_end(self, event: RunEnded) -> None:
        self.start_routine(self.end(event.won))

    async def end(self, won: bool) -> None:
        game, run = self.game, self.get_service(Run)
        self.enabled = False
        if won:
            title = heading(game.translate("Victory"), GOLD)
            fate = game.translate("{name} has found the way down.", name=run.name)
        else:
            title = heading(game.translate("You fell"), "#ff6257")
            fate = game.translate("Here lies {name}.", name=run.name)
        # A blow that was meant for a monster must not press a button.
        await self.tween(self.scene, "ambient_light", to="#26223d", duration=1.2)
        game.is_paused = True
        self.scene.gui.open(
            gui.Panel(
                title,
                gui.Label(fate, align="center", name="fate"),
                gui.Row(
                    gui.Label(
                        game.translate("{n} monster slain", "{n} monsters slain", run.kills), color=MUTED
                    ),
                    gui.Label(game.translate("{n} coin left", "{n} coins left", run.coins), color=MUTED),
                    justify="center",
                    gap="1.5em",
                ),
                gui.Button(
                    game.translate("Delve again"), lambda: begin_run(self.scene, run.name), name="again"
                ),
                gui.Button(game.translate("Title screen"), self.show_title, name="title"),
                width="24em",
                on_back=self.show_title,
            )
        )
