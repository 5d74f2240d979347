"""A host with no threads, such as a browser, hands in workers that do everything on the spot."""

import asyncio
import subprocess
import threading

import pytest

import tickwright as tw
from tickwright.cli.demo import FOLDER
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.game.runtime import runtime_of
from tickwright.routines.workers import Workers
from tickwright.testing import Driver


@pytest.fixture
def demo(monkeypatch, tmp_path):
    def refuse(*_args, **_options):
        raise AssertionError("this host has no threads and no processes")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(subprocess, "Popen", refuse)
    with open_game(GameFolder(FOLDER), workers=Workers()) as game:
        runtime_of(game).saves.use_folder(tmp_path / "saves")
        runtime_of(game).build_start()
        yield Driver(game)
    assert runtime_of(game).faults.count == 0


def test_the_demo_plays_loads_saves_and_changes_level(demo, tmp_path):
    game, cells = demo.game, [3, 1, 2]
    picture = next(game.folder.rglob("*.png")).relative_to(game.folder)

    async def work():
        began = game.time.frame_count
        found = [await tw.in_thread(sum, cells), game.time.frame_count - began]
        found += [await tw.in_process(list.pop, cells), await tw.in_asyncio(asyncio.sleep(0, "slept"))]
        found.append(type(await game.assets.load_async(picture)))
        await game.storage.save("slot", cells)
        return found

    first = game.scene
    demo.run(10)
    task = game.start_routine(work())
    demo.run_until(task.done)
    assert task.result() == [6, 1, 2, "slept", tw.Image]
    assert "[3, 1, 2]" in (tmp_path / "saves" / "slot.json").read_text()
    hero, gate = first.find("hero"), first.find("gate")
    hero.teleport(*gate.position)
    demo.run_until(lambda: game.scene is not first and game.scene.is_ready)


def test_work_done_on_the_spot_is_still_a_workers(demo):
    game, posted = demo.game, []

    async def work():
        await tw.in_thread(game.post, posted.append, "posted")
        await tw.in_thread(game.storage.save, "slot", 1)
        with pytest.raises(tw.WrongThreadError):
            await tw.in_thread(game.scene.spawn)
        return await tw.in_thread(lambda: game.is_game_thread)

    task = game.start_routine(work())
    demo.run_until(task.done)
    assert task.result() is False and game.is_game_thread
    assert posted == ["posted"] and game.storage.load("slot") == 1
