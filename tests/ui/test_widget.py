"""A real game inside a Qt application."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

import tickwright as tw
from tickwright.ui import GameWidget

PATIENCE = 30_000


class Lamp(tw.Script):
    def on_start(self):
        self.thread = threading.current_thread()

    def update(self):
        if self.input.was_pressed(tw.Key.G):
            self.entity.get(tw.Sprite).color = "#00ff00"
        if self.input.was_pressed(tw.Key.ESCAPE):
            self.game.quit()

    def on_destroy(self):
        self.destroyed = True


def embed(parent=None):
    game, lamp = tw.Game(tw.Settings(renderer="cpu", view=tw.View(80, 60))), Lamp()
    game.scene.spawn(tw.Sprite(size=(20, 20), color="#ff0000"), lamp, position=(40, 30))
    widget = GameWidget(game, parent, mute=True)
    widget.resize(800, 600)
    return widget, lamp


def wait_for_middle(qtbot, widget, color):
    qtbot.waitUntil(lambda: widget.grab().toImage().pixelColor(400, 300).name() == color, timeout=PATIENCE)


def engine_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("tickwright")}


def test_it_plays_on_its_own_threads_and_leaves_none(qtbot):
    before = engine_threads()
    widget, lamp = embed()
    qtbot.addWidget(widget)
    widget.show()
    wait_for_middle(qtbot, widget, "#ff0000")
    assert lamp.thread is not threading.main_thread()
    assert not widget.game.is_game_thread
    qtbot.keyClick(widget.focusProxy(), Qt.Key.Key_G)
    wait_for_middle(qtbot, widget, "#00ff00")
    with qtbot.waitSignal(widget.finished, timeout=PATIENCE):
        qtbot.keyClick(widget.focusProxy(), Qt.Key.Key_Escape)
    assert lamp.destroyed
    assert widget.error is None
    assert widget.isVisible()
    assert engine_threads() <= before


def test_tiny_sizes_and_deleting_the_parent(qtbot, caplog):
    before = engine_threads()
    parent = QWidget()
    widget, lamp = embed(parent)
    parent.show()
    wait_for_middle(qtbot, widget, "#ff0000")
    first = widget.grab().toImage()
    surface = widget._view.surface
    for size in ((0, 0), (800, 0), (1, 1), (800, 600)):
        widget.resize(*size)
        for _ in range(2):
            qtbot.waitUntil(widget.game.invoke_async(int).done, timeout=PATIENCE)
        if all(size):
            qtbot.waitUntil(lambda size=size: surface.picture.size().toTuple() == size, timeout=PATIENCE)
    assert widget.grab().toImage() == first
    delete(parent)
    assert lamp.destroyed
    assert engine_threads() <= before
    assert caplog.text == ""


def test_stopping_before_it_is_shown_closes_the_game(qtbot):
    widget, _ = embed()
    qtbot.addWidget(widget)
    widget.stop()
    widget.show()
    with pytest.raises(tw.GameClosedError):
        widget.game.tick(0)


def test_a_missing_folder_is_refused(qapp, tmp_path):
    with pytest.raises(tw.ConfigError, match="absent"):
        GameWidget(tmp_path / "absent")


class Counter(tw.Script):
    def on_start(self):
        self.plays = self.game.storage.load("plays", 0) + 1
        self.game.storage.save("plays", self.plays)
        self.game.quit()


def count_a_play(qtbot, game):
    game.scene.spawn(counter := Counter())
    qtbot.addWidget(widget := GameWidget(game, mute=True))
    with qtbot.waitSignal(widget.finished, timeout=PATIENCE):
        widget.show()
    return counter.plays


@pytest.mark.parametrize("naming", [{}, {"id": "embedded"}, {"title": "Embedded too"}])
def test_a_game_that_the_application_built_keeps_its_saves(qtbot, caplog, naming, tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    settings = tw.Settings(renderer="cpu", **naming)
    assert [count_a_play(qtbot, tw.Game(settings)) for _ in range(2)] == [1, 2]

    early = tw.Game(settings)
    early.storage.load("plays")
    assert count_a_play(qtbot, early) == 1
    assert "saves are not kept" in caplog.text
    assert count_a_play(qtbot, tw.Game(settings)) == 3
