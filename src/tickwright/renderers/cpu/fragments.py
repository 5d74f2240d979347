"""Qt's one call for many pictures, `QPainter.drawPixmapFragments`, given an array.

PySide takes a single fragment where Qt takes an array, and keeps the GIL meanwhile. So the function is called
directly where it can be found by its C++ name, which is fixed for all of Qt 6, and through PySide elsewhere.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6 import QtGui
from PySide6.QtGui import QPainter, QPixmap
from shiboken6 import getCppPointer, wrapInstance

_NAME = "_ZN8QPainter19drawPixmapFragmentsEPKNS_14PixmapFragmentEiRK7QPixmap6QFlagsINS_18PixmapFragmentHintEE"
_AT_ONCE = 512  # fragments in one call through PySide


@cache
def direct_call() -> Callable[[int, int, int, int, int], None] | None:
    """Return Qt's own function, during which other threads run, or None if it is not found."""
    try:
        function = ctypes.CDLL(QtGui.__file__)[_NAME]
    except (OSError, AttributeError):
        return None
    function.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_int]
    function.restype = None
    return function


def draw_fragments(painter: QPainter, fragments: NDArray[np.float64], pixmap: QPixmap) -> None:
    """Draw parts of a pixmap. A row has a part's middle, its texels, two scales, an angle and an opacity."""
    assert fragments.flags.c_contiguous and fragments.dtype == np.float64 and fragments.shape[1:] == (10,)
    address = fragments.__array_interface__["data"][0]
    if (call := direct_call()) is not None:
        call(getCppPointer(painter)[0], address, len(fragments), getCppPointer(pixmap)[0], 0)
        return
    for first in range(0, len(fragments), _AT_ONCE):
        array = wrapInstance(address + first * fragments.strides[0], QPainter.PixmapFragment)
        assert isinstance(array, QPainter.PixmapFragment)
        painter.drawPixmapFragments(array, min(_AT_ONCE, len(fragments) - first), pixmap)
