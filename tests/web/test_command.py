"""The commands, on a game with libraries of its own."""

import base64
import os
import re
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import zstandard
from support.browser import chromium

from tickwright.export.web.packs import write_folder

pytestmark = pytest.mark.timeout(900)

CELLS = base64.b64encode(zstandard.compress(np.zeros(4, "<u4").tobytes())).decode()
MAP = f"""<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<layer name="Grün" width="2" height="2">
<data encoding="base64" compression="zstd">{CELLS}</data></layer></map>"""
SCRIPT = """
import beside
import markdown_it
import numpy as np

def build(scene):
    scene.game.locale = "de"
    layer = scene.load_map("level.tmx").layer("Grün").name
    page = markdown_it.MarkdownIt().render("*a*").strip()
    game = scene.game
    print("said", game.seed, beside.WORD, page, layer, game.translate("Hi"), np.ma.array([1]).sum())
"""
PO = 'msgid "Hi"\nmsgstr "Grüß"\n'


def tickwright(folder, *arguments):
    command = [sys.executable, "-u", "-m", "tickwright", *arguments]
    settings = os.environ | {"PYTHONPATH": str(folder / "site")}
    return subprocess.Popen(
        command, cwd=folder, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.fixture
def folder(tmp_path):
    files = {
        "scripts/main.py": SCRIPT.encode(),
        "level.tmx": MAP.encode(),
        "locale/de.po": PO.encode("utf-16"),
    }
    write_folder(files, tmp_path / "my game")
    write_folder({"beside.py": b"WORD = 'loose'", "curious.py": b"import pwd"}, tmp_path / "site")
    return tmp_path


def test_run_serves_the_game_until_it_is_stopped(folder):
    with (
        tickwright(folder, "run", "my game", "--web", "--seed", "7") as program,
        chromium("WebGL 2") as browser,
    ):
        try:
            said = []
            while not (found := re.search(r"http://127\.0\.0\.1:\S+", "".join(said))):
                said.append(program.stdout.readline())
                assert said[-1], said
            page = browser.new_page(viewport={"width": 200, "height": 150})
            with page.expect_console_message(
                lambda line: line.type in ("log", "error"), timeout=240_000
            ) as line:
                page.goto(found[0])
            assert line.value.text == "said 7 loose <p><em>a</em></p> Grün Grüß 1"
        finally:
            program.send_signal(signal.SIGINT)
        assert program.wait() == 130


def test_a_zip_has_its_page_and_licences_and_a_failing_import_leaves_it_alone(folder):
    export = ("export", "my game", "--target", "web", "--output", "game.zip")
    with tickwright(folder, *export) as program:
        assert (program.communicate(), program.returncode)[1] == 0
    with zipfile.ZipFile(folder / "game.zip") as archive:
        listed = archive.read("licenses/README.txt").decode()
        assert str(folder).encode() not in archive.read("index.html")
    assert all(name in listed for name in ("Pyodide", "Python", "numpy", "cffi", "markdown-it-py", "mdurl"))
    assert "Qt" not in listed

    before = (folder / "game.zip").read_bytes()
    (folder / "my game/scripts/later.py").write_text("def later():\n    import curious\n")
    with tickwright(folder, *export) as program:
        said = program.communicate()[0]
    assert "later.py:2: curious cannot be imported in a browser (ModuleNotFoundError" in said
    assert program.returncode == 2 and (folder / "game.zip").read_bytes() == before
