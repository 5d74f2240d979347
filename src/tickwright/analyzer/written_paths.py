"""Finding text in a game's code and data that may be a path, so that an export misses no file."""

from __future__ import annotations

import ast
import glob
import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate, product

from tickwright.analyzer.game_code import files_below
from tickwright.analyzer.harmless import is_optional
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.json_files import JsonFile
from tickwright.analyzer.origins import origin
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.scopes import ModuleCode
from tickwright.analyzer.values import Activation, path_of
from tickwright.analyzer.visit import argument
from tickwright.core.errors import ConfigError
from tickwright.files.textfile import read_text
from tickwright.folder.modules import ROOTS

_MAX_DEPTH = 16
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-\d.]*[sdi]")
_JOINS = frozenset({"os.path.join", "pathlib.Path", "pathlib.PurePath"})
_KEEPS = frozenset({"str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath"})
_TAKE_PATHS = frozenset({"open", "os.listdir", "os.scandir", "os.walk", "glob.glob"})
_WRITE = frozenset({"write_text", "write_bytes", "touch", "mkdir", "makedirs", "unlink", "remove"})
_ASK = frozenset({"exists", "is_file", "is_dir", "isfile", "isdir"})
_MISSING = ("OSError", "IOError", "FileNotFoundError", "ImportError", "ModuleNotFoundError")
_NOT_THE_GAMES_OWN = re.compile(r'"(frames|tilewidth)"\s*:')


def find_written_paths(inference: Inference, report: Report) -> None:
    """Add to the report's `maybe_named` what the code and the JSON files spell."""
    for module in list(inference.project.modules):
        _InCode(inference, report, module).find()
    for file in files_below(report.folder, ".json", everywhere=True):
        try:
            text = read_text(file)
        except ConfigError:
            continue
        if not _NOT_THE_GAMES_OWN.search(text):  # sheets and maps also name the artist's files
            report.comments(file, text)
            opened = JsonFile(file, text)
            paths = (node for node in opened.root.walk() if "." in node.string)
            report.maybe_named += [(glob.escape(node.string), opened.place(node)) for node in paths]


