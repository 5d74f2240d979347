"""The public names are what we promise to keep."""

import importlib.util
from pathlib import Path

import pytest

import tickwright as tw

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def tool():
    spec = importlib.util.spec_from_file_location("reference", ROOT / "tools" / "reference.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_public_names_are_the_pinned_ones_and_the_reference_is_current(tool):
    """A released line may change only by gaining optional arguments, and is edited by hand."""
    pinned, present = set(tool.PINNED.read_text("utf-8").splitlines()), set(tool.promises())
    assert sorted(pinned - present) == [], "these were promised, and are gone or changed"
    assert sorted(present - pinned) == [], "make these private, or run 'python tools/reference.py --pin'"
    assert tool.REFERENCE.read_text("utf-8") == tool.reference(), "run 'python tools/reference.py'"


def test_the_facade_shows_nothing_else():
    shown = {name for name, value in vars(tw).items() if name[0] != "_" and type(value) is not type(tw)}
    assert shown == set(tw.__all__) - {"easing", "effects"}
