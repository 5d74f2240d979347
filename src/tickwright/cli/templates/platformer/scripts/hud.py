"""The score and the menus."""

from dataclasses import dataclass

import tickwright as tw
from tickwright import gui


@dataclass
class Purse:
    coins: int = 0


class FlagReached:
    pass


def purse_of(game: tw.Game) -> Purse:
    """The purse is a service, so it outlives a level. Any level may be the first, as with F5."""
    return game.get_service(Purse) if game.has_service(Purse) else game.add_service(Purse())


class Hud(tw.Script):
    """Fills in the labels of prefabs/hud.json, and opens the menus."""

    def on_create(self) -> None:
        self.has_won = False
        self.purse = purse_of(self.game)
        self.subscribe(FlagReached, self.win)

    def update(self) -> None:
        prompt = self.input.prompt  # it names keys or a gamepad's buttons, whichever is in use
        self.show("hint", f"{prompt('Run')} runs. {prompt('Jump')} jumps. {prompt('Pause')} pauses.")
        self.show("coins", str(self.purse.coins))
        if self.input.was_pressed("Pause"):
            if self.game.is_paused:
                self.scene.gui.close()
            else:
                self.start_routine(self.menu("Paused", "Resume"))

    def show(self, name: str, text: str) -> None:
        if isinstance(label := self.scene.gui.find(name), gui.Label):
            label.text = text

    def win(self, _event: FlagReached) -> None:
        self.has_won = True
        self.start_routine(self.celebrate())

    async def celebrate(self) -> None:
        await tw.wait(1)  # or a player who is still jumping would press the first button
        await self.menu("You made it!", "Stay")

    async def menu(self, title: str, stay: str) -> None:
        """Stop the game until the player has chosen, or has gone back with Escape or B."""
        self.game.is_paused = True
        await self.scene.gui.open(
            gui.Panel(
                gui.Label(title, size="2em"),
                gui.Button(stay, self.scene.gui.close, name="stay"),
                gui.Button("Play again", self.restart, name="again"),
                gui.Button("Quit", self.game.quit, name="quit"),
                width="16em",
                theme=self.entity.get(gui.Theme),
            )
        )
        self.game.is_paused = False

    def restart(self) -> None:
        self.scene.gui.close()
        self.game.scenes.replace(self.scene, self.game.settings.start_scene, fade=0.4)
        self.purse.coins = 0

    def on_destroy(self) -> None:
        self.game.is_paused = False
