"""The widgets of a scene, as game code sees them."""

from __future__ import annotations

from functools import partial
from typing import Any

from tickwright.assets.store import SceneAssets
from tickwright.audio.audio import Audio
from tickwright.audio.sound import Sound
from tickwright.core.errors import ConfigError
from tickwright.core.sealed import Sealed
from tickwright.graphics.frame import Frame, packet_of
from tickwright.graphics.presenter import Presenter
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui.containers import Panel, Row
from tickwright.gui.controls import Button
from tickwright.gui.displays import Label
from tickwright.gui.kept import TreeRecord, describe, put_back, set_aside
from tickwright.gui.router import Router
from tickwright.gui.theme import Theme
from tickwright.gui.tree import Services, Tree
from tickwright.gui.widget import W, Widget
from tickwright.input.input import action_of
from tickwright.routines.task import Task
from tickwright.routines.waits import wait_until
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.subsystem import Subsystem


class Gui(Subsystem, Sealed):
    """The widgets of one scene. It is `scene.gui`.

    They are drawn over all else in the scene, and get the input before its scripts, also while the game is
    paused. Those of a suspended scene are only drawn.
    """

    declared_state = (
        State("gui", "_state", clock="frames", has_entries=True, kept=False),
        Kept("tree", "_record", TreeRecord),
    )

    def on_open(self) -> None:
        world, scene = self._world, self.scene
        assets, self._presenter = world.resource(SceneAssets), world.resource(Presenter)
        services = Services(
            world.access,
            world.faults,
            world.resource(Typesetter),
            viewport=lambda: self._presenter.viewport,
            image=assets.image,
            load_sound=lambda path: assets.use(path, Sound),
            play_sound=world.resource(Audio).play,
            start_routine=scene.start_routine,
        )
        self._tree = Tree(world.resource(Router), services)
        self._state = self._tree.state.entries

    def add(self, widget: W) -> W:
        """Put a widget on the screen, at its `anchor`, and return it."""
        self._world.verify_open("Adding a widget")
        return self._tree.screen.add(widget)

    def find(self, name: str) -> Widget | None:
        """Return a widget of this name, or None. One that shows comes before one that is hidden."""
        return self._tree.screen.find(name)

    def clear(self) -> None:
        """Remove every widget."""
        self._tree.screen.clear()

    @property
    def widgets(self) -> tuple[Widget, ...]:
        """The widgets that are directly on the screen, oldest first."""
        return self._tree.screen.children

    @property
    def focused(self) -> Widget | None:
        """The widget that keys and gamepads work. None leaves them to the game, unless a widget is modal."""
        return self._tree.focus.settled()

    @focused.setter
    def focused(self, widget: Widget | None) -> None:
        if widget is not None and getattr(widget, "_tree", None) is not self._tree:
            raise ValueError(f"{widget!r:.60} is not one of this scene's widgets")
        self._tree.focus.request(widget)

    @property
    def dialog(self) -> Widget | None:
        """The modal widget that is in front, or None."""
        self._tree.focus.settled()
        return self._tree.focus.modal

    @property
    def hovered(self) -> Widget | None:
        """The control, panel or list that is under the pointer."""
        return self._tree.hovered

    @property
    def theme(self) -> Theme:
        """The theme of all its widgets. Change its fields, or set another."""
        screen = self._tree.screen
        if screen.theme is None:
            screen._field("theme").store(screen, Theme())
        assert screen.theme is not None
        return screen.theme

    @theme.setter
    def theme(self, theme: Theme) -> None:
        self._tree.screen.theme = theme

    def open(self, widget: Widget) -> Task[Any]:
        """Add a widget as a modal dialog. Awaiting this gives what `close` is given.

        Going back closes it with None, unless it has an `on_back`.
        """
        self.add(widget).modal = True
        outcome = self._tree.outcomes[widget] = []
        return self.scene.start_routine(self._outcome(widget, outcome))

    def close(self, result: object = None) -> None:
        """Remove the dialog that is in front, or hide it if it is a modal widget that was not opened."""
        if (dialog := self.dialog) is not None:
            self._tree.close(dialog, result)

    def close_all(self) -> None:
        """Close every dialog, from the front one back."""
        while self.dialog is not None:
            self.close()

    def use_actions(self, *, move: str = "", press: str = "", back: str = "") -> None:
        """Let the keys and buttons of the game's own actions work its widgets too. `move` is a vector."""
        given = {role: name for role, name in (("move", move), ("press", press), ("back", back)) if name}
        for role, name in given.items():
            kind = "vector" if role == "move" else "button"
            if action_of(self._tree.router.input, name).kind != kind:
                raise ConfigError(f"{role} takes an action of the kind {kind!r}, which {name!r} is not.")
        self._tree.actions = given

    def ask(self, question: str, *answers: str) -> Task[str | None]:
        """Open a dialog with a button for each answer, named after it. Gives the one chosen, or None."""
        buttons = [Button(each, partial(self.close, each), name=each, grow=1) for each in answers or ("OK",)]
        return self.open(
            Panel(Label(question, width="22em" if len(question) > 45 else None), Row(*buttons), gap="0.9em")
        )

    async def _outcome(self, widget: Widget, outcome: list[object]) -> object:
        await wait_until(lambda: self._tree.outcomes.get(widget) is not outcome)
        return outcome[0] if outcome else None

    def on_animate(self) -> None:
        tree = self._tree
        if tree not in tree.router.running:
            tree.router.is_busy = True
        if tree.attached.widgets:
            tree.attached.follow()
        if tree.following:
            tree.follow_functions()
        # The focus is noted only here, so that a test which asks for it between frames changes no hash.
        if tree.focus.is_stale or tree.focus.widget is not tree.state.focused:
            tree.state.note_focus(tree.focus.settled())
        if tree.state.polled:
            tree.state.poll()

    def on_draw(self, frame: Frame) -> None:
        tree = self._tree
        if not self._presenter.is_seen:
            tree.focus.settled()  # as painting would
            return
        is_current = tree.viewport is self._presenter.viewport and tree.revision == tree.typesetter.revision
        packet_of(frame).groups = tree.groups if is_current and tree.groups is not None else tree.paint()

    def on_suspend(self) -> None:
        self._tree.router.is_busy = True

    def on_close(self) -> None:
        self.clear()

    def _set_aside(self) -> None:
        set_aside(self._tree)

    @property
    def _record(self) -> TreeRecord:
        return describe(self._tree)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        put_back(self._tree, saved["_record"])


def tree_of(gui: Gui) -> Tree:
    """Return the inside of a scene's widgets, for the frame and for tools."""
    return gui._tree
