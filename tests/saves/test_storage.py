import json
import math
import subprocess
import sys
import threading

import numpy as np
import pytest
from support.saves import save_folder

import tickwright as tw
from tickwright.saves.files import SaveFiles


@pytest.fixture
def storage(game, tmp_path):
    game._runtime.saves.use_folder(tmp_path)
    return game.storage


def files(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def text(data):
    return json.dumps({"tickwrightSave": 1, "data": data})


def test_without_a_host_saves_are_copies_in_memory(game):
    data = {"at": tw.Vec2(1, 2), "seen": np.arange(2), "coins": np.int32(3), 4: []}
    game.storage.save("slot", data)
    data[4].append("later")
    game.storage.load("slot")["coins"] = 0
    assert game.storage.load("slot") == {"at": [1, 2], "seen": [0, 1], "coins": 3, 4: []}
    game.storage.save("slot", None)
    assert game.storage.load("slot", "default") is None
    game.storage.delete("slot")
    assert game.storage.load("slot", "default") == "default"
    assert not save_folder(game.settings.title).exists()


def test_saves_outlive_the_game(game, storage, tmp_path):
    for name in ("slot", "Slot", "con", "gone"):
        storage.save(name, [name, "é"])
    storage.delete("gone")
    game.close()
    assert sorted(files(tmp_path)) == ["^Slot.json", "con~.json", "slot.json"]
    assert "tickwright-saves" not in [thread.name for thread in threading.enumerate()]
    with tw.Game() as later:
        later._runtime.saves.use_folder(tmp_path)
        assert [later.storage.load(name) for name in ("Slot", "gone")] == [["Slot", "é"], None]


def test_a_host_that_comes_late_overwrites_nothing(game, tmp_path):
    (tmp_path / "old.json").write_text("9")
    for name in ("old", "new"):
        game.storage.save(name, 0)
    game._runtime.saves.use_folder(tmp_path)
    assert game.storage.load("old") == 9
    game.close()
    assert files(tmp_path) == {"old.json": "9", "new.json": text(0)}


def test_a_stuck_disk_blocks_no_frame_and_the_newest_save_wins(game, storage, tmp_path, monkeypatch):
    entered, free, written = threading.Event(), threading.Event(), []

    def slow(_files, changes):
        entered.set()
        free.wait()
        written.append(changes["n"])

    monkeypatch.setattr(SaveFiles, "write", slow)
    storage.save("n", 0)
    entered.wait()
    for n in (1, 2, 3):
        storage.save("n", n)
        game.tick(1 / 60)
    seen = storage.load("n"), list(written)
    free.set()
    game.close()
    assert (seen, written) == ((3, []), [text(0), text(3)])


@pytest.mark.parametrize("damage", ['{"level": 9', "", "\0\0\0\0", "[" * 5000], ids=len)
@pytest.mark.parametrize("first", ["load", "save", "delete"])
def test_a_damaged_save_is_kept(game, storage, tmp_path, caplog, damage, first):
    (tmp_path / "slot.json").write_text(damage)
    (tmp_path / "slot.json.damaged-1").write_text("earlier")
    if first == "load":
        assert storage.load("slot", "default") == "default"
    elif first == "delete":
        storage.delete("slot")
    storage.save("slot", 1)
    game.close()
    assert files(tmp_path) == {
        "slot.json": text(1),
        "slot.json.damaged-1": "earlier",
        "slot.json.damaged-2": damage,
    }
    assert len(caplog.messages) == 1 and "slot.json.damaged-2" in caplog.text


def test_a_save_edited_in_notepad_is_read(storage, tmp_path):
    (tmp_path / "slot.json").write_text('{"lives": 99, // mine\r\n}', encoding="utf-16")
    assert storage.load("slot") == {"lives": 99}


def test_a_failed_write_is_logged_and_tried_again_at_exit(game, tmp_path, caplog):
    blocked = tmp_path / "saves"
    blocked.write_text("a file where the folder should be")
    game._runtime.saves.use_folder(blocked)
    game.storage.save("slot", 1)
    game._runtime.jobs.wait_idle()
    game.tick(1 / 60)
    assert len(caplog.messages) == 1 and f"'slot' could not be written to {blocked}" in caplog.text
    assert game.storage.load("slot") == 1
    blocked.unlink()
    game.close()
    assert files(blocked) == {"slot.json": text(1)}


@pytest.mark.parametrize(("data", "error"), [({1, 2}, TypeError), ([math.inf], ValueError)])
def test_what_json_cannot_hold_is_refused_and_loses_nothing(storage, data, error):
    storage.save("slot", "good")
    with pytest.raises(error, match="Cannot save 'slot'"):
        storage.save("slot", data)
    assert storage.load("slot") == "good"


@pytest.mark.parametrize("name", ["", "../out", "a/b", "a\\b", ".hidden", "x" * 61, "\U00010400" * 60, 3])
def test_a_name_cannot_leave_the_folder(storage, name):
    with pytest.raises(ValueError, match="cannot name a save"):
        storage.save(name, 1)


def test_a_title_cannot_leave_the_users_folder():
    games, name, saves = save_folder("../Café: Run!").parts[-3:]
    assert (games, name.partition("~")[0], saves) == ("games", "Café-Run", "saves")


def test_the_interpreter_waits_for_a_save_even_if_the_game_is_never_closed(tmp_path):
    script = """if True:
        import os, sys, threading, tickwright as tw
        os.fsync = lambda _: threading.main_thread().join()  # the disk answers after the program has ended
        game = tw.Game()
        game._runtime.saves.use_folder(sys.argv[1])
        game.storage.save("slot", {"level": 2})
    """
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, timeout=60)
    assert json.loads((tmp_path / "slot.json").read_text())["data"] == {"level": 2}
