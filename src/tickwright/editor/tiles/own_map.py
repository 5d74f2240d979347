"""A scene that is saved under a second name is usually a new level, which needs a map of its own."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePosixPath

from tickwright.core.errors import TickwrightError
from tickwright.editor.model.session import EditSession
from tickwright.editor.tiles.file import MAP
from tickwright.editor.tiles.shown import map_path


def offer_own_map(session: EditSession, path: str, choose: Callable[..., str]) -> bool:
    """Ask before the scene goes to `path`, if its old file has the same map. Return whether to go on."""
    files, written = session.files, session.document.settings.lookup("map")
    if (
        session.path in (None, path)
        or session.disk == "gone"
        or written != session.saved.settings.lookup("map")
    ):
        return True
    try:
        content = files.open(old := map_path(session), MAP)
    except TickwrightError:  # it has none that can be painted
        return True
    text = f"{session.path} has the map {old} too, so painting one scene would change the other."
    answer = choose(text, "Make a copy", "Share it", "Cancel")
    if answer == "Make a copy":
        new = files.free_path(str(PurePosixPath(old).with_stem(PurePosixPath(path).stem)))
        changes, held = {new: content}, files.held().get(old)
        if (
            held
            and held.saved
            and not any(old in tab.touched for tab in session.tabs if tab is not session.tab)
        ):
            changes[old] = held.saved  # unsaved strokes go with the copy, as the scene's own edits do
        session.edit_files("Copy the map", changes, document=session.document.with_setting("map", new))
    return answer != "Cancel"
