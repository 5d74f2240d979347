"""The component, and the subsystem that heals it and draws its bar."""

import tickwright as tw
from tickwright.extend import Subsystem

HEART = "M12 20L4.5 12.5a4.6 4.6 0 0 1 7.5-5.5a4.6 4.6 0 0 1 7.5 5.5z"
BAR = tw.Vec2(32, 4)
BAR_LAYER = 1000


class Healing(Subsystem):
    """Counts down the grace after hits, regenerates, and draws a bar over whoever is hurt."""

    only_shows = True

    def __init__(self, scene: tw.Scene) -> None:
        super().__init__(scene)
        self.safe_steps: dict[int, int] = {}
        """For how many more fixed steps each entity, by id, takes no harm."""

    def on_logic(self) -> None:
        self.safe_steps = {id: steps - 1 for id, steps in self.safe_steps.items() if steps > 1}
        seconds = 1 / self.scene.game.settings.fixed_update_rate
        for entity in self.scene.query(Health):
            health = entity.get(Health)
            if health.damage and health.points:
                health.damage = max(health.damage - health.regeneration * seconds, 0)

    def on_draw(self, frame: tw.Frame) -> None:
        for entity in self.scene.query(Health):
            health = entity.get(Health)
            if health.damage and health.maximum > 0:
                x, y = entity.drawn_position + health.bar_offset - BAR / 2
                left = BAR.x * health.points / health.maximum
                frame.rect((x, y, *BAR), "#40202a", layer=BAR_LAYER, lit=False)
                frame.rect((x, y, left, BAR.y), "#6be585", layer=BAR_LAYER, lit=False)


class Health(tw.Component, icon=HEART, assets={"hurt_sound": "sound"}, subsystem=Healing):
    """Hit points that grow back by `regeneration` a second, with `grace` seconds of safety after a hit."""

    maximum: float = 100.0
    damage: float = 0.0
    regeneration: float = 0.0
    grace: float = 0.0
    hurt_sound: str = ""
    bar_offset: tw.Vec2 = tw.Vec2(0, -24)

    @property
    def points(self) -> float:
        """What is left. At 0 it stops healing."""
        return max(self.maximum - self.damage, 0)

    def hurt(self, points: float) -> None:
        """Take points away, unless none are left or the last hit was too recent."""
        scene = self.entity.scene
        safe_steps = scene.subsystem(Healing).safe_steps
        if not self.points or self.entity.id in safe_steps:
            return
        self.damage = min(self.damage + points, self.maximum)
        if steps := round(self.grace * scene.game.settings.fixed_update_rate):
            safe_steps[self.entity.id] = steps
        if self.hurt_sound:
            scene.game.audio.play(self.hurt_sound, scene=scene)
