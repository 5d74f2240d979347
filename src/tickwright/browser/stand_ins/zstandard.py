"""What the engine uses of zstandard, on the standard library of Python 3.14."""

import importlib
import io
from typing import Any

_zstd = importlib.import_module("compression.zstd")
ZstdError = (_zstd.ZstdError, EOFError)


class ZstdDecompressor:
    def stream_reader(self, data: bytes, read_across_frames: bool) -> Any:
        return _zstd.ZstdFile(io.BytesIO(data))
