"""What the hero, the monsters and the urns have in common."""

import tickwright as tw


class Target(tw.Script):
    """Whatever the sword can hit."""

    def hit(self, damage: int, direction: tw.Vec2) -> None:
        raise NotImplementedError


class Walker(tw.Script):
    """A figure that walls stop and blows push back. Its timers count fixed steps."""

    push: tw.Vec2 = tw.Vec2()

    def dress(self, sheet: str, radius: float, layer: str) -> None:
        self.entity.add(tw.Sprite(pivot=(0.5, 0.88), y_sort=True))
        self.entity.add(tw.Animator(sheet, "stand"))
        self.entity.add(tw.CircleCollider(radius, layer=layer, mask=["default", layer]))
        self.entity.add(tw.CharacterController(top_down=True))

    def walk(self, velocity: tw.Vec2) -> None:
        if velocity.length or self.push.length:
            self.entity.get(tw.CharacterController).move(*(velocity + self.push) * self.time.delta_time)
        self.push = self.push.moved_toward((0, 0), 900 * self.time.delta_time)
        self.entity.get(tw.Animator).play("move" if velocity.length else "stand")
        if velocity.x:
            self.entity.get(tw.Sprite).flip_x = velocity.x < 0


def scatter(entity: tw.Entity, color: str, count: int) -> None:
    """Knock some bits off a thing."""
    bits = tw.ParticleEmitter(
        burst=count,
        lifetime=(0.25, 0.6),
        speed=(30, 110),
        drag=5,
        size=[3, 1],
        color=color,
        layer=1,
        lit=False,
    )
    entity.scene.spawn(bits, position=entity.position - (0, 6)).destroy()
