import subprocess
import sys

_CHECK = """
import enum
from PySide6 import QtGui
from tickwright.renderers import create_renderer
from tickwright.ui.qt_types import load_qt_types
from tickwright.ui.render_thread import warm_renderer

load_qt_types()
assert "QGradient" in vars(QtGui)
create_renderer("cpu").close()
made, create = [], enum.EnumType._create_
enum.EnumType._create_ = lambda cls, name, *a, **k: made.append(name) or create(cls, name, *a, **k)
warm_renderer("cpu")
assert not made, made
"""


def test_drawing_makes_no_qt_class_afterwards():
    """A fresh interpreter, because this one has made most of them already."""
    done = subprocess.run([sys.executable, "-c", _CHECK], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
