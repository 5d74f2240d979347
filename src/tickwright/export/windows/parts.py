"""The published files that a Windows export is made of. `tools/pin_windows.py` writes their list."""

import functools
from collections.abc import Iterable
from pathlib import Path

import msgspec
from packaging import tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from tickwright.export.downloads import Part

PYTHON = (3, 13)
PINS = Path(__file__).with_name("parts.json")
MARKERS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "platform_release": "10",
    "platform_version": "10.0",
    "implementation_name": "cpython",
    "platform_python_implementation": "CPython",
    "python_version": "{}.{}".format(*PYTHON),
    "python_full_version": "{}.{}.99".format(*PYTHON),
    "implementation_version": "{}.{}.99".format(*PYTHON),
}
"""What the conditions of a requirement are judged by."""


class Pins(msgspec.Struct):
    python: dict[str, Part]
    """conda-forge's Python, and the libraries that it links to."""
    wheels: dict[str, Part]
    """The engine's compiled libraries. Those in pure Python are taken from the author's environment."""
    launcher: Part


@functools.cache
def pins() -> Pins:
    return msgspec.json.decode(PINS.read_bytes(), type=Pins)


def wheels_by_version(files: Iterable[Part]) -> dict[Version, Part]:
    """Return the wheel that suits this Python best, for each version that has one."""
    interpreter, platforms = "cp{}{}".format(*PYTHON), ["win_amd64"]
    suited = [
        *tags.cpython_tags(PYTHON, [interpreter], platforms),
        *tags.compatible_tags(PYTHON, interpreter, platforms),
    ]
    ranks, found = {tag: -rank for rank, tag in enumerate(suited)}, []
    for file in files:
        try:
            _, version, _, own = parse_wheel_filename(file.name)
        except (InvalidWheelFilename, ValueError):
            continue
        found += [(ranks[tag], version, file) for tag in own if tag in ranks]
    return {version: file for _, version, file in sorted(found)}
