"""The strip that says what is the matter with the open file."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from tickwright.editor.documents import Documents
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import button, label, picture, row
from tickwright.editor.model.session import EditSession


class Banner(QFrame):
    """Shows while the open file has a problem. Once dismissed, it stays hidden until there is another."""

    def __init__(self, session: EditSession, documents: Documents) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session = session
        self.notice = label(wrap=True)
        self._cures = {
            "changed": button("Load from disk", documents.reload_changed),
            "gone": button("Save it again", documents.save),
            "encoding": button("Save as UTF-8", documents.save_as_utf8),
        }
        self._dismiss = button("Dismiss", self.hide)
        box = row(picture("warning", theme.WARNING), *self._cures.values(), self._dismiss, on=self, spacing=8)
        box.insertWidget(1, self.notice, 1)
        box.setContentsMargins(10, 6, 6, 6)
        session.file_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        session = self._session
        own = [] if session.disk == "same" else [(session.path, session.disk)]
        path, matter = [*own, *session.files.stale.items(), ("", "encoding")][0]
        text = {
            "changed": f"{path} has changed on disk. Saving will ask before it replaces that.",
            "gone": f"{path} has been moved or deleted, so this may be its only copy.",
            "encoding": session.encoding_notice,
        }[matter]
        if text != self.notice.text():
            self.notice.setText(text)
            self._dismiss.setText("Keep mine" if matter == "changed" else "Dismiss")
            for cause, cure in self._cures.items():
                cure.setVisible(cause == matter)
            self.setVisible(bool(text))
