"""The live tree and inspector in the editor, with a game in a process of its own."""

import json

from PySide6.QtCore import QPoint, Qt

from tickwright.editor.model import parts
from tickwright.editor.play.live.inspector import GONE
from tickwright.editor.play.live.mirror import RULES_STAY
from tickwright.editor.play.live.panels import NEXT_PLAY
from tickwright.scene_files.model import ComponentData

LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def line_of(live, field):
    return next((line for address, line in live.inspector.rows.items() if address.field == field), None)


def part(playing, name):
    return next(each for each in playing.values["components"] if each["type"] == name)


def type_in(playing, box, text, *, enter=True):
    box.setFocus()
    box.selectAll()
    playing.qtbot.keyClicks(box, text)
    if enter:
        playing.qtbot.keyClick(box, Qt.Key.Key_Return)


def click_row(playing, name):
    view = playing.mode.live.tree.view
    playing.wait(lambda: name in [row.name for row in view.seen])
    row = next(row for row in view.seen if row.name == name)
    playing.qtbot.mouseClick(view.viewport(), LEFT, pos=view.rect_of(row).center())
    playing.wait(lambda: playing.mode.live.inspector.title.text() == name)


def test_the_live_side_changes_the_play_and_the_scene_side_changes_both(playing):
    window, mode, qtbot, session = playing.window, playing.mode, playing.qtbot, playing.window.session
    window.resize(1300, 800)
    window.activateWindow()
    session.edit("Add", lambda outline: parts.add(outline, ["w"], ComponentData("Sprite")))
    session.save()
    playing.start()
    live = mode.live
    playing.wait(lambda: line_of(live, "pace") and window.isActiveWindow())
    assert live.tree.isVisible() and not window.tree.view.isEnabled()

    x, y = line_of(live, "position").field.axes
    type_in(playing, y.line, "12", enter=False)
    was = x.value
    playing.wait(lambda: x.value > was + 10)
    assert (y.line.text(), playing.values["position"][1]) == ("12", 0)
    qtbot.keyClicks(y.line, "0\r")
    playing.wait(lambda: playing.values["position"][1] == 120)
    assert playing.values["position"][0] > was + 10

    before = playing.pause()
    type_in(playing, line_of(live, "pace").field.line, "7")
    playing.run_to(before.frame + 1)
    after = mode.play.status
    assert (after.step, part(playing, "walker:Walker")["pace"]) == (before.step, 7)
    type_in(playing, line_of(live, "image").field.line, "nowhere.png")
    playing.wait(lambda: playing.said("nowhere.png", "warning") and not line_of(live, "image").field.value)
    line_of(live, "rotation").field.setFocus()
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Z, CTRL)
    playing.wait(lambda: part(playing, "walker:Walker")["pace"] == 1)
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Y, CTRL)
    playing.wait(lambda: line_of(live, "pace").field.value == 7)
    for widget in (live.tree.view, mode.panel.view):
        widget.setFocus()
        qtbot.keyClick(widget, Qt.Key.Key_Delete)

    window.show_panel(window.bricks)
    playing.wait(lambda: live.bricks.cards)
    live.bricks.form.rows["state"].field.commit("won")
    playing.wait(lambda: part(playing, "Bricks")["state"] == "won")
    live.bricks.cards[0].bricks["actuators"][0]._set("amount", 5)
    qtbot.keyPress(mode.panel.view, "s")
    playing.step()
    assert part(playing, "Bricks")["properties"] == {"n": 5}
    qtbot.keyRelease(mode.panel.view, "s")
    live.bricks.add_rule()
    assert playing.said(RULES_STAY)
    assert not session.is_dirty and len(session.history.done) == 1

    qtbot.mouseClick(line_of(live, "pace").reset, LEFT)
    assert session.outline.entities["w"].components[0].fields == {"pace": 7}
    session.undo()
    assert not session.is_dirty
    playing.wait(lambda: part(playing, "walker:Walker")["pace"] == 1)

    playing.tap("p")
    spawned = playing.step()
    click_row(playing, "coin")
    assert "spawned while playing" in live.inspector.place.text()
    type_in(playing, line_of(live, "rotation").field.line, "45")
    playing.run_to(spawned.frame + 1)
    assert not line_of(live, "rotation").reset.isVisible()

    assert playing.rewind(after.frame).state_hash == after.state_hash != before.state_hash
    playing.wait(lambda: live.inspector.state.text() == GONE)
    view = mode.panel.view
    playing.wait(lambda: "coin" not in [row.name for row in live.tree.view.seen])
    click_row(playing, "walker")
    type_in(playing, line_of(live, "position").field.axes[0].line, "60")
    playing.wait(lambda: live.picker.shapes and playing.values["position"][0] == 60)
    qtbot.mouseClick(view, LEFT, pos=view.rect().bottomRight() - QPoint(5, 5))
    playing.wait(lambda: live.tree.view.selected is None and not live.picker.shapes)
    area, settings = live.picker._picture(), view.surface.picture.size()
    at = QPoint(
        round(area.x() + 60 * area.width() / settings.width()),
        round(area.y() + 120 * area.height() / settings.height()),
    )
    qtbot.mouseClick(view, LEFT, pos=at)
    playing.wait(lambda: live.tree.view.selected == (0, 1) and live.picker.shapes)

    qtbot.mouseClick(live.switch.scene, LEFT)
    assert window.tree.view.isEnabled() and not live.inspector.isVisible()
    window.inspector.cards[1].form.rows["properties"].field.commit({"n": 0, "m": 5})
    window.bricks.cards[0].bricks["actuators"][0]._set("amount", 3)
    window.inspector.forms["entity"].rows["rotation"].field.commit(15)
    playing.wait(lambda: playing.values["rotation"] == 15)
    qtbot.keyPress(view, "s")
    playing.step()
    assert part(playing, "Bricks")["properties"] == {"n": 3, "m": 5}
    assert session.outline.entities["w"].rotation == 15 and not playing.said(NEXT_PLAY)
    window.inspector.add(window.project.catalogue.find("Light"))
    playing.wait(lambda: playing.said(NEXT_PLAY))
    mode.stop()
    assert window.inspector.widget().isEnabled() and not window.tree.contentsMargins().top()
    assert not playing.said("", "error") and not playing.said("rewind did not")


