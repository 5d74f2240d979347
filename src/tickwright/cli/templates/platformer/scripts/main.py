from level import ROWS, spawn_level
from sky import Sky
from things import CoinTaken, FlagReached

import tickwright as tw


class Referee(tw.Script):
    """Keeps the score, and shows it."""

    coins: int = 0
    has_won: bool = False

    def on_create(self) -> None:
        self.subscribe(CoinTaken, self.count_coin)
        self.subscribe(FlagReached, self.win)

    def count_coin(self, _event: CoinTaken) -> None:
        self.coins += 1

    def win(self, _event: FlagReached) -> None:
        self.has_won = True

    def update(self) -> None:
        if self.input.was_pressed("Restart"):
            self.game.scenes.replace(self.scene, build, fade=0.4)
        if self.input.was_pressed("Quit"):
            self.game.quit()

    def draw(self, frame: tw.Frame) -> None:
        width, height = frame.size
        frame.circle((22, 23), 7, "#ffd75e", screen=True)
        frame.text(f"{self.coins} / {''.join(ROWS).count('o')}", (36, 14), size=16, screen=True)
        title = "You made it!" if self.has_won else self.game.settings.title
        hint = "R plays again." if self.has_won else "Arrow keys run. Space jumps. Escape quits."
        frame.text(title, (width / 2, 12), size=36 if self.has_won else 20, align="center", screen=True)
        frame.text(hint, (16, height - 26), "#b9b4e3", size=12, screen=True)


def build(scene: tw.Scene) -> None:
    """Fills the first scene. config/game.json names this function as its startScene."""
    scene.spawn(Sky())
    spawn_level(scene)
    scene.spawn(Referee(), name="referee")
