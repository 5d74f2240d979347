"""Undoing and redoing a step that has written a file."""

from __future__ import annotations

import contextlib

from tickwright.editor.model.history import Step, Write
from tickwright.editor.model.replacement import ConflictError
from tickwright.editor.model.tabs import Tab, Tabs
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.model import SceneDocument


def later_writer(tabs: Tabs, write: Write) -> Tab | None:
    """Return another tab in which a later step has changed the file, or added one to its new folder."""
    own, found = write.replacement, tabs.files.on_disk(write.replacement.path)

    def is_later(step: Step) -> bool:
        if step.write is not None and step.write.replacement.file.parent in own.new_folders:
            return True
        return found != own.present and step.has_written(own.path, found)

    others = (tab for tab in tabs.tabs if tab is not tabs.tab and own.is_done)
    return next((tab for tab in others if any(map(is_later, tab.history.done))), None)


def swap(tabs: Tabs, write: Write) -> bool:
    """Undo or redo the writing of a file, and return whether that could be done."""
    replacement = write.replacement
    if replacement.other is None and replacement.path in _files_of(tabs.saved):
        tabs.tab.leftovers.append(write)
        tabs.refused.emit(f"{replacement.path} stays until you save, because the saved scene uses it.")
        return False
    if tabs.store is not None and tabs.store.file == replacement.file:
        replacement.present = tabs.store.seen  # it may have been saved again
    try:
        replacement.swap()
    except (ConflictError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        kept = f" Its earlier contents are in {replacement.copy}." if replacement.copy else ""
        tabs.refused.emit(f"{replacement.path} is left as it is: {cause}{kept}")
        return False
    if write.home is not None:
        write.home, (tabs.store, tabs.saved) = (tabs.store, tabs.saved), write.home
    return True


def remove_leftovers(tabs: Tabs) -> None:
    """Finish undoing the making of files that the saved scene used, unless they have found another use."""
    leftovers, tabs.tab.leftovers = tabs.tab.leftovers, []
    for write in leftovers:
        replacement, path = write.replacement, write.replacement.path
        is_undone = replacement.is_done and all(step.write is not write for step in tabs.history.done)
        is_placed = any(path in _files_of(tab.document) for tab in tabs.tabs)
        if is_undone and not is_placed and not tabs.files.is_named(path):
            with contextlib.suppress(ConflictError, OSError):
                replacement.swap()


def _files_of(document: SceneDocument) -> set[str]:
    """Return the prefabs and the scripts that a scene has placed."""
    types = (part.type for entity in document.walk() for part in entity.components)
    scripts = {f"scripts/{name.partition(':')[0]}.py" for name in types if ":" in name}
    return scripts | {normal_path(entity.prefab) for entity in document.walk()}
