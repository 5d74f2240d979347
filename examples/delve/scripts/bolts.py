"""The hero's spell: a fan of bolts, which all fly as one batch."""

from combat import Blows, living

import tickwright as tw


class Bolt(tw.Component):
    velocity: tw.Vec2 = tw.Vec2()


def cast_bolts(caster: tw.Script, facing: tw.Vec2) -> None:
    ways = [facing.rotated(angle) for angle in range(-35, 36, 5)]
    sprite = tw.Sprite("art/bolt.png", layer=1, lit=False)
    bolts = caster.scene.spawn_many([caster.entity.position] * len(ways), Bolt(), sprite)
    bolts.column(Bolt, "velocity")[:] = [way * caster.random.uniform(190, 260) for way in ways]
    bolts.rotations = [way.angle for way in ways]
    bolts.set_interpolate(True)


class Bolts(tw.System):
    phase = tw.Phase.FIXED_UPDATE

    def update(self) -> None:
        bolts = self.scene.query(Bolt)
        if not bolts or not self.time.delta_time:
            return
        steps = bolts.column(Bolt, "velocity") * self.time.delta_time
        blows = self.scene.get(Blows)
        for hit in self.scene.crowd.move_bullets(bolts, steps, radius=2, among=living(self.scene)):
            hit.bullet.destroy()
            blows.sparks.emit(4, at=hit.point)
            if hit.agent:
                blows.wound(hit.agent, 1, hit.direction * 120)
