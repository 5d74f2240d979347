"""One brick: a line that sums it up, which opens into its fields."""

from __future__ import annotations

import json
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QDrag, QMouseEvent, QPen
from PySide6.QtWidgets import QMenu, QWidget

from tickwright.editor.bricks.symbols import groups_of, symbol_of_brick
from tickwright.editor.fields.base import as_text
from tickwright.editor.fields.form import Form, with_strays
from tickwright.editor.fields.plain import TextField
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import (
    action,
    column,
    label,
    mark,
    picture,
    plain_tip,
    revert_button,
    row,
    tool,
    with_menu,
)
from tickwright.editor.model import rules
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.commands import packed
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.rule_list import original
from tickwright.fields.frozen import EMPTY, Frozen
from tickwright.fields.kinds import Choice
from tickwright.scene_files.rule_changes import ID, Items, as_object, differences
from tickwright.ui.painting import faded, smooth_painter

if TYPE_CHECKING:
    from tickwright.editor.bricks.panel import BricksPanel

BRICK_MIME = "application/x-tickwright-brick"
COLORS = {"sensors": theme.ACCENT, "controller": theme.PREFAB, "actuators": theme.BRICKS}
PORT_HEIGHT = 15
_WHEN_EMPTY = {
    "target": {"sensors": "itself", "actuators": "itself"},
    "name": {"sensors": "any", "actuators": "its own"},
    "height": {"actuators": "its jump height"},
}
"""What a field means while it is empty."""
_TOP = Qt.AlignmentFlag.AlignTop


def offer_bricks(menu: QMenu, catalogue: Catalogue, family: str, choose: Any) -> None:
    """List the game's own bricks, and then the engine's under their headings."""
    offered, groups = catalogue.offered(rules.FAMILIES[family]), groups_of(family)
    grouped = [name for names in groups.values() for name in names]
    for heading, names in {"": [name for name in offered if name not in grouped], **groups}.items():
        holder = menu.addMenu(heading) if heading else menu
        for info in (offered[name] for name in names):
            call, symbol = partial(choose, rules.new_brick(info)), symbol_of_brick(family, info.name)
            action(holder, info.name, call, "", symbol, COLORS[family]).setToolTip(plain_tip(info.summary))


def _in_brief(key: str, value: Any, *, is_first: bool) -> str:
    """A flag that is on shows as its name, and a brick's first field as its value."""
    if value is True and key != "value":
        return key
    return as_text(value) if is_first else f"{key} {as_text(value)}"


