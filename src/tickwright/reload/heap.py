"""Brings objects that already exist up to date with the code that made them."""

from __future__ import annotations
import __future__

import ast
import copy
import dataclasses
import gc
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import CoroutineType, FunctionType, GeneratorType, ModuleType
from typing import Any

from tickwright.core.faults import GAME_ERRORS, logger
from tickwright.reload.functions import is_alike
from tickwright.reload.outline import Assignment, Function
from tickwright.reload.rerun import Rerun

MAX_REGISTRY = 10_000
_REGISTRY_DEPTH = 4
_SUSPENDS = inspect.CO_COROUTINE | inspect.CO_GENERATOR

HasRun = Callable[[Any, str], bool]
"""Tells whether an object has been through one of the methods that set it up."""


def update_closures(rerun: Rerun) -> None:
    """Give lambdas and nested functions that are already made their new code."""
    pairs = rerun.functions.inner_code
    stale = [old for old, new in pairs.values() if old is not new]
    for holder in _referrers(stale):
        if isinstance(holder, FunctionType) and id(holder.__code__) in pairs:
            holder.__code__ = pairs[id(holder.__code__)][1]


def update_registries(rerun: Rerun, modules: Iterable[ModuleType]) -> None:
    """Swap the classes and functions that decorators and `__init_subclass__` filed for the patched ones."""
    own = {module.__name__: module for module in modules}
    kept = {key: old for key, (_made, old) in rerun.stand_ins.items()}
    seen: set[int] = set()

    def visit(value: Any, depth: int) -> None:
        if depth == 0 or id(value) in seen:
            return
        seen.add(id(value))
        inner: list[Any] = []
        if isinstance(value, dict | list | set) and len(value) <= MAX_REGISTRY:
            _swap(value, kept)
            inner = list(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, type):
            inner = list(vars(value).values()) if value.__module__ in own else []
        elif type(value).__module__ in own:
            inner = list(getattr(value, "__dict__", {}).values())
        for item in inner:
            visit(item, depth - 1)

    for module in own.values():
        for name, value in list(vars(module).items()):
            if not name.startswith("__"):
                visit(value, _REGISTRY_DEPTH)


def update_objects(rerun: Rerun, has_run: HasRun) -> None:
    """Give objects the fields that their class has gained, and changed defaults where they had the old."""
    steps = {cls: found for cls in rerun.classes.before if (found := list(_steps(rerun, cls, has_run)))}
    family = list(steps)
    for cls in family:
        children: list[type] = type.__subclasses__(cls)
        family += [child for child in children if child not in family]
    for holder in _referrers(family):
        for cls in reversed(type(holder).__mro__):
            for name, step in tuple(steps.get(cls, ())):
                try:
                    step(holder)
                except GAME_ERRORS as error:
                    steps[cls].remove((name, step))
                    logger.warning(
                        "%s objects that already exist cannot be given %r (%s: %s). Restart to have it.",
                        *(cls.__name__, name, type(error).__name__, error),
                    )


def warn_of_leftovers(rerun: Rerun) -> None:
    """Log what still runs old code after all of the updates, so that an edit never seems to do nothing."""
    gone = [
        rerun.known[module, path]
        for module, (old, new) in rerun.outlines.items()
        for path in old.classes
        if path not in new.classes and (module, path) in rerun.known
    ]
    unpaired = rerun.functions.unpaired
    routines = [each for each in rerun.functions.edited if each.__code__.co_flags & _SUSPENDS]
    names = {each.__qualname__ for each in routines}
    messages = set()
    for holder in _referrers([*gone, *unpaired, *routines]):
        if type(holder) in gone:
            name = type(holder).__qualname__
            messages.add(f"{name} has been renamed, moved or removed, so its objects keep the old class.")
        elif isinstance(holder, FunctionType) and any(holder.__code__ is code for code in unpaired):
            messages.add(f"{holder.__qualname__} cannot be found in the new code, so it keeps the old.")
        elif isinstance(holder, CoroutineType | GeneratorType) and holder.__qualname__ in names:
            messages.add(f"{holder.__qualname__} is running, and keeps its old body until it starts again.")
    for message in sorted(messages):
        logger.warning("%s", message)


