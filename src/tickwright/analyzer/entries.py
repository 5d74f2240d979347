"""The places where the engine calls a game's code."""

from __future__ import annotations

import ast

from tickwright.analyzer import contexts, hazards
from tickwright.analyzer.call_walker import CallWalker
from tickwright.analyzer.contexts import ANYWHERE, Context
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import OVERLAY, SCRIPT, SYSTEM
from tickwright.analyzer.report import Report
from tickwright.analyzer.scopes import Scope
from tickwright.analyzer.values import Function, Instance, path_of


class Entries:
    def __init__(self, inference: Inference, walker: CallWalker, report: Report) -> None:
        self._inference = inference
        self._classes = inference.classes
        self._walker = walker
        self._report = report
        self._done = 0

    def follow(self) -> None:
        """Check the modules that have joined the game since the last call, and all that has been started."""
        modules = self._inference.project.modules[self._done :]
        self._done += len(modules)
        scopes = [scope for module in modules for scope in module.scopes.values()]
        for scope in scopes:
            if isinstance(scope.node, ast.ClassDef):
                self._class(scope)
            elif "tw.command" in self._classes.decorators(scope):
                self._callback(Function(scope, None), contexts.COMMAND)
        for module in modules:
            is_ui = module.source.file.is_relative_to(self._report.folder / "ui")
            uses_engine = any(name.partition(".")[0] == "tickwright" for name in module.imports)
            if is_ui or uses_engine or any(map(self._classes.is_game_object, module.scopes.values())):
                self._walker.start(
                    self._inference.activation(module.top), ANYWHERE if is_ui else contexts.STARTUP
                )
        self._walker.run()
        # What no known call leads to is read first for what it hands over. Only then is its place guessed.
        functions = [scope for scope in scopes if scope.is_function]
        for scope in functions:
            if scope not in self._walker.contexts:
                self._walker.start(self._inference.activation(scope), ANYWHERE)
                self._walker.run()
        for scope in functions:
            if self._walker.contexts[scope] == {ANYWHERE} and (context := self._likely_context(scope)):
                self._walker.start(self._inference.activation(scope), context)
        self._walker.run()

    def _class(self, cls: Scope) -> None:
        bases = self._classes.library_bases(cls)
        callbacks: dict[str, Context] = {}
        if SCRIPT in bases:
            callbacks = contexts.SCRIPT_CALLBACKS
        elif SYSTEM in bases:
            callbacks = {"update": self._phase(cls), **contexts.SYSTEM_CALLBACKS}
        elif extended := contexts.EXTENSION_CALLBACKS.keys() & bases:
            callbacks = contexts.EXTENSION_CALLBACKS[min(extended)]
        elif OVERLAY in bases:
            callbacks = {name: contexts.UI for each in self._classes.own_lineage(cls) for name in each.names}
        elif "threading.Thread" in bases or "multiprocessing.Process" in bases:
            callbacks = {"run": contexts.BACKGROUND}
        for name, context in callbacks.items():
            if method := self._classes.method(Instance(cls), name):
                self._callback(method, context, f"{cls.name}.{name}")

    def _callback(self, function: Function, context: Context, name: str = "") -> None:
        scope = function.scope
        if (
            context != contexts.UI
            and (scope.is_async or scope.yields)
            and not self._classes.is_wrapped(scope)
        ):
            assert isinstance(scope.node, ast.stmt)
            self._report.add(
                scope.module.source.place(scope.node),
                "TW204",
                f"The engine calls {scope.name} as a plain function, so it cannot be async or yield. "
                "Put what waits in an async function of another name, and give that to start_routine.",
            )
        self._walker.start(self._inference.enter(function), context, name)

    def _phase(self, system: Scope) -> Context:
        inference = self._inference
        for store in inference.project.stores.get("phase", ()):
            receiver = inference.value(store.receiver, inference.activation(store.scope))
            if (
                receiver is None
                and path_of(inference.value(store.node, inference.activation(store.scope))) in contexts.PHASES
            ):
                return contexts.ANY_PHASE
        if self._classes.defines(system, "phase"):
            bindings = self._classes.bindings(Instance(system), "phase")
            phases = {path_of(inference.bound(each, at)) for each, at in bindings}
            return (
                contexts.PHASES.get(phases.pop(), contexts.ANY_PHASE)
                if len(phases) == 1
                else contexts.ANY_PHASE
            )
        return contexts.ANY_PHASE if self._classes.has_subclasses(system) else contexts.EACH_FRAME

    def _likely_context(self, function: Scope) -> Context | None:
        if self._classes.is_wrapped(function):
            return None
        bases = self._classes.library_bases(function.parent) if function.is_method and function.parent else []
        if any(base.startswith("PySide6.") for base in bases):
            return contexts.UI
        at = self._inference.activation(function)
        given = (path_of(self._inference.lookup(name, at)) for name in function.parameters)
        in_the_game = function.parent is not None and self._classes.is_game_object(function.parent)
        if not function.is_async:
            return contexts.GAME_THREAD if in_the_game or hazards.GAME_OBJECTS.intersection(given) else None
        awaited = (node.value for node in ast.walk(function.node) if isinstance(node, ast.Await))
        waits = any(
            path_of(self._inference.value(each, at)).removesuffix("()") in hazards.WAITS for each in awaited
        )
        return contexts.ROUTINE if in_the_game or waits else None
