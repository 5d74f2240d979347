"""The example plug-in, installed into a folder of its own so that the environment stays as it is."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

EXAMPLE = Path(__file__).parents[2] / "examples" / "health"
HEALTH = "tickwright_health:Health"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages, for this process and its children, that holds the example's wheel."""
    folder = tmp_path / "site"
    [wheel] = WheelBuilder(str(EXAMPLE)).build(directory=str(tmp_path / "wheels"), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    yield folder
    installed = {path.name.removesuffix(".py") for path in folder.iterdir()}
    for name in [name for name in sys.modules if name.partition(".")[0] in installed]:
        del sys.modules[name]


@pytest.fixture
def embers(site, tmp_path):
    """A copy of the example's game."""
    return shutil.copytree(EXAMPLE / "game", tmp_path / "embers")


def rewrite(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")
