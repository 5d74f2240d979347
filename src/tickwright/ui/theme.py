"""How overlay widgets look unless a game says otherwise."""

TEXT = "#eef1f8"
MUTED = "#98a2b8"
ACCENT = "#5ad1ff"
GOOD = "#6fe3a1"
WARNING = "#ffc857"
BAD = "#ff6b81"
PANEL = "#141826"
CONTROL = "#232a3f"
OUTLINE = "#37415e"

SOLID_NAMES = ("panel", "shade")
"""Frames with these object names have a background, and keep clicks from what lies under them."""

# No font is set for widgets at large: a style sheet's would win over `setFont`.
STYLE_SHEET = f"""
QWidget {{ color: {TEXT}; }}
Overlay {{ background: transparent; }}
QWidget:disabled {{ color: #5d667c; }}
QLabel#title {{ font-size: 32px; font-weight: 700; }}
QLabel#hint {{ color: {MUTED}; font-size: 13px; }}
QFrame#shade {{ background: rgba(6, 8, 16, 160); }}
QFrame#panel {{ background: rgba(20, 24, 38, 240); border: 1px solid {OUTLINE}; border-radius: 14px; }}
QDialog, QMenu, QToolTip {{ background: {PANEL}; color: {TEXT}; }}
QMenu::item:selected {{ background: {OUTLINE}; }}

QPushButton, QToolButton, QComboBox, QLineEdit, QAbstractSpinBox, QTextEdit, QPlainTextEdit {{
    background: {CONTROL}; border: 2px solid {CONTROL}; border-radius: 8px; padding: 6px 12px; outline: none;
    selection-background-color: {ACCENT}; selection-color: {PANEL};
}}
QPushButton {{ padding: 9px 22px; font-weight: 600; }}
QPushButton:hover, QToolButton:hover, QComboBox:hover {{ background: #2e3752; border-color: #2e3752; }}
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus,
QTextEdit:focus, QPlainTextEdit:focus {{ border-color: {ACCENT}; }}
QPushButton:pressed, QPushButton:checked, QToolButton:pressed, QToolButton:checked {{
    background: {ACCENT}; color: {PANEL};
}}

QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 24px; }}
QComboBox::down-arrow {{
    width: 12px; height: 6px;
    background: qconicalgradient(cx: 0.5, cy: 1, angle: 62, stop: 0 transparent, stop: 0.01 {MUTED},
        stop: 0.146 {MUTED}, stop: 0.156 transparent, stop: 1 transparent);
}}
QComboBox QAbstractItemView {{ padding: 4px; }}
QAbstractItemView {{
    background: {PANEL}; border: 1px solid {OUTLINE}; outline: none;
    selection-background-color: {OUTLINE}; selection-color: {TEXT};
}}

QCheckBox, QRadioButton {{ spacing: 10px; padding: 4px 0; outline: none; }}
QCheckBox:focus, QRadioButton:focus {{ color: {ACCENT}; }}
QCheckBox::indicator, QRadioButton::indicator {{
    width: 18px; height: 18px; background: {CONTROL}; border: 2px solid {OUTLINE}; border-radius: 6px;
}}
QRadioButton::indicator {{ border-radius: 11px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked {{ background: {ACCENT}; }}
QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {TEXT}; }}

QSlider {{ outline: none; }}
QSlider:horizontal {{ min-height: 26px; }}
QSlider::groove:horizontal {{ height: 6px; background: {OUTLINE}; border-radius: 3px; }}
QSlider::sub-page:horizontal {{ background: {ACCENT}; border-radius: 3px; }}
QSlider::handle:horizontal {{ width: 18px; margin: -6px 0; background: {MUTED}; border-radius: 9px; }}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus {{ background: {TEXT}; }}

QProgressBar {{ background: {CONTROL}; border: none; border-radius: 5px; text-align: center; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 5px; }}

QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {OUTLINE}; border-radius: 5px; min-width: 10px; min-height: 10px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""