class _InCode:
    def __init__(self, inference: Inference, report: Report, module: ModuleCode) -> None:
        self._inference = inference
        self._report = report
        self._module = module
        names = (node for node in module.parents if isinstance(node, ast.Name | ast.Attribute))
        self._used = {_name(node) for node in names if isinstance(node.ctx, ast.Load)}
        self._found: list[tuple[str, Place]] = []
        self._asked_for: set[str] = set()
        """The paths of which the module asks whether they exist."""

    def find(self) -> None:
        for scope in self._module.scopes.values():
            at = self._inference.activation(scope)
            arguments = getattr(scope.node, "args", None)
            pending = [(node, False) for node in (*scope.body, *([arguments] if arguments else ()))]
            while pending:
                node, is_judged = pending.pop()
                if node in self._module.scopes or _never_runs(node):
                    continue
                if isinstance(node, ast.expr):
                    spelled = self._spelled(node, at)
                    if spelled != "*" and not is_judged:
                        self._path_in_use(spelled, node, at)
                    is_judged = spelled != "*"  # and so are its parts
                else:
                    is_judged = self._is_constant(node, at) or (is_judged and not isinstance(node, ast.stmt))
                for module in self._imported(node, at):
                    self._import(module, node, at)
                pending += [(child, is_judged) for child in ast.iter_child_nodes(node)]
        self._report.maybe_named += [each for each in self._found if _bare(each[0]) not in self._asked_for]

    def _is_constant(self, node: ast.AST, at: Activation) -> bool:
        """Tell whether a node assigns a constant. It is checked at its uses, which may be guarded."""
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
                return _name(target) in self._used and origin(self._inference, target, at)[0] is value
        return False

    def _path_in_use(self, spelled: str, node: ast.expr, at: Activation) -> None:
        parent = self._module.parents[node]
        call = self._module.parents[parent] if isinstance(parent, ast.Attribute) else parent
        if isinstance(call, ast.Call):
            called, mode = _name(call.func), getattr(argument(call, int(call is parent), "mode"), "value", "")
            if called in _ASK:
                self._asked_for.add(_bare(spelled))
            if called in _WRITE or (called == "open" and str(mode).startswith(("w", "a", "x"))):
                return
            if "/" not in spelled and self._path(call.func, at) in _TAKE_PATHS:
                spelled = f"./{spelled}"
        if "." in spelled or "/" in spelled:
            self._note(spelled, node, at)

    def _imported(self, node: ast.AST, at: Activation) -> list[str]:
        match node:
            case ast.Import(names):
                return [each.name for each in names]
            case ast.ImportFrom(names=names):
                package = self._inference.project.origin(node, self._module)
                return [package if each.name == "*" else f"{package}.{each.name}" for each in names]
            case ast.Call(called, [name, *_]) if _name(called) in ("import_module", "__import__"):
                return [spelled for spelled in [self._spelled(name, at)] if not spelled.startswith("*")]
        return []

    def _import(self, module: str, node: ast.AST, at: Activation) -> None:
        assert isinstance(node, ast.stmt | ast.expr)
        paths = accumulate(module.split("."), posixpath.join)
        for root, path, ending in product(ROOTS, paths, (".py", "/__init__.py", "/")):
            self._note(f"{root}/{path}{ending}", node, at)

    def _note(self, pattern: str, node: ast.stmt | ast.expr, at: Activation) -> None:
        if not is_optional(node, at, _MISSING, asking=()):
            self._found.append((pattern, self._module.source.place(node)))

    def _path(self, node: ast.expr, at: Activation) -> str:
        return path_of(self._inference.value(node, at))

    def _spelled(self, node: ast.expr, at: Activation, depth: int = 0) -> str:
        """Return the path that an expression spells, as a pattern with `*` for whatever is computed."""
        if depth > _MAX_DEPTH:
            return "*"
        node, at = origin(self._inference, node, at)

        def each(*nodes: ast.expr) -> Iterator[str]:
            return (self._spelled(part, at, depth + 1) for part in nodes)

        def joined(*nodes: ast.expr) -> str:
            parts = list(each(*nodes))
            return "/".join(parts if parts[0].startswith(("/", "*")) else [".", *parts])

        found = "*"
        match node:
            case ast.Constant(str(text)) if len(text) < 1024:
                found = glob.escape(text.replace("\\", "/"))
            case ast.Name("__file__"):
                found = glob.escape(f"./{self._report.name(at.scope.module.source.file)}")
            case ast.JoinedStr(parts):
                found = "".join(each(*parts))
            case ast.FormattedValue(inner, _, None):
                found = "".join(each(inner))
            case ast.BinOp(left, ast.Add(), right):
                found = "".join(each(left, right))
            case ast.BinOp(left, ast.Div(), right):
                found = joined(left, right)
            case ast.BinOp(form, ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
                found = _PLACEHOLDER.sub("*", "".join(each(form)))
            case ast.Attribute(inner, "parent"):
                found = joined(inner) + "/.."
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(up))) if up < _MAX_DEPTH:
                found = joined(inner) + "/.." * (up + 1)
            case ast.Call(ast.Attribute(inner, "resolve" | "absolute" | "joinpath"), parts):
                found = joined(inner, *parts)
            case ast.Call(ast.Attribute(inner, "with_name"), [name]):
                found = f"{joined(inner)}/../{''.join(each(name))}"
            case ast.Call(ast.Attribute(inner, "glob"), [name]) if self._path(inner, at) != "glob":
                found = joined(inner, name).replace("[*]", "*")
            case ast.Call(called, [first, *rest]):
                path = self._path(called, at)
                if path in _JOINS:
                    found = joined(first, *rest)
                elif path in _KEEPS or path == "glob.glob":
                    found = "".join(each(first)).replace("[*]", "*")
                elif path == "os.path.dirname":
                    found = joined(first) + "/.."
        return re.sub(r"\*+", "*", found) if found.strip("*/.") or "*" not in found else "*"


def _never_runs(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), _, []):
            return True
    return False


def _bare(pattern: str) -> str:
    return posixpath.normpath(pattern.removeprefix("*/"))


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
