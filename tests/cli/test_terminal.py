"""What the commands and the log print is text, whatever it holds and wherever it goes."""

import json
import logging
import os
import subprocess
import sys

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.core.terminal import as_text

OBEYED = ["\x1b[2J", "\x1b]0;title\x07", "\x9b31m", "\r", "\x08", "\x7f", "\u202e", "\u2028", "\udc9b"]


def printed(*arguments, cwd, encoding="utf-8"):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode(encoding).replace("\r\n", "\n")


@pytest.mark.parametrize("code", OBEYED, ids=ascii)
def test_what_a_terminal_would_obey_is_spelled_out(code):
    assert as_text(f"a{code}b") == f"a{ascii(code)[1:-1]}b"


@pytest.mark.parametrize("text", ["Ночь\n\t2", "[bold]x[/bold]", "👩‍🚀", "می‌خواهم", "a\u00a0b\u3000c"])
def test_other_text_stays_as_it_is(text):
    assert as_text(text) == text


@pytest.mark.parametrize("code", OBEYED, ids=ascii)
def test_a_programs_own_log_handler_gets_text_too(code, caplog):
    def fail():
        raise ValueError(f"100%s {code}")

    with tw.Game() as game:
        game.post(fail)
        game.tick(1 / 60)
    shown = logging.Formatter().format(caplog.records[0])
    assert code not in shown and shown.count(f"100%s {ascii(code)[1:-1]}") == 2


@pytest.mark.parametrize(
    "code",
    [
        "scene.spawn(tw.Sprite(NAME))",
        "raise KeyError(1) from OSError(NAME)",
        "scene.game.post(int.from_bytes, NAME); raise SystemExit(NAME)",
        "try: exec('raise OSError(NAME)')\n    except OSError: 1 / 0",
    ],
)
def test_escape_codes_in_a_path_are_shown_as_text(tmp_path, code):
    main = f"import tickwright as tw\nNAME = 'art/\\x1b[2J[red]x.png'\ndef build(scene):\n    {code}"
    write_folder(tmp_path / "game", {"scripts/main.py": main})
    status, output = printed("-m", "tickwright", "run", "game", "--headless", cwd=tmp_path)
    assert status and "\x1b" not in output
    assert "from OSError" in code or r"art/\x1b[2J[red]x.png" in output


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", r"\u041d\u043e\u0447\u044c é"), ("utf-8", "Ночь é")]
)
def test_a_title_prints_in_any_encoding(tmp_path, encoding, shown):
    main = "def build(scene): print('said', scene.game.settings.title)\n"
    script = (
        f"import tickwright as tw\n{main}tw.run(build, tw.Settings(title='Ночь é'), headless=True, frames=1)"
    )
    files = {"scripts/main.py": main, "config/game.json": json.dumps({"title": "Ночь é"}), "one.py": script}
    write_folder(tmp_path, files)

    def tickwright(*arguments):
        return printed("-m", "tickwright", *arguments, cwd=tmp_path, encoding=encoding)

    status, output = tickwright("run", ".", "--headless", "--frames", "2", "--record", "Ночь é")
    assert status == 0 and f"said {shown}\n{shown}: ran 2 frames" in output
    status, output = tickwright("replay", ".", "Ночь é", "--headless")
    assert status == 0 and f"{shown}: 2 frames" in output
    assert printed("one.py", cwd=tmp_path, encoding=encoding) == (0, f"said {shown}\n")
