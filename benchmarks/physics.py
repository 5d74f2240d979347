"""Piles, a steered crowd and the playground's toys against bare pymunk, and a level full of characters."""

import functools

import numpy as np
import pymunk
from pymunk import batch
from pymunk.space import SolverMode

import tickwright as tw
from benchmarks.harness import Local, Row, race, require_same
from examples.playground.scripts.toys import bridge, chain, ragdoll, tower
from tickwright.logic import Bricks, Rule, actuators, controllers, sensors

BOXES, SIZE, FRICTION, SUBSTEPS = 1000, 16, 0.7, 4
WALLS = [(-20, 800, 940, 20), (-20, -200, 20, 1000), (900, -200, 20, 1000)]
PLACES = [(30 + index % 50 * 17, 790 - index // 50 * 17) for index in range(BOXES)]
CROWD = [(index % 25 * 10 + index // 25 % 2 * 5 - 122.0, index // 25 * 9 - 85.0) for index in range(500)]
RADIUS, CROWD_SPEED = 5, 60
CHARACTERS = 50
SAME = "pymunk, same substeps and solver"


def outline(positions: np.ndarray) -> list[float]:
    """Piles are chaotic, so they are compared by their centre and their extent."""
    return [*positions.mean(axis=0), *positions.min(axis=0), *positions.max(axis=0)]


def shake(step: int) -> tuple[float, float]:
    """Return a gravity that keeps a pile from coming to rest."""
    return 0, 980 + 100 * (step // 20 % 2)


def our_pile(game: tw.Game, substeps: int | None = None, *, is_shaken: bool = False) -> Local:
    if substeps:
        game.scene.physics.substeps = substeps
    for x, y, width, height in WALLS:
        game.scene.spawn(tw.BoxCollider(width, height), position=(x + width / 2, y + height / 2))
    parts = tw.RigidBody(), tw.BoxCollider(SIZE, SIZE, friction=FRICTION), tw.Sprite(size=(SIZE, SIZE))
    boxes = game.scene.spawn_many(PLACES, *parts)

    def frame() -> None:
        if is_shaken:
            game.scene.physics.gravity = shake(game.time.step_count)
        game.tick(1 / 60)

    return Local(frame, lambda: outline(boxes.positions))


def bare_space(bodies: list[pymunk.Body], shapes: list[pymunk.Shape], space: pymunk.Space) -> None:
    space.solver_mode = SolverMode.AUTO
    for shape in shapes:
        shape.friction = FRICTION**0.5  # pymunk multiplies the two
    space.add(*bodies, *shapes)


def bare_pile() -> Local:
    space, steps = pymunk.Space(), iter(range(10**9))
    shapes: list[pymunk.Shape] = [
        pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + w, y + h)) for x, y, w, h in WALLS
    ]
    bodies = [pymunk.Body(1, pymunk.moment_for_box(1, (SIZE, SIZE))) for _ in PLACES]
    for body, place in zip(bodies, PLACES, strict=True):
        body.position = place
        shapes.append(pymunk.Poly.create_box(body, (SIZE, SIZE)))
    bare_space(bodies, shapes, space)

    def frame() -> None:
        space.gravity = shake(next(steps))
        for _ in range(SUBSTEPS):
            space.step(1 / 60 / SUBSTEPS)

    return Local(frame, lambda: outline(np.array([body.position for body in bodies])))


def inward(positions: np.ndarray) -> np.ndarray:
    velocities: np.ndarray = positions * (-CROWD_SPEED / np.maximum(np.hypot(*positions.T), 1e-9))[:, None]
    return velocities


def our_crowd(game: tw.Game) -> Local:
    game.scene.physics.gravity = (0, 0)
    crowd = game.scene.spawn_many(CROWD, tw.RigidBody(), tw.CircleCollider(RADIUS))

    def frame() -> None:
        crowd.column(tw.RigidBody, "velocity")[:] = inward(crowd.positions)
        game.tick(1 / 60)

    return Local(frame, lambda: crowd.positions.mean(axis=0).tolist())


def bare_crowd(*, by_forces: bool) -> Local:
    """It is steered in one batch. Velocities press its bodies into each other, and forces keep them apart."""
    space = pymunk.Space()
    bodies = [pymunk.Body(1, pymunk.moment_for_circle(1, 0, RADIUS)) for _ in CROWD]
    for body, place in zip(bodies, CROWD, strict=True):
        body.position = place
    bare_space(bodies, [pymunk.Circle(body, RADIUS) for body in bodies], space)
    fields, buffer = batch.BodyFields, batch.Buffer()
    steering = batch.Buffer()

    def state() -> np.ndarray:
        buffer.clear()
        batch.get_space_bodies(space, fields.POSITION | fields.VELOCITY, buffer)
        return np.frombuffer(buffer.float_buf()).reshape(-1, 4)

    def frame() -> None:
        now = state()
        steering.set_float_buf((inward(now[:, :2]) - now[:, 2:]) * 60 if by_forces else inward(now[:, :2]))
        batch.set_space_bodies(space, fields.FORCE if by_forces else fields.VELOCITY, steering)
        space.step(1 / 60)

    return Local(frame, lambda: state()[:, :2].mean(axis=0).tolist())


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


def patroller() -> list[tw.Component]:
    """An enemy made of bricks, which turns at walls and ledges and waits to be stomped."""
    turn = [sensors.Grounded("wall"), sensors.Grounded("ledge")]
    rules = [
        Rule([sensors.Always()], [actuators.Walk()]),
        Rule(turn, [actuators.Turn()], controllers.Or()),
        Rule([sensors.Grounded("ceiling", property="player")], [actuators.Destroy()]),
    ]
    return [tw.Walker(speed=120), Bricks(rules)]


def level(game: tw.Game, *parts: tw.Component) -> Local:
    scene = game.scene
    scene.spawn_many([(16 * index, 108) for index in range(10 * CHARACTERS + 1)], tw.BoxCollider(16, 16))
    scene.spawn_many([(160 * index, 68) for index in range(CHARACTERS + 1)], tw.BoxCollider(16, 64))
    hill = tw.PolygonCollider([(-16, 0), (0, -16), (16, 0)])
    scene.spawn_many([(160 * index + 80, 100) for index in range(CHARACTERS)], hill)
    starts = [(160 * index + 20, 92) for index in range(CHARACTERS)]
    characters = scene.spawn_many(starts, tw.BoxCollider(12, 16), *parts)
    return Local(lambda: game.tick(1 / 60), lambda: float(characters.positions[:, 1].max()))


def pile_rows(rounds: int, frames: int) -> list[Row]:
    with tw.Game() as game, tw.Game() as default, tw.Game() as resting:
        sides = our_pile(game, SUBSTEPS, is_shaken=True), bare_pile(), our_pile(default, is_shaken=True)
        falling, bare_falling, _ = race(*sides, rounds=5, frames=4, warm_up=1)
        require_same("falling pile", *sides[:2], tolerance=SIZE)
        ours, bare, auto = race(*sides, rounds=rounds, frames=frames, warm_up=40)
        require_same("pile", *sides[:2], tolerance=SIZE)
        if any(body.get(tw.RigidBody).is_sleeping for body in game.scene.query(tw.RigidBody)):
            raise AssertionError("pile: a body that should be moving is asleep")
        (settled,) = race(our_pile(resting), rounds=rounds, frames=frames, warm_up=300)
    note = f"{SUBSTEPS} substeps"
    return [
        Row("A moving pile of 1,000 bodies", ours, "ms", bare, SAME, at_most=1.2, note=note),
        Row("The pile's first 20 steps, falling", falling, "ms", bare_falling, SAME, at_most=1.4, note=note),
        Row("The moving pile, default settings", auto, "ms", note="50 columns of 20, so 6 substeps"),
        Row("The pile, settled", settled, "ms", auto, "the moving pile", at_most=0.2),
    ]


def run(quick: bool) -> list[Row]:
    rounds, frames = (3, 10) if quick else (15, 20)
    rows = pile_rows(rounds, frames)
    with tw.Game() as game:
        crowds = our_crowd(game), bare_crowd(by_forces=False), bare_crowd(by_forces=True)
        ours, bare, forced = race(*crowds, rounds=rounds, frames=frames, warm_up=60)
        for peer in crowds[1:]:
            require_same("crowd", crowds[0], peer, tolerance=RADIUS)
    name = "A crowd of 500, with velocities set toward one point"
    rows.append(
        Row(name, ours, "ms", bare, SAME, at_most=2, note="pymunk's crowd is squeezed, and ours is not")
    )
    rows.append(Row(name, ours, "ms", forced, "pymunk, steered by forces", note="neither is squeezed"))
    for toy in (bridge, chain, ragdoll, tower):
        with tw.Game() as game:
            toy.build(game.scene)
            (cost,) = race(Local(functools.partial(game.tick, 1 / 60), list), rounds=3, frames=15, warm_up=5)
            rows.append(Row(f"The playground's {toy.__name__.rpartition('.')[2]}, in motion", cost, "ms"))
    with tw.Game() as game, tw.Game() as other:
        levels = level(game, tw.CharacterController(), Hopper()), level(other, *patroller())
        characters, walkers = race(*levels, rounds=rounds, frames=frames)
        if any(side.result() > 92.001 for side in levels):
            raise AssertionError("characters: one fell through the floor")
    return [
        *rows,
        Row(f"{CHARACTERS} characters running and jumping over tiles and slopes", characters, "ms"),
        Row(
            f"{CHARACTERS} Walkers that patrol there by bricks", walkers, "ms", characters, "those characters"
        ),
    ]
