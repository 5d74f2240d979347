"""Which entries of an Aseprite export make each frame, and which frames each tag shows.

Aseprite writes a tag's range in the sprite's own frame numbers, even if the export leaves frames out or
repeats them. So the entries' names are needed to tell which frame each entry is.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from tickwright.assets.frame_names import Label, read_label
from tickwright.assets.sheet_fields import SheetObject
from tickwright.files.spelling import fold

MAX_SHOWN_FRAMES = 1_000_000

_LAST_FRAME = 65_535
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")

_Places = dict[int, int]
"""Indices in the sheet, by frame numbers of the sprite."""


class Timeline(NamedTuple):
    stacks: list[list[int]]
    """For each frame of the sheet, the entries that make it, lowest layer first."""
    animations: dict[str, tuple[list[int], bool]]
    """For each tag that has frames in the sheet, their order and whether it loops."""
    places: list[tuple[int, int]]
    """Pairs of a frame's number in the sprite and its index in the sheet, in order."""

    def first_from(self, number: int) -> int | None:
        """Return the index in the sheet of the sprite's frame `number`, or else of the next that it has."""
        at = bisect_left(self.places, (number, 0))
        return self.places[at][1] if at < len(self.places) else None


def read_timeline(names: list[str], meta: SheetObject) -> Timeline:
    """Tell the frames and the animations of a sheet whose entries have these names."""
    tags, tag_fields = _read_tags(meta)
    layers = {layer.text("name"): layer for layer in meta.objects("layers", "layer")}
    is_aseprite = _is_from_aseprite(meta)
    try:
        cels = [read_label(name, tags, layers, is_aseprite) for name in names]
    except ValueError as error:
        raise meta.source.error(str(error)) from None
    stacks = _stacks(cels, meta)
    labels = [cels[stack[0]] for stack in stacks]
    if by_tag := _by_tag_names(labels, tags):
        places = {number: index for shown in by_tag.values() for number, index in shown.items()}
    else:
        places = _by_numbers(labels, tags, meta)
        by_tag = dict.fromkeys(tags, places)
    if len(stacks) < len(cels):
        numbers = {index: number for shown in (places, *by_tag.values()) for number, index in shown.items()}
        _sort_layers(stacks, cels, layers, numbers)

    animations = {}
    for name, shown in by_tag.items():
        if frames := [shown[number] for number in tags[name] if number in shown]:
            repeat = _repeat(tag_fields[name])
            direction = tag_fields[name].choice("direction", DIRECTIONS)
            animations[name] = (in_playing_order(direction, frames, repeat), not repeat)
    return Timeline(stacks, animations, sorted(places.items()))


def _read_tags(meta: SheetObject) -> tuple[dict[str, range], dict[str, SheetObject]]:
    """Return each tag's frames in the sprite, and its fields. Of two with one name, the first counts."""
    tags: dict[str, range] = {}
    tag_fields: dict[str, SheetObject] = {}
    room = MAX_SHOWN_FRAMES
    for tag in meta.objects("frameTags", "tag"):
        name = tag.text("name", None)
        tag.where = f"tag {name!r}"
        first = tag.integer("from", None, 0, _LAST_FRAME)
        frames = range(first, tag.integer("to", None, first, _LAST_FRAME) + 1)
        room -= len(frames) * (_repeat(tag) or 2)
        if room < 0:
            raise tag.source.error(f"its tags, with repeats, show more than {MAX_SHOWN_FRAMES:,} frames")
        tags.setdefault(name, frames)
        tag_fields.setdefault(name, tag)
    return tags, tag_fields


def _repeat(tag: SheetObject) -> int:
    return tag.integer("repeat", 0, 0, 65_535)


def _stacks(cels: list[Label], meta: SheetObject) -> list[list[int]]:
    """Gather the entries that are layers of one frame. Without Split Layers each is a frame."""
    layers = {cel.layer for cel in cels}
    if None in layers or len(layers) < 2:
        return [[index] for index in range(len(cels))]
    runs: dict[tuple[str, str | None], dict[int, dict[str | None, int]]] = {}
    for index, cel in enumerate(cels):
        stack = runs.setdefault((cel.title, cel.tag), {}).setdefault(cel.number or 0, {})
        if stack.setdefault(cel.layer, index) != index:
            raise meta.source.error(
                f"its layers are split, and the names do not tell the frames of {cel.layer!r} apart. "
                "Give each layer a name of its own, and keep {frame} in the export's Item Filename"
            )
    return [list(run[number].values()) for run in runs.values() for number in sorted(run)]


def _sort_layers(
    stacks: list[list[int]], cels: list[Label], layers: dict[str, SheetObject], numbers: dict[int, int]
) -> None:
    """Put each stack in the order of the sprite's layers, in which a cel's z-index moves it up or down."""
    heights = {name: height for height, name in enumerate(layers)}
    moves = {
        (name, cel.integer("frame", None, 0, _LAST_FRAME)): cel.integer("zIndex", 0, -(2**15), 2**15)
        for name, layer in layers.items()
        for cel in layer.objects("cels", f"layer {name!r}, cel")
    }
    for index, stack in enumerate(stacks):
        by_name = {cels[entry].layer or "": entry for entry in stack}
        if not by_name.keys() <= layers.keys():
            continue  # the export lists no layers, and its own order is theirs
        move = {name: moves.get((name, numbers.get(index, -1)), 0) for name in by_name}
        names = [name for *_, name in sorted((heights[name] + z, z, name) for name, z in move.items())]
        stack[:] = [by_name[name] for name in names]
        for name in names[1:]:
            if fold(mode := layers[name].text("blendMode", "normal")) != "normal":
                raise layers[name].source.error(
                    f"its layers are split, and {name!r} has the blend mode {mode!r}, which only Aseprite "
                    "can put together. Export it without Split Layers"
                )


