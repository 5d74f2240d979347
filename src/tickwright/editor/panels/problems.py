"""What is wrong in the open scene, in the game's scripts and, by `tickwright check`, in its folder."""

from __future__ import annotations

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import column, label, row, tool
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.model.inspection_process import InspectionProcess
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.preview import Preview
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.scene_files.plan import Plan
from tickwright.ui.painting import faded

MAX_SHOWN = 500
CHECK_SECONDS = 120.0


class Issue(NamedTuple):
    message: str
    is_error: bool
    file: str = ""
    line: int = 0
    entity: str | None = None


class ProblemsPanel(QWidget):
    """The open scene is checked on a thread when editing pauses, and the folder by a child process."""

    counted = Signal(int)
    source_wanted = Signal(Path, int)
    _checked = Signal()

    def __init__(self, project: Project, preview: Preview) -> None:
        super().__init__()
        self._project, self._session, self._preview = project, project.session, preview
        self.issues: list[Issue] = []
        self._of_scene: list[Issue] = []
        self._of_folder: list[Issue] = []
        self._heard: list[Issue] = []
        self._worker = ThreadPoolExecutor(1, "editor check")
        self.view = QTreeWidget(columnCount=2)
        self.view.setHeaderHidden(True)
        self.view.setRootIsDecorated(False)
        Wrapping(self.view, taken=32, least=26, most_lines=100)
        self.view.header().setStretchLastSection(False)
        self.view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.itemClicked.connect(self._follow)
        self._summary = label("", "muted")
        again = tool("refresh", "Run tickwright check again", self.check_folder, "Check")
        column(row(self._summary, None, again), self.view, on=self, margin=6)
        self.inspection = InspectionProcess(self, CHECK_SECONDS)
        self.inspection.heard.connect(self._hear)
        self.inspection.ended.connect(self._ended)
        self._scene_timer = QTimer(self, singleShot=True, interval=400)
        self._folder_timer = QTimer(self, singleShot=True, interval=1000)
        self._scene_timer.timeout.connect(self._check_scene)
        self._folder_timer.timeout.connect(self.check_folder)
        self._checked.connect(self._show)
        self._session.changed.connect(self._scene_timer.start)
        self._session.settings_changed.connect(self._show)
        project.catalogue.changed.connect(self._show)
        project.library.changed.connect(self._show)
        project.library.changed.connect(self._check_folder_soon)
        self._folder_timer.start()

    def _check_folder_soon(self) -> None:
        self._folder_timer.start()

    def check_folder(self) -> None:
        self._heard = []
        self.inspection.start(str(self._project.folder), ["check"])
        self._show()

    def stop(self) -> None:
        for timer in (self._scene_timer, self._folder_timer):
            timer.timeout.disconnect()
        self.inspection.stop()
        self._checked.disconnect()
        self._worker.shutdown(cancel_futures=True)

    def _check_scene(self) -> None:
        self._worker.submit(self._plan, self._session.outline)

    def _plan(self, outline: Outline) -> None:
        if outline is self._session.outline:
            plan = Plan(outline.document, outline.source, None, outline.read, imports=False)
            prefix = f"{outline.source}: "
            self._of_scene = [
                Issue(p.message.removeprefix(prefix), p.is_error, entity=p.entity) for p in plan.problems
            ]
            self._checked.emit()

    def _hear(self, found: dict[str, Any]) -> None:
        if "message" in found:
            file, folder = Path(found["file"]), self._project.folder
            name = file.relative_to(folder).as_posix() if file.is_relative_to(folder) else found["file"]
            self._heard.append(Issue(found["message"], found["is_error"], name, found["line"]))

    def _ended(self, was_silent: bool) -> None:
        self._of_folder = self._heard + [Issue("tickwright check took too long.", True)] * was_silent
        self._show()

    def _gathered(self) -> list[Issue]:
        session, catalogue, outline = self._session, self._project.catalogue, self._session.outline
        issues = [Issue(session.settings_error, True, SETTINGS_FILE, 1)] if session.settings_error else []
        issues += self._of_scene
        if message := self._preview.failures.get(None):
            issues.append(Issue(message, True))
        sharing: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
        for id, entity in outline.entities.items():
            if message := self._preview.failures.get(id):
                sharing[message, True].append(id)
            for part in entity.components if catalogue.is_ready else ():
                if ":" in part.type and catalogue.find(part.type) is None:
                    sharing[catalogue.why_missing(part.type), False].append(id)
        for (message, is_error), (id, *others) in sharing.items():
            more = f" and {len(others):,} more" * bool(others)
            issues.append(Issue(f"entity {outline.name_of(id)!r}{more}: {message}", is_error, entity=id))
        for name, (cause, file, line) in catalogue.failures.items():
            issues.append(Issue(f"{name} cannot be imported: {cause}", True, file, line))
        for path in self._project.library.paths("misnamed"):
            issues.append(Issue(f"{path} is left out of Assets, as its name is not UTF-8. Rename it.", False))
        # The open scene's saved copy is older than what was checked above.
        return issues + [
            issue for issue in self._of_folder if issue.file != session.path or not session.is_dirty
        ]

    def _show(self) -> None:
        issues = sorted(dict.fromkeys(self._gathered()), key=lambda issue: not issue.is_error)
        if issues != self.issues:
            self.issues = issues
            self.view.clear()
            for issue in issues[:MAX_SHOWN]:
                place = f"{issue.file}:{issue.line}" if issue.file else "this scene"
                item = QTreeWidgetItem(self.view, [issue.message, place])
                item.setIcon(
                    0, icon("error", theme.BAD) if issue.is_error else icon("warning", theme.WARNING)
                )
                item.setForeground(1, faded(theme.ACCENT, 255))
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self._fit_places()
        count = len(issues)
        found = f"{count:,} problem{'s' * (count > 1)}" if count else "No problems"
        more = f", of which {MAX_SHOWN} are shown" if count > MAX_SHOWN else ""
        self._summary.setText("Checking..." if self.inspection.is_running else found + more)
        self.counted.emit(count)

    def resizeEvent(self, event: object) -> None:
        self._fit_places()

    def _fit_places(self) -> None:
        places = ["this scene", *(f"{issue.file}:{issue.line}" for issue in self.issues[:MAX_SHOWN])]
        widest = max(map(self.fontMetrics().horizontalAdvance, places))
        self.view.setColumnWidth(1, min(widest + 14, self.width() // 3))

    def _follow(self, item: QTreeWidgetItem) -> None:
        issue = self.issues[self.view.indexOfTopLevelItem(item)]
        if issue.file:
            self.source_wanted.emit(Path(issue.file), issue.line)
        else:
            self._session.select([issue.entity] if issue.entity else [])
