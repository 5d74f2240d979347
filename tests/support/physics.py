"""Scenes and scripts that the physics tests share."""

import tickwright as tw
from tickwright.testing import Driver

STEP = 1 / 60


def run(game, steps, fps=60):
    Driver(game).run(steps, fps=fps)


def block(scene, left, top, width, height, *components, name="", **options):
    """Spawn a static box by its top left corner."""
    collider = tw.BoxCollider(width, height, **options)
    return scene.spawn(collider, *components, name=name, position=(left + width / 2, top + height / 2))


def floor(scene, top=100, **options):
    return block(scene, -5000, top, 10000, 40, name="floor", **options)


def crate(scene, position, *components, size=16, name="crate", **options):
    body = tw.RigidBody(**options)
    return scene.spawn(body, tw.BoxCollider(size, size), *components, name=name, position=position)


class Log(tw.Script):
    """Writes each callback into a list as (own name, event, other's name)."""

    def __init__(self, events):
        self.events = events
        self.contacts = []

    def on_collision_enter(self, contact):
        self.contacts.append(contact)
        self.events.append((self.entity.name, "enter", contact.other.name))

    def on_collision_exit(self, contact):
        self.events.append((self.entity.name, "exit", contact.other.name))

    def on_trigger_enter(self, other):
        self.events.append((self.entity.name, "trigger enter", other.name))

    def on_trigger_exit(self, other):
        self.events.append((self.entity.name, "trigger exit", other.name))


class Each(tw.Script):
    """Calls a function with its entity in every fixed step."""

    def __init__(self, action):
        self.action = action

    def fixed_update(self):
        self.action(self.entity)


class Runner(tw.Script):
    """A platformer's hero. `trail` has its x, y and is_grounded after each move."""

    def __init__(self, vx=0.0, vy=0.0):
        self.vx, self.vy = vx, vy
        self.trail = []

    def fixed_update(self):
        character, dt = self.entity.get(tw.CharacterController), self.time.delta_time
        self.vy += 980 * dt
        character.move(self.vx * dt, self.vy * dt)
        if character.is_grounded or character.is_on_ceiling:
            self.vy = 0.0
        self.trail.append((*self.entity.position, character.is_grounded))
