"""Chooses the parts of a Windows export anew: `python tools/pin_windows.py`. It needs micromamba.

Each is downloaded and checked against the hash that its registry states. Run `./dev wine` afterwards.
"""

import json
import subprocess
import tempfile
from importlib import metadata

from packaging.version import Version

from tickwright.export.downloads import Part, fetch, published_files
from tickwright.export.windows.parts import MARKERS, PINS, wheels_by_version

OF_PYTHON = """
    python ucrt vc14_runtime vcomp14 libffi libzlib bzip2 liblzma libexpat libmpdec openssl libsqlite
""".split()
AS_INSTALLED = """
    cffi charset-normalizer miniaudio msgspec numpy pillow pyjson5 pymunk pysdl2-dll uharfbuzz wgpu zstandard
""".split()
# From 6.10 on, Qt needs the ICU that Windows has and Wine lacks, so players on Proton could not start it.
CHOSEN = {"pyside6-essentials": "6.9.3", "shiboken6": "6.9.3"}
LAUNCHER = "distlib", "0.4.5"


def python_parts() -> dict[str, Part]:
    options = ["--dry-run", "--json", "--yes", "--platform", "win-64", "--channel", "conda-forge"]
    with tempfile.TemporaryDirectory() as folder:
        wanted = ["--prefix", f"{folder}/python", f"python={MARKERS['python_version']}"]
        plan = json.loads(subprocess.check_output(["micromamba", "create", *options, *wanted]))
    found = {each["name"]: each for each in plan["actions"]["LINK"]}
    return {
        name: Part(found[name]["fn"], "conda:conda-forge/win-64", found[name]["sha256"]) for name in OF_PYTHON
    }


def wheel(project: str, version: str) -> Part:
    return wheels_by_version(published_files(project))[Version(version)]._replace(source=f"pypi:{project}")


def main() -> None:
    versions = {name: metadata.version(name) for name in AS_INSTALLED} | CHOSEN
    python, launcher = python_parts(), wheel(*LAUNCHER)
    wheels = {name: wheel(name, version) for name, version in sorted(versions.items())}
    for part in (*python.values(), *wheels.values(), launcher):
        fetch(part)
    PINS.write_text(json.dumps({"python": python, "wheels": wheels, "launcher": launcher}, indent=1) + "\n")


if __name__ == "__main__":
    main()
