"""What the engine's and the standard library's attributes and calls give."""

from __future__ import annotations

import re
from functools import cache

import tickwright
import tickwright.gui
import tickwright.logic
from tickwright.analyzer.values import External, Items, Value
from tickwright.folder.plugins import offered_by

SCRIPT, SYSTEM, COMPONENT, OVERLAY = "tw.Script", "tw.System", "tw.Component", "tw.ui.Overlay"
PATH, FUTURE, FILE = "pathlib.Path()", "concurrent.futures.Future()", "open()"
_MAX_PATH = 160


def each(prefixes: str, names: str) -> list[str]:
    """Return every prefix joined with every name; both are lists of words."""
    return [f"{prefix}.{name}" for prefix in prefixes.split() for name in names.split()]


def _giving(result: str, prefixes: str, names: str) -> dict[str, str]:
    return dict.fromkeys(each(prefixes, names), result)


PARTICIPANTS = "tw.Script() tw.System()"
STARTERS = f"{PARTICIPANTS} tw.Game() tw.Scene()"
EXECUTOR, POOL = "concurrent.futures.Executor()", "multiprocessing.Pool()"
COMPONENTS = " ".join(
    f"{prefix}.{name}()"
    for prefix, package in (("tw", tickwright), ("tw.logic", tickwright.logic), ("tw.gui", tickwright.gui))
    for name, cls in offered_by(package).items()
    if issubclass(cls, tickwright.Component)
)

