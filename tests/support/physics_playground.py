"""A busy scene that uses all of physics, for comparing runs."""

import hashlib

from support.physics import Log, Runner, block, crate, floor, run

import tickwright as tw


class Popper(tw.Script):
    def on_collision_enter(self, contact):
        if contact.other.name == "crate":
            contact.other.destroy()
            crate(self.scene, (self.random.uniform(-80, 80), -60), size=10)


class Looker(tw.Script):
    """Asks questions once a frame, which must change nothing."""

    def update(self):
        self.scene.physics.raycast_all((-100, 0), (100, 100))


def build(scene, events, nudge=0.0):
    floor(scene)
    block(scene, -110, -100, 10, 200)
    block(scene, 100, -100, 10, 200)
    block(scene, -100, 40, 60, 4, one_way=True)
    block(scene, 20, 20, 50, 50, Log(events), name="zone", trigger=True)
    block(scene, -20, 60, 40, 6, tw.RigidBody("kinematic", angular_velocity=120), Popper(), Looker())
    for index in range(30):
        crate(scene, (index % 10 * 18 - 85 + nudge, index // 10 * -20), Log(events), size=12)
    for index in range(5):
        collider = tw.CircleCollider(4, bounce=0.9, layer="ball", mask={"default", "ball"})
        scene.spawn(tw.RigidBody(velocity=(900, 300 * index)), collider, position=(-90, 10 + 10 * index))
    link = None
    for index in range(4):
        joint = tw.HingeJoint(link, anchor=(-8, 0))
        link = scene.spawn(tw.RigidBody(), tw.CapsuleCollider(16, 5), joint, position=(16 * index, -80))
    scene.spawn(tw.CharacterController(), tw.CapsuleCollider(10, 16), Runner(50), position=(-80, 90))


def play_crowd():
    """Return the state of a pile large enough for the vectorised solver."""
    with tw.Game() as game:
        floor(game.scene)
        places = [(index % 30 * 11 + index // 30, 95 - index // 30 * 11) for index in range(300)]
        game.scene.spawn_many(places, tw.RigidBody(), tw.BoxCollider(10, 10))
        run(game, 40)
        return game.state_hash()


def play(fps, nudge=0.0):
    """Return a digest of two seconds of play: the state, and every callback in order."""
    events = []
    with tw.Game(seed=7) as game:
        build(game.scene, events, nudge)
        run(game, 2 * fps, fps)
        assert len(events) > 100
        return f"{game.state_hash()} {hashlib.sha256(repr(events).encode()).hexdigest()}"
