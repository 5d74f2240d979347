"""Writing a file so that a crash leaves the old contents or the new, never a mixture."""

import contextlib
import os
import shutil
import threading
import time
from pathlib import Path

_REPLACE_ATTEMPTS = 10


def write_atomically(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Replace a file's contents in one step, making its folder if need be. Text is written as UTF-8.

    The file keeps its permissions, and a symbolic link keeps pointing at it. On `OSError` the old file
    is as it was and nothing is left beside it.
    """
    payload = data.encode() if isinstance(data, str) else data
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:40]}.{os.getpid()}-{threading.get_native_id()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(payload)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # a new file, or a disk without permissions
            shutil.copymode(target, draft)
        _replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, target: Path) -> None:
    if os.name == "nt":  # virus scanners and indexers hold a file open for a moment after each change
        for _ in range(_REPLACE_ATTEMPTS):
            try:
                return os.replace(draft, target)
            except PermissionError:
                time.sleep(0.05)
    return os.replace(draft, target)
