"""What works on the author's system and would not on Windows."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from tickwright.export.game_files import GameFiles
from tickwright.export.imports import Import
from tickwright.export.windows.parts import MARKERS, PYTHON
from tickwright.folder.modules import ROOTS

_BAD_NAME = re.compile(
    r'(?i).*[<>:"\\|?*\x00-\x1f\ud800-\udfff]|.*[. ]$|(con|prn|aux|nul|(com|lpt)\d)(\.|$)', re.DOTALL
)
_ONLY_ELSEWHERE = "curses fcntl grp posix pty pwd readline resource syslog termios tty".split()
_LEFT_OUT = "ensurepip idlelib tkinter turtle venv".split()
_OF_OTHER_VERSIONS = """
    aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap msilib nis
    nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib annotationlib compression profiling
""".split()


def find_obstacles(files: GameFiles, imports: Sequence[Import]) -> Iterator[str]:
    """Yield a line for each, with its place and its cure."""
    seen: dict[str, PurePosixPath] = {}
    for path in dict.fromkeys(each for file in files.shipped for each in (*file.parents[:-1], file)):
        if _BAD_NAME.match(path.name):
            yield f"{files.folder / path}: Windows allows no such name. Rename it."
        if (other := seen.setdefault(str(path).lower(), path)) != path:
            yield f"{files.folder / path}: on Windows this is the same name as {other}. Rename one."
    python = f"the export's Python {MARKERS['python_version']}"
    for wanted in imports:
        is_absent = wanted.package in (*_ONLY_ELSEWHERE, *_LEFT_OUT, *_OF_OTHER_VERSIONS)
        if is_absent and not wanted.is_optional and wanted.package in sys.stdlib_module_names:
            yield f"{wanted.place}: {python} has no {wanted.package}. Import it in a 'try', and do without."
    for path in files.shipped if sys.version_info[:2] > PYTHON else ():
        if path.parts[0] in ROOTS and path.suffix == ".py":
            try:
                ast.parse((files.folder / path).read_bytes(), feature_version=PYTHON)
            except SyntaxError as error:
                yield f"{files.folder / path}:{error.lineno}: {python} cannot read this: {error.msg}."
