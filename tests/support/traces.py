"""Fixed plays of the bundled games, as positions and scores.

After a change that is meant to alter results, write them again and read the diff:

    cd tests && python -m support.traces
"""

import contextlib
import importlib
import json
import random
from pathlib import Path

from support import physics_playground

import tickwright as tw
from tickwright.cli.demo import FOLDER as DEMO
from tickwright.logic import Bricks
from tickwright.testing import Driver

KEPT = Path(__file__).parents[1] / "golden"
EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = 12
CROWD = 60
"""Entities past this many count only through the sums."""


def wander(driver, held, tapped=(), every=20):
    """Hold some keys and tap others, choosing anew every few frames."""
    chance = random.Random(5)
    while True:
        for key in held:
            (driver.press if chance.random() < 0.45 else driver.release)(key)
        if tapped:
            driver.tap(tapped[int(chance.random() * len(tapped))])
        yield from range(every)


def bot(driver):
    return importlib.import_module("autoplay").autoplay(driver)


def delver(driver):
    """Type a name, and go into the first fight."""
    yield
    driver.type_text("Ada")
    driver.tap("Enter")
    yield from range(40)
    scene = driver.game.scene
    hero, field = scene.crowd.target, scene.crowd.grid.flow_field(scene.get(own("props:Chest")).entity)
    for _ in range(170):
        driver.press("Move", field.direction(hero))
        yield
    driver.release("Move")
    yield from wander(driver, (*ARROWS, "Space"), ("F",), 40)


def playground():
    game = tw.Game(seed=7)
    physics_playground.build(game.scene, [])
    return game


def loader(folder):
    return lambda: tw.Game.load(folder, seed=7)


ARROWS = ("Left", "Right", "Up", "Down")
PLAYS = {
    "demo": (loader(DEMO), bot, 3000),
    "arcade": (loader(EXAMPLES / "arcade"), lambda driver: wander(driver, (*ARROWS, "Space")), 900),
    "bricks": (loader(EXAMPLES / "bricks"), lambda driver: wander(driver, ("Left", "Right", "Space")), 600),
    "puzzle": (loader(EXAMPLES / "puzzle"), lambda driver: wander(driver, (), (*ARROWS, "Enter"), 7), 480),
    "shooter": (loader(EXAMPLES / "shooter"), lambda driver: wander(driver, (*ARROWS, "Space")), 900),
    "village": (loader(EXAMPLES / "village"), lambda driver: wander(driver, ARROWS, ("E",), 30), 900),
    "delve": (loader(EXAMPLES / "delve"), delver, 720),
    "physics": (playground, lambda driver: wander(driver, ()), 120),
}


def own(reference):
    module, name = reference.split(":")
    return getattr(importlib.import_module(module), name)


def texts(driver, *names):
    return [label and label.text for label in map(driver.game.scene.gui.find, names)]


SCORES = {
    "demo": lambda driver: texts(driver, "place", "sparks", "lanterns", "time", "hint"),
    "arcade": lambda driver: driver.snapshot(own("shared:Score")),
    "puzzle": lambda driver: driver.game.storage.load("progress"),
    "shooter": lambda driver: driver.game.scene.get(own("flower:Flower")).health,
    "village": lambda driver: texts(driver, "goal"),
    "delve": lambda driver: driver.game.get_service(own("run:Run")),
}


def plain_fields(thing):
    fields = vars(thing).items()
    return {name: value for name, value in fields if name[0] != "_" and isinstance(value, int | float | str)}


def sample(game):
    """Return where things are and what the game has counted, by name."""
    everything = game.scene.query()
    values = {"entities": len(everything), "sum of rotations": float(everything.rotations.sum())}
    values["sum of x"], values["sum of y"] = everything.positions.sum(axis=0).tolist()
    acting = (e for e in everything if e.name or any(map(e.has, (tw.Script, tw.RigidBody, Bricks))))
    for entity, _ in zip(acting, range(CROWD), strict=False):
        fields = dict(zip("xy", entity.world_position, strict=True))
        for part in entity.components:
            if isinstance(part, tw.Script):
                fields |= plain_fields(part)
            elif isinstance(part, Bricks):
                fields |= part.properties
            elif isinstance(part, tw.Text):
                fields["text"] = part.text
        values |= {f"{entity.name}#{entity.id}.{name}": value for name, value in fields.items()}
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in values.items()}


def play(name):
    """Return the samples of a play. Background work always takes one frame."""
    make, player, frames = PLAYS[name]
    with contextlib.closing(make()) as game:
        driver, samples = Driver(game), []
        moves = player(driver)
        for _ in range(SAMPLES):
            for _ in range(frames // SAMPLES):
                driver.settle()
                next(moves)
                driver.run(1)
            samples.append(sample(game) | {"score": repr(SCORES[name](driver)) if name in SCORES else ""})
        return samples


def read(name):
    """Return the kept samples. Each line of the file holds what changed, and null for what went."""
    samples = [{}]
    for line in (KEPT / f"{name}.jsonl").read_text("utf-8").splitlines():
        merged = samples[-1] | json.loads(line)
        samples.append({key: value for key, value in merged.items() if value is not None})
    return samples[1:]


def write(name, samples):
    lines = []
    for before, now in zip([{}, *samples], samples, strict=False):
        changed = {key: now.get(key) for key in before | now if now.get(key) != before.get(key)}
        lines.append(json.dumps(changed) + "\n")
    (KEPT / f"{name}.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    for name in PLAYS:
        write(name, play(name))
