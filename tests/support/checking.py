"""Checking a small game whose files say what is to be found: `#! TW101` or `//! TW501` on each such line."""

import re
import textwrap
from pathlib import Path

from support.game_folders import write_folder

from tickwright.analyzer import Finding, check_folder

IMPORTS = (
    "import asyncio, datetime, functools, io, os, queue, random, socket, subprocess, threading, time\n"
    "import urllib.request, uuid, numpy as np, requests, tickwright as tw\n"
    "from concurrent.futures import Future, ThreadPoolExecutor\n"
    "from pathlib import Path\n"
)
BUILD = "\ndef build(scene):\n    pass\n"


def expect_marked(folder: Path, files: dict[str, str]) -> list[Finding]:
    """Assert that the findings are exactly the marked ones, and return them."""
    write_folder(folder, {"scripts/main.py": BUILD} | files)
    marked = [
        (name, number, code)
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for codes in re.findall(r"(?:#|//|<!--)!((?: TW\d+)+)", line)
        for code in codes.split()
    ]
    findings = check_folder(folder)
    found = [(each.path.relative_to(folder).as_posix(), each.line, each.code) for each in findings]
    assert sorted(found) == sorted(marked), "\n".join([*map(str, findings), f"marked: {sorted(marked)}"])
    return findings


def expect_code(folder: Path, code: str, files: dict[str, str] | None = None) -> list[Finding]:
    """The same, for a `main` that has the usual imports, and a `build` unless it has its own."""
    main = IMPORTS + textwrap.dedent(code) + ("" if "def build(" in code else BUILD)
    return expect_marked(folder, {"scripts/main.py": main} | (files or {}))
