"""Exporting the game while the editor goes on."""

from __future__ import annotations

import threading
from pathlib import Path
from socketserver import TCPServer
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog

from tickwright.editor.look.outside import open_outside
from tickwright.editor.look.widgets import button, column, label, row
from tickwright.editor.project.export_form import ExportForm
from tickwright.editor.project.export_progress import ExportProgress
from tickwright.editor.project.export_run import ExportRun
from tickwright.export.web.serve import ADDRESS, open_server

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow


class ExportWindow(QDialog):
    """Closing it only hides it: the export goes on, and the editor says when it has ended."""

    def __init__(self, window: EditorWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._window = window
        self.run: ExportRun | None = None
        self._server: TCPServer | None = None
        self._serving = ""
        self.form, self.progress = ExportForm(window.project.folder), ExportProgress()
        self.address = label("", "muted", wrap=True)
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.opener = button("Open the folder", self._open_folder, "folder")
        self.player = button("Play in a browser", self._play, "play")
        self.checker = button("Check only", lambda: self.start(dry_run=True))
        self.checker.setToolTip("List the files and try the game, but build nothing")
        self.starter, self.stopper = button("Export", self.start), button("Cancel", self._cancel)
        self.starter.setAccessibleName("Start the export")
        self.starter.setDefault(True)
        closer = button("Close", self.close)
        # Cancel lies far from Export, so that a double click cannot start and stop.
        buttons = row(self.stopper, self.opener, self.player, None, self.checker, self.starter, closer)
        box = column(self.form, self.address, buttons, on=self, margin=14, spacing=8)
        box.insertWidget(1, self.progress, 1)
        self.setMinimumSize(660, 600)
        self.resize(700, 620)
        self._refresh()
        window.closing.connect(self._shut_down)

    def start(self, *, dry_run: bool = False) -> None:
        if (self.run and self.run.is_running) or not self._is_saved_enough():
            return
        self._stop_serving()
        if self.run is not None:
            self.run.deleteLater()
        self.run = ExportRun(self, self.form.order(dry_run=dry_run))
        self.progress.follow(self.run)
        self.run.ended.connect(self._finish)
        self._refresh()
        self.run.start()

    def _is_saved_enough(self) -> bool:
        documents = self._window.documents
        if not (names := documents.unsaved_names()):
            return True
        text = "An export is made of the saved files. Save these first?\n" + "".join(
            f"\n{name}" for name in names
        )
        answer = documents.dialogs.choose(text, "Save all", "Export without them", "Cancel")
        return documents.save_all() if answer == "Save all" else answer != "Cancel"

    def _cancel(self) -> None:
        if self.run is not None:
            self.run.cancel()
            self.progress.status.setText("Stopping, and cleaning up...")
            self._refresh()

    def _finish(self) -> None:
        assert self.run is not None
        summary = self.progress.finish(self.run)
        self._refresh()
        if not self.isVisible() and not self.run.is_cancelled:
            words = self.run.failure or "\n".join(self.run.outcome)
            self._window.report(f"{summary}.\n{words}", "error" if self.run.failure else "note")

    def _refresh(self) -> None:
        run = self.run
        is_running, program = bool(run and run.is_running), run and run.program
        for control in (self.form, self.checker, self.starter):
            control.setEnabled(not is_running)
        for each, is_shown in (
            (self.stopper, is_running),
            (self.opener, bool(program)),
            (self.player, bool(program and program.suffix == ".html")),
            (self.address, bool(self.address.text())),
        ):
            each.setVisible(is_shown)
        self.stopper.setEnabled(not (run and run.is_cancelled))

    def _made_folder(self) -> Path:
        assert self.run is not None and self.run.program is not None
        return self.run.program.parent

    def _open_folder(self) -> None:
        open_outside(self._made_folder(), self._tell)

    def _play(self) -> None:
        try:
            if self._server is None:
                self._server = open_server(self._made_folder())
                threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        except OSError as error:
            return self._tell(f"The game cannot be served: {error.strerror}.")
        address = f"http://{ADDRESS}:{self._server.server_address[1]}/"
        self._serving = f"The game is at {address} until the next export, or until the editor closes."
        self._tell("")
        return open_outside(QUrl(address), self._tell)

    def _tell(self, text: str) -> None:
        self.address.setText(f"{text} {self._serving}".strip())
        self._refresh()

    def _stop_serving(self) -> None:
        server, self._server, self._serving = self._server, None, ""
        if server is not None:
            server.shutdown()
            server.server_close()
        self._tell("")

    def _shut_down(self) -> None:
        self.hide()
        self._stop_serving()
        if self.run is not None:
            self.run.stop()