class BrickCard(QWidget):
    def __init__(self, panel: BricksPanel, spot: rules.Spot, brick: Any) -> None:
        super().__init__()
        self._panel, self.spot, self._brick = panel, spot, EMPTY
        self._inherited: Items | None = None
        self._original: Frozen | None = None
        self._info = rules.info_of(panel.project.catalogue, spot.family, brick)
        self.form: Form | None = None
        self.is_lit = False
        self._pressed: QPointF | None = None
        self.summary, self.mistake = label("", "muted", wrap=True), label("", "error", wrap=True)
        name = self.name = label(
            str(as_object(brick).lookup("type")).rpartition(":")[2][:200], "heading", wrap=True
        )
        name.setToolTip(plain_tip(self._info.summary) if self._info else "")
        name.setMinimumHeight(22)
        self.summary.setMinimumWidth(1)
        symbol = picture(
            symbol_of_brick(spot.family, self._info.name if self._info else ""), COLORS[spot.family]
        )
        symbol.setFixedHeight(22)
        header = self._header = row(spacing=4)
        header.addWidget(symbol, 0, _TOP)
        header.addWidget(name, 1)
        header.addWidget(self.summary, 1000)
        self.revert = revert_button("Revert this brick to the prefab's", self._revert)
        header.addWidget(self.revert, 0, _TOP)
        if spot.family == "controller":
            self.button = with_menu(tool("down", "Choose the controller"), self._offer)
        else:
            self.button = tool("close", "Remove this brick", partial(self._replace, "Remove brick"))
        self.button.setFixedSize(22, 22)
        header.addWidget(self.button, 0, _TOP)
        self._box = column(header, self.mistake, on=self, spacing=3)
        self._box.setContentsMargins(9, 4, 5, 4)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_brick(self, brick: Any, inherited: Items | None) -> None:
        """`inherited` are the bricks of its family in the prefab's rule, if its rule is a prefab's."""
        self._brick, self._inherited = as_object(brick), inherited
        own = self._compare(inherited)
        given = self._brick.without("type").without(ID)
        first = self._info.fields[0] if self._info and self._info.fields else None
        told = given
        if first and isinstance(first.type, Choice) and first.default:  # such as the side of `Grounded`
            told = Frozen({first.name: first.default, **given})
        words = [
            _in_brief(key, value, is_first=bool(first and key == first.name)) for key, value in told.items()
        ]
        self.summary.setText("  ·  ".join(words)[:200].replace("\n", " "))
        self.mistake.setText(rules.mistake_in(self._panel.project.catalogue, self.spot.family, brick))
        self.mistake.setVisible(bool(self.mistake.text()))
        fields = with_strays(self._info.fields if self._info else (), given)
        is_open = self.spot in self._panel.opened and bool(fields)
        if is_open and self.form is None:
            indent = 0 if self.spot.family == "controller" and len(fields) == 1 else 84
            self.form = Form(
                self._panel.project, self._info.name if self._info else "", fields, self._set, indent
            )
            for name, hint in _WHEN_EMPTY.items() if self._info and ":" not in self._info.name else ():
                if name in self.form.rows and isinstance(field := self.form.rows[name].field, TextField):
                    field.line.setPlaceholderText(hint.get(self.spot.family, ""))
            self.form.setCursor(Qt.CursorShape.ArrowCursor)
            self._box.insertWidget(self._box.indexOf(self.mistake), self.form)
            self.form.hide()
        if self.form is not None:
            if is_open and self.form.isHidden():
                self._panel.in_view.keep(self, self.name)
            self.form.show_values(given, own)
            self.form.setVisible(is_open)
        self._place_summary()
        self.update()

    def resizeEvent(self, event: object) -> None:
        # The rule's grid is in the middle of placing its columns, and loses them if a layout changes now.
        QTimer.singleShot(0, self, self._place_summary)

    def _place_summary(self) -> None:
        """The summary stands beside the name if it fits there, and else under it."""
        name, summary = (
            each.fontMetrics().horizontalAdvance(each.text()) for each in (self.name, self.summary)
        )
        room = self.width() - 60 - 26 * (not self.revert.isHidden())
        is_beside = name + summary + 10 <= room
        if is_beside and self._header.indexOf(self.summary) < 0:
            self._header.insertWidget(2, self.summary, 1000)
        elif not is_beside and self._header.indexOf(self.summary) >= 0:
            self._box.insertWidget(1, self.summary)
        self.name.setMinimumWidth(name + 2 if is_beside else 20)
        self.summary.setHidden(not summary)

    def _compare(self, inherited: Items | None) -> Frozen | None:
        """Mark the brick if it is not as in the prefab, and return the values that differ from there."""
        if inherited is None:
            self._original = None
        elif self.spot.family == "controller":
            self._original = as_object(inherited[0])
        else:
            self._original = original(self._brick, inherited)
        own = None if self._original is None else differences(self._original, self._brick)
        mark(self.name, "overridden", inherited is not None and own != EMPTY)
        self.revert.setVisible(bool(own))
        if own and own.lookup("type"):  # another controller, with fields of its own
            return None
        return own

    def _revert(self) -> None:
        self._panel.change("Revert brick", lambda old: rules.spliced(old, self.spot, 1, self._original))

    def _offer(self, menu: QMenu) -> None:
        offer_bricks(
            menu, self._panel.project.catalogue, "controller", partial(self._replace, "Set controller")
        )

    def _replace(self, what: str, *new: Any) -> None:
        self._panel.opened = {self.spot} if new else set()
        self._panel.change(what, lambda old: rules.spliced(old, self.spot, 1, *new))

    def _set(self, name: str, value: Any) -> None:
        if value is UNSET and self._original is not None:
            value = self._original.lookup(name, UNSET)
        change = partial(rules.with_field, spot=self.spot, name=name, value=value)
        self._panel.change(f"Set {name}", change, (self.spot, name))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = (
            event.position()
            if not (self.form and self.form.isVisible()) or event.position().y() < self.form.y()
            else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (event.position() - self._pressed).manhattanLength() > 8:
            drag = QDrag(self._panel)
            drag.setMimeData(packed(BRICK_MIME, [json.dumps(self.spot)]))
            drag.setPixmap(self.grab(self.rect().adjusted(0, 0, 0, 2 * PORT_HEIGHT - self.height())))
            drag.setHotSpot(self._pressed.toPoint())
            self._pressed = None
            drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, Qt.DropAction.MoveAction)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            self._pressed = None
            self._panel.opened ^= {self.spot}
            self.show_brick(self._brick, self._inherited)

    def paintEvent(self, event: object) -> None:
        color = theme.GOOD if self.is_lit else theme.BAD if self.mistake.text() else COLORS[self.spot.family]
        with smooth_painter(self) as painter:
            painter.setPen(QPen(faded(color, 255 if self.is_lit else 90), 1.2))
            for fill in (QColor(theme.RAISED), faded(color, 70 if self.is_lit else 8)):
                painter.setBrush(fill)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
