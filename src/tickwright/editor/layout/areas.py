"""A place for panels, with a strip of tabs, and a column of such places."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QStackedWidget, QTabBar, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import column, plain_caption, row, tool

STRIP = 28
"""What is left of an area or a column that is folded."""
UNLIMITED = 2**24 - 1


class Area(QWidget):
    """Shows one of its panels. A panel's `strip_tools` widget, if it has one, lies beside the tabs."""

    wanted = Signal()
    """A tab was clicked."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.panels: dict[QWidget, tuple[str, str]] = {}
        """Each one's title and icon."""
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideNone)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setFixedHeight(STRIP)
        self.pages = QStackedWidget()
        self.pages.setObjectName("pages")
        self.folder = tool("down", f"Fold {name}")
        self._tools = QWidget()
        self._tool_row = row(on=self._tools)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.setColumnStretch(1, 1)
        self._grid.setRowStretch(2, 1)
        self._grid.addWidget(self.tabs, 0, 0, Qt.AlignmentFlag.AlignLeft)
        self._grid.addWidget(self._tools, 0, 1)
        self._grid.addWidget(self.folder, 0, 2)
        self._grid.addWidget(self.pages, 2, 0, 1, 3)
        self._grid.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._name, self._is_narrow = name, False
        self.tabs.currentChanged.connect(self._turn)
        self.tabs.tabBarClicked.connect(lambda at: self.wanted.emit() if at >= 0 else None)

    @property
    def current(self) -> QWidget:
        return list(self.panels)[self.tabs.currentIndex()]

    def add(self, panel: QWidget, title: str, symbol: str) -> None:
        self.panels[panel] = (title, symbol)
        self.pages.addWidget(panel)
        if tools := getattr(panel, "strip_tools", None):
            self._tool_row.addWidget(tools)
        self.tabs.addTab(icon(symbol, theme.MUTED), plain_caption(title))
        self.tabs.updateGeometry()
        self._turn(self.tabs.currentIndex())

    def turn_to(self, panel: QWidget) -> None:
        self.tabs.setCurrentIndex(self.pages.indexOf(panel))

    def mark(self, panel: QWidget, color: str, count: int = 0) -> None:
        """Colour a tab's icon, and put a count after its title."""
        at, (title, symbol) = self.pages.indexOf(panel), self.panels[panel]
        self.tabs.setTabText(at, plain_caption(f"{title} ({count:,})" if count else title))
        self.tabs.setTabIcon(at, icon(symbol, color))
        self.tabs.updateGeometry()

    def show_folded(self, is_folded: bool) -> None:
        """Leave only the strip of tabs, or bring the panel back."""
        if is_folded == self.pages.isHidden():
            return
        self.pages.setHidden(is_folded)
        self.setMaximumHeight(STRIP if is_folded else UNLIMITED)
        self.tabs.setStyleSheet(_FOLDED if is_folded else "")
        tip = f"{'Open' if is_folded else 'Fold'} {self._name}"
        self.folder.setIcon(icon("up" if is_folded else "down", theme.MUTED))
        self.folder.setToolTip(tip)
        self.folder.setAccessibleName(tip)
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        """The tools can go under the tabs, so the two need not fit side by side."""
        tabs = self.tabs.sizeHint().width() + STRIP
        width = max(tabs, self._tools.minimumSizeHint().width(), self.pages.minimumSizeHint().width())
        return QSize(width, self._grid.minimumSize().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_tools()

    def _turn(self, at: int) -> None:
        self.pages.setCurrentIndex(at)
        for panel in self.panels:
            if tools := getattr(panel, "strip_tools", None):
                tools.setVisible(panel is self.current)
        self._place_tools()

    def _place_tools(self) -> None:
        needed = self._tool_row.minimumSize().width()
        is_narrow = 0 < needed > self.width() - self.tabs.sizeHint().width()
        if is_narrow != self._is_narrow:
            self._is_narrow = is_narrow
            self._grid.removeWidget(self._tools)
            self._grid.addWidget(self._tools, *((1, 0, 1, 3) if is_narrow else (0, 1, 1, 1)))


_FOLDED = f"QTabBar::tab:selected {{ background: transparent; color: {theme.MUTED}; }}"


class Side(QWidget):
    """A column at the window's edge. Folded, it is a rail with a button for each of its panels."""

    wanted = Signal(QWidget)

    def __init__(self, body: QWidget) -> None:
        super().__init__()
        self._body, self._rail = body, QWidget()
        self._buttons = column(spacing=4)
        column(self._buttons, None, on=self._rail, margin=2)
        row(body, self._rail, on=self, spacing=0)
        self._rail.hide()

    def add(self, panel: QWidget, title: str, symbol: str) -> None:
        self._buttons.addWidget(tool(symbol, f"Show {title}", partial(self.wanted.emit, panel)))

    def show_folded(self, is_folded: bool) -> None:
        self._body.setHidden(is_folded)
        self._rail.setVisible(is_folded)
        self.setMaximumWidth(STRIP if is_folded else UNLIMITED)
