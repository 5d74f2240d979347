"""An image that is a part of another, as numbers."""

from __future__ import annotations

from collections.abc import Sequence

from tickwright.assets.image import MAX_IMAGE_SIDE, Image
from tickwright.fields.checks import to_whole


def part_of(image: Image) -> tuple[Image, tuple[int, ...]] | None:
    """Return the whole that an image was cut from, with its stored rectangle, their offset and its size."""
    if image._whole is None:
        return None
    return image._whole, (*image._source, *image._offset, image.width, image.height)


def cut_from(whole: Image, cut: Sequence[int]) -> Image:
    """Do the opposite of `part_of`."""
    x, y, across, down, left, top, *sides = (to_whole(each, "A cut", 0, MAX_IMAGE_SIDE) for each in cut)
    width, height = (to_whole(side, "An image's side", 1) for side in sides)
    if not across:
        return Image._untrimmed(whole, (width, height), (width, height))
    return Image.region(whole, (x, y, across, down))._untrimmed((left, top), (width, height))
