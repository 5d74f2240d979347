"""What background work, commands and events hand to a game acts the same in a replay and unrecorded."""

import textwrap

import pytest
from support.recordings import file_of, main_of, make_game, recording, replaying

import tickwright as tw
from tickwright.recording.reader import read_recording
from tickwright.testing import Driver

GAME = """
    from dataclasses import dataclass
    LOG = []

    @dataclass
    class Room:
        doors: object
        gold: int = 0

    @dataclass(frozen=True)
    class Built:
        level: object

    def make():
        rooms = [Room([]) for _ in range(80)]
        for room, beyond in zip(rooms, rooms[1:] + rooms[:1]):
            room.doors.append(beyond)
        cells = {(x, y) for x in range(9, -9, -1) for y in range(-9, 9)}
        cells -= {(x, y) for x, y in cells if (x + y) % 3}
        heights = np.random.default_rng(1).normal(size=(90, 70)).astype("f4")
        return rooms, rooms[0], {"cells": cells, "fixed": frozenset(cells)}, heights.T, heights[5]

    async def fetch():
        return make()

    def fail():
        raise ValueError(make())

    async def catch():
        try:
            await tw.in_thread(fail)
        except ValueError as error:
            return error.args[0]

    @tw.command
    def use(game, level):
        rooms, first, sets, heights, row = level
        first.gold += 1
        row *= 3
        LOG.extend([rooms[0].gold, rooms[-1].doors[0] is first, *map(list, sets.values())])
        LOG.extend([sets["cells"].pop(), heights.sum().item(), heights.sum(axis=0).tolist()])

    def build(scene):
        async def load():
            use(scene.game, await WORK)

        scene.game.events.subscribe(Built, lambda event: use(scene.game, event.level))
        scene.game.start_routine(load())
"""
NEVER = "tw.wait(99)"
WAYS = {
    "in_thread": ("tw.in_thread(make)", None),
    "in_process": ("tw.in_process(make)", None),
    "in_asyncio": ("tw.in_asyncio(fetch())", None),
    "error": ("catch()", None),
    "command": (NEVER, lambda game, main: game.post(main.use, game, main.make())),
    "event": (NEVER, lambda game, main: game.events.enqueue(main.Built(main.make()))),
}


def play(driver, send=None):
    driver.run(1)
    if send is not None:
        send(driver.game, main_of(driver.game))
    for _ in range(3):
        driver.settle()
        driver.run(1)
    return list(main_of(driver.game).LOG)


def played_and_replayed(folder, send=None):
    with recording(folder) as driver:
        live = play(driver, send)
    assert read_recording(file_of(folder)).gaps == []
    with replaying(folder) as replay:
        assert replay.verify() is None
        assert live == main_of(replay.game).LOG
    return live


@pytest.mark.parametrize("way", WAYS)
def test_shared_objects_sets_and_views_replay_exactly(tmp_path, way):
    work, send = WAYS[way]
    folder = make_game(tmp_path, GAME.replace("WORK", work))
    with tw.Game.load(folder) as game:
        unrecorded = play(Driver(game), send)
    assert unrecorded[:2] == [1, True]
    assert played_and_replayed(folder, send) == unrecorded


OWN = """
    from dataclasses import dataclass
    LOG = []

    @dataclass(frozen=True)
    class Tile:
        name: str

    WALL = Tile("wall")

    def pick(rooms):
        return [rooms[1], WALL]

    async def fetch(rooms):
        return pick(rooms)

    def fill(room, cells):
        room["gold"] = random.random()
        cells.update((x, -x) for x in range(99))
        return room, cells

    KNOWN = {}

    def flood():
        return KNOWN.setdefault("cells", {(x, -x) for x in range(99)})

    class Castle(tw.Script):
        def on_start(self):
            self.rooms = [{"keys": {1, 2}} for _ in range(3)]
            self.rooms[1]["home"] = self.rooms
            self.start_routine(self.visit())

        def choose(self):
            return pick(self.rooms)

        async def visit(self):
            rooms, keys = self.rooms, self.rooms[1]["keys"]
VISIT

    def build(scene):
        scene.spawn(Castle())
"""


def castle(tmp_path, visit):
    return make_game(tmp_path, OWN.replace("VISIT", textwrap.indent(visit, " " * 12)))


@pytest.mark.parametrize(
    "work",
    [
        "tw.in_thread(pick, rooms)",
        "tw.in_thread(self.choose)",
        "tw.in_thread(lambda: pick(rooms))",
        "tw.in_asyncio(fetch(rooms))",
    ],
)
def test_an_object_that_the_game_had_comes_back_as_itself(tmp_path, work):
    visit = f"room, tile = await {work}\nroom['seen'] = True\n"
    visit += "LOG.extend([room is rooms[1], room['keys'] is keys, tile is WALL])"
    assert played_and_replayed(castle(tmp_path, visit)) == [True, True, True]


def test_a_set_that_the_work_keeps_comes_in_the_same_order_each_time(tmp_path):
    visit = "for _ in range(2): LOG.append(list(await tw.in_thread(flood)))"
    first, second = played_and_replayed(castle(tmp_path, visit))
    assert first == second


def test_an_argument_that_the_work_filled_comes_back_full(tmp_path):
    visit = "room, cells = await tw.in_thread(fill, {}, set())\nLOG.extend([room['gold'], *cells])"
    assert len(played_and_replayed(castle(tmp_path, visit))) == 100
