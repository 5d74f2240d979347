"""Saves on bad days: kills, full disks, other copies of the game, and files that cannot be read."""

import contextlib
import enum
import errno
import json
import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.recordings import main_of, make_game, recording, replaying

import tickwright as tw
from tickwright.files.locks import try_lock
from tickwright.saves import files as save_files
from tickwright.testing import Driver

posix_only = pytest.mark.skipif(os.name != "posix", reason="resource limits, modes and links")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "saves"


@contextlib.contextmanager
def playing(folder):
    with tw.Game() as game:
        game._runtime.saves.use_folder(folder)
        yield game


def in_a_frame(game, **saves):
    """Save, or with None delete, in one frame, and run the next one when the disk has answered."""
    tasks, storage = [], game.storage
    for name, data in saves.items():
        game.post(
            lambda n, d: tasks.append(storage.delete(n) if d is None else storage.save(n, d)), name, data
        )
    game.tick(1 / 60)
    Driver(game).settle()
    game.tick(1 / 60)
    return tasks


def saved(folder, **saves):
    with playing(folder) as game:
        in_a_frame(game, **saves)


def loaded(folder, *names):
    with playing(folder) as game:
        return [game.storage.load(name) for name in names]


def kept(folder, word):
    return [json.loads(file.read_text())["data"] for file in sorted(folder.glob(f"*.{word}-*"))]


@contextlib.contextmanager
def limit(name, value):
    import resource

    kind = getattr(resource, name)
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (value, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


@pytest.fixture
def disk(monkeypatch):
    """A disk that is full while `disk.is_set()`."""
    is_full, fsync = threading.Event(), os.fsync

    def sync(descriptor):
        if is_full.is_set():
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", sync)
    return is_full


# Keys

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
SCALARS |= st.text('="[1]\\é', max_size=4) | st.sampled_from(
    ["null", "true", "1.0", "data", "tickwrightSave"]
)
KEYS = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3).map(tuple), max_leaves=4)
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=12)


@given(DATA)
def test_any_data_comes_back_with_its_types_and_order(data):
    with tw.Game() as game:
        game.storage.save("slot", data)
        assert repr(game.storage.load("slot")) == repr(data)


class Level(enum.IntEnum):
    CAVE = 7


@pytest.mark.parametrize(
    "data",
    [
        *({key: 900} for key in (1, -1, 0.5, 1e300, -1e-300, True, False, None, "=", '="', (), Level.CAVE)),
        {1: "number", "1": "text", "=1": "marked", 1.5: "float", "1.5": "text", -(2**70): "huge"},
        {None: 0, "null": 1, True: 2, "true": 3},
        {(1, 2): "wall", ((0, "a"), None): "nested", tw.Vec2(3, 4.5): "vector"},
        {np.int64(3): "numpy", np.float32(0.5): "too", Level.CAVE: "enum"},
        [{"levels": {1: {2: [{3: 4}]}}}],
        {"tickwrightSave": 99, "data": "the game's own keys"},
    ],
)
def test_keys_come_back_from_the_disk(folder, data):
    saved(folder, slot=data)
    assert loaded(folder, "slot") == [data]


@pytest.mark.parametrize("key", [b"x", frozenset(), float("nan"), (1, object()), np.complex64(1)], ids=type)
def test_a_key_that_cannot_come_back_is_refused(game, key):
    with pytest.raises((TypeError, ValueError), match="Cannot save 'slot'"):
        game.storage.save("slot", {key: 1})


def test_data_that_holds_itself_is_refused(game):
    data = []
    data.append(data)
    with pytest.raises(ValueError, match="holds itself"):
        game.storage.save("slot", data)


def test_a_player_can_edit_a_save_and_its_keys(folder):
    saved(folder, slot={1: 900})
    file = folder / "slot.json"
    file.write_text(file.read_text().replace("900", "999, // mine\r\n '=2': 5, '=oops': 1,"), "utf-16")
    assert loaded(folder, "slot") == [{1: 999, 2: 5, "=oops": 1}]


# Files that cannot be read


@posix_only
def test_with_no_free_file_handle_a_load_is_an_error_and_the_file_stays(folder):
    saved(folder, slot=1)
    with playing(folder) as game:
        with limit("RLIMIT_NOFILE", 0), pytest.raises(tw.SaveError, match=r"slot\.json.*Too many open files"):
            game.storage.load("slot", "default")
        assert os.listdir(folder) == ["slot.json"]
        assert game.storage.load("slot") == 1


