"""Handing the entities of a scene file, with the places of their bricks, to the check of bricks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from tickwright.analyzer.animations import Animations
from tickwright.analyzer.bricks import COLLIDERS, BrickOwner, Contents
from tickwright.analyzer.json_files import JsonFile
from tickwright.analyzer.report import Place
from tickwright.files.json_tree import Node
from tickwright.files.spelling import fold
from tickwright.logic.brick import Brick
from tickwright.logic.bricks import Bricks
from tickwright.logic.rule import Rule
from tickwright.physics import Walker
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.plan import Plan
from tickwright.scene_files.types import engine_types
from tickwright.world.declaration import traits_of


def brick_owners_in(
    opened: JsonFile, document: SceneDocument, plan: Plan, written: Mapping[str, Node], animations: Animations
) -> Iterator[BrickOwner]:
    """Yield each entity, with its prefab laid under it. `written` has the file's entities by id."""
    scene = None if len(document.entities) == 1 and not document.systems else opened.file
    instances = {entity.id for entity in document.walk() if entity.prefab}
    names = {fold(name): name for name in engine_types()}
    for node in plan.nodes:
        id = node.data.id.partition("/")[0]
        entity = written[id]
        parts = Contents({names.get(fold(each.type), each.type) for each in node.data.components})
        if any(
            names.get(fold(each.type)) in COLLIDERS for child in node.data.walk() for each in child.components
        ):
            parts.components.add("Collider")  # those of its children are part of its body
        bricks = next((part.values for part in node.parts if part.info.cls is Bricks), None)
        parts.properties.update((bricks or {}).get("properties") or ())
        parts.is_whole = bricks is not None or Bricks.__name__ not in parts.components
        for info, values, _ in node.parts:
            for key, asset in traits_of(info.cls).assets.items():
                if asset == "sheet" and isinstance(sheet := values.get(key), str) and info.field("animation"):
                    parts.sheets.add(sheet)
                    if found := _given(entity, "animation", values.get("animation")):
                        animations.want(found.string, [sheet], opened.place(found), at_once=True)
        walker = next((part.values for part in node.parts if part.info.cls is Walker), None)
        for key, name in (walker or {}).items():
            is_chosen = key.endswith("_animation") and key != f"{name}_animation"
            if is_chosen and parts.sheets and (found := _given(entity, fold(key), name)):
                animations.want(found.string, parts.sheets, opened.place(found))
        first = (bricks or {}).get("kept") or {}
        declared = (each for part in entity.items("components") if (each := part.get("kept")))
        kept = [
            (n.key, first[n.key], opened.place(n))
            for each in declared
            for n in each.children
            if n.key in first
        ]
        stands = _given(entity, "type", "Walker") if walker is not None else None
        rules = (bricks or {}).get("rules", ())
        lists = (each.items("rules") for each in entity.items("components") if id == node.data.id)
        listed = next(filter(None, lists), [])
        place_of = partial(_place_of, opened, entity, rules, listed if len(listed) == len(rules) else [])
        yield BrickOwner(
            node.data.name,
            parts,
            rules,
            place_of,
            scene,
            id in instances,
            kept,
            opened.place(stands) if stands else None,
        )


def _place_of(
    opened: JsonFile, entity: Node, rules: list[Rule], listed: list[Node], number: int, brick: Brick, key: str
) -> Place:
    if not listed:  # an instance has changed its prefab's rules
        found = _given(entity, key, type(brick).__name__ if key == "type" else getattr(brick, key))
        return opened.place(found or entity)
    rule, node = rules[number], listed[number]
    bricks = (*rule.sensors, *rule.actuators)
    pairs = zip(bricks, (*node.items("sensors"), *node.items("actuators")), strict=False)
    node = next((each for one, each in pairs if one is brick), node.get("controller") or node)
    return opened.place(node.get(key) or node)


def _given(entity: Node, key: str, value: object) -> Node | None:
    """Return where an entity's own text, without its children, gives a field a value."""
    parts = (*entity.items("components"), *entity.items("overrides")) if value else ()
    below = (each for part in parts for each in part.walk())
    return next((each for each in below if each.string == value and fold(each.key) == key), None)
