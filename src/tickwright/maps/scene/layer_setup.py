"""Which of a map's layers are solid, and where each is drawn."""

from __future__ import annotations

from collections.abc import Sequence

from tickwright.core.errors import AssetError, suggest
from tickwright.maps.prepared.map import PreparedLayer, PreparedMap

LAYER_GAP = 10


def with_solid(prepared: PreparedMap, names: Sequence[str]) -> list[PreparedLayer]:
    """Return a map's layers, with those made solid that are named. Of IntGrid values, only the named are."""
    names = [str(name) for name in names]  # an IntGrid value may be given as its number
    layers, known = [], []
    for layer in prepared.layers:
        data, values = layer.data, dict(layer.data.value_ids or {})
        values |= {f"{data.name}/{name}": ids for name, ids in values.items()}
        known += [data.name, data.path, *values]
        if data.name in names or data.path in names:
            layers.append(layer.made_solid())
        elif any(name in values for name in names):
            layers.append(layer.made_solid({value + 1 for name in names for value in values.get(name, ())}))
        else:
            layers.append(layer)
    for name in names:
        if name not in known:
            what = "layer" if prepared.data.level is None else "layer or IntGrid value"
            hint = suggest(name, known)
            raise AssetError(f"{prepared.name}: there is no {what} {name!r} to make solid.{hint}")
    return layers


def draw_layers(layers: Sequence[PreparedLayer]) -> list[int]:
    """Return each layer's `draw_layer`: its own if it has one, or else a gap away from its neighbour's."""
    named = [layer.options.get("drawlayer") for layer in layers]
    first = next((index for index, number in enumerate(named) if number is not None), len(layers))
    number = int(named[first] or 0) if first < len(layers) else 0
    numbers = [number - LAYER_GAP * (first - index) for index in range(first)]
    for own in named[first:]:
        number = number + LAYER_GAP if own is None else int(own)
        numbers.append(number)
    return numbers
