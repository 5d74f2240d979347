"""`tickwright view`."""

import numpy as np
import pytest
from PIL import Image
from support.tiled import COLORS, layer, objects, thing, write_map
from typer.testing import CliRunner

import tickwright as tw
from tickwright.cli import map_picture
from tickwright.cli.map_viewer import viewer_of
from tickwright.testing import Driver


@pytest.fixture
def path(tmp_path):
    things = objects(thing(1, gid=2, x=8, y=8), thing(2, name="zone", x=16, width=8, height=8))
    return write_map(tmp_path, layer([[1]]), things, backgroundcolor="#102030")
