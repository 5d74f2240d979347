"""Packing a build into one file."""

import os
import stat
import zipfile
from pathlib import Path

from tickwright.core.errors import TickwrightError
from tickwright.export.output import files_below

_COMMENT = b"Exported by Tickwright"
_UNIX = 3
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def archive_of(output: Path) -> Path:
    """Return the archive that goes with an output: itself if it is named like one, or else one beside it."""
    return output if output.suffix.lower() == ".zip" else output.with_name(f"{output.name}.zip")


def check_archive(archive: Path) -> None:
    """Raise `TickwrightError` if a file is there that no export wrote."""
    try:
        with zipfile.ZipFile(archive) as earlier:
            if earlier.comment == _COMMENT:
                return
    except FileNotFoundError:
        return
    except (OSError, zipfile.BadZipFile):
        pass
    raise TickwrightError(f"{archive} is in the way, and no export wrote it. Move it elsewhere.")


def pack(build: Path, archive: Path, top: str) -> None:
    """Write a build's files into an archive, below the folder `top` if there is one. Links stay links."""
    with zipfile.ZipFile(archive, "w") as packed:
        packed.comment = _COMMENT
        for name in files_below(build):
            file = build / name
            if file.is_symlink():
                entry, mode, content = zipfile.ZipInfo(), stat.S_IFLNK | 0o777, os.fsencode(os.readlink(file))
            else:
                entry, content = zipfile.ZipInfo.from_file(file, strict_timestamps=False), file.read_bytes()
                runs = file.stat().st_mode & stat.S_IXUSR or content.startswith(_PROGRAM_STARTS)
                mode = stat.S_IFREG | (0o755 if runs else 0o644)
            entry.filename = f"{top}/{name}" if top else name
            entry.create_system, entry.external_attr = _UNIX, mode << 16
            packed.writestr(entry, content, zipfile.ZIP_DEFLATED, 8)
