"""Pictures that a user asks for, which must not replace a game's art."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickwright.files.outputs import FileKind, Output

if TYPE_CHECKING:
    from PIL import Image

_FORMATS = {
    ".png": ("PNG", rb"\x89PNG\r\n\x1a\n"),
    ".jpg": ("JPEG", rb"\xff\xd8\xff"),
    ".jpeg": ("JPEG", rb"\xff\xd8\xff"),
    ".webp": ("WEBP", rb"RIFF....WEBP"),
    ".bmp": ("BMP", rb"BM....\0\0\0\0"),
    ".gif": ("GIF", rb"GIF8[79]a"),
}
_SIGNATURE = "Made by Tickwright"
_EXIF_SOFTWARE = 305


class PictureOutput(Output):
    """A picture in the format that its name's ending gives, which the caller has checked.

    In the folders below `game_folder`, where art is kept, it replaces only a picture that it made itself.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, game_folder: Path | None = None, make_folder: bool = False
    ) -> None:
        self._format, start = _FORMATS[Path(path).suffix.lower()]
        self._game_folder = game_folder
        super().__init__(path, FileKind(f"{self._format} picture", start), make_folder=make_folder)

    def save(self, picture: Image.Image, *, in_use: Iterable[Path] = (), **options: Any) -> None:
        """Write a picture, unless its file is one of those `in_use`. `options` go to Pillow."""
        from PIL import Image

        if self.path.exists() and any(file.exists() and file.samefile(self.path) for file in in_use):
            raise self.failure("the game or the map uses this image. Give another name")
        exif, data = Image.Exif(), io.BytesIO()
        exif[_EXIF_SOFTWARE] = _SIGNATURE
        if self._format not in ("PNG", "GIF"):
            picture = picture.convert("RGB")
        picture.save(data, self._format, exif=exif, comment=_SIGNATURE, **options)
        self.write(data.getvalue())

    def _obstacle(self) -> str:
        if obstacle := super()._obstacle():
            return obstacle
        above = {*Path(os.path.abspath(self.path)).parents[1:], *self.path.resolve().parents[1:]}
        if self._game_folder in above and self.path.is_file():
            old = self.path.read_bytes()
            if old and _SIGNATURE.encode() not in old:
                return "it would replace what may be the game's art. Give another name, or delete it first"
        return ""
