"""Cutting a concave polygon into convex outlines."""

import itertools
from collections.abc import Sequence

from tickwright.core.math import total
from tickwright.physics.convex import Convex, Point, edges, hull, turn

MAX_POINTS = 1024
_FLAT = 1e-9


def decompose(points: Sequence[Point]) -> list[Convex]:
    """Return convex outlines that cover a polygon of either winding; none if it has no area.

    Raises `ValueError` if its sides cross. pymunk's own decomposition is not used, because it aborts the
    process on such input.
    """
    if len(points) > MAX_POINTS:
        raise ValueError(f"A polygon can have at most {MAX_POINTS} points, not {len(points)}.")
    ring = _without_straight_corners(points)
    if len(ring) < 3:
        return []
    _refuse_crossings(ring)
    if total(turn(ring[0], a, b) for a, b in edges(ring)) < 0:
        ring.reverse()
    pieces = [ring] if _is_convex(ring) else _merged(_triangles(ring))
    return [Convex(hull(piece)) for piece in pieces]


def _without_straight_corners(points: Sequence[Point]) -> list[Point]:
    ring = list(points)
    index = kept = 0
    while len(ring) > 2 and kept < len(ring):
        index %= len(ring)
        if abs(turn(ring[index - 1], ring[index], ring[(index + 1) % len(ring)])) <= _FLAT:
            del ring[index]
            kept = 0
        else:
            index += 1
            kept += 1
    return ring


def _is_convex(ring: Sequence[Point]) -> bool:
    return all(turn(ring[i - 2], ring[i - 1], ring[i]) >= -_FLAT for i in range(len(ring)))


def _refuse_crossings(ring: list[Point]) -> None:
    sides = sorted((min(a, b), max(a, b)) for a, b in edges(ring))
    for index, (a, b) in enumerate(sides):
        for c, d in itertools.islice(sides, index + 1, None):
            if c[0] > b[0]:
                break
            if turn(a, b, c) * turn(a, b, d) < -_FLAT and turn(c, d, a) * turn(c, d, b) < -_FLAT:
                raise ValueError(f"A polygon's sides must not cross, but {a} to {b} crosses {c} to {d}.")


def _triangles(ring: list[Point]) -> list[list[Point]]:
    """Clip ears until nothing is left."""
    triangles = []
    index = refused = 0
    while len(ring) > 2:
        index %= len(ring)
        a, b, c = ring[index - 1], ring[index], ring[(index + 1) % len(ring)]
        area = turn(a, b, c)
        if abs(area) <= _FLAT or (area > 0 and not any(_inside(p, a, b, c) for p in ring)):
            if area > _FLAT:
                triangles.append([a, b, c])
            del ring[index]
            refused = 0
        elif (refused := refused + 1) > len(ring):
            raise ValueError("A polygon's outline must not cross or run over itself.")
        index += 1
    return triangles


def _inside(point: Point, a: Point, b: Point, c: Point) -> bool:
    return (
        turn(c, a, point) >= -_FLAT
        and turn(a, b, point) >= -_FLAT
        and turn(b, c, point) >= -_FLAT
        and point not in (a, b, c)
    )


def _merged(triangles: list[list[Point]]) -> list[list[Point]]:
    """Join neighbours wherever the result stays convex."""
    pieces: dict[int, list[Point]] = {}
    owners: dict[tuple[Point, Point], int] = {}
    for number, piece in enumerate(triangles):
        for a, b in list(edges(piece)):
            neighbour = pieces.get(owners.get((b, a), -1))
            if neighbour is None:
                continue
            mine, theirs = piece.index(b), neighbour.index(a)
            joined = (piece[mine:] + piece[:mine])[:-1] + (neighbour[theirs:] + neighbour[:theirs])[:-1]
            if _is_convex(joined):
                del pieces[owners[b, a]]
                piece = joined
        pieces[number] = piece
        owners.update(dict.fromkeys(edges(piece), number))
    return list(pieces.values())
