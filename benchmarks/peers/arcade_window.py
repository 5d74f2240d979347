"""Moving sprites in an Arcade window: one SpriteList, updated and drawn as its manual advises."""

import arcade
from PIL import Image

from benchmarks import workloads as work


class Swarm(arcade.Window):
    def __init__(self) -> None:
        super().__init__(work.WIDTH, work.HEIGHT, "Swarm", antialiasing=False)
        texture = arcade.Texture(Image.fromarray(work.ball()))
        self.sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(capacity=work.DRAWN)
        self.swing, self.drawn = work.Swing(), 0
        for (x, y), (vx, vy) in zip(*(array.tolist() for array in work.movers(work.DRAWN)), strict=True):
            sprite = arcade.Sprite(texture, center_x=x, center_y=y)
            sprite.velocity = vx / 60, vy / 60
            self.sprites.append(sprite)

    def on_update(self, delta_time: float) -> None:
        self.sprites.update(self.swing.advance(delta_time))

    def on_draw(self) -> None:
        self.drawn += 1
        self.clear()
        self.sprites.draw()
        arcade.draw_lbwh_rectangle_filled(0, work.HEIGHT - 40, 40, 40, (255, 0, self.drawn * 8 % 256))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self.swing.verify([sprite.position for sprite in self.sprites])
        self.close()


if __name__ == "__main__":
    Swarm().run()
