"""An export from the editor says what it does, and leaves nothing behind when it is stopped."""
# ruff: noqa: F811

import hashlib
import json
import os
import subprocess
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder
from support.linked_game import no_inspection  # noqa: F401

from tickwright.core.child import child_command
from tickwright.editor.project import export_window
from tickwright.export.downloads import WATCHER, Part, fetch
from tickwright.export.targets import THIS_SYSTEM, Target
from tickwright.export.web import parts

GAME = {
    "config/game.json": '{"startScene": "scenes/a.json"}',
    "scenes/a.json": '{"entities": []}',
    "a.psd": "",
}


@pytest.fixture
def window(open_editor, no_inspection, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, str(scratch))
    write_folder(tmp_path / "game", GAME)
    editor = open_editor(tmp_path / "game")
    (window := editor.project_menu.export).show()
    window.editor, window.scratch = editor, scratch
    return window


def finish(qtbot, window, seconds=120):
    qtbot.waitUntil(lambda: not window.run.is_running, timeout=seconds * 1000)
    return window.progress.log.toPlainText()


def test_unsaved_work_is_offered_a_foreign_folder_refused_and_a_trial_cancelled(window, qtbot):
    editor, folder = window.editor, window.editor.project.folder
    editor.commands.add("Empty")
    editor.answers.next = ["Cancel", "Save all"]
    window.form.output.setText("scenes")
    window.starter.click()
    assert window.run is None and "scenes/a.json" in editor.answers.asked[0]
    window.starter.click()
    assert "is no earlier export, so it is left alone" in finish(qtbot, window)
    assert os.listdir(folder / "scenes") == ["a.json"] and not editor.session.is_dirty

    window.form.output.setText("out")
    window.form.lists["keep"].setText("a.psd, ")
    window.starter.click()
    qtbot.waitUntil(lambda: "Trying" in window.progress.status.text(), timeout=120_000)
    assert "Shipped (3)" in window.progress.files.toPlainText() and os.listdir(window.scratch)
    window.stopper.click()
    assert "has no id or title" in finish(qtbot, window) and window.progress.status.text() == "Cancelled"
    assert not (folder / "out").exists() and not os.listdir(window.scratch)


@pytest.mark.soak
def test_the_child_of_an_editor_that_is_killed_cleans_up(tmp_path):
    write_folder(tmp_path / "game", GAME)
    (scratch := tmp_path / "scratch").mkdir()
    order = {
        "folder": str(tmp_path / "game"),
        "output": str(tmp_path / "out"),
        "target": "web",
        "zipped": False,
    }
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*child_command("tickwright.editor.project.export_child"), json.dumps(order)]
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    with subprocess.Popen(command, env=environment, **pipes) as child:
        assert any(b"Trying" in line for line in child.stdout) and os.listdir(scratch)
    # Leaving the block has closed every pipe, as a kill does.
    assert child.returncode and not os.listdir(scratch) and not (tmp_path / "out").exists()


def test_a_download_tells_of_its_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKWRIGHT_CACHE", str(tmp_path / "cache"))
    (file := tmp_path / "part.bin").write_bytes(data := bytes(100_000))
    heard = []
    token = WATCHER.set(lambda *told: heard.append(told))
    fetch(Part(file.name, file.as_uri(), hashlib.sha256(data).hexdigest()))
    WATCHER.reset(token)
    assert heard == [("part.bin", 65_536, 100_000), ("part.bin", 100_000, 100_000)]


@pytest.mark.soak
def test_a_download_shows_its_bytes_and_goes_when_the_editor_quits(window, qtbot, tmp_path, monkeypatch):
    class Stalling(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            if self.path.endswith("/"):  # a project's page in the index
                names = (f"{name}-{parts._PLATFORM}.whl" for name in parts._WHEELS)
                self.end_headers()
                self.wfile.write("".join(f'<a href="/{name}"></a>' for name in names).encode())
                return
            self.send_header("Content-Length", "2000000")
            self.end_headers()
            self.wfile.write(bytes(2**16))
            self.rfile.read()

    with ThreadingHTTPServer(("127.0.0.1", 0), Stalling) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in list(os.environ):
            if name.upper().startswith(("PIP_", "UV_", "NPM_", "CONDA_")) or "PROXY" in name.upper():
                monkeypatch.delenv(name)
        for name in ("npm_config_registry", "PIP_INDEX_URL", "CONDA_CHANNEL_ALIAS"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("TICKWRIGHT_CACHE", str(tmp_path / "cache"))
        window.starter.click()
        status = window.progress.status
        qtbot.waitUntil(lambda: "Downloading" in status.text() or not window.run.is_running, timeout=100_000)
        assert status.text().endswith(".whl: 0.1 of 2.0 MB"), window.run.failure
        assert window.progress.bar.value() == 32 and os.listdir(tmp_path / "cache/downloads")
        window.editor.shut_down()
        server.shutdown()
    assert not window.run.is_running
    assert not os.listdir(tmp_path / "cache/downloads") and not os.listdir(window.scratch)


@pytest.mark.soak
def test_a_check_builds_nothing_and_a_hidden_window_tells_the_console(window, qtbot):
    window.checker.click()
    window.close()
    finish(qtbot, window)
    assert "Ready to export, with 1 warning." in window.editor.console.lines[-2][0]
    assert not (window.editor.project.folder / "dist").exists()


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("target", list(dict.fromkeys([Target.WEB, Target.WINDOWS, THIS_SYSTEM])))
def test_each_target_is_exported(window, qtbot, monkeypatch, target):
    monkeypatch.setattr(export_window, "open_outside", lambda place, _: opened.append(place))
    opened, output = [], window.editor.project.folder / "dist" / target
    window.form.targets[target].click()
    window.starter.click()
    assert f"Exported to {output} (" in finish(qtbot, window, 800)
    assert window.run.program.is_file() and not os.listdir(window.scratch)
    window.opener.click()
    assert opened == [output] and window.player.isVisible() == (target == "web")
    if target == "web":
        window.player.click()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(opened[1].toString()) as page:
            assert page.read() == window.run.program.read_bytes()
