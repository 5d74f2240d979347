"""The window's side of hot reload: it says what happened, and renews the overlays."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel

from tickwright.core.errors import ConfigError
from tickwright.folder.modules import GameModules
from tickwright.reload.code import CodeReloader
from tickwright.reload.reloader import RELOAD_MESSAGE, Outcome, report_refusal
from tickwright.ui import theme
from tickwright.ui.view import GameView

_MARGIN = 12
_SHOWN_PROBLEMS = 3


class ReloadNotice(QLabel):
    """Follows the reloads of a view's game. It stays on top for as long as a saved file cannot be used."""

    def __init__(self, view: GameView) -> None:
        super().__init__(view)
        self._view = view
        modules = GameModules.of(view.port.folder) if view.port.folder else None
        self._code = CodeReloader(modules) if modules and not view.port.is_local else None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setStyleSheet(
            f"color: {theme.TEXT}; background: #3a1822; border: 1px solid {theme.BAD};"
            "border-radius: 8px; padding: 10px 14px; font-size: 13px;"
        )
        self.hide()
        view.installEventFilter(self)
        view.port.on(RELOAD_MESSAGE, self._on_reload)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _on_reload(self, outcome: Outcome) -> None:
        problems, reloaded = list(outcome.problems), list(outcome.reloaded)
        if not outcome.is_code_refused and any(name.endswith(".py") for name in outcome.saved):
            try:
                reloaded += self._reload_overlays(outcome)
            except (Exception, SystemExit) as error:
                assert self._view.port.folder is not None
                problems.append(report_refusal(self._view.port.folder, error))
        if reloaded:
            self._view.toast.say(f"Reloaded {', '.join(dict.fromkeys(reloaded))}")
        self.setText("\n".join(["Not reloaded. The game goes on as it was.", *problems[:_SHOWN_PROBLEMS]]))
        self._place()
        self.setVisible(bool(problems))
        self.raise_()

    def _reload_overlays(self, outcome: Outcome) -> list[str]:
        names = [name for name in outcome.saved if name.startswith("ui/") and name.endswith(".py")]
        is_stale = bool(names)
        if self._code is not None and (changed := self._code.changed()):
            rerun = self._code.reload(changed)
            is_stale |= any(type(made).__module__ in rerun.outlines for made in self._view.layer.overlays)
        if is_stale:
            self._remake_overlays()
        return names

    def _remake_overlays(self) -> None:
        layer = self._view.layer
        classes = layer.find_classes()
        if len(classes) < len(self._view.port.settings.overlays):
            raise ConfigError("an overlay cannot be imported")
        layer.replace(classes)

    def _place(self) -> None:
        width = self._view.width() - 2 * _MARGIN
        self.setGeometry(_MARGIN, _MARGIN, width, self.heightForWidth(width))
