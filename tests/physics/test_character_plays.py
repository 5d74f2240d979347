"""Characters in random levels."""

import math
import random

import numpy as np
from pytest import approx
from support.characters import any_collider, drive, seeds
from support.physics import Log, Runner, block, run

import tickwright as tw
from tickwright.physics.terrain import Piece, Terrain


def hilly_ground(scene, chance, left):
    """Lay tiles of every kind end to end, level or sloping. Return where they end."""
    x, y, size = left, 100.0, chance.choice([8, 16, 17.3, 32])
    pieces = []
    while x < left + 500:
        rise = chance.choice([0, 0, 0, -1, 1, -0.5, 0.5]) * size if x > left + 40 else 0
        for _ in range(chance.randint(1, 3)):
            bottom = max(y, y + rise) + chance.choice([1, size / 2, size])
            points = [(x, y), (x + size, y + rise), (x + size, bottom), (x, bottom)]
            match chance.randrange(4):
                case 0:
                    scene.spawn(tw.PolygonCollider(points))
                case 1:
                    scene.spawn(tw.PolygonCollider([(px - x, py - y) for px, py in points]), position=(x, y))
                case 2:
                    pieces.append(Piece.polygon(points))
                case 3:
                    pieces.append(Piece.polyline(points[:2]))
            x, y = x + size, y + rise
    scene.spawn(Terrain()).get(Terrain).set(0, pieces)
    return x


@seeds(12)
def test_it_keeps_its_speed_and_its_footing_over_any_seams_and_slopes(game, seed):
    chance = random.Random(seed)
    left = chance.choice([0, 0.37, -12345.678, 1e6])
    hilly_ground(game.scene, chance, left)
    width, height, speed = chance.uniform(4, 30), chance.uniform(8, 40), math.exp(chance.uniform(0.5, 3.7))
    shape = any_collider(chance, width, height)
    character = tw.CharacterController(step_height=chance.choice([0, 6]))
    entity = game.scene.spawn(character, shape, position=(left + 20, 99 - height / 2))
    character.move(0, 5)
    for way in (1, -1):
        for _ in range(int(440 / speed)):
            assert character.move(way * speed, 0.27).x == approx(way * speed, abs=1e-6)
            assert character.is_grounded and not character.is_on_wall
    assert entity.position == approx((left + 20, 100 - height / 2), abs=1e-3)


class Restless(Runner):
    """Runs, jumps, turns round and squashes, all in fixed steps, and asks questions once a frame."""

    def fixed_update(self):
        character = self.entity.get(tw.CharacterController)
        if character.is_on_wall or self.random.random() < 0.02:
            self.vx = -self.vx
        if character.is_grounded and self.random.random() < 0.1:
            self.vy = -300
        stretch = 1 + min(abs(self.vy) / 2000, 0.2)
        self.entity.scale = math.copysign(1 / stretch, self.vx), stretch
        super().fixed_update()

    def update(self):
        self.scene.physics.raycast_all(self.entity.position, (0, 0))
        self.scene.physics.touching(self.entity)


@seeds(1)
def test_characters_play_the_same_at_any_frame_rate(seed):
    def play(fps):
        chance, events = random.Random(seed), []
        with tw.Game(seed=seed) as game:
            scene = game.scene
            for box in ((-100, 100, 200, 2), (-100, -100, 2, 200), (98, -100, 2, 200)):
                block(scene, *box)
            drive(block(scene, -90, 70, 40, 4, one_way=True), (50, -10), "fixed_update")
            drive(block(scene, 90, 60, 3, 40, trigger=True, name="beam"), (-150, 0), "kinematic")
            scene.spawn(tw.RigidBody(), tw.BoxCollider(14, 14), position=(0, 93))
            for x in (-70, -25, 60):
                collider = any_collider(chance, 10, 16, offset=(3, 0))
                scene.spawn(tw.CharacterController(), collider, Restless(150), Log(events), position=(x, 90))
            run(game, fps, fps)
            assert np.abs(scene.query(Restless).positions).max() < 105 and len(events) > 10
            return game.state_hash(), events

    assert play(30) == play(60) == play(144)


@seeds(2)
def test_nothing_that_moves_turns_or_grows_gets_it_out_of_a_room(game, seed):
    chance, scene = random.Random(seed), game.scene
    for box in ((-81, -81, 162, 1), (-81, 80, 162, 1), (-81, -81, 1, 162), (80, -81, 1, 162)):
        block(scene, *box)

    def anywhere():
        return chance.uniform(-80, 80), chance.uniform(-80, 80)

    things = [
        scene.spawn(
            any_collider(chance, chance.uniform(1, 60), chance.uniform(1, 30), one_way=index == 0),
            tw.RigidBody(kind),
            position=(chance.uniform(-80, 80), chance.uniform(20, 80)),
        )
        for index, kind in enumerate(("static", "static", "kinematic", "kinematic", "dynamic"))
    ]
    heroes = [
        scene.spawn(
            tw.CharacterController(top_down=x == 0),
            any_collider(chance, chance.uniform(4, 14), 16, offset=(chance.choice([0, 6]), 0)),
            Restless(chance.choice([100, 900])),
            position=(x, -50),
        )
        for x in (-40, 0, 40)
    ]
    for _ in range(60):
        run(game, 1)
        for each in heroes:
            center = each.position + each.get(tw.Collider).offset * each.scale
            assert max(map(abs, center)) < 80 + 12
        thing = chance.choice(things)
        match chance.randrange(6):
            case 0:
                thing.position = anywhere()
            case 1:
                thing.teleport(*anywhere())
            case 2:
                thing.rotation += chance.uniform(-200, 200)
            case 3:
                thing.scale = chance.choice([0, 1, -1, 2.5]), chance.uniform(0, 2.5)
            case _:
                body = thing.get(tw.RigidBody)
                body.velocity, body.angular_velocity = tw.Vec2(*anywhere()) * 8, chance.uniform(-900, 900)
    for thing in things:
        thing.destroy()
    run(game, 3)
    for each in heroes:
        center = each.position + each.get(tw.Collider).offset * each.scale
        assert max(map(abs, center)) < 80 and not each.get(tw.CharacterController).is_crushed
