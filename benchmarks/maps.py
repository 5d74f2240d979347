"""Maps: scrolling over a million cells, loading them beside a game, and making one from an array."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import tickwright as tw
from benchmarks.harness import Local, Row, race, require_same
from tickwright.host.collector import Collector
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.tuning import short_switch_interval
from tickwright.pacing.pacer import Pacer
from tickwright.pacing.wall_clock import WallClock

SCREEN = (80, 45)
MILLION = (1000, 1000)
INTERVAL = 1 / 60
HEXAGONS = 'orientation="hexagonal" hexsidelength="8" staggeraxis="y" staggerindex="odd"'
HEXAGON_SCREEN = (80, 60)


def write_level(folder: Path, size: tuple[int, int], objects: int = 0, layout: str = "") -> Path:
    """Write a map of 16 px cells that are all filled, with solid platforms among them."""
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 256, (128, 128, 3), np.uint8)).save(folder / "tiles.png")
    cells = random.integers(2, 65, size[::-1])
    cells[::6][np.repeat(random.random((len(cells[::6]), size[0] // 5)) < 0.4, 5, axis=1)] = 1
    csv = ",\n".join(",".join(map(str, row)) for row in cells.tolist())
    things = "".join(f'<object id="{i + 1}" gid="2" x="{i * 40}" y="64"/>' for i in range(objects))
    path = folder / f"{size[0]}x{size[1]}{'-hexagons' if layout else ''}.tmx"
    path.write_text(
        f'<map width="{size[0]}" height="{size[1]}" tilewidth="16" tileheight="16" {layout}>'
        '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/><tile id="0">'
        '<properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>'
        f'<layer name="Ground"><data encoding="csv">{csv}</data></layer>'
        f"<objectgroup>{things}</objectgroup></map>"
    )
    return path


def scrolling(game: tw.Game, path: Path) -> Local:
    """Move the camera 8 px a frame on both axes, to and fro over as much as the map allows."""
    level = game.scene.load_map(path)
    room, frames = level.bounds.height - 720, itertools.count()

    def frame() -> None:
        along = abs(next(frames) * 8 % (2 * room + 1) - room)
        game.scene.camera.position = (640 + along, 360 + along)
        game.tick(INTERVAL)

    return Local(frame, lambda: game.time.frame_count)


def longest_gap(path: Path) -> float:
    """Return the longest time between two frames, in intervals, from asking for a level to playing it."""
    with tw.Game(tw.Settings(vsync=False, max_frames_per_second=60)) as game, short_switch_interval():
        game.scene.spawn(tw.RigidBody(), tw.BoxCollider(8, 8))
        game.tick(INTERVAL)

        async def enter() -> None:
            await tw.next_frame()
            await game.assets.load_async(path)
            game.scene.load_map(path)
            await tw.wait_steps(10)

        starts: list[float] = []
        loop = FrameRunner(game, Pacer(game.settings, game.pacing), WallClock())
        loop.after_frame.append(lambda profile: starts.append(profile.start))
        loop.collector = Collector()
        loop.collector.start()
        game.start_routine(enter())._on_done(lambda _task: game.quit())
        loop.run()
        loop.collector.stop()
        assert not game._runtime.faults.count and game.scene.maps
    return float(np.diff(starts).max()) / INTERVAL


def race_scrolling(large: Path, small: Path, quick: bool) -> list[float]:
    with tw.Game() as one, tw.Game() as other:
        sides = scrolling(one, large), scrolling(other, small)
        return list(race(*sides, rounds=3 if quick else 15, frames=640, warm_up=200))


def making(game: tw.Game, folder: Path, by_cell: bool) -> Local:
    """Make a 256x256 map of rooms with pillars, and cast a ray at it, which needs its collision merged."""
    random, (y, x) = np.random.default_rng(0), np.indices((256, 256))
    walls = ((x % 16 == 0) | (y % 16 == 0)) & (random.random(x.shape) < 0.8) | (random.random(x.shape) < 0.05)
    cells, hits = np.where(walls, 0, random.integers(1, 64, x.shape)), []
    path = folder / "empty.tmx"
    text = write_level(folder, (5, 1)).read_text().partition("<layer")[0]
    path.write_text(
        text.replace('width="5" height="1"', 'width="256" height="256"')
        + f'<layer name="Ground"><data encoding="csv">{",".join("0" * cells.size)}</data></layer></map>'
    )
    gids = (cells + 1).tolist()
    game.assets.load(path)

    def frame() -> None:
        if by_cell:
            level = game.scene.load_map(path)
            ground = level.layer("Ground")
            for row, values in enumerate(gids):
                for column, gid in enumerate(values):
                    ground[column, row] = gid
        else:
            level = game.scene.create_map(cells, folder / "tiles.png", (16, 16), solid=[0])
        hit = game.scene.physics.raycast((2100, 2100), (2500, 2150))
        assert hit is not None
        hits[:] = hit.point
        level.unload()

    return Local(frame, lambda: hits)


def run(quick: bool) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, peer = race_scrolling(write_level(folder, MILLION), write_level(folder, SCREEN), quick)
        paths = [write_level(folder, size, layout=HEXAGONS) for size in (MILLION, HEXAGON_SCREEN)]
        hexagons, few = race_scrolling(*paths, quick)
        path = write_level(folder, MILLION, objects=200)
        gap = max(longest_gap(path) for _ in range(1 if quick else 3))
        with tw.Game() as one, tw.Game() as other:
            sides = making(one, folder, by_cell=False), making(other, folder, by_cell=True)
            made, written = race(*sides, rounds=2 if quick else 7, frames=1, warm_up=1)
            require_same("making a map", *sides)
    return [
        Row("Making a 256x256 map with collision", made, "ms", written, "writing each cell", at_most=0.1),
        Row("A map of a million cells, scrolling", ours, "ms", peer, "a map of one screen", at_most=1.2),
        Row("A million hexagons, scrolling", hexagons, "ms", few, "a map of one screen", at_most=1.2),
        Row("Longest gap while a million cells and 200 objects load", gap, "intervals", at_most=2.5),
    ]
