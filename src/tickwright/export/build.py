"""An export from start to finish."""

import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tickwright.core.child import CHILD_FLAG, child_command
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.freeze import PROGRAM, freeze, require_tools
from tickwright.export.game_files import GameFiles, copy_game, list_game_files
from tickwright.export.imports import Import, find_imports, is_module_name
from tickwright.export.layout import GAME, LICENSES, SUFFIX, program_name
from tickwright.export.licenses import find_parts, write_licenses
from tickwright.export.needs import find_obstacles
from tickwright.export.output import check_output, install
from tickwright.export.processes import exit_on_signal, run_helper
from tickwright.export.recipe import TRIAL, make_recipe
from tickwright.folder.game_folder import (
    SETTINGS_FILE,
    find_folder,
    read_identity,
    read_input_profile,
    read_plugins,
    read_settings,
)

TRIAL_SECONDS = 300
MAX_OBSTACLES_SHOWN = 30

_NO_ID = (
    "The game has no id or title, so a build made from another folder would not find its players' saves. "
    'Add "id": "%s" to config/game.json.'
)
_NOT_AS_SHIPPED = (
    "Nothing was exported, as the game does not start. If it does with 'tickwright run', "
    "it needs a file that is left out, which --keep takes in, or one that is outside its folder."
)
_NOT_AS_BUILT = (
    "Nothing was exported, as the build does not start. If a module is missing, name it with --include."
)


class GameFailedError(TickwrightError):
    """The game's own code failed when it was tried."""


def export_game(
    folder: Path,
    output: Path | None,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
    dry_run: bool = False,
    say: Callable[[str], object] = logger.info,
) -> Path | None:
    """Build a game into `output` and return its program. On `TickwrightError` no export there was lost.

    A dry run lists the files and tries the game, builds nothing and returns None. It needs no `output`.
    """
    if output is None and not dry_run:
        raise TickwrightError("Say where the export goes, as in --output dist.")
    output = output and output.resolve()
    try:
        folder = find_folder(folder)
        require_tools()
        settings = read_settings(folder)
        read_input_profile(folder, settings)
        plugins = read_plugins(folder)
        if output is not None:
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

        with _work_folder() as (work, ignore_signals):
            say(f"Trying {settings.title} with only the files that will be shipped...")
            copy = work / "trial" / GAME
            copy_game(files, copy)
            _try_as_shipped(files, copy)
            if dry_run or output is None:
                return None

            say("Bundling Python, the engine and the libraries, which takes a minute or so...")
            recipe = make_recipe(imports, include)
            if (copy / "icon.png").is_file():
                recipe.icon = str(copy / "icon.png")
            build, sources = freeze(recipe, imports, work)
            program = (build / (PROGRAM + SUFFIX)).rename(build / program_name(settings.title))

            say("Collecting licences...")
            _add_licenses(sources, settings.title, build)

            say("Trying the build...")
            _try([str(program), CHILD_FLAG, TRIAL], copy, folder, _NOT_AS_BUILT)
            copy_game(files, build / GAME)  # afresh, since the trials may have written files
            ignore_signals()
            install(build, output)
        return output / program.name
    except OSError as error:
        raise TickwrightError(f"{error.filename or output}: {error.strerror or error}.") from None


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
    _try(child_command(TRIAL), copy, files.folder, refusal if obstacles else _NOT_AS_SHIPPED)
    if obstacles:
        raise TickwrightError(refusal)


def _add_licenses(sources: Sequence[Path], title: str, build: Path) -> None:
    parts = find_parts(sources)
    write_licenses(parts, title, build / LICENSES)
    if unknown := [part.name for part in parts if not part.texts]:
        logger.warning("No licence was found for %s. Add what is due to %s/.", ", ".join(unknown), LICENSES)


def _try(command: list[str], copy: Path, folder: Path, advice: str) -> None:
    """Run the trial on a copy of the game. Messages name the author's own files."""
    try:
        status, log = run_helper([*command, str(copy)], copy.parent, {}, TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        raise GameFailedError(f"The game's first frame had not ended after {TRIAL_SECONDS} s.") from None
    if status:
        said = log.replace(str(copy), str(folder)).removeprefix("error: ")
        raise (TickwrightError if status == 2 else GameFailedError)(f"{said}\n{advice}".strip())
