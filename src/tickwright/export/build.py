"""An export from start to finish."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tickwright.core.child import child_command
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.archive import archive_of, check_archive, pack
from tickwright.export.game_files import GameFiles, copy_game, list_game_files
from tickwright.export.imports import Import, find_imports, is_module_name
from tickwright.export.layout import GAME
from tickwright.export.needs import find_obstacles
from tickwright.export.output import check_output, install
from tickwright.export.processes import TRIAL, exit_on_signal, try_game
from tickwright.export.targets import THIS_SYSTEM, Order, Target, builder_for
from tickwright.export.web.build import check_for_web
from tickwright.folder.game_folder import (
    SETTINGS_FILE,
    find_folder,
    read_identity,
    read_input_profile,
    read_plugins,
    read_settings,
)

MAX_OBSTACLES_SHOWN = 30

_NO_ID = (
    "The game has no id or title, so a build made from another folder would not find its players' saves. "
    'Add "id": "%s" to config/game.json.'
)
_NOT_AS_SHIPPED = (
    "Nothing was exported, as the game does not start. If it does with 'tickwright run', "
    "it needs a file that is left out, which --keep takes in, or one that is outside its folder."
)


def export_game(
    folder: Path,
    output: Path | None,
    *,
    target: Target = THIS_SYSTEM,
    zipped: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
    dry_run: bool = False,
    say: Callable[[str], object] = logger.info,
) -> Path | None:
    """Build a game into `output` and return its program. On `TickwrightError` no export there was lost.

    `zipped` also packs it into `archive_of(output)`. An `output` that ends in .zip is the only thing made,
    and is returned. A dry run lists the files and tries the game,
    builds nothing and returns None. It needs no `output`.
    """
    if output is None and not dry_run:
        raise TickwrightError("Say where the export goes, as in --output dist.")
    output = output and output.resolve()
    try:
        folder = find_folder(folder)
        build = builder_for(target)
        settings = read_settings(folder)
        read_input_profile(folder, settings)
        plugins = read_plugins(folder)
        archive = archive_of(output) if output and (zipped or archive_of(output) == output) else None
        if archive is not None:
            check_archive(archive)
        if output is not None and output != archive:
            check_output(folder, output)
        _check_modules(folder, include)
        files = list_game_files(folder, output, exclude, keep)
        for line in files.listing():
            say(line)
        if not (identity := read_identity(folder)).is_named:
            say(_NO_ID % identity.id)
        imports = find_imports(folder, files.shipped)
        imports += [Import(name, (), str(folder / SETTINGS_FILE)) for name in plugins.names]
        for wanted in imports:
            if not wanted.is_optional and not wanted.is_installed:
                logger.warning(
                    "%s: %s is not installed, so it cannot be bundled.", wanted.place, wanted.package
                )

        if target == Target.WEB:
            check_for_web(files)

        with _work_folder() as (work, ignore_signals):
            say(f"Trying {settings.title} with only the files that will be shipped...")
            copy = work / "trial" / GAME
            copy_game(files, copy)
            _try_as_shipped(files, copy)
            if dry_run or output is None:
                return None

            copy_game(files, copy := work / "fresh" / GAME)  # the trial may have written files
            program = build(Order(settings.title, files, copy, imports, include, work, say))
            if archive is not None:
                say("Packing...")
                pack(program.parent, work / "packed.zip", "" if target == Target.WEB else program.stem)
            ignore_signals()
            if output != archive:
                install(program.parent, output)
            if archive is not None:
                _move(work / "packed.zip", archive)
        return output if output == archive else output / program.name
    except OSError as error:
        raise TickwrightError(f"{error.filename or output}: {error.strerror or error}.") from None


def outcome_of(program: Path | None, *, zipped: bool) -> Iterator[str]:
    """Yield the lines that say what has been made, given what `export_game` returned."""
    if program is None:
        yield "The game is ready to export."
        return
    is_archive = program == archive_of(program)
    if not is_archive:
        size = sum(file.lstat().st_size for file in program.parent.rglob("*") if not file.is_dir())
        yield f"Exported to {program.parent} ({size / 1e6:.0f} MB). Share the whole folder; the game is"
        yield f"  {program}"
    if is_archive or zipped:
        archive = program if is_archive else archive_of(program.parent)
        yield f"Packed into {archive} ({archive.stat().st_size / 1e6:.0f} MB)."


@contextlib.contextmanager
def _work_folder() -> Iterator[tuple[Path, Callable[[], None]]]:
    """Give a folder that goes however the export ends, and the function of `exit_on_signal`."""
    with (
        exit_on_signal() as ignore_signals,
        tempfile.TemporaryDirectory(prefix="tickwright-export-", ignore_cleanup_errors=True) as name,
    ):
        try:
            yield Path(name).resolve(), ignore_signals
        finally:
            ignore_signals()


def _move(file: Path, target: Path) -> None:
    """An earlier file stays whole until the new one is on the same disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".tickwright-", dir=target.parent) as beside:
        os.replace(shutil.move(file, beside), target)


def _check_modules(folder: Path, include: Sequence[str]) -> None:
    for name in include:
        if not is_module_name(name) or not Import(name).is_installed:
            hint = " A file of the game is taken in with --keep." if (folder / name).exists() else ""
            raise TickwrightError(f"--include {name}: no such module is installed.{hint}")


def _try_as_shipped(files: GameFiles, copy: Path) -> None:
    """Refuse a game that does not start from the shipped files, or that would break later."""
    obstacles = find_obstacles(files, copy)
    if len(obstacles) > MAX_OBSTACLES_SHOWN:
        obstacles[MAX_OBSTACLES_SHOWN:] = [f"There are {len(obstacles) - MAX_OBSTACLES_SHOWN:,} more."]
    refusal = "\n  ".join(["Nothing was exported, as the build would be broken.", *obstacles])
    try_game(child_command(TRIAL), copy, files.folder, refusal if obstacles else _NOT_AS_SHIPPED)
    if obstacles:
        raise TickwrightError(refusal)
