"""The names of collision layers, as the bits that Chipmunk filters by."""

from collections.abc import Iterable

MAX_LAYERS = 30
ALL = (1 << MAX_LAYERS) - 1
QUERY = 1 << 30
"""In every shape's mask, so that queries find shapes that collide with nothing."""
STATIC = 1 << 31
"""In the categories of shapes that do not move, so that a query can ask for only those."""


def to_layer(value: str, name: str) -> str:
    if not isinstance(value, str) or not value:
        raise TypeError(f"{name} must be a layer's name, such as 'enemy', not {value!r}.")
    return value


def to_mask(value: Iterable[str] | None, name: str) -> tuple[str, ...] | None:
    """Check a list of layers. `None` stands for all of them, and one name for a list of one."""
    if value is None:
        return None
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of layer names, or None for all, not {value!r}.")
    return tuple(sorted({to_layer(item, name) for item in ([value] if isinstance(value, str) else value)}))


class Layers:
    """Gives each name of one scene a bit on first use."""

    def __init__(self) -> None:
        self._bits = {"default": 1}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._bits)

    def bit(self, name: str) -> int:
        if name not in self._bits:
            if len(self._bits) == MAX_LAYERS:
                raise ValueError(f"A scene can have {MAX_LAYERS} collision layers; {name!r} is one too many.")
            self._bits[name] = 1 << len(self._bits)
        return self._bits[name]

    def mask(self, names: Iterable[str] | None) -> int:
        return ALL if names is None else sum(self.bit(name) for name in names)  # portable: whole

    def known(self, names: Iterable[str] | None) -> int:
        """Return the mask of a query, which gives no name a bit."""
        return ALL if names is None else sum(self._bits.get(name, 0) for name in names)  # portable: whole
