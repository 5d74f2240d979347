"""The library calls that block, that a replay cannot repeat, or that belong to the game thread."""

from __future__ import annotations

import random

from tickwright.analyzer.library import COMPONENTS, EXECUTOR, FILE, FUTURE, PARTICIPANTS, PATH, POOL, each

_HTTP = "get post put patch delete head options request"
_BLOCKING = {
    "TW101": [
        "time.sleep",
        *each("pygame.time", "wait delay"),
        *each("PySide6.QtCore.QThread", "sleep msleep"),
    ],
    "TW102": [
        *each(FUTURE, "result exception"),
        *each("concurrent.futures", "wait as_completed"),
        *each(EXECUTOR, "map shutdown"),
        *each(POOL, "apply map starmap join"),
        *each("multiprocessing.pool.AsyncResult()", "get wait"),
        *each("threading.Thread() queue.Queue()", "join"),
        *each("threading.Lock() threading.Condition()", "acquire"),
        *each("threading.Event() threading.Condition() threading.Barrier()", "wait wait_for"),
        "queue.Queue().get",
    ],
    "TW103": [
        "open",
        *each(FILE, "read readline readlines write writelines flush"),
        *each(PATH, "open read_text read_bytes write_text write_bytes iterdir glob rglob walk"),
        *each(PATH, "mkdir rmdir unlink rename replace touch"),
        *each(
            "os",
            "open read write fsync listdir scandir walk remove unlink rename replace mkdir makedirs rmdir",
        ),
        *each("shutil", "copy copy2 copyfile copytree move rmtree make_archive unpack_archive"),
        *each("glob", "glob iglob"),
        *each("gzip bz2 lzma tarfile shelve dbm wave PIL.Image", "open"),
        *each("tempfile", "TemporaryFile NamedTemporaryFile TemporaryDirectory mkstemp mkdtemp"),
        *each("numpy", "load save savez savez_compressed loadtxt savetxt genfromtxt fromfile"),
        *(
            "zipfile.ZipFile",
            "sqlite3.connect",
            "configparser.ConfigParser().read",
            "xml.etree.ElementTree.parse",
        ),
    ],
    "TW104": [
        *each("urllib.request", "urlopen urlretrieve"),
        *each("requests requests.Session() httpx httpx.Client()", _HTTP),
        *each("urllib3 urllib3.PoolManager()", "request"),
        *each("http.client.HTTPConnection()", "connect request getresponse"),
        *each("socket", "create_connection getaddrinfo gethostbyname gethostbyaddr"),
        *each("socket.socket()", "connect accept recv recv_into recvfrom send sendall"),
        *("select.select", "smtplib.SMTP", "ftplib.FTP"),
    ],
    "TW105": [
        *each("subprocess", "run call check_call check_output getoutput getstatusoutput Popen"),
        *each("subprocess.Popen()", "wait communicate"),
        *each("os", "system popen wait waitpid"),
    ],
    "TW106": ["input", "getpass.getpass", *each("sys.stdin sys.stdin.buffer", "read readline readlines")],
}
BLOCKING = {path: code for code, paths in _BLOCKING.items() for path in paths}
HELD = frozenset({"threading.Lock()", "threading.Condition()", EXECUTOR})
"""What a `with` statement waits for."""
POLLS = {
    FUTURE: ("done",),
    "multiprocessing.pool.AsyncResult()": ("ready",),
    "threading.Thread()": ("is_alive",),
    "threading.Event()": ("is_set",),
    "queue.Queue()": ("empty", "qsize"),
    "subprocess.Popen()": ("poll",),
}
"""The methods that tell whether an object's blocking calls would return at once."""

RANDOM = frozenset(
    [f"random.{name}" for name in random.__all__ if name != "Random"]
    + each("secrets", "choice randbelow randbits token_bytes token_hex token_urlsafe SystemRandom")
    + ["os.urandom", "uuid.uuid1", "uuid.uuid4"]
)
NEED_A_SEED = frozenset(
    {
        "random.Random",
        *each("numpy.random", "default_rng RandomState SeedSequence PCG64 MT19937 Philox SFC64"),
    }
)
CLOCKS = frozenset(
    each("time", "time time_ns monotonic monotonic_ns perf_counter perf_counter_ns clock_gettime")
    + each("time", "process_time process_time_ns thread_time thread_time_ns")
    + each("datetime.datetime", "now utcnow today")
    + ["datetime.date.today", "timeit.default_timer", "pygame.time.get_ticks"]
)
CLOCKS_BY_DEFAULT = {"time.strftime": 1, **dict.fromkeys(each("time", "localtime gmtime ctime asctime"), 0)}
"""These read the clock when they are given only so many arguments."""

