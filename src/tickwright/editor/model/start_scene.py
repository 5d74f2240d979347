"""Setting `startScene` in game.json, changing no other character of the file."""

from __future__ import annotations

import json
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.config_files import ConfigFile, replaced
from tickwright.editor.model.json_edits import with_value
from tickwright.editor.model.replacement import Replacement
from tickwright.folder.game_folder import SETTINGS_FILE


def set_start_scene(folder: Path, path: str) -> Replacement:
    """Write the setting. If that cannot be done safely, `ConfigError` says what to change by hand."""
    try:
        content = ConfigFile(folder, SETTINGS_FILE).changed(lambda old: with_value(old, ["startScene"], path))
        return replaced(folder, SETTINGS_FILE, content)
    except ConfigError as error:
        advice = f'Set "startScene": {json.dumps(path)} in it.'
        raise ConfigError(f"{SETTINGS_FILE} was left as it is ({str(error).rstrip('.')}). {advice}") from None
