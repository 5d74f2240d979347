"""Whether two frames show the same, so that a still picture is neither sent nor drawn again."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from tickwright.frame.packet import CameraItems, CameraView, ClipGroup, Packet, Polygon, ScenePacket, Sprites

_HOLDS_ARRAYS = (Packet, ScenePacket, CameraView, CameraItems, ClipGroup, Sprites, Polygon)


def looks_the_same(new: Packet, old: Packet | None) -> bool:
    """Tell whether two frames must give the same picture."""
    return old is not None and are_equal(replace(new, number=old.number), old)


def are_equal(a: Any, b: Any) -> bool:
    """Compare parts of packets, arrays included."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, np.ndarray):
        return bool(a.shape == b.shape and a.dtype == b.dtype and a.tobytes() == b.tobytes())
    if isinstance(a, Struct) and isinstance(a, _HOLDS_ARRAYS):
        return all(map(are_equal, astuple(a), astuple(b)))
    if isinstance(a, list):
        return len(a) == len(b) and all(map(are_equal, a, b))
    return bool(a == b)
