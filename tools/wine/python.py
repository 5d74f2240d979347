"""`python tools/wine/python.py FOLDER` puts a Python for Windows there, with all that the tests need.

It has the parts of an export, untrimmed, and finds the engine in the folder that TICKWRIGHT_SOURCE names.
"""

import shutil
import sys
from pathlib import Path

from tickwright.export.imports import Import
from tickwright.export.layout import AUTHORS_LIBRARIES
from tickwright.export.windows.libraries import files_of, gather
from tickwright.export.windows.runtime import SITE, unpack_python

FOR_TESTS = "pytest pytestqt pytest_timeout xdist hypothesis jsonschema griffe mypy hatchling pip".split()
FINDER = 'import os, sys; sys.path += filter(None, [os.environ.get("TICKWRIGHT_SOURCE")])\n'


def main(folder: Path) -> None:
    files = {name: content for name, content in unpack_python()[0].items() if not name.endswith("._pth")}
    for each in gather([Import(name) for name in (*AUTHORS_LIBRARIES, *FOR_TESTS)]).distributions.values():
        files |= {f"{SITE}/{place}": file.read_bytes() for place, file in files_of(each).items()}
    files[f"{SITE}/tickwright.pth"] = FINDER.encode()
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