@pytest.mark.parametrize("number", [errno.EACCES, errno.EIO, errno.ENOMEM, errno.ENFILE, errno.EBUSY])
@pytest.mark.parametrize("call", ["os.lstat", "os.stat", "builtins.open"])
def test_no_error_of_the_system_is_taken_for_damage_or_absence(folder, monkeypatch, call, number):
    def fail(path, *_args, **_options):
        raise OSError(number, os.strerror(number), os.fspath(path))

    saved(folder, slot="good")
    with playing(folder) as game:
        with monkeypatch.context() as patch, contextlib.suppress(tw.SaveError):
            patch.setattr(call, fail)
            game.storage.save("other", game.storage.load("slot", "default"))
        assert os.listdir(folder) == ["slot.json"] and game.storage.load("other") is None
        game.storage.save("slot", "begun afresh")
    assert kept(folder, "displaced") == ["good"]


@pytest.mark.parametrize("kind", ["newer", "large", "folder", pytest.param("link", marks=posix_only)])
def test_a_file_that_is_not_damaged_but_cannot_be_loaded_is_never_destroyed(folder, monkeypatch, kind):
    monkeypatch.setattr(save_files, "MAX_SAVE_BYTES", 100)
    folder.mkdir()
    file = folder / "slot.json"
    if kind == "folder":
        file.mkdir()
    elif kind == "link":
        file.symlink_to(folder.parent / "unplugged" / "slot.json")
    else:
        file.write_text('{"tickwrightSave": 2, "parts": []}' if kind == "newer" else json.dumps([0] * 100))
    with playing(folder) as game:
        with pytest.raises(tw.SaveError, match=rf"slot\.json: .*({kind}|no such file)"):
            game.storage.load("slot")
        assert os.listdir(folder) == ["slot.json"]
        game.storage.save("slot", 1)
    assert sorted(os.listdir(folder)) == ["slot.json", "slot.json.displaced-1"]
    assert loaded(folder, "slot") == [1]


# Kills


@pytest.mark.parametrize("begun", [False, True])
def test_whenever_the_process_dies_a_frames_saves_are_all_old_or_all_new(
    folder, tmp_path, monkeypatch, begun
):
    old = (
        {"world": 1, "hero": 1, "note": 1, "map": None}
        if begun
        else dict.fromkeys(("world", "hero", "note", "map"))
    )
    new = {"world": 2, "hero": 2, "note": None, "map": 2}
    saved(folder, **old)
    moments, is_copying = [], threading.Lock()

    def with_a_copy_of_the_disk(function):
        def call(*args, **options):
            if is_copying.acquire(blocking=False):
                moments.append(shutil.copytree(folder, tmp_path / str(len(moments))))
                is_copying.release()
            return function(*args, **options)

        return call

    with playing(folder) as game, monkeypatch.context() as patch:
        for name in ("mkdir", "fsync", "replace", "unlink", "rmdir"):
            patch.setattr(os, name, with_a_copy_of_the_disk(getattr(os, name)))
        in_a_frame(game, **new)
    found = []
    for moment in moments:
        with (tmp_path / f".{moment.name}.lock").open("ab") as lock:  # so it is read before it is tidied up
            assert try_lock(lock.fileno())
            untidied = loaded(moment, *new)
        assert loaded(moment, *new) == untidied
        assert all(file.suffix == ".json" and file.is_file() for file in moment.iterdir())
        found.append(dict(zip(new, untidied, strict=True)))
    turn = found.index(new)
    assert turn > 3 and found == [old] * turn + [new] * (len(found) - turn)


def test_a_process_that_dies_in_a_frame_has_saved_none_of_it(folder):
    script = """if True:
        import os, sys, tickwright as tw
        game = tw.Game()
        game._runtime.saves.use_folder(sys.argv[1])
        game.post(game.storage.save, "world", 2)
        game.post(game._runtime.jobs.wait_idle)
        game.post(game._runtime.saves._writer.flush)
        game.post(os._exit, 9)
        game.tick(1 / 60)
    """
    saved(folder, world=1, hero=1)
    (folder / ".world.json.4242-4243.tmp").write_text("a draft of version 1.0")
    assert subprocess.run([sys.executable, "-c", script, folder], timeout=120).returncode == 9
    assert sorted(os.listdir(folder)) == ["hero.json", "world.json"]
    assert loaded(folder, "world", "hero") == [1, 1]


