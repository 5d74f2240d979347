"""One rule: sensors on the left, wired through the controller to actuators on the right."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QWidget

from tickwright.editor.bricks.brick_card import BRICK_MIME, COLORS, PORT_HEIGHT, BrickCard, offer_bricks
from tickwright.editor.fields.base import as_text, on_edit
from tickwright.editor.fields.plain import TextField
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import action, column, label, revert_button, row, tool, with_menu
from tickwright.editor.model import rules
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.commands import unpacked
from tickwright.editor.model.rule_list import original
from tickwright.fields.frozen import Frozen
from tickwright.logic.rule import MAX_BRICKS
from tickwright.scene_files.rule_changes import Items, as_object, changes_between, listed
from tickwright.ui.painting import smooth_painter

if TYPE_CHECKING:
    from tickwright.editor.bricks.panel import BricksPanel


def shape_of(catalogue: Catalogue, rule: Any) -> list[list[Any]]:
    """Return what decides which widgets a rule needs."""

    def layout(family: str, brick: Any) -> object:
        info = rules.info_of(catalogue, family, brick)
        details = info.fields if info else rules.mistake_in(catalogue, family, brick)
        return as_object(brick).lookup("type"), details

    return [[layout(family, brick) for brick in rules.bricks_of(rule, family)] for family in rules.FAMILIES]


class _Words(TextField):
    def parse(self, text: str) -> Any:
        return tuple(word.strip() for word in text.split(",") if word.strip())


class RuleCard(QFrame):
    def __init__(self, panel: BricksPanel, number: int, rule: Any) -> None:
        super().__init__()
        self.setObjectName("card")
        self._panel, self._number, self.shape = panel, number, shape_of(panel.project.catalogue, rule)
        self._rule: Any = None
        self._original: Frozen | None = None
        self.name, self.states = TextField(), _Words(words=partial(panel.project.suggestions, "", "states"))
        self.name.line.setObjectName("title")
        self.name.line.setPlaceholderText(f"Rule {number + 1}")
        self.states.line.setPlaceholderText("every state")
        self.states.setToolTip("The states in which the rule is live, with commas between them")
        self.states.setFixedWidth(150)
        for key, field in (("name", self.name), ("states", self.states)):
            on_edit(field, partial(self._set, key))
            field.finished.connect(panel.project.session.seal)
        self.asleep = label("", "muted")
        self.tag = label("", "overridden")
        self.revert = revert_button("Revert this rule to the prefab's", self._revert)
        header = row(
            self.asleep,
            self.tag,
            self.revert,
            label("  in", "muted"),
            self.states,
            with_menu(tool("more", "More for this rule"), self._fill),
        )
        header.insertWidget(0, self.name, 1)
        grid = QGridLayout()
        grid.setHorizontalSpacing(28)
        self.bricks: dict[str, list[BrickCard]] = {}
        self.adders: dict[str, QWidget] = {}
        for at, family in enumerate(rules.FAMILIES):
            given = rules.bricks_of(rule, family)[:MAX_BRICKS]
            cards = [BrickCard(panel, rules.Spot(number, family, n), brick) for n, brick in enumerate(given)]
            self.bricks[family], stack = cards, column(*cards, spacing=3)
            if family != "controller":
                adder = tool("add", f"Add to the {family}", text=family[:-1].capitalize())
                adder.setStyleSheet(f"QToolButton {{ color: {theme.MUTED}; padding: 1px 5px }}")
                menu = partial(
                    offer_bricks,
                    catalogue=panel.project.catalogue,
                    family=family,
                    choose=partial(self._add, family),
                )
                self.adders[family] = with_menu(adder, menu)
                stack.addLayout(row(adder, None))
            stack.addStretch(1)
            holder = QWidget()
            holder.setLayout(stack)
            holder.setSizePolicy(holder.sizePolicy().Policy.Ignored, holder.sizePolicy().Policy.Preferred)
            holder.setMinimumWidth(104)
            grid.addWidget(holder, 0, at)
            is_plain = family == "controller" and len(as_object(given[0])) < 2
            grid.setColumnStretch(at, (1 if is_plain else 6) if family == "controller" else 4)
            for card in cards:
                card.installEventFilter(self)
        column(header, grid, on=self, spacing=3).setContentsMargins(8, 5, 8, 5)
        self.setAcceptDrops(True)

    def show_rule(self, rule: Any, inherited: Items | None) -> None:
        """`inherited` are the prefab's rules, if the entity follows one."""
        if rule is self._rule and inherited is None:
            return
        self._rule = rule
        was = self._original = None if inherited is None else original(rule, inherited)
        is_changed = was is not None and bool(changes_between((was,), (rule,)))
        is_added = inherited is not None and was is None
        self.tag.setText("differs from the prefab" if is_changed else "not in the prefab" if is_added else "")
        self.revert.setVisible(is_changed)
        self.name.set_value(as_text(as_object(rule).lookup("name") or ""))
        self.states.set_value(listed(as_object(rule).lookup("states")))
        for family, cards in self.bricks.items():
            for card, brick in zip(cards, rules.bricks_of(rule, family), strict=False):
                card.show_brick(brick, None if was is None else rules.bricks_of(was, family))

    def _revert(self) -> None:
        at, was = self._number, self._original
        self._panel.change("Revert rule", lambda old: (*old[:at], was, *old[at + 1 :]))

    def light(self, activity: Sequence[Any] | None) -> None:
        """Take a `RuleActivity`, or None when nothing runs."""
        is_live, sensors, controller, actuators = activity or (True, (), False, ())
        self.asleep.setText("" if is_live else "not live now")
        for cards, lit in zip(self.bricks.values(), (sensors, [controller], actuators), strict=True):
            for at, card in enumerate(cards):
                if card.is_lit != (is_lit := at < len(lit) and bool(lit[at])):
                    card.is_lit = is_lit
                    self.update()

    def _set(self, key: str, value: Any) -> None:
        change = partial(rules.with_key, at=self._number, key=key, value=value)
        self._panel.change(f"Set {key}", change, (self._number, key))

    def _add(self, family: str, brick: Any) -> None:
        spot = rules.Spot(self._number, family, len(self.bricks[family]))
        self._panel.opened = {spot}
        self._panel.change(f"Add {brick['type']}", lambda old: rules.spliced(old, spot, 0, brick))

    def _fill(self, menu: QMenu) -> None:
        def rearrange(what: str, places: tuple[int, ...]) -> None:
            def change(old: rules.Rules) -> rules.Rules:
                rest = [*old[: self._number], *old[self._number + 1 :]]
                for by in places:
                    rest.insert(max(self._number + by, 0), old[self._number])
                return tuple(rest)

            self._panel.opened = set()
            self._panel.change(what, change)

        choices = {"up": ("Move up", (-1,)), "down": ("Move down", (1,)), "copy": ("Duplicate rule", (0, 1))}
        for symbol, (text, places) in (*choices.items(), ("delete", ("Delete rule", ()))):
            action(menu, text, partial(rearrange, text, places), "", symbol)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(BRICK_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        source = rules.Spot(*json.loads(unpacked(BRICK_MIME, event.mimeData())[0]))
        above = sum(self._port(card, False).y() < event.position().y() for card in self.bricks[source.family])
        target = rules.Spot(self._number, source.family, above)
        copy = event.dropAction() == Qt.DropAction.CopyAction
        event.accept()
        self._panel.opened = set()
        self._panel.change("Rewire", partial(rules.rewired, source=source, target=target, copy=copy))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self.update()
        return False

    def _port(self, card: QWidget, is_right: bool) -> QPointF:
        return card.mapTo(self, QPointF(card.width() if is_right else 0, PORT_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        (hub,) = self.bricks["controller"]
        wires = [(card, hub, card) for card in self.bricks["sensors"]]
        wires += [(hub, card, card) for card in self.bricks["actuators"]]
        with smooth_painter(self) as painter:
            for left, right, owner in sorted(wires, key=lambda wire: wire[2].is_lit):
                start, end, bend = self._port(left, True), self._port(right, False), QPointF(24, 0)
                color = QColor(theme.GOOD if owner.is_lit else COLORS[owner.spot.family])
                path = QPainterPath(start)
                path.cubicTo(start + bend, end - bend, end)
                painter.strokePath(path, QPen(color, 2.6 if owner.is_lit else 1.5))
                painter.setBrush(color)
                for port in (start, end):
                    painter.drawEllipse(port, 4, 4)
