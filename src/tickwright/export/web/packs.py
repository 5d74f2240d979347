"""Packs: many files as one download, which `browser/worker/packs.js` reads.

A pack is a line of JSON with each file's path and size, and then their contents in that order. It is
compressed, so that no server has to do that.
"""

import gzip
import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import TypeAlias

import zstandard

Files: TypeAlias = dict[str, bytes]
"""Contents by their paths, with forward slashes."""

VERSION = 1


def pack(files: Files) -> bytes:
    paths = sorted(files)
    index = json.dumps({"tickwrightPack": VERSION, "files": [(path, len(files[path])) for path in paths]})
    return b"".join([index.encode(), b"\n", *map(files.__getitem__, paths)])


def gzipped(packed: bytes) -> bytes:
    """Compress a pack for the browser to unpack as it arrives."""
    return gzip.compress(packed, 6, mtime=0)


def tightly(packed: bytes) -> bytes:
    """Compress a pack by a quarter more, for Python to unpack."""
    return zstandard.ZstdCompressor(level=9).compress(packed)


def unzipped(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


def zipped(files: Files) -> bytes:
    """Return a zip file that is not compressed, as its pack will be."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for path in sorted(files):
            opened.writestr(zipfile.ZipInfo(path), files[path])
    return archive.getvalue()


def read_folder(folder: Path, prefix: str = "", *, leave_out: tuple[str, ...] = ()) -> Files:
    """Return the files below a folder, but for Python's caches and the paths that begin with `leave_out`."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        prefix + name: path.read_bytes()
        for name, path in paths.items()
        if not name.startswith(leave_out) and "__pycache__" not in name and path.is_file()
    }


def write_folder(files: Files, folder: Path) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def fingerprint(*contents: bytes, length: int = 10) -> str:
    """Return a part for a file's name, so that a browser never mixes the files of two exports."""
    return hashlib.sha256(b"".join(contents)).hexdigest()[:length]
