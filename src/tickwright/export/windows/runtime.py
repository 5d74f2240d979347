"""Python for Windows, out of conda-forge's packages."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import zstandard

from tickwright.export import licenses
from tickwright.export.downloads import fetch
from tickwright.export.windows.parts import PYTHON, pins

SITE = "Lib/site-packages"
_WANTED = re.compile(
    r"""(?: Library/bin/ (?=[^/]+\.dll$) | (?=python\w*\.(?:exe|dll)$ | Lib/ | DLLs/[^/]+\.pyd$) )(.*)""",
    re.VERBOSE,
)
_UNWANTED = re.compile(
    r"""Lib/(ensurepip|idlelib|pydoc_data|site-packages|test|tkinter|turtledemo|venv|_pyrepl)/
    | .*__pycache__/ | DLLs/(_test|_ctypes_test|_tkinter|xx) | api-ms-win""",
    re.VERBOSE,
)


def unpack_python() -> tuple[dict[str, bytes], list[licenses.Part]]:
    """Return Python's files by their places beside python.exe, and their licences."""
    files, parts = {}, []
    for name, pinned in pins().python.items():
        part = licenses.Part("Python" if name == "python" else name, pinned.name.rsplit("-", 2)[1])
        for path, content in _members(fetch(pinned)):
            if path.startswith("info/licenses/") and content and not path.lower().endswith((".docx", ".rtf")):
                part.texts[path.removeprefix("info/licenses/")] = content
            elif (wanted := _WANTED.fullmatch(path)) and not _UNWANTED.match(wanted[1]):
                files[wanted[1]] = content
        if name == "libsqlite":
            part.texts["LICENSE.txt"] = b"SQLite is in the public domain.\n"
        parts.append(part)
    # With this file Python looks nowhere else: not in the registry, the environment or the user's packages.
    files["python{}{}._pth".format(*PYTHON)] = f"Lib\nDLLs\n{SITE}\n".encode()
    return files, parts


def _members(package: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(package) as outer:
        for name in filter(lambda name: name.endswith(".tar.zst"), outer.namelist()):
            stream = zstandard.ZstdDecompressor().stream_reader(outer.open(name))
            with tarfile.open(fileobj=stream, mode="r|") as inner:
                for member in inner:
                    if member.isfile() and (content := inner.extractfile(member)):
                        yield member.name, content.read()
