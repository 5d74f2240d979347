"""A pile of boxes against bare pymunk, and a level full of characters."""

import numpy as np
import pymunk
from pymunk.space import SolverMode

import tickwright as tw
from benchmarks.harness import Local, Row, race, require_same

BOXES, SIZE, FRICTION = 1000, 16, 0.7
WALLS = [(-20, 800, 940, 20), (-20, -200, 20, 1000), (900, -200, 20, 1000)]
PLACES = [(30 + index % 50 * 17, 790 - index // 50 * 17) for index in range(BOXES)]
CHARACTERS = 50


def outline(positions: np.ndarray) -> list[float]:
    """Piles are chaotic, so they are compared by their centre and their extent."""
    return [*positions.mean(axis=0), *positions.min(axis=0), *positions.max(axis=0)]


def our_pile(game: tw.Game) -> Local:
    for x, y, width, height in WALLS:
        game.scene.spawn(tw.BoxCollider(width, height), position=(x + width / 2, y + height / 2))
    parts = tw.RigidBody(), tw.BoxCollider(SIZE, SIZE, friction=FRICTION), tw.Sprite(size=(SIZE, SIZE))
    boxes = game.scene.spawn_many(PLACES, *parts)
    return Local(lambda: game.tick(1 / 60), lambda: outline(boxes.positions))


def bare_pile(mode: SolverMode) -> Local:
    space = pymunk.Space()
    space.gravity, space.solver_mode = (0, 980), mode
    shapes = [
        pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + w, y + h)) for x, y, w, h in WALLS
    ]
    bodies = [pymunk.Body(1, pymunk.moment_for_box(1, (SIZE, SIZE))) for _ in PLACES]
    for body, place in zip(bodies, PLACES, strict=True):
        body.position = place
        shapes.append(pymunk.Poly.create_box(body, (SIZE, SIZE)))
    for shape in shapes:
        shape.friction = FRICTION**0.5  # pymunk multiplies the two
    space.add(*bodies, *shapes)
    return Local(lambda: space.step(1 / 60), lambda: outline(np.array([body.position for body in bodies])))


class Hopper(tw.Script):
    """Runs, jumps now and then, and turns at walls."""

    vx: float = 120.0
    vy: float = 0.0

    def fixed_update(self) -> None:
        character, seconds = self.entity.get(tw.CharacterController), self.time.delta_time
        self.vy += 980 * seconds
        character.move(self.vx * seconds, self.vy * seconds)
        if character.is_grounded:
            self.vy = -250.0 if self.random.random() < 0.02 else 0.0
        if character.is_on_wall:
            self.vx = -self.vx


def level(game: tw.Game) -> Local:
    scene = game.scene
    scene.spawn_many([(16 * index, 108) for index in range(10 * CHARACTERS + 1)], tw.BoxCollider(16, 16))
    scene.spawn_many([(160 * index, 68) for index in range(CHARACTERS + 1)], tw.BoxCollider(16, 64))
    hill = tw.PolygonCollider([(-16, 0), (0, -16), (16, 0)])
    scene.spawn_many([(160 * index + 80, 100) for index in range(CHARACTERS)], hill)
    starts = [(160 * index + 20, 92) for index in range(CHARACTERS)]
    hoppers = scene.spawn_many(starts, tw.CharacterController(), tw.BoxCollider(12, 16), Hopper())
    return Local(lambda: game.tick(1 / 60), lambda: float(hoppers.positions[:, 1].max()))


def run(quick: bool) -> list[Row]:
    rounds, frames = (3, 10) if quick else (15, 20)
    with tw.Game() as game:
        sides = our_pile(game), bare_pile(SolverMode.BASELINE), bare_pile(SolverMode.AUTO)
        ours, default, vectorised = race(*sides, rounds=rounds, frames=frames, warm_up=60)
        for peer in sides[1:]:
            require_same("pile", sides[0], peer, tolerance=SIZE)
    with tw.Game() as game:
        pair = our_pile(game), bare_pile(SolverMode.AUTO)
        falling, bare_falling = race(*pair, rounds=5, frames=4, warm_up=1)
        require_same("falling pile", *pair, tolerance=SIZE)
    with tw.Game() as game:
        side = level(game)
        (characters,) = race(side, rounds=rounds, frames=frames)
        if side.result() > 92.001:
            raise AssertionError("characters: one fell through the floor")
    same = "pymunk's step, same solver"
    return [
        Row(
            "A pile of 1,000 bodies",
            ours,
            "ms",
            vectorised,
            same,
            at_most=1.4,
            note="from its second second on",
        ),
        Row("The pile's first 20 steps, falling", falling, "ms", bare_falling, same, at_most=1.4),
        Row(
            "A pile of 1,000 bodies",
            ours,
            "ms",
            default,
            "pymunk's step, default solver",
            note="a slower solver than ours",
        ),
        Row(f"{CHARACTERS} characters running and jumping over tiles and slopes", characters, "ms"),
    ]
