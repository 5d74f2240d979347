"""The inside of `game.capture` and `game.restore`."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import StateError, TickwrightError
from tickwright.game.states.capture import Capture, Root
from tickwright.game.states.classes import Classes
from tickwright.game.states.names import ClassFinder
from tickwright.game.states.reader import Reader
from tickwright.game.states.rehearsal import ConfinedCache, counterparts, verify_assets
from tickwright.game.states.restore import Restore, end_routines, set_aside
from tickwright.game.states.set_up import set_up_new_attributes
from tickwright.game.states.state import GameState, capture_of, state_of, text_of
from tickwright.state.layout import Layout
from tickwright.state.patches import Outline, Patch
from tickwright.state.snapshot import Group, Snapshot
from tickwright.world.component import Component, stored_fields_of

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime


class States:
    """A restore is checked when it is asked for. Game code's own is carried out when its frame ends."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._is_used_inside = False
        """Whether game code has captured or restored, and so may hold states."""
        self.forget_classes()

    def forget_classes(self) -> None:
        """Hear of a hot reload."""
        folder = self._runtime.folder
        self._classes = Classes(folder.plugins.names if folder else self._runtime.settings.plugins)

    def capture(self) -> GameState:
        self._is_used_inside |= self._runtime.inbox.is_game_code_running
        return state_of(Capture(self._runtime, self._classes))

    def restore(self, state: GameState, has_music: bool) -> None:
        runtime = self._runtime
        if not isinstance(state, GameState):
            hint = " Read data with tw.GameState.from_data first." if isinstance(state, dict) else ""
            raise TypeError(f"restore takes what capture gave, not {state!r:.60}.{hint}")
        is_inside = runtime.inbox.is_game_code_running
        self._is_used_inside |= is_inside
        with runtime.running_game_code():
            runtime.restoring = self._checked(state, has_music)
            if not is_inside:
                runtime.inbox.tap.restored(partial(text_of, state), has_music)

    def _checked(self, state: GameState, has_music: bool) -> Callable[[], None]:
        """Raise if a state cannot be restored, and else return what restores it."""
        capture = capture_of(state)
        if capture is None or capture.runtime is not self._runtime:
            data = json.loads(text_of(state))
            return partial(self._load, data, *self._rehearse(data), has_music)
        if capture.classes is not self._classes or capture.asset_reloads != self._runtime.assets.reloads:
            data = None
            with contextlib.suppress(StateError):  # what only memory can keep goes unrehearsed
                data = capture.data()
            if data is not None:
                self._rehearse(data, is_trusted=True)
        return partial(self._put_back, capture, has_music)

    def _put_back(self, capture: Capture, has_music: bool) -> None:
        is_stale = capture.classes is not self._classes
        adapt = partial(self._adapted, capture.classes.outlines) if is_stale else None
        restore = Restore(self._runtime, capture.snapshot, is_loaded=False, has_music=has_music)
        self._carry_out(restore, capture.snapshot, capture.classes.outlines if is_stale else {}, adapt)

    def _adapted(self, outlines: dict[type, Outline], group: Group) -> Group:
        """Fit objects that were captured before a hot reload to their class."""
        earlier, objects, copies = group
        assert isinstance(earlier, Layout)
        kind = earlier.kind
        if kind not in outlines:
            return group
        layout = self._classes.layout_of(kind)
        patch = Patch(
            kind, outlines[kind], migrates=not (issubclass(kind, Component) and stored_fields_of(kind))
        )
        fitted = []
        for copy in copies:
            fields = {
                earlier.names.get(key, key): item for key, item in copy.items() if earlier.is_field(key)
            }
            others = {key: item for key, item in copy.items() if not earlier.is_field(key)}
            fitted.append(others | layout.attributes_from(patch.apply(fields)))
        return Group(layout, objects, fitted)

    def _load(self, data: dict[str, Any], bound: dict[int, object], _assets: object, has_music: bool) -> None:
        reader = self._reader(data, self._runtime, bound, is_rehearsal=False)
        snapshot = reader.snapshot()
        restore = Restore(self._runtime, snapshot, is_loaded=True, has_music=has_music)
        for entry in reader.assets.entries:
            restore.later.append(partial(self._runtime.assets.keep, entry))
        self._carry_out(restore, snapshot, reader.outlines)

    def _carry_out(
        self,
        restore: Restore,
        snapshot: Snapshot,
        outlines: dict[type, Outline],
        adapt: Callable[[Group], Group] | None = None,
    ) -> None:
        runtime = self._runtime
        end_routines(runtime)
        give_back = snapshot.states_held() if self._is_used_inside else None
        restore.run(adapt)
        if give_back:
            give_back()
        runtime.restores += 1
        was_frame_code, runtime.clock.is_frame_code = runtime.clock.is_frame_code, False
        try:
            set_up_new_attributes(snapshot, outlines, runtime.faults)
            for service in list(runtime.services.all.values()):
                if callable(getattr(type(service), "on_restore", None)):
                    runtime.faults.call(service.on_restore)  # type: ignore[attr-defined]
            for runner in runtime.scenes.runners:
                runner.announce_restore()
            for call in restore.later:
                runtime.faults.call(call)
        finally:
            runtime.clock.is_frame_code = was_frame_code

    def _reader(
        self, data: dict[str, Any], runtime: Runtime, bound: dict[int, object], *, is_rehearsal: bool
    ) -> Reader:
        real = self._runtime
        in_use = {cls for world in real.open_worlds for each in world.archetypes.all for cls in each.types}
        finder = ClassFinder(
            self._classes, real.folder, in_use | set(self._classes.outlines) | {*real.services.all}
        )
        bound = {0: Root(runtime, self._classes)} | bound
        outside = Root(real, self._classes).outside
        return Reader(data, runtime, self._classes, finder, bound, outside, is_rehearsal=is_rehearsal)

    def _rehearse(
        self, data: dict[str, Any], *, is_trusted: bool = False
    ) -> tuple[dict[int, object], object]:
        """Restore data into a spare game. Return the real objects of its nodes, and what holds its assets."""
        spare = self._runtime.spare()
        cache = ConfinedCache(self._runtime.assets.cache)
        spare.assets.cache = self._runtime.assets.cache if is_trusted else cache  # type: ignore[assignment]
        try:
            reader = self._reader(data, spare, {}, is_rehearsal=True)
            Restore(spare, reader.snapshot(), is_loaded=True, has_music=True).run()
            if not is_trusted:
                verify_assets(spare.assets, reader.made.values())
            if cache.refused:
                raise cache.refused[0]
            numbers = {id(each): number for number, each in reader.made.items()}
            pairs = counterparts(spare, self._runtime)
            return {numbers[id(each)]: real for each, real in pairs if id(each) in numbers}, cache
        except Exception as error:
            is_worded = isinstance(error, ValueError | TickwrightError)
            cause = str(error) if is_worded else f"it is damaged ({type(error).__name__}: {error!s:.200})"
            raise StateError(f"Cannot restore the state: {cause.rstrip('.')}.") from error
        finally:
            with contextlib.suppress(Exception):  # half of a damaged state may be in it
                set_aside(spare, [])
