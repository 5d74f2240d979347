"""How far the story has come."""

from typing import Literal

import tickwright as tw
from tickwright import gui

Stage = Literal["elder", "crow", "baker", "mushrooms", "pie", "bell", "end"]
MUSHROOMS = 3
GOALS: dict[Stage, str] = {
    "elder": "Talk to Elder Wren by the bell",
    "crow": "Find the crow, over the bridge to the east",
    "baker": "Ask Baker Bram for something tasty",
    "mushrooms": "Bring Bram mushrooms from the wood: {} of 3",
    "pie": "Take the pie to the crow",
    "bell": "Ring the bell",
    "end": "",
}


class Quest(tw.Script):
    stage: Stage = "elder"
    mushrooms: int = 0
    invited_crow: bool = False

    def on_create(self) -> None:
        goal = gui.Label(lambda: GOALS[self.stage].format(self.mushrooms), name="goal")
        self.scene.gui.add(
            gui.Panel(goal, anchor="top_left", padding="0.7em", visible=lambda: self.stage != "end")
        )

    def advance(self, stage: Stage) -> None:
        self.stage = stage
        self.game.audio.play("sounds/goal.wav")


class Mushroom(tw.Script):
    def on_create(self) -> None:
        self.entity.add(tw.CircleCollider(6, offset=(0, -5), trigger=True))

    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.name == "hero":
            self.scene.get(Quest).mushrooms += 1
            self.game.audio.play("sounds/pick.wav")
            spores = tw.ParticleEmitter(
                burst=16, lifetime=0.6, speed=(15, 45), size=[2, 1], color="#fff3b0", layer=1
            )
            self.entity.add(spores)
            self.entity.destroy()
