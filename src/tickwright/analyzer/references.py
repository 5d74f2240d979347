"""Checking the "module:name" references in data files, by reading the module."""

from __future__ import annotations

import ast
import glob

from tickwright.analyzer.call_walker import CallWalker
from tickwright.analyzer.contexts import STARTUP, Handover
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import external
from tickwright.analyzer.plugins import PluginClasses
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.scopes import Scope
from tickwright.analyzer.values import Class, Function, Instance, Items, Module, Text, Value
from tickwright.core.errors import ConfigError
from tickwright.folder.modules import ROOTS, split_reference


class References:
    def __init__(
        self, inference: Inference, walker: CallWalker, report: Report, plugins: PluginClasses
    ) -> None:
        self.plugins = plugins
        self._inference = inference
        self._walker = walker
        self._report = report

    def function(self, reference: str, place: Place, code: str, use: Handover) -> None:
        """Check a reference to a function, and follow the function as the engine would call it."""
        found = self._find(reference, place, code)
        if isinstance(found, Function):
            self._walker.start(self._inference.activation(found.scope.module.top), STARTUP)
            entered = self._inference.enter(found, [external(use.gives)])
            self._walker.start(entered, use.context_for(found.scope.is_async))
        elif isinstance(found, Text | Items | Module):
            self._report.add(place, code, f"{reference!r} is not a function. Name one that a script defines.")

    def subclass(self, reference: str, place: Place, code: str, *bases: str) -> Scope | None:
        """Check a reference to a subclass of one of `bases`, and return the class if all of it is known."""
        found = self._find(reference, place, code)
        known = self._inference.classes.library_bases(found.scope) if isinstance(found, Class) else []
        if isinstance(found, Class) and set(known) & set(bases):
            return found.scope if set(known) <= set(bases) else None
        is_sure = all(base.startswith(("tw.Script", "tw.System", "PySide6.")) for base in known)
        if is_sure and isinstance(found, Class | Function | Text | Items | Module):
            names = " or ".join(bases).replace("tw.ui.", "tickwright.ui.").replace("tw.ext", "tickwright.ext")
            self._report.add(place, code, f"{reference!r} is not a subclass of {names}.", breaks=True)
        return None

    def fields(self, cls: Scope) -> list[str] | None:
        """Return the names that a scene file may set on a class, or None if they cannot be told."""
        classes = self._inference.classes
        names = [
            name
            for each in classes.own_lineage(cls)
            for name, set_by in each.names.items()
            if any(one.annotation for one in set_by)
        ]
        init = classes.method(Instance(cls), "__init__")
        if init and isinstance(init.scope.node, ast.FunctionDef):
            if init.scope.node.args.kwarg:
                return None
            names += [*init.scope.parameters[1:], *(each.arg for each in init.scope.node.args.kwonlyargs)]
        return [*names, "enabled", "skipped_ticks", "phase", "before", "after"]

    def assets(self, cls: Scope) -> dict[str, str]:
        """Return the asset fields that one of the game's classes declares, as far as they are written out."""
        found = {}
        for each in reversed(self._inference.classes.own_lineage(cls)):
            for keyword in getattr(each.node, "keywords", ()):
                if keyword.arg == "assets" and isinstance(keyword.value, ast.Dict):
                    for pair in zip(keyword.value.keys, keyword.value.values, strict=True):
                        match pair:
                            case ast.Constant(str(name)), ast.Constant(str(kind)):
                                found[name] = kind
        return found

    def _find(self, reference: str, place: Place, code: str) -> Value:
        project = self._inference.project
        try:
            name, path = split_reference(reference, project.has)
        except ConfigError as error:
            self._report.add(place, code, f"{reference!r}: {error}", breaks=True)
            return None
        problem, found = "", None
        if not project.has(name):
            file = f"{name.replace('.', '/')}.py"
            self._report.maybe_named += [(f"{root}/{glob.escape(file)}", place) for root in ROOTS]
            hint = self.plugins.listed.advice(reference) or self._report.suggest(name, project.files)
            problem = f"there is no scripts/{file}.{hint}"
        elif module := project.load(name):
            first, *rest = path.split(".")
            found = self._inference.attribute(Module(name), first)
            names = module.top.names
            if found is None and first not in names and not module.stars and "__getattr__" not in names:
                hint = self._report.suggest(first, names) or " Define it there."
                problem = f"{self._report.name(module.source.file)} has no {first!r}.{hint}"
            for attribute in rest:
                found = self._inference.attribute(found, attribute)
        if problem:
            self._report.add(place, code, f"{reference!r}: {problem}", breaks=True)
        return found
