"""What the overlays have in common."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel

ART = Path(__file__).parent.parent / "art"

STYLE = """
QLabel { color: #fff3dc; }
QLabel#count { font-size: 20px; font-weight: 700; }
QLabel#hint { color: #a9b6e0; font-size: 14px; }
QLabel#title { color: #ffc24a; }
QLabel#note { background: rgba(10, 13, 42, 200); border-radius: 14px; padding: 7px 18px; font-size: 15px; }
QFrame#shade { background: rgba(6, 8, 26, 120); }
QFrame#panel { background: rgba(18, 20, 50, 240); border: 2px solid #3f4463; }
QPushButton, QComboBox { background: #262b55; border-color: #262b55; }
QPushButton:hover, QComboBox:hover { background: #333a70; border-color: #333a70; }
QPushButton:focus, QComboBox:focus { border-color: #ffc24a; }
QSlider::handle:horizontal { background: #5e6585; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: #fffaf0; }
QPushButton:pressed, QCheckBox::indicator:checked, QSlider::sub-page:horizontal { background: #ffc24a; }
"""


def label(text: str = "", style: str = "") -> QLabel:
    widget = QLabel(text)
    widget.setObjectName(style)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def picture(name: str, scale: int) -> QLabel:
    """Show pixel art with hard edges."""
    pixmap = QPixmap(ART / name)
    widget = label()
    widget.setPixmap(pixmap.scaled(pixmap.size() * scale))
    return widget
