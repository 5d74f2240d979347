"""The editor's dark theme."""

from __future__ import annotations

import contextlib

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from tickwright.editor.model.places import state_folder

GROUND = "#0f1117"
PANEL = "#1a1d27"
CARD = "#222633"
FIELD = "#13151d"
RAISED = "#2d3243"
OUTLINE = "#353b4f"
SELECTED = "#27405f"
TEXT = "#e3e7f1"
MUTED = "#939bb1"
FAINT = "#626a80"
ACCENT = "#5ab8ff"
GOOD = "#6fe3a1"
WARNING = "#ffc857"
BAD = "#ff6b81"
PREFAB = "#b79cff"
BRICKS = "#ffa657"

_SHEET = f"""
QMainWindow, QSplitter::handle, QMenuBar, QToolBar {{ background: {GROUND}; border: none; }}
QDialog {{ background: {CARD}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QToolBar {{ spacing: 1px; padding: 0; }}
QToolBar::separator {{ background: {OUTLINE}; width: 1px; margin: 5px 4px; }}
QMenuBar::item {{ padding: 5px 8px; border-radius: 4px; background: transparent; }}
QMenuBar::item:selected {{ background: {RAISED}; }}
QMenu {{ background: {CARD}; border: 1px solid {OUTLINE}; padding: 5px; }}
QMenu::item {{ padding: 5px 22px 5px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {SELECTED}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::icon {{ padding-left: 10px; }}
QMenu::indicator {{ width: 14px; height: 14px; padding-left: 6px; }}
QMenu::indicator:checked {{ image: url("GLYPHS/tick.png"); }}
QMenu::separator {{ height: 1px; background: {OUTLINE}; margin: 5px 6px; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {OUTLINE}; padding: 5px; }}

QTabWidget::pane, QStackedWidget#pages {{ background: {PANEL}; border: none; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{
    background: transparent; color: {MUTED}; padding: 6px 8px 6px 10px; border: none;
    border-top-left-radius: 6px; border-top-right-radius: 6px;
}}
QTabBar::scroller {{ width: 40px; }}
QTabBar::tear {{ width: 0; }}
QTabBar > QToolButton#ScrollLeftButton, QTabBar > QToolButton#ScrollRightButton {{
    background: {GROUND}; border-radius: 0;
}}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ background: {PANEL}; color: {TEXT}; }}

QLabel#muted {{ color: {MUTED}; }}
QLabel#heading {{ font-weight: 600; }}
QLabel#live {{ color: {GOOD}; }}
QLabel#error {{ color: {BAD}; }}
QLabel#warning {{ color: {WARNING}; }}
QLabel#field {{ color: {MUTED}; }}
QLabel#field[given="true"] {{ color: {TEXT}; }}
QLabel#field[overridden="true"], QLabel#heading[overridden="true"], QLabel#overridden {{ color: {PREFAB}; }}
QFrame#card {{ background: {CARD}; border-radius: 7px; }}
QFrame#banner {{ background: #3a3220; }}

QToolButton {{ background: transparent; border: none; border-radius: 5px; padding: 4px; }}
QToolButton:hover, QToolButton:focus {{ background: {RAISED}; }}
QToolButton:checked, QToolButton:pressed {{ background: {SELECTED}; }}
QFileDialog QToolButton {{ background: {MUTED}; }}
QToolButton:disabled {{ color: {FAINT}; }}
QToolButton::menu-indicator, QPushButton::menu-indicator {{ image: none; width: 0; }}
QPushButton {{ background: {RAISED}; border: 1px solid {RAISED}; border-radius: 5px; padding: 5px 12px; }}
QPushButton:hover {{ background: {OUTLINE}; }}
QPushButton:focus, QPushButton:default {{ border-color: {ACCENT}; outline: none; }}
QPushButton:pressed, QPushButton:checked {{ background: {SELECTED}; }}
QPushButton:disabled {{ color: {FAINT}; }}

QLineEdit, QComboBox, QAbstractSpinBox {{
    background: {FIELD}; border: 1px solid {FIELD}; border-radius: 4px; padding: 2px 5px; min-height: 18px;
}}
QLineEdit:hover, QComboBox:hover, QAbstractSpinBox:hover {{ border-color: {OUTLINE}; }}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {ACCENT}; }}
QLineEdit[invalid="true"] {{ border-color: {BAD}; }}
QLineEdit#title {{ background: transparent; border-color: transparent; font-weight: 600; }}
QLineEdit#title:hover, QLineEdit#title:focus {{ background: {FIELD}; border-color: {OUTLINE}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 18px; }}
QComboBox::down-arrow {{ image: url("GLYPHS/down.png"); width: 12px; height: 12px; }}
QComboBox QAbstractItemView {{ background: {CARD}; border: 1px solid {OUTLINE}; }}
QCheckBox {{ spacing: 7px; outline: none; }}
QCheckBox::indicator {{
    width: 14px; height: 14px; background: {FIELD}; border: 1px solid {OUTLINE}; border-radius: 4px;
}}
QCheckBox::indicator:focus {{ border-color: {TEXT}; }}
QCheckBox::indicator:checked {{ background: {ACCENT}; image: url("GLYPHS/check.png"); }}

QTreeView, QListView, QTableView, QPlainTextEdit, QTextBrowser {{
    background: {PANEL}; border: none; outline: none;
}}
QTreeView::item {{ padding: 3px 0; }}
QTreeView::item:hover, QListView::item:hover {{ background: {CARD}; }}
QTreeView::item:selected, QListView::item:selected {{ background: {SELECTED}; color: {TEXT}; }}
#chooser QListView {{ background: {CARD}; }}
#chooser QListView::item {{ padding-left: 4px; border-radius: 4px; }}
#chooser QListView::item:hover:!selected:enabled {{ background: {RAISED}; }}
#chooser QScrollBar {{ background: {CARD}; }}
QTreeView QLineEdit {{ padding: 0 2px; }}
QHeaderView::section {{ background: {PANEL}; color: {MUTED}; border: none; padding: 4px 6px; }}
QScrollArea, QScrollArea > QWidget > QWidget {{ background: {PANEL}; border: none; }}
QScrollBar {{ background: {PANEL}; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{
    background: {OUTLINE}; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px;
}}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::handle:hover {{ background: {FAINT}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


def apply_to(app: QApplication) -> None:
    """Give an application the editor's style, font and palette."""
    import font_roboto

    app.setStyle("Fusion")
    for name in ("Roboto", "RobotoMedium", "RobotoBold"):
        QFontDatabase.addApplicationFont(font_roboto.font_files.get(name, ""))
    font = QFont("Roboto")
    font.setPixelSize(13)
    app.setFont(font)
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANEL))
    colors = {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        FIELD: (role.Base,),
        CARD: (role.AlternateBase, role.ToolTipBase),
        SELECTED: (role.Highlight,),
        ACCENT: (role.Link, role.LinkVisited, role.Accent),
        FAINT: (role.PlaceholderText,),
    }
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in colors[TEXT]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    app.setPalette(palette)


def style_sheet() -> str:
    """Return the window's style sheet. Such a sheet takes pictures only from files, so those are written."""
    from tickwright.editor.look.icons import pixmap

    folder = state_folder() / "glyphs"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for name, symbol, color in (
            ("down", "down", MUTED),
            ("check", "check", GROUND),
            ("tick", "check", ACCENT),
        ):
            pixmap(symbol, color, 14, weight=3).save(str(folder / f"{name}.png"))
    return _SHEET.replace("GLYPHS", folder.as_posix())


def fixed_font() -> QFont:
    """Return the font for source and output."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(12)
    return font
