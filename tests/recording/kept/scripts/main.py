"""The game of the recordings that are kept, one of each format version. It must never change.

It uses whole numbers only, and nothing that a library computes.
"""

from dataclasses import dataclass

import tickwright as tw


@dataclass(frozen=True)
class Gift:
    amount: int


@tw.command
def lift(game, amount):
    game.scene.find("pawn").y += amount


def refuse():
    raise KeyError(4)


class Pawn(tw.Script):
    def on_start(self):
        self.seen = [self.game.storage.load("start", 0)]
        self.entity.y += self.seen[0]
        self.subscribe(Gift, lambda gift: lift(self.game, gift.amount))
        self.start_routine(self.work())

    async def work(self):
        self.entity.y += await tw.in_thread(sum, [10, 20])
        try:
            await tw.in_thread(refuse)
        except KeyError as error:
            self.entity.y += error.args[0]
        self.scene.spawn(name="flag")

    def fixed_update(self):
        self.entity.x += self.input.axis("Run")


def build(scene):
    scene.spawn(Pawn(), name="pawn")
