"""The arithmetic for a few bodies gives the same bits as that for many."""

from support.physics import Runner, block, crate, floor

import tickwright as tw
from tickwright.physics import few
from tickwright.physics.tracker import Tracker


class Shuttle(tw.Script):
    def fixed_update(self):
        step = self.time.step_count
        self.entity.move(0.7 if step % 60 < 30 else -0.7, 0)
        self.entity.rotation += 0.3 * (step > 60)
        if step == 40:
            self.entity.teleport(-40, 60)


def hashes(*, with_attachment):
    with tw.Game(seed=0) as game:
        scene = game.scene
        floor(scene)
        block(scene, -60, 60, 40, 6, Shuttle())
        block(scene, 0, 60, 40, 6, tw.RigidBody("kinematic", velocity=(5, -3), angular_velocity=40))
        scene.spawn(tw.CharacterController(), tw.BoxCollider(10, 16), Runner(50), position=(-80, 90))
        crates = [crate(scene, (x, 30), size=12) for x in (-45, -30, 10, 25)]
        if with_attachment:
            scene.spawn(tw.BoxCollider(4, 4), parent=crates[0], position=(0, -8))
        found = []
        for frame in range(120):
            if frame % 25 == 0:
                crates[frame % 2].move(3, -5)
                crates[2].get(tw.RigidBody).velocity = 900, 50
            if frame % 7 == 0:
                crates[1].get(tw.RigidBody).apply_force((400, -900), crates[1].position + (2, 0))
            crates[3].get(tw.RigidBody).damping = 2.0 if 50 < frame < 70 else 0.0
            game.tick(1 / 60)
            found.append(game.state_hash())
        return found


def test_one_at_a_time_and_as_arrays_agree(monkeypatch):
    singly = [hashes(with_attachment=choice) for choice in (False, True)]
    monkeypatch.setattr(few, "LIMIT", 0)
    monkeypatch.setattr(Tracker, "_follow_few", lambda self, noted: False)
    assert [hashes(with_attachment=choice) for choice in (False, True)] == singly
    assert len(set(singly[0])) == 120
