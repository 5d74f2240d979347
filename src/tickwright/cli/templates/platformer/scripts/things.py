"""What the hero can touch. Each announces an event, and the referee in main.py keeps the score."""

import tickwright as tw


class CoinTaken:
    pass


class FlagReached:
    pass


def sparkle(scene: tw.Scene, position: tw.Vec2, count: int) -> None:
    sparks = tw.ParticleEmitter(
        burst=count,
        lifetime=(0.3, 0.8),
        speed=(40, 160),
        drag=3,
        size=[5, 0],
        color="#ffd75e",
        shape="circle",
    )
    scene.spawn(sparks, position=position).destroy()  # particles outlive their emitter


class Coin(tw.Script):
    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.name == "hero":
            self.game.events.publish(CoinTaken())
            sparkle(self.scene, self.entity.position, 16)
            self.entity.destroy()

    def draw(self, frame: tw.Frame) -> None:
        middle = self.entity.position + (0, 2 * tw.math.sin(self.time.total_time * 3 + self.entity.x))
        frame.circle(middle, 7, "#ffd75e")
        frame.circle(middle, 4, "#e8a23a", outline=1.5)


class Flag(tw.Script):
    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.name == "hero":
            self.game.events.publish(FlagReached())
            sparkle(self.scene, self.entity.position, 80)

    def draw(self, frame: tw.Frame) -> None:
        x, y = self.entity.position
        tip = (x + 26, y - 26 + 2 * tw.math.sin(self.time.total_time * 5))
        frame.polygon([(x, y - 35), tip, (x, y - 17)], "#ff6b81")
        frame.line((x, y + 15), (x, y - 37), "#fff3e0", width=2)
