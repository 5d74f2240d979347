import os
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.game_folders import write_folder

from tickwright.core.errors import GameClosedError
from tickwright.folder.game_folder import GameFolder
from tickwright.routines.processes import ProcessPool, WorkerError


@pytest.fixture(scope="module")
def pool():
    pool = ProcessPool(None)
    yield pool
    pool.close()


def divide(a, b):
    print("a worker may print")
    return a / b


class Fussy(Exception):
    def __init__(self, a, b):
        super().__init__(f"{a} and {b}")


def fuss():
    raise Fussy(1, 2)


def test_functions_closures_and_large_data_run_in_one_kept_process(pool):
    offset = 5
    assert pool.call(divide, (6, 3)) == 2
    assert pool.call(lambda n: n + offset, (1,)) == 6
    assert pool.call(bytes.upper, (b"a" * 2**21,)) == b"A" * 2**21
    (worker,) = {pool.call(os.getpid, ()) for _ in range(200)}
    assert worker != os.getpid()


def test_an_exception_comes_back_with_its_traceback(pool):
    with pytest.raises(ZeroDivisionError) as caught:
        pool.call(divide, (1, 0))
    assert "return a / b" in "".join(traceback.format_exception(caught.value))


def test_what_cannot_travel_is_explained(pool):
    with pytest.raises(TypeError, match="cannot send divide and its arguments"):
        pool.call(divide, (threading.Lock(), 1))
    with pytest.raises(TypeError, match="cannot send the result back"):
        pool.call(lambda: threading.Lock(), ())
    with pytest.raises(WorkerError, match="fuss raised Fussy: 1 and 2"):
        pool.call(fuss, ())
    with pytest.raises(WorkerError, match="raised SystemExit: 3"):
        pool.call(sys.exit, (3,))


def test_a_crash_fails_one_call(pool):
    with pytest.raises(WorkerError, match="exited with status 7 while it ran _exit"):
        pool.call(os._exit, (7,))
    assert pool.call(abs, (-1,)) == 1


def test_workers_use_their_own_games_modules_whichever_is_active(tmp_path):
    main = """
        import dataclasses
        @dataclasses.dataclass
        class Route:
            name: str
        def plan(route):
            import late
            return Route(route.name + late.NAME)
    """
    mine, other = (
        GameFolder(write_folder(tmp_path / name, {"scripts/main.py": main, "ui/late.py": f"NAME = {name!r}"}))
        for name in "ab"
    )
    plan, route = mine.resolve("main:plan"), mine.resolve("main:Route")
    other.resolve("main:plan")
    pool = ProcessPool(mine.path)
    try:
        assert pool.call(plan, (route("to "),)) == route("to a")
    finally:
        for thing in (pool, mine, other):
            thing.close()


@pytest.mark.skipif(os.name != "posix", reason="uses a named pipe")
def test_closing_ends_work_that_is_under_way(tmp_path):
    def forever(path):
        with open(path, "w") as file:
            file.write(str(os.getpid()))
        threading.Event().wait()

    os.mkfifo(tmp_path / "started")
    pool = ProcessPool(None)
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(pool.call, forever, (tmp_path / "started",))
        worker = int((tmp_path / "started").read_text())
        pool.close()
        assert isinstance(call.exception(), GameClosedError)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
    with pytest.raises(GameClosedError):
        pool.call(abs, (1,))


@pytest.mark.parametrize("work", ["while True: pass", "sum(range(10**11))"], ids=["in Python", "in C"])
def test_a_worker_never_imports_main_and_dies_with_a_killed_game(tmp_path, work):
    if "sum" in work and sys.platform != "linux":
        pytest.skip("elsewhere a worker ends when the call returns")
    script = f"""
        from tickwright.routines.processes import ProcessPool
        import sys
        print("main", file=sys.stderr, flush=True)
        def work():
            print("working", flush=True)
            {work}
        ProcessPool(None).call(work, ())
    """
    write_folder(tmp_path, {"play.py": script})
    with subprocess.Popen([sys.executable, tmp_path / "play.py"], stderr=subprocess.PIPE, text=True) as game:
        lines = [game.stderr.readline(), game.stderr.readline()]
        game.kill()
        # The worker holds the same pipe, so it ends only when the worker has.
        assert (lines, game.communicate(timeout=20)[1]) == (["main\n", "working\n"], "")
