"""Hot reload of a game's own subsystems and declarations."""

WIND = """
from tickwright.extend import Subsystem

class Wind(Subsystem):
    blown = 0

    def on_logic(self):
        self.blown += 1

class Thing(tw.Component, subsystem=Wind):
    area: float = 1.0
"""


def test_a_subsystem_keeps_its_state_and_gets_new_hooks(live):
    game = live(WIND).run(2)
    game.edit("on_logic(self):\n        self.blown += 1", "on_sound(self):\n        self.blown += 10").run(2)
    assert game.game.scene.subsystem(game.main.Wind).blown == 22


def test_a_subsystem_that_is_declared_later_is_made(live):
    game = live(WIND.replace(", subsystem=Wind", "")).run(2)
    game.edit("tw.Component", "tw.Component, subsystem=Wind").run(3)
    assert game.game.scene.subsystem(game.main.Wind).blown == 3
