"""Working out what an expression is, from assignments, annotations and the arguments of calls.

A value that cannot be inferred for certain is unknown, and nothing is reported about an unknown value.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tickwright.analyzer import library
from tickwright.analyzer.classes import Classes
from tickwright.analyzer.game_code import GameCode
from tickwright.analyzer.hazards import STAR_NAMES
from tickwright.analyzer.library import external
from tickwright.analyzer.scopes import Binding, ModuleCode, Position, Scope, start
from tickwright.analyzer.values import (
    EMPTY,
    Activation,
    Class,
    Coroutine,
    External,
    Function,
    Functions,
    Instance,
    Items,
    Module,
    Super,
    Text,
    Value,
    agreed,
    best,
    one_of,
    path_of,
)

MAX_DEPTH = 48
MAX_VARIANTS = 64
"""How many different sets of arguments one function is followed with."""

_SEQUENCES = "list set frozenset tuple deque sequence iterable iterator collection".split()
_MAPPINGS = "dict mapping defaultdict mutablemapping".split()
_TRANSPARENT = "optional union final classvar".split()


class Inference:
    """Infers the values of expressions and caches them. One that depends on itself is unknown."""

    def __init__(self, project: GameCode) -> None:
        self.project = project
        self.classes = Classes(self)
        self._answers: dict[tuple[object, Activation], Value] = {}
        self._activations: dict[Scope, dict[object, Activation]] = {}
        self._searching: set[tuple[ModuleCode, str]] = set()
        self._depth = 0

    def activation(
        self, scope: Scope, arguments: Mapping[str, Value] | None = None, outer: Activation | None = None
    ) -> Activation:
        """Return the one activation of a scope with these arguments."""
        known: dict[str, Value] = {
            name: value for name, value in (arguments or {}).items() if value is not None
        }
        variants = self._activations.setdefault(scope, {})
        outer = outer or (self.activation(scope.parent) if scope.parent else None)
        key = (tuple(known.items()), outer)
        if key not in variants:
            if len(variants) >= MAX_VARIANTS and (
                known or (scope.parent and outer != self.activation(scope.parent))
            ):
                return self.activation(scope)
            variants[key] = Activation(scope, known, outer)
        return variants[key]

    def enter(
        self, function: Function, given: Sequence[Value] = (), named: Mapping[str, Value] | None = None
    ) -> Activation:
        """Return the activation that a call makes."""
        arguments = dict(zip(function.scope.parameters, (*function.bound, *given), strict=False))
        return self.activation(function.scope, {**arguments, **(named or {})}, function.outer)

    def arguments(self, call: ast.Call, at: Activation) -> tuple[list[Value], dict[str, Value]]:
        """Return a call's arguments by position, up to any `*rest`, and by name."""
        given = []
        for argument in call.args:
            if isinstance(argument, ast.Starred):
                break
            given.append(self.value(argument, at))
        return given, {each.arg: self.value(each.value, at) for each in call.keywords if each.arg}

    def value(self, node: ast.AST | None, at: Activation) -> Value:
        """Return what an expression is."""
        if (node, at) in self._answers or node is None or self._depth > MAX_DEPTH:
            return self._answers.get((node, at))
        self._answers[node, at] = None
        self._depth += 1
        self._answers[node, at] = answer = self._evaluate(node, at)
        self._depth -= 1
        return answer

    def _evaluate(self, node: ast.AST, at: Activation) -> Value:
        match node:
            case ast.Constant(str(text)):
                return Text(((text, at.scope.module.source.place(node)),))
            case ast.Constant(None) | ast.List([]) | ast.Tuple([]) | ast.Dict([]):
                return EMPTY
            case ast.Name(name):
                return self.lookup(name, at, start(node))
            case ast.Attribute(receiver, name):
                return self.attribute(self.value(receiver, at), name)
            case ast.Call():
                return self._call(node, at)
            case ast.Lambda() if node in at.scope.module.scopes:
                return Function(at.scope.module.scopes[node], at)
            case ast.NamedExpr(_, inner):
                return self.value(inner, at)
            case ast.Await(inner):
                awaited = self.value(inner, at)
                return self.result(awaited.activation) if isinstance(awaited, Coroutine) else None
            case ast.IfExp(_, first, second):
                return one_of([self.value(first, at), self.value(second, at)])
            case ast.BoolOp(_, parts):
                return agreed(self.value(part, at) for part in parts)
            case ast.BinOp(left, ast.Div(), right):
                sides = (path_of(self.value(left, at)), path_of(self.value(right, at)))
                return External(library.PATH) if library.PATH in sides else None
            case ast.BinOp(left, ast.Add(), right):
                return self._joined([left, right], node, at)
            case ast.JoinedStr(parts):
                return self._joined(parts, node, at)
            case ast.FormattedValue(inner, -1, None):
                return self.value(inner, at)
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return Items(one_of(self.value(part, at) for part in parts))
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                found = self.value(item, at)
                return Items(None if isinstance(found, Text) else found)
            case ast.Dict(keys, parts):
                pairs = [(key, self.value(part, at)) for key, part in zip(keys, parts, strict=True)]
                entries = tuple(
                    (str(key.value), part) for key, part in pairs if isinstance(key, ast.Constant)
                )
                names = one_of(self.value(key, at) for key in keys)
                return Items(one_of(part for _, part in pairs), True, names, entries)
            case ast.Subscript(whole, index):
                return self._subscript(self.value(whole, at), index)
        return None

    def _joined(self, parts: Sequence[ast.expr], node: ast.expr, at: Activation) -> Value:
        texts = [""]
        for part in parts:
            value = self.value(part, at)
            if not isinstance(value, Text) or len(texts) * len(value.options) > MAX_VARIANTS:
                return None
            texts = [(text + more)[:1024] for text in texts for more, _ in value.options]
        return Text(tuple((text, at.scope.module.source.place(node)) for text in texts))

    def _subscript(self, whole: Value, index: ast.expr) -> Value:
        if isinstance(whole, Class) or (isinstance(whole, External) and not whole.path.endswith(")")):
            return whole if isinstance(whole, Class) or whole.path.rpartition(".")[2][:1].isupper() else None
        if isinstance(whole, Items) and isinstance(index, ast.Constant) and whole.entries:
            return dict(whole.entries).get(str(index.value))
        item = whole.item if isinstance(whole, Items) else self.item_of(whole)
        is_picked = isinstance(item, Functions) and isinstance(index, ast.Constant)
        if isinstance(item, Text) or is_picked:  # a row may hold things for different uses
            return None
        return whole if isinstance(index, ast.Slice) else item

    def item_of(self, whole: Value) -> Value:
        """Return what a loop over a value gets."""
        if isinstance(whole, Items):
            return whole.keys if whole.is_mapping else whole.item
        return external(library.ITEM_OF[path_of(whole)]) if path_of(whole) in library.ITEM_OF else None

    def lookup(self, name: str, at: Activation, position: Position | None = None) -> Value:
        """Return what a name means at a position in a scope, or at any time."""
        here: Activation | None = at
        while here is not None:
            scope = here.scope
            bindings = (
                scope.names.get(name, []) if here is at or not isinstance(scope.node, ast.ClassDef) else []
            )
            holding = [
                each
                for each in bindings
                if position and (here is at or each.only_there) and each.holds[0] <= position < each.holds[1]
            ]
            if inner := [each for each in holding if each.only_there]:
                return self.bound(inner[-1], here)
            if bindings := [each for each in bindings if not each.only_there]:
                if (
                    position
                    and holding
                    and all(each.scope is scope and each.how != "append" for each in bindings)
                ):
                    # What is assigned after the last sure assignment, in a branch or a loop, may also hold.
                    last = max(holding, key=lambda each: each.holds[0])
                    later = [each for each in bindings if last.holds[0] < each.holds[0] <= position]
                    return self.merged([last, *later], here, bindings)
                return self.merged(bindings, here)
            here = here.outer
        found = self._starred(at.scope.module, name)
        return found or (External(name) if hasattr(builtins, name) else None)

    def merged(
        self, bindings: list[Binding], at: Activation, declaring: list[Binding] | None = None
    ) -> Value:
        """Return what several bindings of one name agree on."""

        def home(binding: Binding) -> Activation:
            return at if binding.scope is at.scope else self.activation(binding.scope)

        return self.combined(
            [(each, home(each)) for each in bindings], [(each, home(each)) for each in declaring or ()]
        )

    def combined(
        self, bindings: list[tuple[Binding, Activation]], declaring: Sequence[tuple[Binding, Activation]] = ()
    ) -> Value:
        """Like `merged`, for bindings that each come with the activation that runs them."""
        declared = agreed(
            self.declared(each.annotation, at.outer if each.how == "parameter" and at.outer else at)
            for each, at in declaring or bindings
            if each.annotation
        )
        actual = agreed(self.bound(each, at) for each, at in bindings if each.how != "append")
        if actual == EMPTY and (
            added := [self.bound(each, at) for each, at in bindings if each.how == "append"]
        ):
            actual = Items(agreed(added))
        return best(None if declared == EMPTY else declared, actual)

    def bound(self, binding: Binding, at: Activation) -> Value:
        """Return the value that one binding gives."""
        node = binding.node
        match binding.how, node:
            case "value", None:
                return EMPTY
            case "value" | "append", _:
                return self.value(node, at)
            case "each", _:
                return self.item_of(self.value(node, at))
            case "enter", _:
                entered = self.value(node, at)
                return entered if isinstance(entered, External) else None
            case "define", ast.ClassDef():
                return Class(binding.scope.module.scopes[node])
            case "define", ast.FunctionDef() | ast.AsyncFunctionDef():
                return Function(binding.scope.module.scopes[node], at)
            case "parameter", ast.arg(name):
                return at.arguments.get(name) or self.classes.implied(binding.scope, name)
            case "import", ast.Import() if binding.alias:
                name = binding.alias.name
                return self.module(name if binding.alias.asname else name.partition(".")[0])
            case "import", ast.ImportFrom() if binding.alias:
                origin = self.project.origin(node, binding.scope.module)
                return self.attribute(self.module(origin), binding.alias.name) if origin else None
        return None

    def module(self, name: str) -> Value:
        return Module(name) if self.project.has(name) else library.imported(name)

    def _starred(self, module: ModuleCode, name: str) -> Value:
        for star in reversed(module.stars):
            origin = self.module(self.project.origin(star, module))
            path = f"{path_of(origin)}.{name}"
            if isinstance(origin, Module) and not name.startswith("_"):
                if found := self.attribute(origin, name):
                    return found
            elif path in STAR_NAMES and (not hasattr(builtins, name) or path == "os.open"):
                return external(path)
        if not hasattr(builtins, name) and any(star.module == "tickwright" for star in module.stars):
            return external(f"tw.{name}")
        return None

    def attribute(self, owner: Value, name: str) -> Value:
        """Return what `owner.name` is."""
        if isinstance(owner, External):
            return external(f"{owner.path}.{name}")
        if isinstance(owner, Class | Instance | Super):
            return self.classes.attribute(owner, name)
        if not isinstance(owner, Module):
            return None
        submodule = Module(f"{owner.name}.{name}") if self.project.has(f"{owner.name}.{name}") else None
        module = self.project.load(owner.name)
        if module is None or (module, name) in self._searching or len(self._searching) > MAX_DEPTH:
            return submodule
        self._searching.add((module, name))
        top = self.activation(module.top)
        bindings = [
            (each, top if each.scope is module.top else self.activation(each.scope))
            for each in module.top.names.get(name, ())
            if not each.only_there
        ]
        bindings += self.stores_on(owner, name)
        found = self.combined(bindings) if bindings else self._starred(module, name)
        self._searching.remove((module, name))
        return found or submodule

    def stores_on(self, owner: Value, name: str) -> list[tuple[Binding, Activation]]:
        """Return the assignments to `owner.name`, anywhere in the game."""
        stores = [(each, self.activation(each.scope)) for each in self.project.stores.get(name, ())]
        return [(each, at) for each, at in stores if self.value(each.receiver, at) == owner]

    def _call(self, call: ast.Call, at: Activation) -> Value:
        if isinstance(call.func, ast.Attribute) and isinstance(
            whole := self.value(call.func.value, at), Items
        ):
            if call.func.attr in ("pop", "popleft", "get"):
                return None if isinstance(whole.item, Text) else whole.item
            return {"values": Items(whole.item), "copy": whole}.get(call.func.attr)
        callee = self.value(call.func, at)
        if isinstance(callee, Instance):
            callee = self.attribute(callee, "__call__")
        if isinstance(callee, Class):
            made = self.classes.method(Instance(callee.scope), "__init__")
            return Instance(callee.scope, self.enter(made, *self.arguments(call, at)) if made else None)
        if isinstance(callee, Function):
            if self.classes.is_wrapped(callee.scope) or callee.scope.yields:
                return None
            entered = self.enter(callee, *self.arguments(call, at))
            return Coroutine(entered) if callee.scope.is_async else self.result(entered)
        return self._library_call(callee.path, call, at) if isinstance(callee, External) else None

    def _library_call(self, path: str, call: ast.Call, at: Activation) -> Value:
        first = call.args[0] if call.args else None
        if path == "super":
            return self.classes.super_in(at)
        if path in library.BY_TYPE or path == "typing.cast":
            return self.declared(first, at)
        if path in library.GIVE_BACK:
            return self.value(first, at)
        if path in library.KEEP_ITEMS:
            return Items(self.item_of(self.value(first, at))) if first else EMPTY
        if path == "functools.partial":
            inner = self.value(first, at)
            if isinstance(inner, Function):
                return replace(inner, bound=(*inner.bound, *self.arguments(call, at)[0][1:]))
            return inner
        if path == "dataclasses.field":
            makers = [each.value for each in call.keywords if each.arg == "default_factory"]
            return self.declared(makers[0], at) if makers else None
        return external(f"{path}()")

    def result(self, entered: Activation) -> Value:
        """Return what a call of one of the game's functions gives."""
        declared = self.declared(getattr(entered.scope.node, "returns", None), entered.outer or entered)
        return best(declared, agreed(self.value(each, entered) for each in entered.scope.returns))

    def declared(self, annotation: ast.expr | None, at: Activation, depth: int = 0) -> Value:
        """Return an object of the type that an annotation names."""
        parts: list[ast.expr]
        match annotation if depth < MAX_DEPTH else None:
            case None:
                return None
            case ast.Constant(None):
                return EMPTY
            case ast.Constant(str(text)):
                with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                    parsed = ast.parse(text.strip(), mode="eval").body
                    if isinstance(parsed, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp):
                        for node in ast.walk(parsed):
                            ast.copy_location(node, annotation or parsed)
                        return self.declared(parsed, at, depth + 1)
                return None
            case ast.BinOp(left, ast.BitOr(), right):
                return agreed(self.declared(side, at, depth + 1) for side in (left, right))
            case ast.Subscript(generic, inside):
                word = path_of(self.value(generic, at)).rpartition(".")[2].lower()
                parts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                parts = [part for part in parts if getattr(part, "value", None) is not Ellipsis]
                if word in _MAPPINGS and parts:
                    return Items(self.declared(parts[-1], at, depth + 1), is_mapping=True)
                if word in _SEQUENCES or word in _TRANSPARENT:
                    inner = agreed(self.declared(part, at, depth + 1) for part in parts)
                    return Items(inner) if word in _SEQUENCES else inner
                return self.declared(generic, at, depth + 1)
        named = self.value(annotation, at)
        if isinstance(named, Class):
            return Instance(named.scope)
        path = path_of(named)
        is_vague = "." not in path or path.startswith(("typing.", "collections.", "types.")) or "(" in path
        return None if is_vague and not path.endswith("IO") else external(f"{path}()")
