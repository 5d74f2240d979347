"""Saves the whole game every few seconds, so that a run outlives a quit or a crash."""

from hero import Hero
from run import SLOT, Run, RunEnded

import tickwright as tw


class Autosave(tw.Script):
    def on_start(self) -> None:
        self.every(3, self.save)
        self.subscribe(RunEnded, self.forget)

    def save(self) -> None:
        if self.scene.get(Hero).enabled:  # and so is neither fallen nor on the stairs
            self.game.slots.save(SLOT, label=self.get_service(Run).name)

    def forget(self, _: RunEnded) -> None:
        self.game.slots.delete(SLOT)
