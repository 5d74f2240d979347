"""Comparing a picture with the one that is kept for it."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.errors import TickwrightError
from tickwright.files.picture_files import PictureOutput

_MARK = (255, 0, 160, 255)


def assert_same_picture(
    picture: ArrayLike,
    reference: str | os.PathLike[str],
    *,
    tolerance: int = 4,
    share: float = 0.0,
    update: bool = False,
) -> None:
    """Raise `AssertionError` unless an RGB or RGBA array looks like a PNG file.

    A pixel differs if one of its channels is off by more than `tolerance`, and `share` of all pixels may.
    A failure leaves NAME.actual.png and NAME.diff.png beside the file, and a pass removes them. With
    `update`, a file that is missing or different is replaced by the picture.
    """
    __tracebackhide__ = True
    path, actual = Path(reference), _rgba(picture)
    if path.suffix.lower() != ".png":
        raise ValueError(f"{path}: a reference picture's name ends in .png")
    if not (0 <= tolerance <= 255 and 0 <= share <= 1):
        raise ValueError(f"tolerance is from 0 to 255 and share from 0 to 1, not {tolerance!r} and {share!r}")
    actual_file, diff_file = path.with_suffix(".actual.png"), path.with_suffix(".diff.png")
    problem, difference = _compare(actual, path, tolerance, share)
    for earlier in filter(Path.exists, (actual_file, diff_file)):
        with contextlib.suppress(TickwrightError):  # a file of another kind stays
            PictureOutput(earlier).path.unlink()
    if problem and update:
        _save(path, actual)
    elif problem:
        _save(actual_file, actual)
        lines = [f"{path}: {problem}.", f"The picture: {actual_file}"]
        if difference is not None:
            _save(diff_file, difference)
            lines.append(f"The difference: {diff_file}")
        raise AssertionError("\n".join([*lines, f"If the picture is right, rename it to {path.name}."]))


def _compare(
    actual: NDArray[np.uint8], path: Path, tolerance: int, share: float
) -> tuple[str, NDArray[np.uint8] | None]:
    from PIL import Image

    try:
        with Image.open(path) as file:
            expected = np.asarray(file.convert("RGBA"))
    except FileNotFoundError:
        return "there is no such reference picture yet", None
    except (OSError, SyntaxError, ValueError) as error:
        return f"the reference picture cannot be read: {error}", None
    height, width = min(len(actual), len(expected)), min(actual.shape[1], expected.shape[1])
    distance = np.abs(actual[:height, :width].astype(np.int16) - expected[:height, :width]).max(axis=2)
    differs = np.ones(np.maximum(actual.shape[:2], expected.shape[:2]), bool)
    differs[:height, :width] = distance > tolerance
    if actual.shape != expected.shape:
        sizes = [f"{each.shape[1]}x{each.shape[0]}" for each in (actual, expected)]
        problem = f"the picture is {sizes[0]}, but the reference is {sizes[1]}"
    elif (count := int(differs.sum())) > share * differs.size:
        rows, columns = differs.nonzero()
        area = f"({columns.min()}, {rows.min()}) to ({columns.max()}, {rows.max()})"
        problem = f"{count} of {differs.size} pixels differ, by up to {distance.max()}, from {area}"
    else:
        return "", None
    difference = np.full((*differs.shape, 4), 255, np.uint8)
    difference[:height, :width, :3] = expected[:height, :width, :3].mean(axis=2, keepdims=True) / 2
    difference[differs] = _MARK
    return problem, difference


def _rgba(picture: ArrayLike) -> NDArray[np.uint8]:
    array = np.asarray(picture)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise TypeError(
            "a picture is a (height, width, 3 or 4) array of uint8, as from driver.screenshot(), "
            f"not {array.dtype} of shape {array.shape}"
        )
    if array.shape[2] == 4:
        return array
    return np.dstack([array, np.full(array.shape[:2], 255, np.uint8)])


def _save(path: Path, pixels: NDArray[np.uint8]) -> None:
    from PIL import Image

    PictureOutput(path, make_folder=True).save(Image.fromarray(pixels))