def _by_tag_names(labels: list[Label], tags: dict[str, range]) -> dict[str, _Places]:
    """Return the frames of each tag that was exported, or nothing if the names' tags do not decide it."""
    named = [
        (index, label, label.tag) for index, label in enumerate(labels) if label.tag and label.tag in tags
    ]
    is_in_place = all(
        not label.is_aseprite or (index in tags[tag] and not label.has_usual_tag)
        for index, label, tag in named
    )
    if is_in_place and _frames_tagged(tags) <= len(labels):
        return {}
    titles: dict[str, str] = {}
    own: dict[str, _Places] = {}
    for index, label, tag in named:
        if titles.setdefault(tag, label.title) == label.title:
            frames = own.setdefault(tag, {})
            frames.setdefault(len(frames) if label.number is None else label.number, index)
    sprites: dict[str, _Places] = {title: {} for title in titles.values()}
    for tag, frames in own.items():
        # A name counts from the start of its tag or of the sprite, from 0 or from 1.
        span, low, high = tags[tag], min(frames), max(frames)
        shifts = [n for n in (span.start, 0, span.start - 1, -1) if low + n in span and high + n in span]
        if not shifts:
            return {}  # the word in the names is the sprite's title, say, and no tag
        own[tag] = {number + shifts[0]: index for number, index in frames.items()}
        sprites[titles[tag]].update(own[tag])
    exported = {number for tag in own for number in tags[tag]} if len(sprites) == 1 else set()
    shown = {}
    for tag, span in tags.items():
        if tag in own or exported.issuperset(span):  # a tag that lies inside another came along with it
            sprite = sprites[titles[tag]] if tag in own else next(iter(sprites.values()))
            shown[tag] = {number: sprite[number] for number in span if number in sprite} | own.get(tag, {})
    return shown


def _by_numbers(labels: list[Label], tags: dict[str, range], meta: SheetObject) -> _Places:
    """Return the sprite's frames by the numbers in their names, or by their places if none is left out."""
    count = len(labels)
    places = {label.number: index for index, label in enumerate(labels) if label.number is not None}
    titles = Counter(label.title for label in labels)
    is_usual = all(label.has_usual_number and not label.has_usual_tag for label in labels)
    if len(titles) == 1 and len(places) == count:
        if _numbers_show_gaps(sorted(places), tags, meta, is_usual, labels[0].is_aseprite):
            return places
    elif is_usual and len(titles) > 1 and 0 < _frames_tagged(tags) <= max(titles.values()):
        raise meta.source.error(
            "it holds several sprites, and does not tell which of them each tag belongs to. "
            "Export it with Split Tags, or each sprite to a sheet of its own"
        )
    for name, tag in tags.items():
        if tag.stop > count:
            raise meta.source.error(
                f"'to' of tag {name!r} must be a number from 0 to {count - 1}, not {tag[-1]}. If the export "
                "left frames out, the names of the others do not tell which. Export all frames without "
                "Ignore Empty, or put #{tag} {tagframe} in the Item Filename"
            )
    return {index: index for index in range(count)}


def _numbers_show_gaps(
    numbers: list[int], tags: dict[str, range], meta: SheetObject, is_usual: bool, is_aseprite: bool
) -> bool:
    """Tell whether the numbers in the names show that frames were left out, and which."""
    count, tagged, first, last = len(numbers), _frames_tagged(tags), numbers[0], numbers[-1]
    has_gaps = last - first >= count
    if tagged <= count:  # the tags fit the sheet as it is
        if tagged == count and str(meta.get("version")).startswith("1.2."):
            return False  # some releases of 1.2 move the tags past empty frames themselves
        counts_from_one = first == 1 and tagged == count
        lacks_first = is_usual and 0 < first < tagged and not counts_from_one
        return is_aseprite and (has_gaps or lacks_first)
    spans_the_tags = last >= tagged - 1
    is_one_tag = first > 0 and range(first, last + 1) in tags.values()
    # An export of chosen frames numbers them from 0 again, and so looks like one that only lacks its last
    # frames. It is taken for that if it reaches into every tag and is as long as none.
    lacks_last = _is_from_aseprite(meta) and all(t.start <= last and len(t) != count for t in tags.values())
    return spans_the_tags or is_one_tag or (is_usual and (has_gaps or first > 0 or lacks_last))


def _is_from_aseprite(meta: SheetObject) -> bool:
    return any(app in str(meta.get("app")).lower() for app in ("aseprite", "libresprite"))


def _frames_tagged(tags: dict[str, range]) -> int:
    """Return how many frames the sprite has at least."""
    return max((tag.stop for tag in tags.values()), default=0)


def in_playing_order(direction: str, frames: list[int], repeat: int) -> list[int]:
    """Return one cycle of a tag, or all of its passes. As in Aseprite, each way of a ping-pong is a pass."""
    if direction.endswith("reverse"):
        frames.reverse()
    if not direction.startswith("pingpong") or len(frames) == 1:
        return frames * max(repeat, 1)
    if not repeat:
        return frames + frames[-2:0:-1]
    order = frames[:1]
    for _ in range(repeat):
        order += frames[1:]
        frames.reverse()
    return order
