"""The player's ship."""

from dataclasses import dataclass

import numpy as np
from flying import burst, shoot
from rock import Rock
from shared import HEIGHT, WIDTH

import tickwright as tw

HULL = np.array([(0, -26), (9, -4), (23, 15), (8, 11), (0, 16), (-8, 11), (-23, 15), (-9, -4)])
COLOR = "#5ad1ff"


@dataclass(frozen=True)
class ShipHit:
    pass


class Ship(tw.Script):
    speed: float = 520.0
    reload_time: float = 0.16
    guns: int = 1

    def on_start(self) -> None:
        self.velocity = tw.Vec2(0, 0)
        self.reloading = 0.0
        self.shield = 0.0
        self.rocks = self.scene.query(Rock)

    def fixed_update(self) -> None:
        step, entity = self.time.delta_time, self.entity
        self.velocity += (self.input.vector("Fly") * self.speed - self.velocity) * min(12 * step, 1)
        x, y = entity.position + self.velocity * step
        entity.position = tw.Vec2(min(max(x, 26), WIDTH - 26), min(max(y, 120), HEIGHT - 40))

        self.reloading -= step
        if self.reloading <= 0 and (self.input.is_down("Fire") or self.input.was_pressed("Fire")):
            self.reloading = self.reload_time
            for gun in range(self.guns):
                side = gun - (self.guns - 1) / 2
                shoot(self.scene, entity.position + tw.Vec2(side * 18, -26), side * 90)

        self.shield = max(self.shield - step, 0)
        for rock in () if self.shield else self.rocks:
            if rock.position.distance_to(entity.position) < rock.get(Rock).radius + 10:
                self.crash(rock.get(Rock))
                break

    def crash(self, rock: Rock) -> None:
        rock.split()
        burst(self.scene, self.random, self.entity.position, COLOR, 70)
        self.scene.camera.shake(14, 0.5)
        self.shield = 2.0
        self.game.events.publish(ShipHit())

    def draw(self, frame: tw.Frame) -> None:
        x, y = self.entity.drawn_position
        flame = 22 - self.velocity.y / 40 + 4 * tw.math.sin(self.time.total_time * 45)
        frame.polygon([(x - 7, y + 12), (x + 7, y + 12), (x, y + 18 + flame)], "#ff8a3d90")
        frame.polygon([(x - 4, y + 12), (x + 4, y + 12), (x, y + 16 + flame / 2)], "#fff2c0")
        hull = HULL * (1 - 0.3 * abs(self.velocity.x) / self.speed, 1) + (x, y)
        frame.polygon(hull, COLOR + "28", outline=11)
        frame.polygon(hull, "#12304a")
        frame.polygon(hull, COLOR, outline=3)
        frame.circle((x, y - 2), 4, "#ffffff")
        if self.shield:
            frame.circle((x, y), 32 + 4 * self.shield, COLOR + "90", outline=1 + self.shield)
