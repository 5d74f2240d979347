"""200 labels that change in every frame, beside pygame-ce's Font.render. No text comes twice."""

import itertools
from collections.abc import Callable

import numpy as np
from font_roboto import font_files

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import Local, Row, race, remote, require_same
from tickwright.frame.packet import Packet
from tickwright.game.runtime import runtime_of
from tickwright.renderers import create_renderer
from tickwright.renderers.plan import Planner


def labels(side: int, use: Callable[[Packet], object] | None = None, count: int = 200) -> Local:
    """Tick a game of labels, and `use` each frame's packet. Sides count apart, as they share a cache."""
    game = tw.Game(tw.Settings(window_width=work.WIDTH, window_height=work.HEIGHT))
    numbers, presenter = itertools.count(work.FIRST_SCORE * side), runtime_of(game).presenter
    texts = [tw.Text(size=work.LABEL_SIZE, pivot=(0, 0), screen=True) for _ in range(count)]
    for text, place in zip(texts, work.LABEL_PLACES, strict=False):
        game.scene.spawn(text, position=place)

    def frame() -> None:
        for text in texts:
            text.text = f"Score {next(numbers)}"
        game.tick(work.DELTA)
        if use is not None:
            use(presenter.packet)

    return Local(frame, lambda: [np.mean([text.measure().x for text in texts])])


def run(quick: bool) -> list[Row]:
    font, name = font_files["Roboto"], "200 changing labels"
    with (
        create_renderer("auto") as renderer,
        remote("benchmarks.peers.with_pygame:labels", font, False) as rendered,
        remote("benchmarks.peers.with_pygame:labels", font, True) as blitted,
    ):
        sides = (
            labels(1),
            labels(2, Planner().plan),
            labels(3, renderer.render),
            labels(4, renderer.render, 0),
        )
        ticked, placed, drawn, empty, peer, peer_drawn = race(
            *sides, rendered, blitted, rounds=1 if quick else 9, frames=20
        )
        require_same("labels", sides[0], rendered, tolerance=2)
        note = f"less an empty frame; {renderer.description}"
    return [
        Row(f"{name}: the game's thread", ticked, "ms", peer, "pygame-ce Font.render", at_most=1),
        Row(f"{name}: that, shaping and placing", placed, "ms", peer, "pygame-ce Font.render", at_most=1),
        Row(f"{name}: that and drawing", drawn - empty, "ms", peer_drawn, "pygame-ce, with blit", note=note),
    ]
