"""Play mode: the game runs in a process of its own, and the editor is its window.

That process imports this package too, so Qt is loaded only by `attach`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tickwright.editor.play.mode import PlayMode
    from tickwright.editor.window import EditorWindow


def attach(window: EditorWindow) -> PlayMode:
    """Give the editor its play controls, its game view and its profiler."""
    from tickwright.editor.play.mode import PlayMode

    return PlayMode(window)
