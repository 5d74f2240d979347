"""The mouse: it grabs, drags, throws and blasts."""

import tickwright as tw

REACH, BLAST_RADIUS, BLAST_SPEED = 8.0, 130.0, 700.0


class Hand(tw.Script):
    """Pins a heavy little body, the grip, to what it holds, and pulls that toward the pointer.

    The pull is a force with a limit, so what is held stops at walls, and keeps its speed when it is let go.
    """

    eagerness: float = 22.0
    """How quickly the grip closes on the pointer, in units of 1 / seconds."""
    most_acceleration: float = 12_000.0
    grip: tw.Entity | None = None
    blast_at: tw.Vec2 = tw.Vec2(0, 0)
    blast_age: float = 1.0

    def fixed_update(self) -> None:
        pointer = self.input.pointer_world
        if self.grip and not self.input.is_down("Grab"):
            self.grip.destroy()
            self.grip = None
        if self.input.was_pressed("Grab") and not self.grip and (held := self.body_at(pointer)):
            weight = tw.RigidBody(mass=4 + 2 * held.get(tw.RigidBody).mass, gravity_scale=0)
            hinge = tw.HingeJoint(held, motor_speed=0, motor_torque=4000 * held.get(tw.RigidBody).mass)
            weight.fixed_rotation = True  # so that the hinge's motor calms the swinging
            self.grip = self.scene.spawn(weight, hinge, name="grip", position=pointer)
        if self.grip:
            body = self.grip.get(tw.RigidBody)
            pull = ((pointer - self.grip.position) * self.eagerness - body.velocity * 2) * self.eagerness
            body.apply_force(pull.normalized() * min(pull.length, self.most_acceleration) * body.mass)
        if self.input.was_pressed("Blast"):
            self.blast(pointer)

    def bodies_near(self, point: tw.Vec2, radius: float) -> list[tw.Entity]:
        found = self.scene.physics.query_shape(tw.CircleCollider(radius), point)
        owners = dict.fromkeys(entity.parent or entity for entity in found)
        return [
            each for each in owners if each.has(tw.RigidBody) and each.get(tw.RigidBody).kind == "dynamic"
        ]

    def body_at(self, point: tw.Vec2) -> tw.Entity | None:
        """Return the body under the pointer, or else one that it just misses."""
        found = self.bodies_near(point, 0.1) or self.bodies_near(point, REACH)
        return found[-1] if found else None

    def blast(self, center: tw.Vec2) -> None:
        for entity in self.bodies_near(center, BLAST_RADIUS):
            away, body = entity.position - center, entity.get(tw.RigidBody)
            speed = BLAST_SPEED * max(1 - away.length / BLAST_RADIUS / 1.5, 0)
            body.apply_impulse(away.normalized() * speed * min(body.mass, 5))
        self.blast_at, self.blast_age = center, 0.0
        self.tween(self, "blast_age", to=1, duration=0.35, easing=tw.easing.cubic_out)
        if camera := self.scene.camera_at(self.input.pointer_screen):
            camera.shake(4, 0.2)

    def draw(self, frame: tw.Frame) -> None:
        pointer = self.input.pointer_world
        if self.blast_age < 1:
            fade = int(255 * (1 - self.blast_age))
            frame.circle(self.blast_at, BLAST_RADIUS * self.blast_age, (255, 217, 94, fade // 3), layer=2)
            frame.circle(
                self.blast_at, BLAST_RADIUS * self.blast_age, (255, 255, 255, fade), outline=3, layer=2
            )
        if self.grip:
            frame.line(self.grip.drawn_position, pointer, "#ffffffb0", width=2, layer=2)
            frame.circle(self.grip.drawn_position, 5, "#ffffff", layer=2)
        if self.grip or self.body_at(pointer):
            frame.circle(pointer, 11, "#ffffffb0", outline=2, layer=2)