_INSTEAD = {
    **{name: f"tw.math.{name}" for name in "sin cos tan atan2 exp log pow hypot".split()},
    "atan": "tw.math.atan2(x, 1)",
    "asin": "tw.math.atan2(x, sqrt(1 - x * x))",
    "acos": "tw.math.atan2(sqrt(1 - x * x), x)",
    "log2": "tw.math.log(x, 2)",
    "log10": "tw.math.log(x, 10)",
    **dict.fromkeys(("exp2", "cbrt"), "tw.math.pow"),
    **dict.fromkeys(("expm1", "sinh", "cosh", "tanh"), "tw.math.exp to work it out"),
    **dict.fromkeys(("log1p", "asinh", "acosh", "atanh"), "tw.math.log to work it out"),
}
MACHINE_MATH = {
    **{f"{module}.{name}": cure for name, cure in _INSTEAD.items() for module in ("math", "numpy")},
    **{f"numpy.arc{name[1:]}": cure for name, cure in _INSTEAD.items() if name[0] == "a"},
    **dict.fromkeys(each("numpy", "power float_power"), "tw.math.pow"),
    "numpy.angle": "tw.math.atan2",
    "math.dist": "tw.math.hypot or Vec2.distance_to",
}
"""The functions whose last bits depend on the machine, each with what to use in its place."""

WAITS = frozenset(
    each("tw", "wait wait_realtime wait_steps wait_until next_frame all_of first_of")
    + each("tw", "in_thread in_process in_asyncio")
)
ASYNCIO_LIBRARIES = ("asyncio.", "aiohttp.", "aiofiles.", "websockets.", "httpx.AsyncClient(")
NEED_A_LOOP = frozenset(
    each("asyncio", "run create_task ensure_future gather shield wrap_future get_event_loop get_running_loop")
    + each("asyncio.Loop()", "run_until_complete run_forever")
)
ASYNCIO_COROUTINES = frozenset(each("asyncio", "sleep wait wait_for to_thread open_connection"))

FORCES = ("apply_force", "apply_torque")
DRAWING = frozenset(each("tw.Frame()", "sprite sprites rect circle line polyline polygon text"))

GAME_OBJECTS = frozenset(
    f"{PARTICIPANTS} {COMPONENTS} tw.Game() tw.Scene() tw.Scenes() tw.Entity() tw.Batch() tw.Camera() "
    "tw.Physics() tw.Input() tw.Gamepad() tw.GameTime() tw.Frame() tw.Events() tw.Assets() tw.Audio() "
    "tw.Storage() tw.Slots() tw.TileMap() tw.MapLayer() tw.Task()".split()
)
ANY_THREAD = frozenset(
    each("tw.Game()", "post invoke_async quit is_quitting is_game_thread verify_access settings seed folder")
    + each("tw.Game()", "ui pacing profiler")
    + each(f"{PARTICIPANTS} tw.Game()", "get_service")
    + ["tw.Events().enqueue"]
)
PARTICIPANT_MEMBERS = frozenset(
    "entity scene game time input frame random enabled subscribe".split()
    + "start_routine every every_steps tween".split()
)

STAR_NAMES = frozenset(
    {*BLOCKING, *RANDOM, *NEED_A_SEED, *CLOCKS, *CLOCKS_BY_DEFAULT, *NEED_A_LOOP, *ASYNCIO_COROUTINES}
    | {*MACHINE_MATH}
    | {*each("threading", "Thread Timer Lock RLock Semaphore Event Condition Barrier"), "pathlib.Path"}
    | {*each("queue", "Queue SimpleQueue LifoQueue PriorityQueue"), "socket.socket", "functools.partial"}
    | {*each("concurrent.futures", "Future ThreadPoolExecutor ProcessPoolExecutor")}
    | {*each("datetime", "datetime date"), *each("tw.ui", "Overlay"), *each("tw.logic", "actuators sensors")}
    | {"tw.logic.controllers"}
)
"""What `from library import *` is taken to bring, besides all of the engine's names."""