SPAWNER = """
import tickwright as tw

class Walker(tw.Script):
    def on_start(self):
        self.scene.spawn_prefab("prefabs/coin.json")
        self.game.scenes.add("second", "scenes/second.json")
"""


def test_a_play_has_the_unsaved_work_of_the_tabs_behind(playing):
    session, folder = playing.window.session, playing.folder
    (folder / "scripts/walker.py").write_text(SPAWNER)
    instance = {"id": "i", "prefab": "prefabs/coin.json"}
    body = [{"type": "CircleCollider", "radius": 2}, {"type": "Walker", "facing": "left"}]
    left = {"name": "left", "components": body, "children": [{"id": "s", "name": "sword"}]}
    (folder / "scenes/main.json").write_text(
        json.dumps({"entities": [{"id": "w", "components": [{"type": "walker:Walker"}]}, instance, left]})
    )
    session.reload()
    (folder / "prefabs/coin.json").write_text(json.dumps({"entities": [{"id": "c", "name": "coin"}]}))
    (folder / "scenes/second.json").write_text(json.dumps({"entities": [{"id": "d", "name": "door"}]}))
    for path, id, name in (("prefabs/coin.json", "c", "gem"), ("scenes/second.json", "d", "gate")):
        session.open(path)
        session.edit("Rename", lambda o, id=id, name=name: o.document.with_changes(id, name=name))
    (folder / "scenes/second.json").unlink()
    session.open("scenes/main.json")
    playing.start()
    view = playing.mode.live.tree.view

    def names():
        return [row.name for row in view.page.rows if row.depth and row.name != "left"]

    playing.wait(lambda: names() == ["Walker", "gem", "gem", "gate"])
    session.open("prefabs/coin.json")
    session.edit("Rename", lambda o: o.document.with_changes("c", name="ruby"))
    playing.wait(lambda: names() == ["Walker", "ruby", "gem", "gate"])
    assert "coin" in (folder / "prefabs/coin.json").read_text()

    session.open("scenes/main.json")
    session.select(["s"])
    (live := playing.mode.live).show_side(True)
    playing.wait(lambda: live.inspector.title.text() == "sword")
    line_of(live, "rotation").field.commit(20)
    line_of(live, "rotation").reset.click()
    assert session.outline.entities["s"].rotation == -20  # as it is when its Walker faces right
    assert not playing.said("", "error") and not playing.said("", "warning")
