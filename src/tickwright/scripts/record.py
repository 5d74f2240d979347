"""What the engine knows about one script."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tickwright.routines.owner import Owner

if TYPE_CHECKING:
    from tickwright.scripts.runner import ScriptRunner
    from tickwright.scripts.schedule import CallGroup
    from tickwright.scripts.script import Script

NEW, CREATED, STARTED, ENDING, ENDED = range(5)
FAILURES_TO_DISABLE = 3


@dataclass(slots=True, eq=False)
class ScriptRecord:
    """It is kept apart from the script, whose attribute names are the game's to choose."""

    script: Script
    runner: ScriptRunner
    number: int
    stage: int = NEW
    is_active: bool = False
    """Between `on_enable` and `on_disable`."""
    period: int = 1
    """`fixed_update` runs once in this many steps."""
    first_step: int = 0
    """The scene's step at which `fixed_update` first runs with this period."""
    first_span: int = 1
    """How many steps of input that first run covers."""
    places: dict[str, tuple[CallGroup, int]] | None = None
    """For each update method, where its call is in the schedule."""
    failures: dict[str, tuple[int, int]] | None = None
    """For each failing method: how many times running, and in which pass it last did."""
    is_broken: bool = False
    """It is disabled because it kept failing, not because the game said so."""
    unfinished: tuple[str, ...] = ()
    """Those of `on_create` and `on_start` that failed."""
    owner: Owner | None = None

    def close(self) -> None:
        """Cancel what the script started, and unlink the two, so that they are freed without a collection."""
        if self.owner is not None:
            self.owner.close()
        self.stage = ENDED
        self.script._script_record = None
