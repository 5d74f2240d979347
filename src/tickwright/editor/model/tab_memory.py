"""Which tabs were open, with their views and selections, from one run to the next."""

from __future__ import annotations

import contextlib
import json

from tickwright.core.errors import ConfigError
from tickwright.editor.model.places import state_folder
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.tabs import Tab
from tickwright.files.atomic import write_atomically

_FILE = "tabs.json"


def remember_tabs(session: EditSession) -> None:
    file = state_folder(session.folder) / _FILE
    tabs = [{"path": t.path, "view": t.view, "selection": t.selection} for t in session.tabs if t.path]
    with contextlib.suppress(OSError):
        if tabs:
            write_atomically(file, json.dumps({"version": 1, "front": session.path, "tabs": tabs}))
        else:
            file.unlink(missing_ok=True)


def recall_tabs(session: EditSession) -> bool:
    """Open those that can still be read, and return whether there are any."""
    tabs: dict[str, Tab] = {}
    front = None
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        data = json.loads((state_folder(session.folder) / _FILE).read_bytes())
        for each in data["tabs"]:
            with contextlib.suppress(ConfigError):
                store = SceneStore(session.folder, each["path"])
                tab = tabs[store.path] = Tab(document := store.load(), document, store)
                tab.selection = tuple(map(str, each["selection"]))
                if each["view"]:
                    x, y, zoom = map(float, each["view"])
                    tab.view = x, y, zoom
        front = tabs.get(data["front"])
    if tabs:
        session.tabs += tabs.values()
        session.switch(front or session.tabs[-1], closing=session.tab)
    return bool(tabs)
