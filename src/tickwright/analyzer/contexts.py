"""Where and when a piece of game code runs, and the calls that hand code to another place."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.analyzer.library import EXECUTOR, PARTICIPANTS, POOL, STARTERS, each

_BLOCKING = frozenset({"TW101", "TW102", "TW103", "TW104", "TW105", "TW106"})
_REPLAY = frozenset({"TW301", "TW302", "TW303"})
_IN_A_FRAME = _BLOCKING | _REPLAY | {"TW203", "TW402"}


@dataclass(frozen=True)
class Context:
    """`forbids` has the codes that apply here, besides those that apply everywhere."""

    label: str
    forbids: frozenset[str]

    def allowing(self, *codes: str) -> Context:
        return Context(self.label, self.forbids.difference(codes))


ANYWHERE = Context("", frozenset())
ELSEWHERE = Context("the task ", frozenset())
"""Code that is known to run off the game thread. `ANYWHERE` is for code whose thread is unknown."""
GAME_THREAD = Context("", _REPLAY)
STARTUP = Context("", _REPLAY | {"TW402"})
STARTING = Context("", _IN_A_FRAME - {"TW103"})
ENDING = Context("", _IN_A_FRAME - {"TW102", "TW103"})
STEP = Context("", _IN_A_FRAME)
EACH_FRAME = Context("", _IN_A_FRAME | {"TW401"})
DRAW = EACH_FRAME.allowing("TW402", "TW303")
ANY_PHASE = STEP.allowing("TW402")
ROUTINE = Context("the routine ", _IN_A_FRAME)
HANDLER = Context("the callback ", _IN_A_FRAME)
COMMAND = Context("the command ", _IN_A_FRAME)
CONTROLLER = Context("the controller ", _IN_A_FRAME)
UI = Context("", frozenset({"TW403"}))
BACKGROUND = Context("the background work ", frozenset({"TW404"}))

_LIFECYCLE = {"on_start": STARTING, "on_restore": STARTING, "on_destroy": ENDING}
SYSTEM_CALLBACKS = {"__init__": STARTUP, "__post_init__": STARTUP, **_LIFECYCLE}
SCRIPT_CALLBACKS = {
    "update": EACH_FRAME,
    "late_update": EACH_FRAME,
    "fixed_update": STEP,
    "draw": DRAW,
    **dict.fromkeys(("on_collision_enter", "on_collision_exit", "on_trigger_enter", "on_trigger_exit"), STEP),
    "on_create": STARTING,
    "on_enable": STARTING,
    "on_disable": ENDING,
    **SYSTEM_CALLBACKS,
}
EXTENSION_CALLBACKS = {
    "tw.extend.Subsystem": {
        **dict.fromkeys(("on_logic", "on_physics", "on_sound"), STEP),
        "on_animate": EACH_FRAME,
        "on_draw": DRAW,
        **dict.fromkeys(("on_open", "on_added", "on_restore"), STARTING),
        **dict.fromkeys(("on_removed", "on_close"), ENDING),
    },
    "tw.extend.Sensor": {"sense": STEP},
    "tw.extend.Controller": {"decide": STEP},
    "tw.extend.Actuator": {"act": STEP},
}
PHASES = {
    **dict.fromkeys(each("tw.Phase", "PRE_UPDATE UPDATE LATE_UPDATE"), EACH_FRAME),
    "tw.Phase.FIXED_UPDATE": STEP,
    "tw.Phase.PRE_RENDER": DRAW,
}


@dataclass(frozen=True)
class Handover:
    """A call that runs the function or coroutine at `position` or `keyword` in another context."""

    context: Context
    position: int = 0
    keyword: str = ""
    passes_rest: bool = False
    """Whether the arguments after the function are given to it."""
    gives: str = ""
    """The first argument that the engine gives it."""
    awaits: bool = False
    """Whether it takes a coroutine, and not a function."""

    def context_for(self, is_async: bool) -> Context:
        """An async function that builds a scene runs as a routine."""
        return ROUTINE if is_async and self.context == STARTUP else self.context


BUILDS = Handover(STARTUP, 0, "build", gives="tw.Scene()")


def _all(paths: list[str], handover: Handover) -> dict[str, Handover]:
    return dict.fromkeys(paths, handover)


HANDOVERS = {
    **_all(each(STARTERS, "start_routine"), Handover(ROUTINE, 0, "routine", awaits=True)),
    **_all(each(STARTERS, "every every_steps"), Handover(HANDLER, 1, "action")),
    **_all(each(f"{PARTICIPANTS} tw.Events()", "subscribe"), Handover(HANDLER, 1, "handler")),
    **_all(each("tw.Game()", "post invoke_async"), Handover(HANDLER, passes_rest=True)),
    "tw.wait_until": Handover(HANDLER, 0, "predicate"),
    "tw.logic.controllers.Python": Handover(CONTROLLER, 0, "function", gives="tw.Entity()"),
    **_all(each("tw.Scenes()", "add replace"), Handover(STARTUP, 1, "build", gives="tw.Scene()")),
    "tw.run": BUILDS,
    **_all(each("tw.ui.Overlay()", "post invoke_async"), Handover(COMMAND, gives="tw.Game()")),
    "tw.ui.Overlay().start_routine": Handover(UI, 0, "coroutine", awaits=True),
    "tw.ui.Overlay().watch": Handover(UI, 1, "handler"),
    "tw.Ui().post": Handover(UI, passes_rest=True),
    "tw.ViewState().subscribe": Handover(UI, 0, "handler"),
    **_all(
        ["tw.in_thread", "tw.in_process", "asyncio.to_thread", f"{EXECUTOR}.submit"],
        Handover(BACKGROUND, passes_rest=True),
    ),
    **_all([f"{EXECUTOR}.map", *each(POOL, "apply apply_async map map_async starmap")], Handover(BACKGROUND)),
    "asyncio.Loop().run_in_executor": Handover(BACKGROUND, 1, passes_rest=True),
    **_all(["threading.Thread", "multiprocessing.Process"], Handover(BACKGROUND, 1, "target")),
    "threading.Timer": Handover(BACKGROUND, 1, "function"),
    **_all(
        ["tw.in_asyncio", "asyncio.run_coroutine_threadsafe"],
        Handover(BACKGROUND, 0, "coroutine", awaits=True),
    ),
    **_all(["asyncio.run", "asyncio.Loop().run_until_complete"], Handover(ELSEWHERE, awaits=True)),
}
CALL_AT_ONCE = frozenset({"map", "filter", "sorted", "min", "max", "functools.reduce", "itertools.starmap"})
"""These call the functions that they are given, then and there."""