@pytest.mark.parametrize(("ending", "world"), [(KeyboardInterrupt, 1), (SystemExit, 2)])
def test_an_interrupted_frame_saves_nothing_and_one_that_exits_saves_all(folder, ending, world):
    def end():
        game.storage.save("world", 2)
        raise ending

    saved(folder, world=1)
    with playing(folder) as game:
        game.post(end)
        with pytest.raises(ending):
            game.tick(1 / 60)
        assert game.storage.load("world") == world
    assert loaded(folder, "world") == [world]


@posix_only
def test_a_save_keeps_its_link_and_its_permissions(folder, tmp_path):
    saved(folder, linked=1, private=1)
    (folder / "linked.json").rename(tmp_path / "cloud.json")
    (folder / "linked.json").symlink_to(tmp_path / "cloud.json")
    (folder / "private.json").chmod(0o600)
    saved(folder, linked=2, private=2)
    assert json.loads((tmp_path / "cloud.json").read_text())["data"] == 2
    assert (folder / "private.json").stat().st_mode & 0o777 == 0o600


# Two copies of a game


@pytest.mark.parametrize("start", [None, ["start"]])
@pytest.mark.parametrize("second_does", ["save", "delete"])
def test_a_save_that_another_copy_displaces_is_kept_and_the_log_says_where(
    folder, caplog, start, second_does
):
    saved(folder, list=start)
    with playing(folder) as first, playing(folder) as second:
        lists = [game.storage.load("list", []) for game in (first, second)]
        in_a_frame(first, list=[*lists[0], "first"])
        wanted = [*lists[1], "second"] if second_does == "save" else None
        in_a_frame(second, list=wanted)
        assert loaded(folder, "list") == [wanted]
        in_a_frame(second, list=["again"])
    assert kept(folder, "displaced") == [[*lists[0], "first"]]
    assert len(caplog.messages) == 1 and str(folder / "list.json.displaced-1") in caplog.text


def test_a_save_made_during_the_run_is_kept_even_if_it_was_never_loaded(folder):
    saved(folder, old=1, new=1)
    with playing(folder) as game:
        saved(folder, new=2)
        os.utime(folder / "new.json", (2**32, 2**32))  # a disk's clock is coarser than this test
        in_a_frame(game, old=3, new=3)
    assert [file.name for file in folder.glob("*-*")] == ["new.json.displaced-1"]
    assert kept(folder, "displaced") == [2]


def test_two_copies_that_keep_saving_do_not_fill_the_disk(folder, monkeypatch):
    monkeypatch.setattr(save_files, "MAX_DISPLACED", 2)
    with playing(folder) as first, playing(folder) as second:
        first.storage.load("n"), second.storage.load("n")
        for n in range(10):
            in_a_frame(second if n % 2 else first, n=n)
    assert sorted(kept(folder, "displaced")) == [0, 1, 7, 8]


def test_copies_that_write_at_once_never_mix_their_frames(folder):
    def play(name):
        with playing(folder) as game:
            for n in range(8):
                in_a_frame(game, world=f"{name}{n}", hero=f"{name}{n}")
            errors.append(game._runtime.faults.count)

    errors, threads = [], [threading.Thread(target=play, args=name) for name in "abc"]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            action(thread)
    assert errors == [0, 0, 0] and loaded(folder, "world", "hero") in [[f"{name}7"] * 2 for name in "abc"]


