"""Recognising calls that look as if they block or break a replay, but are harmless."""

from __future__ import annotations

import ast

from tickwright.analyzer import hazards
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import FILE
from tickwright.analyzer.scopes import attributes_in
from tickwright.analyzer.values import Activation, Function, Instance, Value, path_of
from tickwright.analyzer.visit import Visit, argument

_TIMEOUT_AT = {"select.select": 3, "concurrent.futures.wait": 1, "queue.Queue().get": 1}
_CAUGHT = ("AssetError", "ConfigError", "TickwrightError", "Exception")
_ASKING = ("exists", "is_file", "isfile", "is_dir", "isdir", "actions")
_TAKE_BUFFERS = ("numpy.", "PIL.", "zipfile.", "wave.", "gzip.", "bz2.", "lzma.", "xml.")


def _is_zero(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and node.value == 0


def returns_at_once(path: str, call: ast.Call, visit: Visit, inference: Inference) -> bool:
    """Tell whether a call that can block is made so that it will not, or only repeats another finding."""
    owner, code, at = path.rpartition(".")[0], hazards.BLOCKING[path], visit.at
    if any(
        each.arg in ("timeout", "block", "blocking", "wait") and _is_zero(each.value)
        for each in call.keywords
    ):
        return True
    has_timeout = code in ("TW101", "TW102") or path in ("select.select", "subprocess.Popen().wait")
    if has_timeout and any(_is_zero(argument(call, at)) for at in (0, _TIMEOUT_AT.get(path, 0))):
        return True
    if path.startswith(_TAKE_BUFFERS):
        return path_of(inference.value(argument(call, 0), at)) in ("io.BytesIO()", "io.StringIO()", FILE)
    if path == "sqlite3.connect":
        return getattr(argument(call, 0), "value", None) == ":memory:"
    if not isinstance(call.func, ast.Attribute):
        return False
    receiver = call.func.value
    if owner in (FILE, "subprocess.Popen()") and _is_made_here(receiver, at):
        return True
    if owner == "socket.socket()":
        return _has_nonblocking_sockets(at)
    asker: Visit | None = visit
    while asker is not None and owner in hazards.POLLS:
        if _is_polled(at.scope.module.source.quote(receiver), hazards.POLLS[owner], asker.at, inference):
            return True
        asker = asker.caller
    return False


def _is_made_here(receiver: ast.expr, at: Activation) -> bool:
    """Tell whether this function opened the file or started the process, which is reported already."""
    bindings = at.scope.names.get(getattr(receiver, "id", ""), [])
    return isinstance(receiver, ast.Call) or any(
        each.how == "parameter" or isinstance(each.node, ast.Call) for each in bindings
    )


def _has_nonblocking_sockets(at: Activation) -> bool:
    return any(
        isinstance(node, ast.Call)
        and (
            getattr(node.func, "attr", "") == "select"
            or (
                getattr(node.func, "attr", "") in ("setblocking", "settimeout")
                and _is_zero(argument(node, 0))
            )
        )
        for node in at.scope.module.parents
    )


def _is_polled(waited: str, polls: tuple[str, ...], at: Activation, inference: Inference) -> bool:
    """Tell whether a function, or a helper that it calls, asks an object if it is ready."""
    for node in ast.walk(at.scope.node):
        if isinstance(node, ast.Attribute) and node.attr in polls:
            asked = at.scope.module.source.quote(node.value)
            # Locals may be two names for one object, but two attributes are taken to be two objects.
            if asked == waited or asked.isidentifier() or waited.isidentifier():
                return True
        if isinstance(node, ast.Call | ast.Attribute):
            helper: Value = None
            if isinstance(node, ast.Attribute) and isinstance(
                owner := inference.value(node.value, at), Instance
            ):
                helper = inference.classes.method(owner, node.attr)
            elif isinstance(node, ast.Call):
                helper = inference.value(node.func, at)
            results = helper.scope.returns if isinstance(helper, Function) else []
            if any(getattr(each, "attr", "") in polls for result in results for each in ast.walk(result)):
                return True
    return False


def is_unrepeatable_random(path: str, call: ast.Call | None) -> bool:
    """Tell whether a call gives random numbers that the game's seed does not decide."""
    if path in hazards.NEED_A_SEED:
        given = [*call.args, *(each.value for each in call.keywords)] if call else []
        return all(isinstance(each, ast.Constant) and each.value is None for each in given)
    module, _, name = path.rpartition(".")
    return path in hazards.RANDOM or (module == "numpy.random" and name.islower() and "(" not in name)


def is_optional(
    node: ast.AST, at: Activation, errors: tuple[str, ...] = (), asking: tuple[str, ...] = _ASKING
) -> bool:
    """Tell whether the code is ready for a file or a name to be missing.

    It is if it catches one of the engine's errors or of `errors`, or tests an attribute in `asking`.
    """
    quote = at.scope.module.source.quote
    for parent, child in at.scope.module.around(node):
        if isinstance(parent, ast.Try) and child in parent.body:
            for handler in parent.handlers:
                caught = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
                if any(each is None or quote(each).endswith(_CAUGHT + errors) for each in caught):
                    return True
        if isinstance(parent, ast.With) and any(
            "suppress" in quote(each.context_expr) for each in parent.items
        ):
            return True
        if isinstance(parent, ast.If | ast.IfExp) and attributes_in(parent.test).intersection(asking):
            return True
    return at.scope.is_function and not at.scope.tested.isdisjoint(asking)
