"""Checking a scene's document without spawning it."""

from tickwright.game.runtime import runtime_of
from tickwright.scene_files.plan import Plan
from tickwright.scene_files.reader import read_scene


def problems_in(document, game, *, imports=True):
    def read(path):
        return read_scene(game.folder / path, path)

    return Plan(document, "the scene", runtime_of(game).folder, read, imports=imports).problems
