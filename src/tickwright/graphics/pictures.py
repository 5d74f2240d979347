"""From what a game wrote, a path or an asset, to the image or font that is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.assets.font import Font
from tickwright.assets.image import Image
from tickwright.assets.sheet import SpriteSheet
from tickwright.core.errors import AssetError
from tickwright.frame.resources import FontData

if TYPE_CHECKING:
    from tickwright.game.scene import Scene

NO_TRIM = (0.0, 0.0, 1.0, 1.0)


def find_image(scene: Scene, image: str | Image) -> Image:
    """Return an image and keep it for the scene. "sheet.json#name" is a sheet's frame or slice."""
    assets = scene.game.assets
    if isinstance(image, Image):
        assets._keep(scene, image._whole or image)
        return image
    path, _, part = image.rpartition("#") if ".json#" in image.lower() else (image, "", "")
    if not path.lower().endswith(".json"):
        return assets._use(scene, path, Image)
    sheet = assets._use(scene, path, SpriteSheet)
    try:
        return sheet[int(part or 0) if part not in sheet.regions and (part or "0").isdecimal() else part]
    except KeyError as error:
        raise AssetError(error.args[0]) from None
    except IndexError:
        raise AssetError(f"{sheet._name} has frames 0 to {len(sheet) - 1}, not {part}") from None


def find_font(scene: Scene, font: str | Font | None) -> FontData | None:
    """Return a font's data and keep it for the scene. None stands for the built-in font."""
    if isinstance(font, Font):
        scene.game.assets._keep(scene, font)
        return font._data
    return None if font is None else scene.game.assets._use(scene, font, Font)._data


def source_of(image: Image) -> tuple[int, int, int, int]:
    """Return the texels to draw. An image with none gets one, at no size, since none would mean all."""
    return image._source if image._source[2] else (0, 0, 1, 1)


def trim_of(image: Image) -> tuple[float, float, float, float]:
    """Return the part of an image that has stored pixels: x, y, width and height as shares of the whole."""
    width, height = image.width, image.height
    return (
        image._offset[0] / width,
        image._offset[1] / height,
        image._source[2] / width,
        image._source[3] / height,
    )


def trimmed_axis(size: float, pivot: float, start: float, share: float, flip: bool) -> tuple[float, float]:
    """Return the size and pivot, on one axis, that put stored pixels where the whole image has them."""
    if not share:
        return 0.0, 0.0
    return size * share, (pivot - (1.0 - start - share if flip else start)) / share
