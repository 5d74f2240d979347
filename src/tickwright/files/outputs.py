"""The rule for every file that a user asks for: it replaces only a file of its own kind."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from tickwright.core.errors import TickwrightError
from tickwright.files.atomic import Draft, write_atomically

_HEAD_BYTES = 64 * 1024


class FileKind(NamedTuple):
    """A kind of file, told by its content."""

    name: str
    start: bytes
    """A regular expression that the beginning of such a file matches."""
    is_private: bool = False
    """Whether only its owner may read it."""

    def describes(self, path: Path) -> bool:
        """Tell whether a file is of this kind. Raises `OSError` if it cannot be read."""
        with path.open("rb") as file:
            return re.match(self.start, file.read(_HEAD_BYTES), re.DOTALL) is not None


class Output:
    """A file to write, now or later. Every refusal and failure is a `TickwrightError` that names it.

    It is checked when it is made, so that a long run is not lost to a typing mistake, and again when it is
    written. An empty file, a pipe and a device may always be written.
    """

    def __init__(self, path: str | os.PathLike[str], kind: FileKind, *, make_folder: bool = False) -> None:
        self.path = Path(path).absolute()
        self.real_path = os.path.normcase(os.path.realpath(path))
        """The same for any two names of one file."""
        self.kind = kind
        self._given = Path(path)
        self._make_folder = make_folder
        self.check()

    def check(self) -> None:
        """Raise if the file plainly cannot be written, or must not be."""
        try:
            obstacle = self._obstacle()
        except OSError as error:
            raise self.failure(error) from None
        if obstacle:
            raise self.failure(obstacle)

    def write(self, data: bytes | str) -> None:
        """Write the file whole, or leave the old one."""
        self.check()
        try:
            write_atomically(self.path, data, private=self.kind.is_private)
        except OSError as error:
            raise self.failure(error) from None

    def open(self) -> Draft:
        """Begin a file that is written in pieces. `failure` puts the errors of the draft in words."""
        self.check()
        try:
            return Draft(self.path, private=self.kind.is_private)
        except OSError as error:
            raise self.failure(error) from None

    def failure(self, cause: OSError | str) -> TickwrightError:
        """Return the error that says why the file is not written."""
        words = cause if isinstance(cause, str) else cause.strerror or cause
        return TickwrightError(f"{self._given}: the {self.kind.name} cannot be written: {words}.")

    def _obstacle(self) -> str:
        path, folder = self.path, Path(self.real_path).parent
        if path.is_dir():
            return "it is a folder"
        if path.exists() and not os.access(path, os.W_OK):
            return "permission is denied"
        if path.exists() and not path.is_file():
            return ""
        if not folder.is_dir():
            return "" if self._make_folder else f"there is no folder {self._given.parent}"
        if not os.access(folder, os.W_OK):
            return "permission is denied"
        if path.exists() and path.stat().st_size and not self.kind.describes(path):
            return f"it would replace a file that is not a {self.kind.name}. Give another name"
        return ""
