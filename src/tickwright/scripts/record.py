"""What the engine knows about one script."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.routines.owner import Owner

if TYPE_CHECKING:
    from tickwright.scripts.runner import ScriptRunner
    from tickwright.scripts.schedule import Run
    from tickwright.scripts.script import Script

NEW, CREATED, STARTED, ENDING, ENDED = range(5)
FAILURES_TO_DISABLE = 3


class Record:
    """Kept apart from the script, whose attribute names are the game's to choose."""

    __slots__ = (
        "failures",
        "first_span",
        "first_step",
        "is_active",
        "is_broken",
        "number",
        "owner",
        "period",
        "places",
        "runner",
        "script",
        "stage",
        "unfinished",
    )

    def __init__(self, script: Script, runner: ScriptRunner, number: int) -> None:
        self.script = script
        self.runner = runner
        self.number = number
        self.stage = NEW
        self.is_active = False
        """Between `on_enable` and `on_disable`."""
        self.period = 1
        self.first_step = 0
        """The scene's step at which `fixed_update` first runs with this period."""
        self.first_span = 1
        """How many steps of input that first run covers."""
        self.places: dict[str, tuple[Run, int]] | None = None
        self.failures: dict[str, tuple[int, int]] | None = None
        """For each failing method: how many times running, and in which pass it last did."""
        self.is_broken = False
        """It is disabled because it kept failing, not because the game said so."""
        self.unfinished: tuple[str, ...] = ()
        """Those of `on_create` and `on_start` that failed."""
        self.owner: Owner | None = None

    def close(self) -> None:
        """Cancel what the script started, and part from it, so that neither waits for the collector."""
        if self.owner is not None:
            self.owner.close()
        self.stage = ENDED
        self.script._script_record = None
