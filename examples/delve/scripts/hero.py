"""The player: a walk, a dash, a sword and a spell."""

from bolts import cast_bolts
from combat import Blows, Breakable, living
from run import CAST_COST, Run, RunEnded

import tickwright as tw

SPEED, DASH_SPEED, REACH = 80, 290, 24


class Hero(tw.Script):
    facing: tw.Vec2 = tw.Vec2(1, 0)
    push: tw.Vec2 = tw.Vec2()
    # The seconds until the next swing, the next dash and the next wound.
    swing_wait: float = 0
    dash_wait: float = 0
    safe_for: float = 0

    def on_create(self) -> None:
        self.sprite = self.entity.add(tw.Sprite(pivot=(0.5, 0.88), y_sort=True, flash_color="#ff6257"))
        self.entity.add(tw.Animator("art/hero.json", "stand"))
        self.entity.add(tw.CircleCollider(4))
        self.entity.add(tw.CharacterController(top_down=True))
        self.entity.add(tw.Light(120, color="#ffe2b8", intensity=0.75, depth=36))
        self.slash = self.scene.spawn(
            tw.Sprite(layer=1, lit=False, visible=False),
            tw.Animator("art/slash.json"),
            parent=self.entity,
            position=(0, -5),
        )
        self.scene.camera.follow(self.entity, smoothing=0.1)

    def on_start(self) -> None:
        self.run, self.blows = self.get_service(Run), self.scene.get(Blows)

    def fixed_update(self) -> None:
        seconds = self.time.delta_time
        self.swing_wait = max(self.swing_wait - seconds, 0)
        self.dash_wait = max(self.dash_wait - seconds, 0)
        self.safe_for = max(self.safe_for - seconds, 0)
        way = self.input.vector("Move")
        if way.length:
            self.facing = way.normalized()
        if (self.input.is_down("Attack") or self.input.was_pressed("Attack")) and not self.swing_wait:
            self.swing()
        if self.input.was_pressed("Cast") and self.run.embers >= CAST_COST:
            self.cast()
        if self.input.was_pressed("Dash") and not self.dash_wait:
            self.dash()

        if way.length or self.push.length:
            self.entity.get(tw.CharacterController).move(*(way * SPEED + self.push) * seconds)
        self.push = self.push.moved_toward((0, 0), 900 * seconds)
        self.entity.get(tw.Animator).play("move" if way.length else "stand")
        if way.x:
            self.sprite.flip_x = way.x < 0
        self.sprite.opacity = 0.4 if self.safe_for % 0.16 > 0.1 else 1

    def swing(self) -> None:
        self.swing_wait = 0.3
        self.slash.rotation = self.facing.angle
        self.slash.get(tw.Sprite).visible = True
        self.slash.get(tw.Animator).play("swing", loop=False, restart=True)
        self.game.audio.play("sounds/swing.wav", pitch=self.random.uniform(0.9, 1.15))
        here = self.entity.position
        blade = here + self.facing * 10
        for entity in self.scene.physics.query_shape(tw.CircleCollider(REACH), blade):
            if entity.has(Breakable):
                entity.get(Breakable).smash()
        monsters = living(self.scene)
        if struck := monsters[tw.overlaps(blade, monsters, REACH + 4)[:, 1]]:
            for monster in struck:
                self.blows.wound(monster, self.run.damage, (monster.position - here).normalized() * 240)
            self.blows.spark(5, struck.positions)
            self.blows.hit_stop(3)
            self.game.audio.play("sounds/hit.wav", pitch=self.random.uniform(0.9, 1.2))

    def cast(self) -> None:
        self.run.embers -= CAST_COST
        cast_bolts(self, self.facing)
        self.game.audio.play("sounds/dash.wav", pitch=1.8)

    def dash(self) -> None:
        self.push, self.dash_wait = self.facing * DASH_SPEED, 0.75
        self.safe_for = max(self.safe_for, 0.3)
        self.game.audio.play("sounds/dash.wav")

    def hurt(self) -> None:
        """Lose a heart, and throw the crowd back to make room."""
        if self.safe_for or not self.enabled:
            return
        self.run.health -= 1
        self.safe_for, self.sprite.flash = 1.2, 1
        self.tween(self.sprite, "flash", to=0, duration=0.3)
        self.scene.crowd.blast(self.entity, radius=56, speed=320)
        self.blows.hit_stop(8)
        self.game.audio.play("sounds/hurt.wav")
        self.scene.camera.shake(3)
        self.input.rumble(0.6)
        if self.run.health == 0:
            self.entity.rotation = -90
            self.stop()
            self.game.events.publish(RunEnded(won=False))

    def stop(self) -> None:
        self.enabled = False
        self.entity.get(tw.Animator).stop()
