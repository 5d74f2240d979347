import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tickwright.cli.demo import FOLDER

ROOT = Path(__file__).parents[2]
PUBLIC = {"tickwright", "tickwright.testing"}


def test_it_uses_only_public_names():
    nodes = [node for file in FOLDER.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name for name in modules if name.startswith("tickwright")} == PUBLIC
    private = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")]
    assert {ast.unparse(node.value) for node in private} <= {"self", "super()"}


def test_it_is_small():
    assert sum(file.stat().st_size for file in FOLDER.rglob("*") if file.is_file()) < 1_500_000


@pytest.mark.soak
def test_the_art_and_maps_are_what_the_generator_makes(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "tools.demo_assets", "art", "--into", tmp_path], cwd=ROOT, check=True
    )
    made = sorted(file.relative_to(tmp_path) for file in tmp_path.rglob("*.*"))
    kept = [FOLDER / "icon.png", *(FOLDER / "art").rglob("*.*"), *(FOLDER / "maps").iterdir()]
    assert made == sorted(file.relative_to(FOLDER) for file in kept)
    for name in made:
        if name.suffix == ".png":
            assert np.array_equal(Image.open(tmp_path / name), Image.open(FOLDER / name)), name
        else:
            assert (tmp_path / name).read_text() == (FOLDER / name).read_text(), name
