"""What stands in for the images that a scene's cameras hand to sprites and pictures."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from tickwright.assets.image import Image
from tickwright.editor.viewport.shapes import values_of
from tickwright.scene_files.cameras import ADDED_CAMERA_FIELDS, cameras_in
from tickwright.scene_files.model import SceneDocument


def stand_ins(document: SceneDocument) -> dict[str, Image]:
    """Return an image of the camera's size for each entity that a camera is `shown_on`."""
    cameras = (values_of(ADDED_CAMERA_FIELDS, camera) for camera in cameras_in(document)[1:])
    return {
        camera["shown_on"].id: _blank_screen(*camera["size"])
        for camera in cameras
        if camera and camera["shown_on"] and camera["size"]
    }


@lru_cache(8)
def _blank_screen(width: int, height: int) -> Image:
    pixels = np.full((height, width, 3), (120, 130, 150), np.uint8)
    pixels[1:-1, 1:-1] = 40, 46, 60
    return Image.from_array(pixels)
