"""The game that the drawing benchmark watches. A corner changes colour in every frame."""

import sys

import tickwright as tw
from benchmarks import workloads as work


class Swarm(tw.Script):
    def on_start(self) -> None:
        positions, self.velocities = work.movers(work.DRAWN)
        self.sprites = self.scene.spawn_many(positions, tw.Sprite(tw.Image.from_array(work.ball())))
        self.swing = work.Swing()

    def update(self) -> None:
        self.sprites.positions += self.velocities * self.swing.advance(self.time.delta_time)
        if self.input.was_pressed(tw.Key.ESCAPE):
            self.swing.verify(self.sprites.positions)
            self.game.quit()

    def draw(self, frame: tw.Frame) -> None:
        frame.rect((0, 0, 40, 40), color=(255, 0, self.time.frame_count * 8 % 256), screen=True)


if __name__ == "__main__":
    settings = tw.Settings(
        title="Swarm", window_width=work.WIDTH, window_height=work.HEIGHT, renderer=sys.argv[1]
    )
    tw.run(lambda scene: scene.spawn(Swarm()), settings, mute=True)
