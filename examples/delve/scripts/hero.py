"""The player: a walk, a dash and a sword."""

from combat import Target, Walker, scatter
from run import Run, RunEnded

import tickwright as tw

SPEED, DASH_SPEED, REACH = 80, 290, 20


class Hero(Walker):
    facing: tw.Vec2 = tw.Vec2(1, 0)
    # The steps until the next swing, the next dash and the next wound.
    swing_wait: int = 0
    dash_wait: int = 0
    safe_for: int = 0

    def on_create(self) -> None:
        self.dress("art/hero.json", 4, "hero")
        self.entity.add(tw.Light(120, color="#ffe2b8", intensity=0.75, depth=36))
        self.slash = self.scene.spawn(
            tw.Sprite(layer=1, lit=False, visible=False),
            tw.Animator("art/slash.json"),
            parent=self.entity,
            position=(0, -5),
        )
        self.scene.camera.follow(self.entity, smoothing=0.1)

    def fixed_update(self) -> None:
        self.swing_wait = max(self.swing_wait - 1, 0)
        self.dash_wait = max(self.dash_wait - 1, 0)
        self.safe_for = max(self.safe_for - 1, 0)
        way = self.input.vector("Move")
        if way.length:
            self.facing = way.normalized()
        if self.input.is_down("Attack") or self.input.was_pressed("Attack"):
            self.swing()
        if self.input.was_pressed("Dash"):
            self.dash()
        self.walk(way * SPEED)
        self.entity.get(tw.Sprite).opacity = 0.4 if self.safe_for % 10 > 5 else 1

    def swing(self) -> None:
        if self.swing_wait:
            return
        self.swing_wait = 22
        self.slash.rotation = self.facing.angle
        self.slash.get(tw.Sprite).visible = True
        self.slash.get(tw.Animator).play("swing", loop=False, restart=True)
        self.game.audio.play("sounds/swing.wav", pitch=self.random.uniform(0.9, 1.15))
        blade = self.entity.position + self.facing * 12
        for entity in self.scene.physics.query_shape(tw.CircleCollider(REACH), blade):
            if entity.has(Target):
                entity.get(Target).hit(self.get_service(Run).damage, self.facing)

    def dash(self) -> None:
        if not self.dash_wait:
            self.push, self.dash_wait = self.facing * DASH_SPEED, 45
            self.safe_for = max(self.safe_for, 16)
            self.game.audio.play("sounds/dash.wav")
            scatter(self.entity, "#a59ec4", 6)

    def hurt(self, direction: tw.Vec2) -> None:
        if self.safe_for or not self.enabled:
            return
        run = self.get_service(Run)
        run.health -= 1
        self.push, self.safe_for = direction * 190, 60
        self.game.audio.play("sounds/hurt.wav")
        self.scene.camera.shake(3)
        self.input.rumble(0.6)
        scatter(self.entity, "#ff6257", 14)
        if run.health == 0:
            self.entity.rotation = -90
            self.finish(won=False)

    def finish(self, won: bool) -> None:
        self.enabled = False
        self.entity.get(tw.Animator).stop()
        self.game.events.publish(RunEnded(won))
