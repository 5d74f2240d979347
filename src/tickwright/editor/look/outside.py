"""Opening a file, a folder or an address in the program that the system has for it."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from shiboken6 import isValid


def open_outside(target: Path | QUrl, say: Callable[[str], object]) -> None:
    """Open it, or call `say` with why not, which may be later."""
    url = QUrl.fromLocalFile(target.absolute()) if isinstance(target, Path) else target
    name = target.name if isinstance(target, Path) else target.toString()
    failure = f"No program on this computer opens {name}."
    if isinstance(target, Path) and not target.exists():
        say(f"{name} is no longer there.")
    elif sys.platform not in ("win32", "darwin") and (opener := shutil.which("xdg-open")):
        # Qt reports success as soon as xdg-open has started, whatever comes of it.
        _watch([opener, url.toLocalFile() or url.toString()], failure, say)
    elif not QDesktopServices.openUrl(url):
        say(failure)


def _watch(command: list[str], failure: str, say: Callable[[str], object]) -> None:
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError:
        say(failure)
        return
    timer = QTimer(QCoreApplication.instance(), interval=100)

    def look() -> None:
        if process.poll() is not None:
            timer.stop()
            timer.deleteLater()
            if process.returncode > 0 and isValid(getattr(say, "__self__", say)):
                say(failure)

    timer.timeout.connect(look)
    timer.start()
