"""The columns for sprites' flashes and materials. A scene has them only once a sprite needs them."""

from __future__ import annotations

from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image
from tickwright.frame.packet import Sprites
from tickwright.graphics.material import Material
from tickwright.graphics.shadings import Shadings
from tickwright.graphics.style import Style
from tickwright.state.keepers import run_starts
from tickwright.state.kept import Saved, Stage, restores
from tickwright.world.column import Rows, gather
from tickwright.world.subsystem import Subsystem

_Number = TypeVar("_Number", bound=np.generic)

_SPARE_MATERIALS = 64


class SpriteEffects(Subsystem):
    """Flashes are sent apart from the looks, so that changing them composes no looks again."""

    def on_open(self) -> None:
        column = self._world.column
        self.flashes = column("sprite flash", np.float32)
        self.flash_colors = column("sprite flash color", np.uint8, (4,), 255)
        self.materials = column("sprite material", object)
        self._numbers = column("sprite material number", np.uint32, kept=False)
        """A cache of `materials`, by way of `_number_of`. It is made afresh before it is first published."""
        self._number_of: dict[Material, int] = {}
        self._most = -1
        """With more materials than this, those that no sprite has any more are dropped."""
        self._flashes_sent: NDArray[np.float32] | None = None
        self._colors_sent: NDArray[np.uint8] | None = None
        self._numbers_sent: NDArray[np.uint32] | None = None

    def on_close(self) -> None:
        self._number_of.clear()

    def write(self, rows: slice, style: Style) -> None:
        self.set_material(rows, style.material)
        self.flashes.array[rows] = style.flash
        self.flash_colors.array[rows] = style.flash_color

    def clear(self, row: int) -> None:
        self.set_material(slice(row, row + 1), None)
        self.flashes.array[row], self.flash_colors.array[row] = 0, 255

    def set_flash(self, row: int, flash: float) -> None:
        self.flashes.view[row] = flash
        self._flashes_sent = None

    def set_material(self, rows: slice, material: Material | None) -> None:
        if material is not None:
            self._world.subsystem(Shadings).load([material])
        self.materials.array[rows].fill(material)
        self._numbers.array[rows] = self._number(material)

    def add_to(self, item: Sprites, rows: Rows, has_changed: bool) -> None:
        """Complete the item of some rows. Unless `has_changed`, only flashes may differ from the last."""
        if len(self._number_of) > self._most:
            self._renumber()
            has_changed = True
        if has_changed:
            self._colors_sent = _sent(self.flash_colors.array, rows)
            self._numbers_sent = _sent(self._numbers.array, rows) if self._number_of else None
        if has_changed or self._flashes_sent is None or self.flashes not in self._world.untouched:
            self._flashes_sent = _sent(self.flashes.array, rows)
            self._world.untouched.add(self.flashes)
        item.flashes = self._flashes_sent
        item.flash_colors, item.material_numbers = self._colors_sent, self._numbers_sent
        if self._number_of:
            item.materials = tuple(map(self._world.subsystem(Shadings).of, self._number_of))

    def drop_unused(self) -> None:
        """Let go at once of a material that no sprite has, if it holds an image. Others can wait."""
        if self._number_of:
            used = self._world.used
            numbers = self._numbers.array[:used][self._world.archetype_ids.array[:used] != 0]
            is_unused = np.bincount(numbers, minlength=len(self._number_of) + 1)[1:] == 0
            unused = compress(self._number_of, is_unused.tolist())
            if any(isinstance(value, Image) for each in unused for value in each.uniforms.values()):
                self._renumber()

    def _number(self, material: Material | None) -> int:
        return 0 if material is None else self._number_of.setdefault(material, len(self._number_of) + 1)

    def _renumber(self) -> None:
        used = self._world.used
        materials = self.materials.array[:used]
        materials[self._world.archetype_ids.array[:used] == 0] = None
        self._number_of = {}
        self._numbers.array[:used] = [self._number(material) for material in materials.tolist()]
        self._most = 2 * len(self._number_of) + _SPARE_MATERIALS

    @restores(Stage.RESUME)
    def _resume(self, _saved: Saved) -> None:
        materials = self.materials.array[: self._world.used]
        for material in materials[run_starts(materials)].tolist():
            if not isinstance(material, Material | None):
                raise ValueError(f"a sprite's material cannot be {material!r:.60}")
            if material is not None:
                self._world.subsystem(Shadings).of(material)


def _sent(column: NDArray[_Number], rows: Rows) -> NDArray[_Number]:
    """Return a read-only copy of some rows, which crosses to the window only once."""
    copy = gather(column, rows).copy()
    copy.flags.writeable = False
    return copy
