"""A copy of everything that can be reached from one object."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, compress, islice
from typing import Any, NamedTuple, TypeAlias

from tickwright.state.keepers import DEQUES, DICTS, LISTS, Keeper, dict_of, run_all
from tickwright.state.layout import Layout

Trail: TypeAlias = list[tuple[Any, Keeper, object]]
"""The way to a value: each object that holds the next, with its keeper and the key under which it does."""


class Unkeepable(Exception):
    """A value cannot be kept. Whoever catches this says where it is."""

    def __init__(self, value: object, cause: str) -> None:
        super().__init__(cause)
        self.value = value


class Timeless:
    """A saved state itself. No state holds one, and a restore leaves alone whatever does."""

    __slots__ = ()


class Group(NamedTuple):
    keeper: Keeper
    objects: list[Any]
    copies: list[Any]


class Snapshot:
    """The objects of a state in groups, each of one class, with a shallow copy of each."""

    def __init__(self) -> None:
        self.groups: list[Group] = []
        self.rare: list[Any] = []
        """The values that hold nothing, and of which only some can be written as data."""

    def take(
        self,
        root: object,
        keepers_of: Callable[[type], tuple[Keeper, ...] | None],
        chosen: Callable[[list[Any]], list[Any]],
        outside: list[object],
    ) -> None:
        """Copy all that `root` leads to, one level at a time. Raises `Unkeepable`.

        `keepers_of` gives None for the classes whose objects need no attention at all. `chosen` picks, from
        new objects of one class, those that belong to the state. Those in `outside` never do.
        """
        seen = {id(each): each for each in outside}
        wave, has_states = [root], False
        while wave:
            kinds = list(map(type, wave))
            wanted = {kind for kind in set(kinds) if keepers_of(kind) is not None}
            wave, known = list(compress(wave, map(wanted.__contains__, kinds))), len(seen)
            seen.update(zip(map(id, wave), wave, strict=True))
            new, by_kind = (
                list(islice(reversed(seen.values()), len(seen) - known))[::-1],
                defaultdict[type, list[Any]](list),
            )
            run_all(map(list.append, map(by_kind.__getitem__, map(type, new)), new))
            wave = []
            for kind, found in by_kind.items():
                if issubclass(kind, Timeless):
                    has_states = True
                elif objects := chosen(found):
                    if not (keepers := keepers_of(kind)):
                        self.rare += objects
                    for keeper in keepers or ():
                        self.groups.append(Group(keeper, objects, copies := keeper.read(objects)))
                        wave += keeper.inside(copies)
        if has_states:
            self._drop_states()

    def trail_to(self, value: object) -> Trail:
        """Return how the first object leads to a value."""
        holders: dict[int, tuple[Any, Keeper, object]] = {}
        for keeper, objects, copies in self.groups:
            for each, copy in zip(objects, copies, strict=True):
                for key, item in keeper.labelled(copy):
                    holders.setdefault(id(item), (each, keeper, key))
        root, trail = self.groups[0].objects[0], []
        while value is not root and (step := holders.pop(id(value), None)):
            trail.append(step)
            value = step[0]
        return trail[::-1]

    def states_held(self) -> Callable[[], None]:
        """Note the saved states that its objects hold now, and return a function that gives them back."""
        lists: list[tuple[Any, list[Any]]] = []
        entries: list[tuple[Any, object, object]] = []
        for keeper, objects, _copies in self.groups:
            if keeper in (LISTS, DEQUES):
                lists += [(each, list(each)) for each in _holding_states(objects, objects)]
            elif keeper is DICTS or (isinstance(keeper, Layout) and keeper.kind.__dictoffset__):
                dicts = objects if keeper is DICTS else list(map(dict_of, objects))
                for held in _holding_states(dicts, list(map(dict.values, dicts))):
                    entries += [(held, key, item) for key, item in held.items() if isinstance(item, Timeless)]

        def give_back() -> None:
            for each, items in lists:
                each.clear()
                each.extend(items)
            for held, key, item in entries:
                held[key] = item

        return give_back

    def _drop_states(self) -> None:
        for keeper, _objects, copies in self.groups:
            if keeper in (LISTS, DEQUES):
                for copy in _holding_states(copies, copies):
                    copy[:] = [item for item in copy if not isinstance(item, Timeless)]
            elif keeper is DICTS or isinstance(keeper, Layout):
                for copy in _holding_states(copies, list(map(dict.values, copies))):
                    copy.update({key: None for key, item in copy.items() if isinstance(item, Timeless)})


def _holding_states(holders: list[Any], contents: list[Any]) -> Iterator[Any]:
    kinds = set(Timeless.__subclasses__())
    if not kinds.isdisjoint(map(type, chain.from_iterable(contents))):
        yield from compress(holders, [not kinds.isdisjoint(map(type, values)) for values in contents])
