"""The player."""

from bullets import FIELD, Seed, Shot, burst, fire

import tickwright as tw

SHIELDS = 5


class Ship(tw.Script):
    speed: float = 300.0
    shields: int = SHIELDS
    is_safe: bool = False

    def on_start(self) -> None:
        self.every_steps(6, self.shoot)

    def fixed_update(self) -> None:
        speed = self.speed * (0.4 if self.input.is_down("Creep") else 1)
        velocity = self.input.vector("Fly") * speed
        self.entity.position = FIELD.grown(-20).clamp(self.entity.position + velocity * self.time.delta_time)
        self.entity.rotation += (velocity.x / 30 - self.entity.rotation) * 0.2
        if not self.is_safe and len(tw.overlaps(self.entity, self.scene.query(Seed), 7)):
            self.start_routine(self.get_hit())

    def draw(self, frame: tw.Frame) -> None:
        # Only this dot can be hit.
        frame.circle(self.entity.drawn_position, 5, "#10142c", layer=4)
        frame.circle(self.entity.drawn_position, 3.5, "#ffffff", layer=4)
        if self.is_safe:
            frame.circle(self.entity.drawn_position, 36, "#7fe8ffaa", outline=2, layer=4)

    def shoot(self) -> None:
        if self.enabled and self.input.is_down("Fire"):
            sprite = tw.Sprite("art/shot.png", size=(36, 12), blend="add")
            fire(self.scene, self.entity.position + (0, -16), [-93, -90, -87], 900, Shot(), sprite)
            self.game.audio.play("sounds/shot.wav", pitch=self.random.uniform(0.9, 1.1))

    async def get_hit(self) -> None:
        self.shields -= 1
        self.is_safe = True
        burst(self.scene, self.entity.position, "#7fe8ff", 120)
        self.scene.camera.shake(10)
        self.game.audio.play("sounds/hurt.wav")
        if not self.shields:
            self.enabled = False
            self.entity.get(tw.Sprite).visible = False
            self.entity.get(tw.ParticleEmitter).emitting = False
            return
        seeds = self.scene.query(Seed)
        seeds.destroy(tw.overlaps(seeds, self.entity, 170)[:, 0])
        await tw.wait_steps(150)
        self.is_safe = False


def spawn_ship(scene: tw.Scene) -> Ship:
    exhaust = tw.ParticleEmitter(
        rate=70, lifetime=0.3, speed=(160, 240), direction=90, spread=14, size=[22, 4],
        color=["#7fe8ff", "#5040ff"], shape="soft", blend="add",
    )  # fmt: skip
    sprite = tw.Sprite("art/ship.png", size=(52, 52), layer=2)
    return scene.spawn(sprite, exhaust, Ship(), name="ship", position=(480, 630)).get(Ship)
