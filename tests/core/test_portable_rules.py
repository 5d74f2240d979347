"""Keeps what differs from one machine to the next out of the code that changes a game's state.

A line that is harmless says why, after `# portable:`.
"""

import ast
from pathlib import Path

import pytest

import tickwright
from tickwright.analyzer.hazards import MACHINE_MATH

ENGINE = Path(tickwright.__file__).parent
NO_RULES = """
    analyzer browser cli demo devices editor export host link pacing recording reload renderers testing ui
    window assets/image_file.py audio/mixer.py graphics/lights.py graphics/particle_pool.py
    graphics/particles.py text/raster.py
""".split()
"""What only shows, sounds or watches a game. Every other file counts as rules, new ones too."""
GEOMETRY = ("physics", "navigation", "gui", "input/held.py", "world/poses.py")
"""Here a `sum` is taken for one of floats, unless it plainly counts."""
OF_LIBRARIES = {*MACHINE_MATH, "math.sumprod", "numpy.interp"}
OF_LIBRARIES |= {f"numpy.{name}" for name in "dot vdot vecdot inner matmul einsum tensordot linalg".split()}


def is_whole(node):
    match node:
        case ast.Constant(int()) | ast.Compare() | ast.Call(ast.Name("len" | "int")):
            return True
        case ast.BinOp(op=ast.LShift()):
            return True
        case ast.GeneratorExp(element):
            return is_whole(element)
        case ast.Call(ast.Name("map"), [ast.Name("len" | "int"), _]):
            return True
    return False


def is_unportable(node, is_geometry):
    match node:
        case ast.Attribute(ast.Name("math" | "cmath" | "np" as module), name):
            return module == "cmath" or f"{'numpy' if module == 'np' else module}.{name}" in OF_LIBRARIES
        case ast.ImportFrom("math" | "numpy" as module, names):
            return any(f"{module}.{alias.name}" in OF_LIBRARIES for alias in names)
        case ast.BinOp(ast.Constant(2 | 10), ast.Pow(), ast.Constant(int())):
            return False
        case ast.BinOp(op=ast.Pow() | ast.MatMult()) | ast.AugAssign(op=ast.Pow() | ast.MatMult()):
            return True
        case ast.Constant(complex()):  # NumPy fuses their products on some processors
            return True
        case ast.Call(ast.Attribute(attr="argsort"), keywords=options):
            return not any(ast.unparse(each) in ("kind='stable'", "stable=True") for each in options)
        case ast.Call(ast.Attribute(attr="argpartition")):
            return True
        case ast.Call(ast.Name("sum"), [items]):
            return is_geometry and not is_whole(items)
        case ast.Call(ast.Name("hash")):
            return is_geometry
    return False


def unportable_lines(source, is_geometry):
    lines = source.splitlines()
    found = [node for node in ast.walk(ast.parse(source)) if is_unportable(node, is_geometry)]
    spans = {node.lineno: "".join(lines[node.lineno - 1 : node.end_lineno + 1]) for node in found}
    return {number: lines[number - 1].strip() for number, text in spans.items() if "# portable: " not in text}


def test_rules_use_only_arithmetic_that_every_machine_shares():
    found = []
    for file in sorted(ENGINE.rglob("*.py")):
        name = file.relative_to(ENGINE).as_posix()
        if name not in NO_RULES and name.partition("/")[0] not in NO_RULES:
            lines = unportable_lines(file.read_text("utf-8"), name.startswith(GEOMETRY))
            found += [f"{name}:{number}: {line}" for number, line in lines.items()]
    assert not found, "Use tickwright.core.math in these lines:\n" + "\n".join(found)


@pytest.mark.parametrize(
    "line",
    "math.sin(x); np.hypot(x, y); from math import exp; x ** 2; a @ b; a * 1j; a.argsort(); sum(xs)".split(
        "; "
    ),
)
def test_each_kind_is_noticed(line):
    assert unportable_lines(line, True) == {1: line}
    assert not unportable_lines(f"{line}  # portable: for a reason", True)