def test_a_copy_that_is_stuck_with_the_lock_is_a_failure_and_no_hang(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(save_files, "LOCK_PATIENCE", 0.01)
    with playing(folder) as game, (tmp_path / ".saves.lock").open("ab") as lock:
        assert try_lock(lock.fileno())
        with pytest.raises(tw.SaveError, match="another copy"):
            in_a_frame(game, slot=1)[0].result()
    assert loaded(folder, "slot") == [1]


# A full disk


@posix_only
def test_a_frame_that_does_not_fit_leaves_all_old_saves_and_is_an_error(folder):
    saved(folder, hero=1, world=1)
    heard = []
    with limit("RLIMIT_FSIZE", 2**26), playing(folder) as game, limit("RLIMIT_FSIZE", 2**20):
        game.events.subscribe(tw.SaveFailed, heard.append)
        tasks = in_a_frame(game, hero=2, world="x" * 2**21)
        assert game._runtime.faults.count == 1 and game.storage.load("hero") == 2
        game.close()
    for task in tasks:
        with pytest.raises(tw.SaveError, match="File too large"):
            task.result()
    assert [event.names for event in heard] == [("hero", "world")] and str(folder) in heard[0].message
    assert sorted(os.listdir(folder)) == ["hero.json", "world.json"]
    assert loaded(folder, "hero", "world") == [1, 1]


def test_what_failed_goes_with_the_next_save_and_is_logged_once(folder, disk, caplog):
    with playing(folder) as game:
        disk.set()
        in_a_frame(game, world=1, hero=1)
        in_a_frame(game, hero=2)
        disk.clear()
        assert in_a_frame(game, options=3)[0].result() is None
        assert loaded(folder, "world", "hero", "options") == [1, 2, 3]
    assert len(caplog.messages) == 1


def test_a_save_that_fails_as_the_game_closes_is_an_error(folder, disk, caplog):
    class Keeper(tw.Script):
        def on_destroy(self):
            self.game.storage.save("slot", 1)

    disk.set()
    with playing(folder) as game:
        game.scene.spawn(Keeper())
        game.tick(1 / 60)
    assert game._runtime.faults.count == 1 and "No space left" in caplog.text


def test_a_worker_that_saves_waits_for_the_disk(folder, disk):
    async def save():
        await tw.in_thread(game.storage.save, "slot", 1)
        disk.set()
        await tw.in_thread(game.storage.save, "slot", 2)

    with playing(folder) as game:
        routine = game.start_routine(save())
        while not routine.done():
            in_a_frame(game)
        assert loaded(folder, "slot") == [1]
        with pytest.raises(tw.SaveError, match="No space"):
            routine.result()


def test_in_memory_a_save_is_done_in_the_next_frame(game):
    async def save():
        for _ in range(3):
            await game.storage.save("slot", 1)
            frames.append(game.time.frame_count)

    frames = []
    game.post(lambda: game.start_routine(save()))
    for _ in range(6):
        game.tick(1 / 60)
    assert frames == [2, 3, 4]


def test_saving_takes_no_number_from_the_jobs_that_recordings_name(game):
    in_a_frame(game, slot=1)
    assert game._runtime.jobs.submit(abs, 1).number == 1


HEARER = """
LOG = []

class Saver(tw.Script):
    def on_start(self):
        self.game.events.subscribe(tw.SaveFailed, lambda event: self.note(event))
        self.start_routine(self.save())

    def note(self, what):
        LOG.append((self.time.frame_count, repr(what)))
        self.entity.move(self.time.frame_count, 0)

    async def save(self):
        for n in range(6):
            try:
                self.note(self.game.storage.load("old"))
            except tw.SaveError as error:
                self.note(error)
            try:
                self.note(await self.game.storage.save("slot", {n: n}))
            except tw.SaveError as error:
                self.note(error)
            self.note(await tw.in_thread(abs, -n))
        self.game.quit()

def build(scene):
    scene.spawn(Saver())
"""


def test_failures_to_load_and_to_save_replay_exactly(folder, tmp_path, disk):
    game_folder = make_game(tmp_path, HEARER)
    (folder / "old.json").mkdir(parents=True)
    disk.set()
    with recording(game_folder, saves=folder) as driver:
        log = main_of(driver.game).LOG
        while not driver.game.is_quitting:
            driver.game.tick(1 / 60)
            driver.settle()
            if disk.is_set() and len(log) > 8:
                disk.clear()
                (folder / "old.json").rmdir()
                (folder / "old.json").write_text("77")
    for heard in ("SaveFailed", "No space", "a folder", "77", "None"):
        assert any(heard in what for _, what in log)
    shutil.rmtree(folder)
    with replaying(game_folder) as replay:
        replay.verify()
        assert replay.divergence is None
        assert log == main_of(replay.game).LOG and main_of(replay.game).LOG is not log
    assert not folder.exists()