def _steps(rerun: Rerun, cls: type, has_run: HasRun) -> Iterator[tuple[str, Callable[[Any], None]]]:
    old, new = _defaults(rerun.classes.before[cls]), _defaults(dict(vars(cls)))
    for name, make in new.items():
        if name not in old:
            yield name, partial(_add_field, name, make)
        elif not is_alike(before := old[name](), make()) and is_alike(before, old[name]()):
            yield name, partial(_change_default, name, before, make)
    was, now = rerun.outlines[cls.__module__]
    had = {name for _, name, _ in was.set_up(cls.__qualname__)}
    for method, name, statement in now.set_up(cls.__qualname__):
        if name not in had:
            yield name, partial(_set_up, cls, method, statement, name, now.file, has_run)


def _defaults(body: dict[str, Any]) -> dict[str, Callable[[], Any]]:
    """Return what makes each default that objects hold a copy of, as opposed to reading it off the class."""
    makers: dict[str, Callable[[], Any]] = {}
    if not body.get("_stored_fields"):
        for field in body.get("_mutable_defaults", ()):
            makers[field.name] = partial(copy.deepcopy, field.default)
    for field in body.get("__dataclass_fields__", {}).values():
        if field.default_factory is not dataclasses.MISSING:
            makers[field.name] = partial(_try, field.default_factory)
        elif field.default is not dataclasses.MISSING:
            makers[field.name] = partial(lambda value: value, field.default)
    return makers


def _try(factory: Callable[[], Any]) -> Any:
    try:
        return factory()
    except Exception:
        return None


def _add_field(name: str, make: Callable[[], Any], holder: Any) -> None:
    if hasattr(holder, "__dict__") and name not in vars(holder):
        vars(holder)[name] = make()


def _change_default(name: str, before: object, make: Callable[[], Any], holder: Any) -> None:
    is_frozen = getattr(getattr(holder, "__dataclass_params__", None), "frozen", False)
    if not is_frozen and is_alike(getattr(holder, name, None), before):
        setattr(holder, name, make())


def _set_up(
    cls: type, method: Function, statement: Assignment, name: str, file: str, has_run: HasRun, holder: Any
) -> None:
    """Run one new line of a set-up method for an object, and keep only the attribute that it lacked."""
    if name.startswith("__") and not name.endswith("__"):
        name = f"_{cls.__name__.lstrip('_')}{name}"
    if name in getattr(holder, "__dict__", (name,)) or not has_run(holder, method.name):
        return
    function = vars(cls)[method.name]
    names = [argument.arg for argument in method.args.args]
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    space = {**vars(sys.modules[cls.__module__]), **defaults, **(function.__kwdefaults__ or {})}
    # The class statement gives private names their prefix.
    wrapper = ast.parse(f"class {cls.__name__}:\n def line(self): pass")
    wrapper.body[0].body[0].body = [statement]  # type: ignore[attr-defined]
    made: dict[str, Any] = {}
    exec(compile(wrapper, file, "exec", __future__.annotations.compiler_flag, True), space, made)
    state = dict(vars(holder))
    made[cls.__name__].line(holder)
    vars(holder).update(state)


def _swap(container: Any, kept: dict[int, Any]) -> None:
    if isinstance(container, dict):
        for key, value in list(container.items()):
            if id(key) in kept or id(value) in kept:
                if id(key) in kept:
                    del container[key]
                container[kept.get(id(key), key)] = kept.get(id(value), value)
    elif found := [item for item in container if id(item) in kept]:
        present = {id(item) for item in container}
        twice = {id(item) for item in found if id(kept[id(item)]) in present}
        items = [kept.get(id(item), item) for item in container if id(item) not in twice]
        container.clear()
        (container.extend if isinstance(container, list) else container.update)(items)


def _referrers(targets: list[Any]) -> list[Any]:
    """Return what refers to any of some objects. The collector's frozen objects are searched too."""
    if not targets:
        return []
    was_frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    try:
        return gc.get_referrers(*targets)
    finally:
        if was_frozen:
            gc.freeze()
