"""Following the game's code from each place where the engine calls it."""

from __future__ import annotations

import ast
import re
from collections import deque
from collections.abc import Mapping, Sequence

from tickwright.analyzer import contexts
from tickwright.analyzer.classes import CACHES
from tickwright.analyzer.contexts import ANYWHERE, HANDOVERS, STARTUP, UI, Context, Handover
from tickwright.analyzer.hazards import ASYNCIO_LIBRARIES
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import external
from tickwright.analyzer.rules import CodeRules
from tickwright.analyzer.scopes import Scope
from tickwright.analyzer.values import (
    Activation,
    Class,
    Coroutine,
    External,
    Function,
    Instance,
    Items,
    Super,
    Value,
    functions_in,
    path_of,
)
from tickwright.analyzer.visit import Visit, argument

_MOVES_WORK = re.compile(r"thread|background|executor|worker|async", re.IGNORECASE)


class CallWalker:
    """Visits each function once for each context and set of arguments, nearest to the engine first."""

    def __init__(self, inference: Inference, rules: CodeRules) -> None:
        self._inference = inference
        self._classes = inference.classes
        self._rules = rules
        self._pending: deque[Visit] = deque()
        self._seen: set[tuple[Activation, Context]] = set()
        self.contexts: dict[Scope, set[Context]] = {}
        """The contexts in which each scope has been reached."""

    def start(self, at: Activation, context: Context, name: str = "") -> None:
        """Add a place that the engine calls."""
        name = name or at.scope.name
        self._add(Visit(at, context, context.label + name))

    def run(self) -> None:
        """Visit all that can be reached from the places added so far."""
        while self._pending:
            self._walk(self._pending.popleft())

    def _add(self, visit: Visit) -> None:
        if (visit.at, visit.context) not in self._seen:
            self._seen.add((visit.at, visit.context))
            self.contexts.setdefault(visit.at.scope, set()).add(visit.context)
            self._pending.append(visit)

    def _follow(self, at: Activation, caller: Visit) -> None:
        context, scope = caller.context, at.scope
        if CACHES.intersection(self._classes.decorators(scope)):
            context = context.allowing("TW103")
        if self._classes.is_wrapped(scope):
            decorators = getattr(scope.node, "decorator_list", ())
            if any(_MOVES_WORK.search(scope.module.source.quote(node)) for node in decorators):
                context = contexts.ELSEWHERE
        self._add(Visit(at, context, scope.name, caller))

    def _walk(self, visit: Visit) -> None:
        pending = [(node, visit) for node in reversed(visit.at.scope.body)]
        while pending:
            node, here = pending.pop()
            self._rules.check(node, here)
            elsewhere = self._step(node, here)
            children = self._children(node, here)
            pending += [(child, elsewhere.get(child, here)) for child in reversed(children)]

    def _children(self, node: ast.AST, visit: Visit) -> list[ast.AST]:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                return [*node.args.defaults, *filter(None, node.args.kw_defaults)]
            case ast.ClassDef():
                self._follow(self._inference.activation(visit.at.scope.module.scopes[node]), visit)
                return []
            case ast.AnnAssign(target, _, value):
                return [target, value] if value else []
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING") | ast.Constant(False)):
                return [*node.orelse]
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
                if not any(path_of(self._inference.value(each.func, visit.at)) == "tw.run" for each in calls):
                    return [*node.orelse]
        return list(ast.iter_child_nodes(node))

    def _step(self, node: ast.AST, visit: Visit) -> dict[ast.AST, Visit]:
        """Follow what a node runs. Returns those of its children that are to be judged in another context."""
        value, at = self._inference.value, visit.at
        match node:
            case ast.Call():
                return self._call(node, visit)
            case ast.Await(inner):
                self._await(value(inner, at), visit)
            case ast.Attribute(receiver, name, use) if isinstance(
                owner := value(receiver, at), Instance | Super
            ):
                method = self._classes.method(owner, name, setter=isinstance(use, ast.Store))
                if method and (isinstance(use, ast.Store) or self._classes.is_property(method)):
                    self._follow(self._inference.enter(method), visit)
            case ast.withitem(inner) if isinstance(owner := value(inner, at), Instance):
                self._methods(owner, ("__enter__", "__exit__", "__aenter__", "__aexit__"), visit)
            case ast.Import() | ast.ImportFrom():
                project = self._inference.project
                for name in project.imported_by(node, at.scope.module):
                    if module := project.load(name):
                        context = STARTUP if "TW301" in visit.context.forbids else ANYWHERE
                        self.start(self._inference.activation(module.top), context)
        return {}

    def _methods(self, owner: Instance, names: Sequence[str], visit: Visit) -> None:
        for name in names:
            if method := self._classes.method(owner, name):
                self._follow(self._inference.enter(method), visit)

    def _await(self, awaited: Value, visit: Visit) -> None:
        if isinstance(awaited, Items):
            awaited = awaited.item
        if isinstance(awaited, Coroutine):
            self._follow(awaited.activation, visit)

    def _call(self, call: ast.Call, visit: Visit) -> dict[ast.AST, Visit]:
        inference, at = self._inference, visit.at
        callee = inference.value(call.func, at)
        if isinstance(callee, Instance):
            callee = inference.attribute(callee, "__call__")
        if isinstance(callee, Class):
            self._methods(Instance(callee.scope), ["__post_init__"], visit)
            callee = self._classes.method(Instance(callee.scope), "__init__")
        for function in functions_in(callee):
            if not function.scope.is_async or function.scope.yields:
                self._follow(inference.enter(function, *inference.arguments(call, at)), visit)
        path, method = path_of(callee), getattr(call.func, "attr", "")
        if callee is None and method in ("start_routine", "every_steps") and visit.context != UI:
            path = f"tw.Game().{method}"
        if handover := HANDOVERS.get(path):
            return self._hand_over(call, handover, visit)
        given = [
            getattr(each, "value", each) if isinstance(each, ast.Starred) else each for each in call.args
        ]
        if path == "functools.partial" and given:
            return {given[0]: visit.moved(ANYWHERE)} if isinstance(given[0], ast.Attribute) else {}
        calls_back = path in contexts.CALL_AT_ONCE or method == "sort"
        calls_back |= visit.context == UI and method in ("connect", "singleShot")
        for node in (*given, *(each.value for each in call.keywords)):
            passed = inference.value(node, at)
            if path in ("tw.all_of", "tw.first_of"):
                self._await(passed, visit)
            elif path.startswith(ASYNCIO_LIBRARIES) or method in ("create_task", "run_until_complete"):
                is_background = visit.context == contexts.BACKGROUND
                self._await(passed, visit if is_background else visit.moved(contexts.ELSEWHERE))
            elif path.startswith("tw.gui.") and isinstance(passed, Function):
                context = contexts.ROUTINE if passed.scope.is_async else contexts.HANDLER
                is_lambda = isinstance(passed.scope.node, ast.Lambda)
                self.start(inference.enter(passed), context, f"a lambda in {at.scope.name}" * is_lambda)
            elif calls_back and isinstance(passed, Function):
                self._follow(inference.enter(passed), visit)
        return {}

    def _hand_over(self, call: ast.Call, handover: Handover, visit: Visit) -> dict[ast.AST, Visit]:
        node = argument(call, handover.position, handover.keyword)
        if node is None:
            return {}
        handed = self._inference.value(node, visit.at)
        if isinstance(handed, Instance):
            handed = self._inference.attribute(handed, "__call__")
        there = visit.moved(handover.context)
        if isinstance(handed, Coroutine):
            self.start(handed.activation, handover.context)
        elif isinstance(handed, Function):
            entered = self._inference.enter(handed, *self._passed(call, handover, visit))
            name = f"a lambda in {visit.at.scope.name}" if isinstance(handed.scope.node, ast.Lambda) else ""
            if name:
                self._add(Visit(entered, handover.context, name))
            else:
                self.start(entered, handover.context_for(handed.scope.is_async))
        self._rules.check_handover(node, handed, handover, call, there)
        if isinstance(node, ast.Attribute) and isinstance(handed, External):
            return {node: there}
        if handover.awaits and handover.context != contexts.ROUTINE:
            return {node: visit.moved(visit.context.allowing("TW203"))}
        return {}

    def _passed(
        self, call: ast.Call, handover: Handover, visit: Visit
    ) -> tuple[list[Value], Mapping[str, Value]]:
        """Return the arguments that a function is given where it has been handed."""
        if handover.gives:
            return [external(handover.gives)], {}
        if handover.passes_rest:
            given, named = self._inference.arguments(call, visit.at)
            return given[handover.position + 1 :], named
        listed = next((each.value for each in call.keywords if each.arg == "args"), None)
        nodes = listed.elts if isinstance(listed, ast.Tuple | ast.List) else []
        return [self._inference.value(node, visit.at) for node in nodes], {}
