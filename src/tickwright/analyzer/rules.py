"""What is wrong with a call, an `await` or an attribute, given where it runs."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from tickwright.analyzer import hazards
from tickwright.analyzer.contexts import BACKGROUND, CALL_AT_ONCE, STARTUP, Handover
from tickwright.analyzer.harmless import is_unrepeatable_random, returns_at_once
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import OVERLAY
from tickwright.analyzer.report import Report
from tickwright.analyzer.values import Activation, Coroutine, Function, Instance, Value, path_of
from tickwright.analyzer.visit import Visit

_HAND_OFF = "Hand it to 'await tw.in_thread(...)' in a routine"
_WORDS = {
    "TW101": (
        "stops the whole game while it sleeps",
        "Use 'await tw.wait(seconds)' in a routine, or self.every",
    ),
    "TW102": (
        "can stop the whole game while it waits",
        "Ask without waiting (done(), get_nowait(), blocking=False), or use 'await tw.in_thread(...)'",
    ),
    "TW103": (
        "stops the game while the disk works",
        f"{_HAND_OFF}, do it while the scene is built, or use game.storage or game.assets",
    ),
    "TW104": ("stops the game until the network answers", _HAND_OFF),
    "TW105": ("stops the game while another program starts or runs", _HAND_OFF),
    "TW106": (
        "stops the game until a line is typed in the terminal",
        "Read self.input.text, or use an overlay",
    ),
    "TW201": ("does nothing unless it is awaited", "Write 'await' before it, in a routine"),
    "TW202": ("makes a coroutine that never runs", "Await it, or give it to self.start_routine(...)"),
    "TW203": (
        "needs an asyncio loop, and the game thread has none",
        "Use tw.wait, tw.all_of or self.start_routine, or wrap it: 'await tw.in_asyncio(...)'",
    ),
    "TW301": (
        "gives other numbers in a replay",
        "Use self.random or scene.random, or a generator seeded from them",
    ),
    "TW302": (
        "reads a wall clock, which a replay cannot repeat",
        "Use self.time.total_time or self.time.unscaled_total_time",
    ),
    "TW303": ("gives other last bits on another machine, where a replay then drifts", "Use {}"),
    "TW401": (
        "runs once a frame, so the push depends on the frame rate",
        "Move it to fixed_update, or use apply_impulse for a single kick",
    ),
    "TW402": (
        "draws outside PreRender, which raises",
        "Draw in a script's draw(frame), or in a system whose phase is tw.Phase.PRE_RENDER",
    ),
    "TW403": (
        "touches the game from the UI thread",
        "Read a snapshot with self.watch, and act with self.post(command)",
    ),
    "TW404": (
        "touches the game from another thread",
        "Pass the work plain data and act on what it returns, or use game.post",
    ),
}
_EVERYWHERE = ("TW201", "TW202")

Observer = Callable[[ast.AST, Activation], None]
"""A check that is shown every node, and does not mind where it runs."""


class CodeRules:
    def __init__(self, inference: Inference, report: Report, observers: Sequence[Observer]) -> None:
        self._inference = inference
        self._classes = inference.classes
        self._report = report
        self._observers = observers

    def _flag(self, code: str, node: ast.expr, visit: Visit, subject: str = "", cure: str = "") -> None:
        if code in visit.context.forbids or code in _EVERYWHERE:
            source = visit.at.scope.module.source
            wrong, fix = _WORDS[code]
            message = f"{subject or source.quote(node)} {wrong} ({visit.route()}). {fix.format(cure)}."
            self._report.add(source.place(node), code, message)

    def _path(self, node: ast.expr, visit: Visit) -> str:
        return path_of(self._inference.value(node, visit.at))

    def check(self, node: ast.AST, visit: Visit) -> None:
        """Report what is wrong with one node."""
        for observe in self._observers:
            observe(node, visit.at)
        match node:
            case ast.Call():
                self._call(node, visit)
            case ast.Attribute() if visit.context.forbids & {"TW403", "TW404"}:
                self._touch(node, visit)
            case ast.Await(inner) if self._path(inner, visit).startswith(hazards.ASYNCIO_LIBRARIES):
                self._flag("TW203", inner, visit)
            case ast.With(items):
                for item in items:
                    if self._path(item.context_expr, visit) in hazards.HELD:
                        written = visit.at.scope.module.source.quote(item.context_expr)
                        self._flag("TW102", item.context_expr, visit, f"'with {written}'")
            case ast.AsyncWith(items):
                for item in items:
                    if self._path(item.context_expr, visit).startswith(hazards.ASYNCIO_LIBRARIES):
                        self._flag("TW203", item.context_expr, visit)

    def _call(self, call: ast.Call, visit: Visit) -> None:
        callee = self._inference.value(call.func, visit.at)
        path = path_of(callee)
        self._library_call(path, call, call, visit)
        if (
            path in CALL_AT_ONCE
            and call.args
            and (mapped := self._path(call.args[0], visit)) in hazards.MACHINE_MATH
        ):
            self._library_call(mapped, call.args[0], None, visit)
        name = getattr(call.func, "attr", "")
        is_force = name in hazards.FORCES and (callee is None or path.startswith("tw."))
        if is_force and not any(name in cls.names for cls in self._classes.all()):
            self._flag("TW401", call, visit)
        if path in ("tw.all_of", "tw.first_of") or path.endswith(".start_routine"):
            for given in call.args:
                if self._path(given, visit).startswith(hazards.ASYNCIO_LIBRARIES):
                    self._flag("TW203", given, visit)
        if (code := self._needs_awaiting(call, visit)) and self._is_dropped(call, visit):
            is_asyncio = path in hazards.ASYNCIO_COROUTINES and visit.context != BACKGROUND
            self._flag("TW203" if is_asyncio else code, call, visit)

    def _library_call(self, path: str, node: ast.expr, call: ast.Call | None, visit: Visit) -> None:
        """Judge a library's function that is called, or with no `call`, that is handed over to be."""
        code = hazards.BLOCKING.get(path, "")
        if code in visit.context.forbids:
            if call is None or not returns_at_once(path, call, visit, self._inference):
                self._flag(code, node, visit)
        elif is_unrepeatable_random(path, call):
            self._flag("TW301", node, visit)
        elif path in hazards.CLOCKS or (call and len(call.args) == hazards.CLOCKS_BY_DEFAULT.get(path)):
            self._flag("TW302", node, visit)
        elif path in hazards.MACHINE_MATH:
            self._flag("TW303", node, visit, cure=hazards.MACHINE_MATH[path])
        elif path in hazards.NEED_A_LOOP:
            self._flag("TW203", node, visit)
        elif path in hazards.DRAWING:
            self._flag("TW402", node, visit)
        elif path.removeprefix("tw.RigidBody().") in hazards.FORCES:
            self._flag("TW401", node, visit)

    def _needs_awaiting(self, node: ast.Call, visit: Visit) -> str:
        value = self._inference.value(node, visit.at)
        path = path_of(value).removesuffix("()")
        callee = self._inference.value(node.func, visit.at)
        results = callee.scope.returns if isinstance(callee, Function) and not callee.scope.is_async else []
        # A plain function may have started what it returns, unless it returns it at once.
        if not all(isinstance(each, ast.Call) for each in results):
            return ""
        if not isinstance(callee, Function) and (not path or path_of(callee) != path):  # such as list.pop
            return ""
        if isinstance(value, Coroutine) or path in hazards.ASYNCIO_COROUTINES:
            return "TW202"
        return "TW201" if path in hazards.WAITS else ""

    def _is_dropped(self, call: ast.Call, visit: Visit) -> bool:
        scope = visit.at.scope
        match scope.module.parents.get(call):
            case ast.Expr() | ast.If() | ast.While() | ast.UnaryOp():
                return True
            case ast.Yield():
                return scope.parent is not None and self._classes.is_game_object(scope.parent)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if scope.is_function:
                reads = (
                    each for each in ast.walk(scope.node) if isinstance(each, ast.Name) and each.id == name
                )
                return name in scope.names and not any(isinstance(each.ctx, ast.Load) for each in reads)
        return False

    def check_handover(
        self, node: ast.expr, handed: Value, handover: Handover, call: ast.Call, there: Visit
    ) -> None:
        """Judge a function or a coroutine that is given to a call which will run it."""
        source = there.at.scope.module.source
        if not isinstance(node, ast.Call):
            self._library_call(path_of(handed), node, None, there)
        if (
            not isinstance(handed, Function)
            or self._classes.is_wrapped(handed.scope)
            or handover.context == STARTUP
        ):
            return
        written, taker = source.quote(node), source.quote(call)
        if handover.awaits:
            if handed.scope.is_async:
                message = f"{taker} takes a coroutine, and {written} is not called. Write {written}()."
                self._report.add(source.place(node), "TW202", message)
        elif handed.scope.is_async:
            fix = "Use tw.in_asyncio" if handover.context == BACKGROUND else "Start it with start_routine"
            message = f"{taker} calls a plain function, so the async {written} would never run. {fix}."
            self._report.add(source.place(node), "TW204", message)
        elif isinstance(node, ast.Lambda) and isinstance(node.body, ast.Call) and not handover.passes_rest:
            inside = Visit(self._inference.enter(handed), there.context, f"a lambda given to {taker}")
            if code := self._needs_awaiting(node.body, inside):
                self._flag(code, node.body, inside)

    def _touch(self, node: ast.Attribute, visit: Visit) -> None:
        """Report a use of a game object. Only passing one along, as to `game.post`, is not a use."""
        owner = self._inference.value(node.value, visit.at)
        code = "TW403" if "TW403" in visit.context.forbids else "TW404"
        is_read = isinstance(node.ctx, ast.Load)
        found = path_of(self._inference.value(node, visit.at))
        if isinstance(owner, Instance) and OVERLAY in self._classes.library_bases(owner.scope):
            touches = node.attr in ("game", "scene", "entity") and not self._classes.defines(
                owner.scope, node.attr
            )
        elif is_read and (found in hazards.GAME_OBJECTS or found in hazards.ANY_THREAD):
            touches = False
        elif isinstance(owner, Instance) and self._classes.is_game_object(owner.scope):
            is_inherited = node.attr in hazards.PARTICIPANT_MEMBERS and (
                found.startswith("tw.") or not is_read
            )
            touches = is_inherited or (code == "TW403" and not self._classes.method(owner, node.attr))
        else:
            touches = path_of(owner) in hazards.GAME_OBJECTS
            touches &= f"{path_of(owner)}.{node.attr}" not in hazards.ANY_THREAD
        if touches:
            parent = visit.at.scope.module.parents.get(node)
            self._flag(code, parent if isinstance(parent, ast.Call) and parent.func is node else node, visit)
