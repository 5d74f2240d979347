"""What a replay's exactness depends on besides the recording: the platform, libraries and the game's code."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import sys
from pathlib import Path

from tickwright.folder.modules import ROOTS
from tickwright.recording import arithmetic
from tickwright.recording.model import VERSION, Recording, printable

_LIBRARIES = ("tickwright", "numpy", "pymunk")


@functools.cache
def versions() -> dict[str, str]:
    """Return the platform, the versions of Python and of the libraries, and how this machine computes."""
    import platform
    from importlib import metadata

    found = {"platform": f"{sys.platform}-{platform.machine()}", "python": platform.python_version()}
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found | {"solver": _solver(), "arithmetic": arithmetic.digests()}


def _solver() -> str:
    """Return the vector instructions that pymunk's contact solver uses here, without loading it."""
    features = getattr(sys.modules.get("numpy._core._multiarray_umath"), "__cpu_features__", {})
    return "avx2" if features.get("AVX2") else "neon" if features.get("NEON") else "plain"


def mismatches(recorded: dict[str, str], *names: str) -> list[str]:
    """Describe each version, or each of those named, that is not what it was for a recording."""
    return [
        f"{name} {printable(recorded[name], 40)} (here {version})"
        for name, version in versions().items()
        if recorded.get(name, version) != version and name != "arithmetic" and name in (names or recorded)
    ]


def other_arithmetic(recorded: dict[str, str]) -> list[str]:
    """Return what computes other last bits here than on the machine that made a recording."""
    solver = ["the physics solver"] if recorded.get("solver", _solver()) != _solver() else []
    return arithmetic.differing(recorded.get("arithmetic", "")) + solver


def engine_change(recording: Recording) -> str:
    """Say which other Tickwright made a recording, or return "" if it was this one."""
    here = versions().get("tickwright")
    then = recording.header.versions.get("tickwright", here)
    if then != here:
        return f"from Tickwright {printable(str(then), 40)} to {here}"
    return "" if recording.version == VERSION else "since this was recorded"


def code_digest(folder: Path) -> str:
    """Return a digest of a game folder's Python files, whatever their line ends."""
    digest = hashlib.blake2b(digest_size=8)
    for file in sorted(file for root in ROOTS for file in (folder / root).rglob("*.py")):
        with contextlib.suppress(OSError):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