_SAME_AS = {
    "tickwright": "tw",
    **_giving("open", "io codecs", "open"),
    **_giving("pathlib.Path", "pathlib", "PosixPath WindowsPath"),
    **_giving(PATH, "pathlib.Path", "home() cwd()"),
    **_giving(PATH, PATH, "parent resolve() absolute() expanduser() joinpath() relative_to()"),
    **_giving(PATH, PATH, "with_name() with_suffix() with_stem()"),
    **_giving(FILE, PATH, "open()"),
    **_giving(FILE, "typing", "IO() TextIO() BinaryIO()"),
    **_giving(EXECUTOR, "concurrent.futures", "ThreadPoolExecutor() ProcessPoolExecutor()"),
    **_giving(FUTURE, EXECUTOR, "submit()"),
    **_giving(FUTURE, "asyncio", "run_coroutine_threadsafe()"),
    **_giving(POOL, "multiprocessing.pool", "Pool() ThreadPool()"),
    **_giving("multiprocessing.pool.AsyncResult()", POOL, "apply_async() map_async() starmap_async()"),
    **_giving("threading.Thread()", "threading", "Timer()"),
    **_giving("threading.Thread()", "multiprocessing", "Process()"),
    **_giving(
        "threading.Lock()", "threading multiprocessing", "Lock() RLock() Semaphore() BoundedSemaphore()"
    ),
    **_giving("threading.Event()", "multiprocessing", "Event()"),
    **_giving("threading.Condition()", "multiprocessing", "Condition()"),
    **_giving("queue.Queue()", "queue", "SimpleQueue() LifoQueue() PriorityQueue()"),
    **_giving("queue.Queue()", "multiprocessing", "Queue() SimpleQueue() JoinableQueue()"),
    **_giving("socket.socket()", "socket", "create_connection() create_server()"),
    **_giving("requests.Session()", "requests", "session()"),
    **_giving("http.client.HTTPConnection()", "http.client", "HTTPSConnection()"),
    **_giving("sqlite3.Connection()", "sqlite3", "connect()"),
    **_giving("sqlite3.Cursor()", "sqlite3.Connection()", "cursor()"),
    **_giving("asyncio.Loop()", "asyncio", "get_event_loop() get_running_loop() new_event_loop()"),
    **_giving("tw.Game()", f"{PARTICIPANTS} tw.Scene()", "game"),
    **_giving("tw.Game()", "tw.Game", "load()"),
    **_giving("tw.Scene()", f"{PARTICIPANTS} tw.Game() tw.Entity() tw.extend.Subsystem()", "scene"),
    **_giving("tw.Scene()", "tw.Scenes()", "add() find()"),
    **_giving("tw.Entity()", COMPONENTS, "entity"),
    **_giving("tw.Entity()", "tw.Scene()", "spawn() spawn_prefab() find()"),
    **_giving("tw.Entity()", "tw.Entity()", "parent"),
    **_giving("tw.Entity()", "tw.Contact()", "other"),
    **_giving("tw.Entity()", "tw.Hit()", "entity"),
    **_giving("tw.Batch()", "tw.Scene()", "spawn_many() query()"),
    **_giving("tw.Input()", f"{PARTICIPANTS} tw.Game()", "input"),
    **_giving("tw.Gamepad()", "tw.Input()", "gamepad() last_gamepad"),
    **_giving("tw.GameTime()", f"{PARTICIPANTS} tw.Game()", "time"),
    **_giving("tw.Frame()", PARTICIPANTS, "frame"),
    **_giving("tw.Task()", STARTERS, "start_routine() every() every_steps() tween()"),
    **_giving("tw.TileMap()", "tw.Scene()", "load_map() create_map()"),
    **_giving("tw.Camera()", "tw.Scene()", "add_camera()"),
    **_giving("tw.MapLayer()", "tw.TileMap()", "layer() add_layer()"),
    **{f"tw.Scene().{name}": f"tw.{name.title()}()" for name in ("camera", "physics")},
    **{
        f"tw.Game().{name}": f"tw.{name.title()}()"
        for name in "scenes events assets audio storage slots ui cursor".split()
    },
    "tw.Sprite().material": "tw.Material()",
    "tw.Material().copy()": "tw.Material()",
    "tw.Scene().gui": "tw.gui.Gui()",
    "tw.Game().pacing": "tw.FramePacing()",
    "tw.Game().folder": PATH,
}
_COLLECTIONS = {
    **_giving(PATH, PATH, "glob() rglob() iterdir()"),
    **_giving("tw.Entity()", "tw.Entity()", "children"),
    **_giving("tw.Gamepad()", "tw.Input()", "gamepads"),
}
ITEM_OF = {"tw.Batch()": "tw.Entity()", "tw.Scenes()": "tw.Scene()"}
BY_TYPE = frozenset(
    {
        "tw.Entity().get",
        "tw.Scene().get",
        "tw.Scene().get_system",
        "tw.Scene().subsystem",
        *each(f"{PARTICIPANTS} tw.Game()", "get_service"),
    }
)
"""Calls that take a class and give one of its objects."""
GIVE_BACK = frozenset(
    {"tw.Entity().add", "tw.Scene().add_system", "tw.Game().add_service", "tw.gui.Gui().add"}
)
KEEP_ITEMS = frozenset({"list", "tuple", "set", "frozenset", "sorted", "reversed", "collections.deque"})
CALLBACK_PARAMETERS = {
    "draw": "tw.Frame()",
    **dict.fromkeys(("on_collision_enter", "on_collision_exit"), "tw.Contact()"),
    **dict.fromkeys(("on_trigger_enter", "on_trigger_exit"), "tw.Entity()"),
}
_DEFINING_MODULE = re.compile(
    r"^tw\.(?!ui\.|gui\.|logic\.|testing\.|easing\.|effects\.|extend\.)(?:[a-z_]+\.)+(?=[A-Z])"
)


def external(path: str) -> Value:
    """Return what a path stands for, under the one name that the rules know it by."""
    path = _DEFINING_MODULE.sub("tw.", path.removeprefix("builtins."))
    if path in _COLLECTIONS:
        return Items(External(_COLLECTIONS[path]))
    return External(_SAME_AS.get(path, path)) if len(path) < _MAX_PATH else None


def imported(name: str) -> Value:
    """Return a library's module."""
    top, dot, rest = name.partition(".")
    return external(_SAME_AS.get(top, top) + dot + rest)


@cache
def engine_object(path: str) -> object:
    """Return the class or function of the engine that a path leads to, or None. An object gives its class."""
    top, *names = path.split(".")
    found: object = tickwright if top == "tw" and names[:1] not in (["ui"], ["testing"]) else None
    for name in names:
        found = getattr(found, name.removesuffix("()"), None) if found else None
        if name.endswith("()") and not isinstance(found, type):
            return None
    return found
