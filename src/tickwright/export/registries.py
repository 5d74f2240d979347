"""Where the user gets packages from, as they have told pip, uv, npm and conda."""

import configparser
import contextlib
import os
import re
import sys
import tomllib
from pathlib import Path

import platformdirs

PYPI = "https://pypi.org/simple"
NPM = "https://registry.npmjs.org"
CONDA = "https://conda.anaconda.org"


def pip_setting(name: str) -> str:
    """Return an option of pip, such as "index-url", from the environment or from its files."""
    if value := os.environ.get("PIP_" + name.upper().replace("-", "_")):
        return value
    named, file = os.environ.get("PIP_CONFIG_FILE", ""), "pip.ini" if os.name == "nt" else "pip.conf"
    if named == os.devnull:
        return ""
    shared = platformdirs.site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep)
    own = Path.home() / ".pip", Path.home() / "pip", Path.home() / ".config" / "pip"
    folders: list[str | Path] = [
        *shared,
        "/etc",
        *own,
        platformdirs.user_config_dir("pip", appauthor=False, roaming=True),
    ]
    parser = configparser.RawConfigParser(strict=False)
    for path in (*(Path(folder, file) for folder in (*folders, sys.prefix)), Path(named)):
        with contextlib.suppress(OSError, ValueError, configparser.Error):
            parser.read_string(path.read_text("utf-8-sig"))
    spellings = name, name.replace("-", "_")
    values = (parser.get(part, key, fallback="") for part in ("install", "global") for key in spellings)
    return next(filter(None, values), "")


def python_indexes() -> list[str]:
    """Return the package indexes to ask, in order."""
    of_uv = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL") or _index_in_uv_file()
    indexes = [pip_setting("index-url") or of_uv or PYPI, *pip_setting("extra-index-url").split()]
    return [index.rstrip("/") for index in indexes]


def npm_registry() -> str:
    """Return the address of npm's registry."""
    named = os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY")  # noqa: SIM112
    return (named or _line_in(".npmrc", "registry") or NPM).rstrip("/")


def conda_server() -> str:
    """Return the address below which conda's channels lie."""
    named = os.environ.get("CONDA_CHANNEL_ALIAS") or os.environ.get("MAMBA_CHANNEL_ALIAS")
    in_files = (_line_in(file, "channel_alias") for file in (".mambarc", ".condarc"))
    return (named or next(filter(None, in_files), CONDA)).rstrip("/")


def _index_in_uv_file() -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or Path.home() / ".config"
    with contextlib.suppress(OSError, ValueError, AttributeError, KeyError):
        settings = tomllib.loads(Path(folder, "uv", "uv.toml").read_text("utf-8-sig"))
        defaults = (index["url"] for index in settings.get("index", ()) if index.get("default"))
        return str(next(defaults, settings.get("index-url", "")))
    return ""


def _line_in(file: str, key: str) -> str:
    with contextlib.suppress(OSError, ValueError):
        text = (Path.home() / file).read_text("utf-8-sig")
        if found := re.search(rf"""^{key}\s*[=:]\s*["']?([^\s"']+)""", text, re.MULTILINE):
            return found[1]
    return ""
