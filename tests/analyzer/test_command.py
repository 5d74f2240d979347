"""The command, comments that silence it, and files that Python cannot read."""

import json
import re
import sys
from pathlib import Path

import pytest
from support.checking import expect_code, expect_marked
from support.game_folders import write_folder

from tickwright.analyzer import CODES, check_folder
from tickwright.cli import app

GAME = "import time\nimport tickwright as tw\ndef build(scene):\n    scene.every(1, lambda: time.sleep(1))\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "log_to_terminal", lambda: None)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            app.main(["check", *arguments])
        return exit.value.code, capsys.readouterr().out

    return run


def test_findings_give_status_1_as_text_or_json(tmp_path, check):
    write_folder(tmp_path / "my gäme", {"scripts/main.py": GAME})
    path = str(Path("my gäme/scripts/main.py"))
    status, text = check("my gäme")
    assert status == 1 and text.startswith(f"{path}:4:28: TW101 ")
    status, data = check("my gäme", "--json")
    message = text.partition(" TW101 ")[2].strip()
    assert status == 1
    assert json.loads(data) == [{"path": path, "line": 4, "column": 28, "code": "TW101", "message": message}]


def test_a_clean_game_gives_status_0(tmp_path, check):
    write_folder(tmp_path, {"scripts/main.py": "def build(scene): pass"})
    assert check() == (0, "")
    assert check(".", "--json") == (0, "[]\n")


@pytest.mark.parametrize(("folder", "said"), [("none", "no such game folder"), (".", "not a game folder")])
def test_no_game_gives_status_2(check, caplog, folder, said):
    assert check(folder) == (2, "")
    assert said in caplog.text


def test_a_game_in_one_file(tmp_path):
    files = {"game.py": f"{GAME}if __name__ == '__main__':\n    tw.run(build)", "notes.py": "not python ("}
    assert [(each.path.name, each.code) for each in check_folder(write_folder(tmp_path, files))] == [
        ("game.py", "TW101")
    ]


def test_nothing_is_run_imported_or_written(tmp_path):
    files = {
        "scripts/main.py": f"import tickwright\nopen({str(tmp_path / 'ran')!r}, 'w')\ndef build(s): pass",
        "scripts/hero.py": "import tickwright as tw\nraise SystemExit\nclass Hero(tw.Script): pass",
        "scenes/a.json": '{"entities": [{"components": [{"type": "hero:Hero"}]}]}',
    }
    before = sorted(write_folder(tmp_path, files).rglob("*")), sys.meta_path[:], sys.path[:]
    assert check_folder(tmp_path) == []
    assert (sorted(tmp_path.rglob("*")), sys.meta_path, sys.path) == before
    assert "hero" not in sys.modules


def test_noqa(tmp_path):
    code = """
    class Player(tw.Script):
        def update(self):
            time.sleep(1)  # noqa
            time.sleep(1)  # NOQA:TW101
            time.sleep(random.random())  # type: ignore  # noqa: TW301, TW101 on purpose
            time.sleep(random.random())  # noqa: TW301  #! TW101
            time.sleep(1)  # noqa: E501  #! TW101
            open("# noqa")  #! TW103
            time.sleep(
                1
            )  # noqa: TW101
    """
    expect_code(tmp_path, code.replace("NOQA", "NoQA"))


@pytest.mark.parametrize(
    ("data", "place", "said"),
    [
        (b"x = 1\ndef f(:\n", (2, 7), "Syntax error"),
        (b"def update(self):\n    await x\n", (2, 5), "start_routine"),
        (b"x = 1\r\ny = 'caf\xe9'\r\n", (2, 9), "UTF-8"),
        (b"# caf\xe9\n", (1, 6), "UTF-8"),
        ("x = 1".encode("utf-16"), (1, 1), "UTF-16"),
        (b"# coding: none\n", (1, 1), "encoding"),
        (b"# coding: hex\n", (1, 1), "encoding"),
        (b"x = " + b"1 + " * 100_000 + b"1", (1, 1), "too deeply"),
        (b"#" * (4 * 2**20 + 1), (1, 1), "4 MB"),
    ],
    ids=range(9),
)
def test_a_file_that_python_cannot_read_is_a_finding_and_the_rest_is_checked(tmp_path, data, place, said):
    write_folder(tmp_path, {"scripts/main.py": "import bad\n" + GAME})
    (tmp_path / "scripts/bad.py").write_bytes(data)
    bad, other = check_folder(tmp_path)
    assert (bad.code, (bad.line, bad.column), other.code) == ("TW001", place, "TW101")
    assert said in bad.message


@pytest.mark.parametrize(
    "data",
    [
        f"# é\n{GAME}".encode("utf-8-sig"),
        f"# coding: latin-1 é\n{GAME}".encode("latin-1"),
        f"# \f\u2028\n{GAME}".replace("\n", "\r").encode(),
    ],
)
def test_other_encodings_and_line_ends_keep_their_places(tmp_path, data):
    write_folder(tmp_path, {"scripts/main.py": ""})
    (tmp_path / "scripts/main.py").write_bytes(data)
    assert [(each.line, each.column, each.code) for each in check_folder(tmp_path)] == [(5, 28, "TW101")]


def test_a_module_that_would_hide_a_standard_one(tmp_path):
    [finding] = expect_marked(tmp_path, {"scripts/random.py": "#! TW001"})
    assert "game_random.py" in finding.message


def test_the_manual_lists_every_code():
    page = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| (TW\d+) ", page, re.MULTILINE) == list(CODES)
