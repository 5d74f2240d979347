"""Every game that comes with the engine is clean, typed, and written with public names only."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tickwright.analyzer import check_folder

REPO = Path(__file__).parents[2]
GAMES = sorted(
    folder
    for pattern in ("examples/*", "src/tickwright/demo/game", "src/tickwright/cli/templates/*")
    for folder in REPO.glob(pattern)
    if (folder / "config").is_dir() or (folder / "scripts").is_dir()
)
PUBLIC = {
    "tickwright",
    "tickwright.gui",
    "tickwright.ui",
    "tickwright.logic",
    "tickwright.extend",
    "tickwright.testing",
}


def name_of(game):
    return game.relative_to(REPO).as_posix()


def private_uses(files: list[Path]) -> list[str]:
    """Return the imports of the engine's insides, and the private attributes that the game does not own."""
    nodes = [(file, node) for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    own = {"_replace", "_asdict", "_fields", "_make"}
    for _, node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.Name(name, ast.Store()):
                own.add(name)
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                own.add(name)
    found = []
    for file, node in nodes:
        names = []
        match node:
            case ast.Import(aliases):
                names = [each.name for each in aliases if each.name.startswith("tickwright.")]
                names = [name for name in names if name not in PUBLIC]
            case ast.ImportFrom(str(module), aliases) if module.partition(".")[0] == "tickwright":
                names = [f"{module}.{each.name}" for each in aliases if not is_public(module, each.name)]
            case ast.Attribute(ast.Name("tw" | "tickwright"), name) if not is_public("tickwright", name):
                names = [name]
            case ast.Attribute(_, name) if name[0] == "_" and not name.endswith("__") and name not in own:
                names = [name]
        found += [f"{file.name}:{node.lineno}: {name}" for name in names]
    return found


def is_public(module: str, name: str) -> bool:
    is_package = module == "tickwright" and name.islower() and (REPO / "src/tickwright" / name).is_dir()
    return module in PUBLIC and name[0] != "_" and (not is_package or f"{module}.{name}" in PUBLIC)


def test_the_games_are_found():
    assert {REPO / "examples/arcade", REPO / "examples/bricks"} <= set(GAMES)


@pytest.mark.parametrize("game", [game for game in GAMES if game.parent.name != "templates"], ids=name_of)
def test_check_finds_nothing(game):
    """A template is whole only when it has been put together, so tests/cli/test_new.py checks those."""
    assert [str(finding) for finding in check_folder(game)] == []


@pytest.mark.parametrize("game", GAMES, ids=name_of)
def test_only_public_names_are_used(game):
    assert private_uses(sorted(game.rglob("*.py"))) == []


def test_the_example_plugin_uses_only_public_names():
    files = sorted((REPO / "examples/health").rglob("*.py"))
    assert files and private_uses(files) == []


def test_private_names_would_be_noticed(tmp_path):
    code = "import tickwright.world\nfrom tickwright.core import x\ntw.game\nscene._world\nself._a = self._a"
    (tmp_path / "a.py").write_text(code)
    assert sorted(use.split(":")[1] for use in private_uses([tmp_path / "a.py"])) == ["1", "2", "3", "4"]


@pytest.mark.timeout(400)
def test_strict_mypy_passes(tmp_path):
    """One test, so that the games take turns at one cache. Errors inside the engine are not theirs."""
    cache = REPO / ".mypy_cache" / "games"
    failures = []
    for game in GAMES:
        roots = [game / name for name in ("scripts", "ui") if (game / name).is_dir()]
        files = [str(file) for root in roots for file in sorted(root.rglob("*.py"))]
        if not files:
            continue
        options = ["--strict", "--config-file=", "--follow-imports=silent", "--explicit-package-bases"]
        result = subprocess.run(
            [sys.executable, "-m", "mypy", *options, f"--cache-dir={cache}", *files],
            cwd=tmp_path,
            env=os.environ | {"MYPYPATH": os.pathsep.join(map(str, roots))},
            capture_output=True,
            text=True,
        )
        if result.returncode:
            failures.append(result.stdout + result.stderr)
    assert not failures, "\n".join(failures)
