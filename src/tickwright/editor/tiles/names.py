"""Naming widgets, so that screen readers and tests can find them."""

from __future__ import annotations

from typing import TypeVar

from PySide6.QtWidgets import QWidget

_Widget = TypeVar("_Widget", bound=QWidget)


def named(widget: _Widget, name: str = "") -> _Widget:
    """Give a widget an accessible name, unless it has one, and that as its object name."""
    widget.setAccessibleName(name or widget.accessibleName())
    widget.setObjectName(widget.accessibleName())
    return widget
