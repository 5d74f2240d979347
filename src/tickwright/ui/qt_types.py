"""Makes PySide safe to call from a second thread."""

import functools

from PySide6 import QtCore, QtGui


@functools.cache
def load_qt_types() -> None:
    """Make the classes of QtCore and QtGui now. Call it before another thread uses Qt.

    PySide makes a class when it is first needed, even just to choose between overloads, and lets other
    threads run meanwhile. One that then needs the same class finds half of it, and the process crashes.
    """
    for module in (QtCore, QtGui):
        for name in dir(module):
            getattr(module, name, None)
