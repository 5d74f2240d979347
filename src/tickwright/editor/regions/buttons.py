"""Which fields of a component have a picker, and the buttons that open it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from tickwright.assets.cache import Cache
from tickwright.assets.image import Image
from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.editor.look.widgets import button
from tickwright.editor.model import parts
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.project import Project
from tickwright.editor.regions.picker import RegionPicker
from tickwright.fields.compound import AnyOf
from tickwright.fields.kinds import FilePath, Kind, Vector
from tickwright.fields.objects import FieldInfo
from tickwright.files.paths import locate
from tickwright.scene_files.model import SceneDocument
from tickwright.world.catalogue import TypeInfo

_CROP = "M7 2v15h15M2 7h15v15"


def _options(kind: Kind) -> Sequence[Kind]:
    return kind.options if isinstance(kind, AnyOf) else (kind,)


def picker_buttons(
    project: Project, ids: list[str | None], slot: parts.Slot, info: TypeInfo
) -> Iterator[tuple[str, QWidget]]:
    """Yield a field's name and its button. "icon_region" is a part of the image "icon", if there is one."""
    images = [
        field.name
        for field in info.fields
        if any(isinstance(each, FilePath) and each.asset == "image" for each in _options(field.type))
    ]
    for field in info.fields if images else ():
        is_rect = any(isinstance(each, Vector) and each.is_rect for each in _options(field.type))
        is_slicing = field.name == "image_border" and project.catalogue.base_of(info.name) == "Theme"
        if is_slicing or (is_rect and field.name.rpartition("_")[2] == "region"):
            own = [name for name in images if f"{name}_region" == field.name] or images
            made = button("Pick the borders..." if is_slicing else "Pick a region...", symbol=_CROP)
            made.clicked.connect(partial(_open, made, project, ids, slot, info, field, own))
            yield field.name, made


def _open(
    opener: QWidget,
    project: Project,
    ids: list[str | None],
    slot: parts.Slot,
    info: TypeInfo,
    field: FieldInfo,
    images: list[str],
    *_: object,
) -> None:
    session = project.session
    given = slot.fields_in(parts.shown(session.outline, ids[-1]))
    paths = (given.lookup(each.name, each.default) for each in info.fields if each.name in images)
    if not (path := next((each for each in paths if each and isinstance(each, str)), "")):
        return session.refused.emit(f"This {info.name} has no image to pick from. Choose one first.")
    try:
        image = Cache(project.folder).get(locate(project.folder, path), Image).value
    except TickwrightError as error:
        return session.refused.emit(str(error))
    old = None
    with contextlib.suppress(ConfigError):
        old = field.type.read(given.lookup(field.name, field.default), "")

    def change(outline: Outline, value: tuple[int, ...]) -> SceneDocument:
        present = [id for id in ids if id is None or id in outline.entities]
        return parts.set_fields(outline, present, slot, {field.name: value})

    is_slicing = field.name == "image_border"
    return RegionPicker(opener.window(), session, path, image, old, change, is_slicing=is_slicing).open()
