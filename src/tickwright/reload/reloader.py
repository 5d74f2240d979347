"""Takes saved files into a running game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tickwright.assets.files import display_name
from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.faults import GAME_ERRORS, logger, origin_of
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.host.session import Session
from tickwright.recording.recorder import Recorder
from tickwright.reload.code import CodeReloader
from tickwright.reload.heap import warn_of_leftovers
from tickwright.reload.scenes import update_game
from tickwright.reload.watcher import FolderWatcher

RELOAD_MESSAGE = "reload"


class Outcome(NamedTuple):
    """What a save led to. Files are named from the game folder."""

    reloaded: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """Why files are not running as they are saved. Each stays until its file is mended."""
    saved: tuple[str, ...] = ()
    is_code_refused: bool = False


class Reloader:
    """Reloads a game that was loaded from a folder. Call `apply` on the game thread, between frames."""

    def __init__(self, game: Game) -> None:
        self._runtime = runtime = runtime_of(game)
        assert runtime.folder is not None
        self.listeners: list[Callable[[Outcome], object]] = []
        self._game = game
        self._code = CodeReloader(runtime.folder.modules)
        self._refused: dict[Path, bytes] = {}
        self._problems: dict[Path | None, str] = {}

    def apply(self, paths: Iterable[Path] = ()) -> Outcome:
        """Reload all code that has changed, and those of `paths` that are assets in use."""
        paths, before = list(paths), dict(self._problems)
        reloaded = self._reload_code(any(path.suffix == ".py" for path in paths))
        reloaded += self._reload_assets([path for path in paths if path.suffix != ".py"])
        names = tuple(display_name(self._game.folder, path) for path in reloaded)
        if names:
            logger.info("Reloaded %s.", ", ".join(names))
        saved = tuple(display_name(self._game.folder, path) for path in paths)
        for name in (SETTINGS_FILE, self._game.settings.input_profile):
            if name in saved:
                logger.info("%s is read when the game starts. Restart to use it.", name)
        outcome = Outcome(names, tuple(self._problems.values()), saved, None in self._problems)
        if names or self._problems != before or any(name.endswith(".py") for name in saved):
            for listener in self.listeners:
                listener(outcome)
        return outcome

    def _reload_code(self, try_again: bool) -> list[Path]:
        changed = self._code.changed()
        if not changed:
            self._problems.pop(None, None)
        if not changed or (changed == self._refused and not try_again):
            return []
        try:
            with self._runtime.running_game_code():
                rerun = self._code.reload(changed)
        except (*GAME_ERRORS, SystemExit) as error:
            self._refused = changed
            self._problems[None] = report_refusal(self._game.folder, error)
            return []
        self._refused = {}
        self._problems.pop(None, None)
        update_game(self._runtime, rerun)
        warn_of_leftovers(rerun)
        return list(changed)

    def _reload_assets(self, paths: list[Path]) -> list[Path]:
        reloaded, saved = [], set(paths)
        for path in self._runtime.assets.files() if paths else ():
            # A folder that was moved into place is told of, and the files in it are not.
            if saved.isdisjoint((path, path.resolve(), *path.parents[: -len(self._game.folder.parts)])):
                continue
            if not path.exists():
                continue
            try:
                with self._runtime.running_game_code():
                    self._game.assets.reload(path)
            except GAME_ERRORS as error:
                is_plain = isinstance(error, AssetError | ConfigError)
                text = str(error) if is_plain else f"{display_name(self._game.folder, path)}: {error!r}"
                logger.error("Not reloaded, so the old one stays: %s", text, exc_info=error)
                self._problems[path] = text
            else:
                self._problems.pop(path, None)
                reloaded.append(path)
        return reloaded


def report_refusal(folder: Path, error: BaseException) -> str:
    """Log why code was not reloaded, and return that in one line."""
    file, _, line = origin_of(error).rpartition(":")
    cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    logger.error(
        "Not reloaded, so the old code goes on. %s%s",
        f"{file}:{line}: " if file else "",
        cause,
        exc_info=error,
    )
    return f"{display_name(folder, Path(file))}:{line}: {cause}" if file else cause


def reload_on_save(session: Session) -> Reloader:
    """Have a session that has not started reload what is saved in its game's folder."""
    game, link = session.game, session.link
    reloader = Reloader(game)
    watcher = FolderWatcher(game.folder, lambda paths: session.loop.call_soon(reloader.apply, paths))
    session.on_load.insert(0, watcher.start)
    session.on_finish.append(watcher.close)

    def tell(outcome: Outcome) -> None:
        recorder = session.runtime.inbox.tap
        if outcome.reloaded and isinstance(recorder, Recorder):
            # A replay has only the files as they are then. The flight recorder notes that without a warning.
            gap = f"A hot reload of {', '.join(outcome.reloaded)} cannot be recorded"
            recorder.note_gap(gap, warns=recorder.writer.path is not None)
        if link is not None:
            link.send(RELOAD_MESSAGE, outcome)

    reloader.listeners.append(tell)
    return reloader
