"""Checks of what a camera is given."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from tickwright.core.rect import Rect
from tickwright.fields.checks import to_rect, to_vector, to_whole
from tickwright.graphics.values import to_layer

WHOLE = Rect(0.0, 0.0, 1.0, 1.0)
MAX_LAYERS = 4096
MAX_IMAGE_SIDE = 4096
_SLACK = 1e-6  # Thirds and tenths do not add up exactly.


def to_viewport(value: Any) -> Rect:
    rect = to_rect(value, "Camera.viewport")
    if min(rect.size) <= 0 or min(rect[:2]) < -_SLACK or max(rect.right, rect.bottom) > 1 + _SLACK:
        raise ValueError(
            f"a viewport is (x, y, width, height) in fractions of the screen, such as (0.5, 0, 0.5, 1) for "
            f"the right half. It must lie inside the screen and not be empty, unlike {tuple(rect)}."
        )
    return rect


def to_layers(value: Any, name: str) -> tuple[int, ...]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise TypeError(f"{name} lists whole numbers, such as [0, 5] or range(10), not {value!r:.60}.")
    layers = [to_layer(layer, name) for layer in islice(value, MAX_LAYERS + 1)]
    if len(layers) > MAX_LAYERS:
        raise ValueError(f"{name} lists at most {MAX_LAYERS:,} layers.")
    return tuple(sorted(set(layers)))


def to_image_size(value: Any) -> tuple[int, int]:
    width, height = (to_whole(side, "size", 1, MAX_IMAGE_SIDE) for side in to_vector(value, "size"))
    return width, height
