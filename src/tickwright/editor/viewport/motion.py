"""Particles and animations that run in the preview. What would end begins again after a pause."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from tickwright.assets.sheet import animation_named
from tickwright.assets.store import SceneAssets
from tickwright.graphics import Animator, ParticleEmitter
from tickwright.world.component import Component
from tickwright.world.entity import world_of

PAUSE = 0.5


class _Spray:
    def __init__(self, emitter: ParticleEmitter) -> None:
        self._emitter, self._is_stream = emitter, bool(emitter.emitting and emitter.rate)
        self.moves = self._is_stream or emitter.burst > 0
        self._life = max(emitter.lifetime) if isinstance(emitter.lifetime, tuple) else emitter.lifetime
        self._age = 0.0

    def start(self) -> None:
        self._emitter.emitting, self._age = self._is_stream, 0.0
        if self._emitter.burst:
            self._emitter.clear()
            self._emitter.emit(self._emitter.burst)

    def stop(self) -> None:
        self._emitter.emitting = False
        self._emitter.clear()

    def follow(self, seconds: float) -> bool:
        """Catch up with time that has passed, and return whether it looks different."""
        was_alive, self._age = self._age <= self._life, self._age + seconds
        if not self._is_stream and self._age >= self._life + PAUSE:
            self.start()
            return True
        return self._is_stream or was_alive


class _Clip:
    def __init__(self, animator: Animator) -> None:
        self._animator, self._speed, self._name = animator, animator.speed, animator.animation or ""
        sheet = world_of(animator.entity).resource(SceneAssets).sheet(animator.sheet)
        self.moves = (
            bool(self._name and self._speed) and len({*animation_named(sheet, self._name).frames}) > 1
        )
        self._frame, self._rest = animator.frame, 0.0

    def start(self) -> None:
        self._animator.speed, self._rest = self._speed, 0.0
        if self._name:
            self._animator.play(self._name, loop=self._animator.loop, restart=True)

    def stop(self) -> None:
        self.start()
        self._animator.speed = 0

    def follow(self, seconds: float) -> bool:
        if not self._animator.is_playing:
            self._rest += seconds
            if self._rest >= PAUSE:
                self.start()
        before, self._frame = self._frame, self._animator.frame
        return self._frame != before


class Motion:
    """Knows what can move in each entity. Only the chosen entities do, and the rest stand at their start."""

    def __init__(self) -> None:
        self._movers: dict[str, list[_Spray | _Clip]] = {}
        self.playing: dict[str, list[_Spray | _Clip]] = {}

    def put(self, id: str, components: Iterable[Component]) -> None:
        """Take an entity's components in the place of those that it had."""
        made = [
            _Spray(each) if isinstance(each, ParticleEmitter) else _Clip(each)
            for each in components
            if isinstance(each, ParticleEmitter | Animator)
        ]
        was_playing, movers = self.playing.pop(id, None), [each for each in made if each.moves]
        self._movers.pop(id, None)
        for each in made:
            if was_playing and each.moves:
                each.start()
            else:
                each.stop()
        if movers:
            self._movers[id] = movers
            self.playing |= {id: movers} if was_playing else {}

    @property
    def ids(self) -> Collection[str]:
        """The entities that can move."""
        return self._movers.keys()

    def play(self, ids: Collection[str]) -> bool:
        """Have these move and no others. Return whether that is a change."""
        changed = sorted(self.playing.keys() ^ set(ids))
        for id in changed:
            for each in self._movers[id]:
                (each.stop if id in self.playing else each.start)()
        self.playing = {id: self._movers[id] for id in ids}
        return bool(changed)

    def follow(self, seconds: float) -> bool:
        """Catch up with time that has passed, and return whether anything looks different."""
        return sum(each.follow(seconds) for movers in self.playing.values() for each in movers) > 0
