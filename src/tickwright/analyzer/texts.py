"""The texts that a game shows: those that it translates are gathered, and markup is checked."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from tickwright.analyzer.inference import Inference
from tickwright.analyzer.json_files import JsonFile
from tickwright.analyzer.mentions import Mentions
from tickwright.analyzer.plugins import PluginClasses
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.scopes import Scope
from tickwright.analyzer.values import Activation, Class, Instance, Items, Text, functions_in, path_of
from tickwright.analyzer.visit import argument
from tickwright.files.json_tree import Node
from tickwright.graphics.text import Text as TextComponent
from tickwright.logic import actuators
from tickwright.maps.prepared.options import layer_options, read_options
from tickwright.maps.tiled.model import LayerData
from tickwright.maps.tiled.properties import merge
from tickwright.text.markup import parse_markup
from tickwright.translation.catalog import Key, key_of
from tickwright.translation.placeholders import has_words, placeholders
from tickwright.translation.template import SourceText

_Given = tuple[ast.expr, Activation]
_DRAWS = ("tw.Frame().text", "tw.Frame().measure_text")


class Texts:
    def __init__(
        self, inference: Inference, report: Report, mentions: Mentions, plugins: PluginClasses
    ) -> None:
        self._inference, self._report, self._mentions, self._plugins = inference, report, mentions, plugins
        self.found: dict[Key, SourceText] = {}
        self.places: dict[Key, Place] = {}
        """Where each text to translate was first seen."""
        self._translations: list[tuple[ast.Call, Activation]] = []
        self._arguments: dict[tuple[Scope, str], list[_Given]] = {}
        """What each parameter of the game's own functions is given. They may hand it on to `translate`."""

    def check(self, node: ast.AST, at: Activation) -> None:
        """Look at one expression of the game's code."""
        if not isinstance(node, ast.Call):
            return
        callee = self._inference.value(node.func, at)
        path, text = path_of(callee), argument(node, 0, "text")
        cls = self._plugins.at(path) if path and not path.endswith("()") else None
        is_the_engines = callee is None or path.startswith("tw.")
        if is_the_engines and (path or getattr(node.func, "attr", "")).rpartition(".")[2] == "translate":
            self._translations.append((node, at))
        elif path == "tw.translatable" or cls is actuators.Text or (cls and _is_on(node, "translate")):
            for each, place in self._written(text, at):
                self._add(each, place)
        if (cls or path in _DRAWS) and _is_on(node, "markup"):
            if isinstance(text, ast.Call) and getattr(text.func, "attr", "") == "translate":
                text = argument(text, 0, "text")
            for each, place in self._written(text, at):
                self.check_markup(each, place)
        if isinstance(callee, Class):
            callee = self._inference.classes.method(Instance(callee.scope), "__init__")
        for function in functions_in(callee):
            names = function.scope.parameters[len(function.bound) :]
            named = [(each.arg, each.value) for each in node.keywords if each.arg]
            for name, given in (*zip(names, node.args, strict=False), *named):
                self._arguments.setdefault((function.scope, name), []).append((given, at))

    def add_part(self, cls: type, part: Node, opened: JsonFile) -> None:
        """Look at a component or a brick in a scene file."""
        fields: Iterable[str] = getattr(cls, "translated_fields", ())
        if cls is actuators.Text or (cls is TextComponent and _is_true(part, "translate")):
            fields = ("text",)
        for node in (node for field in fields for node in part.items(field)):
            for each in node.children if node.is_object else [node]:
                self._add(each.key if node.is_object else each.string, opened.place(each))
        if _is_true(part, "markup") and (text := part.get("text")):
            self.check_markup(text.string, opened.place(text))

    def add_map(self, file: Path, layers: Iterable[LayerData]) -> None:
        for layer in layers:
            for each in layer.objects:
                if each.text is not None:
                    options = layer_options(layer) | read_options(merge(each.defaults, each.properties))
                    self._mentions.files += [("asset", path, Place(file)) for path in options.get("font", ())]
                    if options.get("translate", True):
                        self._add(each.text.text, Place(file))
                    if options.get("markup"):
                        self.check_markup(each.text.text, Place(file))

    def check_markup(self, text: str, place: Place) -> None:
        """Report bad tags, and have the pictures looked for. A tag with a placeholder is not judged."""
        styled = parse_markup(text)
        for problem in styled.problems:
            if "{" not in problem.cause:
                self._report.add(place, "TW702", problem.describe(text), problem.cause)
        self._mentions.files += [("asset", path, place) for _, path in styled.pictures if "{" not in path]

    def finish(self) -> None:
        """Gather from the calls of `translate`, now that all that leads to them is known."""
        for call, at in self._translations:
            given = argument(call, 0, "text")
            plural = next((text for text, _ in self._written(argument(call, 1, "plural"), at)), None)
            values = {each.arg or "**" for each in call.keywords} | ({"n"} if len(call.args) > 2 else set())
            written = list(self._written(given, at))
            contexts = [text for text, _ in self._written(argument(call, None, "context"), at)] or [""]
            for text, place in written:
                names = placeholders(f"{text} {plural}")
                for context in [""] if "context" in names else contexts:
                    self._add(text, place, plural, values, context)
                unfilled = names - values
                if unfilled and "**" not in values and isinstance(given, ast.Constant):
                    message = f"{text!r:.60} has {{{min(unfilled)}}}, but translate is given no such value."
                    self._report.add(place, "TW705", message)
            if not written and isinstance(given, ast.JoinedStr) and _has_a_space(given):
                message = (
                    'An f-string is filled before it is looked up. Write translate("Hi {name}", name=name).'
                )
                self._report.add(at.scope.module.source.place(given), "TW704", message)

    def _add(
        self,
        text: str,
        place: Place,
        plural: str | None = None,
        values: Iterable[str] = (),
        context: str = "",
    ) -> None:
        if has_words(text):
            key = key_of(text, context)
            found = self.found.setdefault(key, SourceText(text, context=context))
            found.plural = found.plural or plural
            found.values.update(values)
            found.places.add((self._report.name(place.file), place.line))
            self.places[key] = min(place, self.places.get(key, place))

    def _written(
        self, node: ast.expr | None, at: Activation, seen: set[tuple[Scope, str]] | None = None
    ) -> Iterator[tuple[str, Place]]:
        """Yield the strings that an expression can be: also any item of a list, and what callers pass."""
        value = self._inference.value(node, at)
        if value is None and isinstance(node, ast.Subscript):
            whole = self._inference.value(node.value, at)
            value = whole.item if isinstance(whole, Items) else None
        if isinstance(value, Text):
            yield from value.options
        seen = set() if seen is None else seen
        if isinstance(node, ast.Name) and (at.scope, node.id) not in seen:
            seen.add((at.scope, node.id))
            for given, caller in self._arguments.get((at.scope, node.id), ()):
                yield from self._written(given, caller, seen)


def _is_on(call: ast.Call, keyword: str) -> bool:
    given = argument(call, None, keyword)
    return isinstance(given, ast.Constant) and bool(given.value)


def _is_true(part: Node, key: str) -> bool:
    return (node := part.get(key)) is not None and str(node.data).strip().lower() in (
        "true",
        "1",
        "yes",
        "on",
    )


def _has_a_space(text: ast.JoinedStr) -> bool:
    """Tell a sentence from a key that is put together, such as f"item.{name}"."""
    return any(isinstance(part, ast.Constant) and " " in str(part.value) for part in text.values)
