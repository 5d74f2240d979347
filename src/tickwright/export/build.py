"""An export from start to finish."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.freeze import PROGRAM, absolute_import_path, freeze, require_tools
from tickwright.export.game_files import copy_game, list_game_files
from tickwright.export.imports import Import, find_imports, is_module_name
from tickwright.export.layout import GAME, LICENSES, SUFFIX, program_name
from tickwright.export.licenses import find_parts, write_licenses
from tickwright.export.output import check_output, install
from tickwright.export.recipe import make_recipe
from tickwright.game.folder import find_folder, read_input_profile, read_settings

TRIAL_SECONDS = 300


class GameFailedError(TickwrightError):
    """The game's own code failed when it was tried."""


def export_game(
    folder: Path,
    output: Path,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    say: Callable[[str], object] = logger.info,
) -> Path:
    """Build a game into `output` and return its program. On `TickwrightError` no export there was lost."""
    try:
        return _export(find_folder(folder), output.resolve(), include, exclude, say)
    except OSError as error:
        raise TickwrightError(f"{error.filename or output}: {error.strerror or error}.") from None


def _export(
    folder: Path, output: Path, include: Sequence[str], exclude: Sequence[str], say: Callable[[str], object]
) -> Path:
    require_tools()
    settings = read_settings(folder)
    read_input_profile(folder, settings)
    check_output(folder, output)
    for name in include:
        if not is_module_name(name) or not Import(name).is_installed:
            raise TickwrightError(f"--include {name}: no such module is installed.")
    files = list_game_files(folder, output, exclude)
    imports = find_imports(folder, files)
    for wanted in imports:
        if not wanted.is_optional and not wanted.is_installed:
            logger.warning("%s: %s is not installed, so it cannot be bundled.", wanted.place, wanted.package)

    with tempfile.TemporaryDirectory(prefix="tickwright-export-", ignore_cleanup_errors=True) as name:
        work = Path(name).resolve()
        say(f"Trying {settings.title} with only the files that will be shipped")
        copy = work / "trial" / GAME
        copy_game(folder, files, settings, copy)
        _try([sys.executable, "-P", "-m", "tickwright", "run", str(copy)], copy, folder, _NOT_AS_SHIPPED)

        say("Bundling Python, the engine and the libraries, which takes a minute or so")
        recipe = make_recipe(imports, include)
        if (copy / "icon.png").is_file():
            recipe.icon = str(copy / "icon.png")
        build, sources = freeze(recipe, imports, work)
        program = (build / (PROGRAM + SUFFIX)).rename(build / program_name(settings.title))

        say("Collecting licences")
        parts = find_parts(sources)
        write_licenses(parts, settings.title, build / LICENSES)
        if unknown := [part.name for part in parts if not part.texts]:
            logger.warning(
                "No licence was found for %s. Add what is due to %s/.", ", ".join(unknown), LICENSES
            )

        say("Trying the build")
        _try([str(program)], copy.rename(build / GAME), folder, _NOT_AS_BUILT)
        shutil.rmtree(build / GAME)  # the trials may have written there
        copy_game(folder, files, settings, build / GAME)
        install(build, output)
    return output / program.name


_NOT_AS_SHIPPED = (
    "Nothing was exported, as the game does not start. If it does with 'tickwright run', "
    "it needs a file that is hidden, excluded or outside its folder."
)
_NOT_AS_BUILT = (
    "Nothing was exported, as the build does not start. If a module is missing, name it with --include."
)


def _try(command: list[str], copy: Path, folder: Path, advice: str) -> None:
    """Load the game and run its first frame, with no window. Messages name the author's own files."""
    try:
        done = subprocess.run(
            [*command, "--headless", "--frames=1", "--no-flight-recorder"],
            cwd=copy.parent,
            env={**os.environ, **absolute_import_path(), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TRIAL_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise GameFailedError(f"The game's first frame had not ended after {TRIAL_SECONDS} s.") from None
    if done.returncode:
        said = done.stderr.replace(str(copy), str(folder)).strip().removeprefix("error: ")
        raise (TickwrightError if done.returncode == 2 else GameFailedError)(f"{said}\n{advice}".strip())
