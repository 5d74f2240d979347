"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- file: (?P<file>\S+) -->\n+)?```(?P<language>\w*)\n(?P<code>.*?)^```$", re.M | re.S
)


def blocks_of(page):
    return [b for b in BLOCK.finditer(page.read_text("utf-8")) if b["file"] or b["language"] == "python"]


def run(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    """Blocks run in order as one program. Those marked `<!-- file: ... -->` make a game, which is played."""
    folder = shutil.copytree(ROOT / "docs" / "sample", tmp_path / "game")
    if template := re.search(r"^<!-- template: (\w+) -->$", page.read_text("utf-8"), re.M):
        run(folder, "-m", "tickwright", "new", ".", "--template", template[1])
    blocks = blocks_of(page)
    files = {block["file"]: block["code"] for block in blocks if block["file"]}
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code, "utf-8")
    if program := "\n".join(block["code"] for block in blocks if not block["file"]):
        (folder / "page.py").write_text(program, "utf-8")
        run(folder, "-c", "import page")
    if template or "scripts/main.py" in files or "config/game.json" in files:
        run(folder, "-m", "tickwright", "run", ".", "--headless", "--frames", "10")
    if any(name.startswith("tests/") for name in files):
        run(folder, "-m", "pytest", "-q", "-p", "no:pytest-qt", "-p", "no:hypothesispytest", "tests")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
