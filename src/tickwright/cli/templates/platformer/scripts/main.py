from level import ROWS, spawn_level
from sky import Sky
from things import CoinTaken, FlagReached

import tickwright as tw
from tickwright import gui

ALL_COINS = "".join(ROWS).count("o")


class Referee(tw.Script):
    """Keeps the score, shows it, and opens the menus."""

    coins: int = 0
    has_won: bool = False

    def on_create(self) -> None:
        self.subscribe(CoinTaken, self.count_coin)
        self.subscribe(FlagReached, self.win)

        # A label that is given a function asks it in each frame.
        add, title = self.scene.gui.add, self.game.settings.title
        coin = gui.Panel(width=14, height=14, padding=0, color="#ffd75e", theme=gui.Theme(radius=7))
        count = gui.Label(lambda: f"{self.coins} / {ALL_COINS}", name="coins", size=16)
        add(gui.Row(coin, count, anchor="top_left", offset=(8, 6), gap=7))
        add(gui.Label(title, size=20, anchor="top", offset=(0, 4)))
        add(gui.Label(self.hint, color="#b9b4e3", anchor="bottom_left", offset=(8, -4)))

    def hint(self) -> str:
        prompt = self.input.prompt  # it names keys or a gamepad's buttons, whichever is in use
        return f"{prompt('Run')} runs. {prompt('Jump')} jumps. {prompt('Pause')} pauses."

    def count_coin(self, _event: CoinTaken) -> None:
        self.coins += 1

    def win(self, _event: FlagReached) -> None:
        if not self.has_won:
            self.has_won = True
            self.start_routine(self.celebrate())

    def update(self) -> None:
        if self.input.was_pressed("Pause"):
            if self.game.is_paused:
                self.scene.gui.close()
            else:
                self.start_routine(self.menu("Paused", "Resume"))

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
            )
        )
        self.game.is_paused = False

    def restart(self) -> None:
        self.scene.gui.close()
        self.game.scenes.replace(self.scene, build, fade=0.4)

    def on_destroy(self) -> None:
        self.game.is_paused = False


def build(scene: tw.Scene) -> None:
    """Fills the first scene. config/game.json names this function as its startScene."""
    scene.gui.theme = gui.Theme(accent_color="#ffd75e", panel_color="#232142", control_color="#3a3768")
    scene.spawn(Sky())
    spawn_level(scene)
    scene.spawn(Referee(), name="referee")
