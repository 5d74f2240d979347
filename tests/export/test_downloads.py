"""Pinned downloads, from a server on this machine."""

import base64
import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tickwright.export import downloads, registries
from tickwright.export.downloads import DownloadError, Part, cached_path, fetch, published_files

CONTENT = bytes(range(256)) * 900
HASH = hashlib.sha256(CONTENT).hexdigest()
WHEEL = Part("tiny_lib-1.0-py3-none-any.whl", "pypi:Tiny_Lib", HASH)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        answer = self.server.files.get(self.path)
        self.send_response(404 if answer is None else 302 if isinstance(answer, str) else 200)
        if isinstance(answer, str):
            self.send_header("Location", answer)
        body = answer if isinstance(answer, bytes) else b""
        self.send_header("Content-Length", len(body) + self.server.missing)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server that stands for every registry, and a user who has set up nothing else."""
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "UV_", "NPM_", "CONDA_", "MAMBA_")) or "PROXY" in name.upper():
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "TICKWRIGHT_CACHE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked, server.missing = f"http://127.0.0.1:{server.server_port}", [], 0
        for name in ("PYPI", "NPM", "CONDA"):
            monkeypatch.setattr(registries, name, f"{server.url}/{name.lower()}")
        page = f'<a href="../../files/{WHEEL.name}#sha256={HASH}">x</a>'.encode()
        server.files = {"/pypi/tiny-lib/": page, "/mine/tiny-lib/": page, f"/files/{WHEEL.name}": CONTENT}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_part_is_downloaded_once_and_again_if_it_is_damaged(server, capsys):
    assert fetch(WHEEL).read_bytes() == CONTENT
    assert f"Downloading {WHEEL.name} (0.2 MB)" in capsys.readouterr().out
    assert fetch(WHEEL) == cached_path(WHEEL) and len(server.asked) == 2
    cached_path(WHEEL).write_bytes(CONTENT[:-1])
    assert fetch(WHEEL).read_bytes() == CONTENT and len(server.asked) == 4


def test_a_terminal_gets_a_bar(server, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "120")
    fetch(WHEEL)
    assert "230.4/230.4 kB" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("changed", "not the file that its makers published"),
        ("cut", "broke off"),
        ("gone", "404"),
        ("huge", "larger"),
    ],
)
def test_a_bad_download_leaves_nothing(server, monkeypatch, fault, words):
    server.files["/a.bin"] = {"changed": CONTENT + b"!", "gone": None}.get(fault, CONTENT)
    server.missing = 5 * (fault == "cut")
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000 if fault == "huge" else 10**6)
    part = Part("a.bin", f"{server.url}/a.bin", HASH)
    with pytest.raises(DownloadError, match=words):
        fetch(part)
    assert list(cached_path(part).parent.iterdir()) == []


def test_offline_it_says_so_and_a_file_put_there_by_hand_serves(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://ada:secret@127.0.0.1:{deaf.getsockname()[1]}/simple")
        with pytest.raises(DownloadError, match="Are you offline") as raised:
            fetch(WHEEL)
        said = str(raised.value)
        assert WHEEL.name in said and str(cached_path(WHEEL).parent) in said and "secret" not in said
        cached_path(WHEEL).write_bytes(CONTENT)
        assert fetch(WHEEL) == cached_path(WHEEL)


def test_offline_a_project_has_the_files_that_it_had_last_time(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", server.url.replace("//", "//ada:secret@") + "/mine")
    file = fetch(*published_files("tiny.lib"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/simple")
        assert fetch(*published_files("Tiny_Lib")) == file
        [listing] = tmp_path.rglob("tiny-lib.json")
        assert "secret" not in listing.read_text()
        listing.write_text("[1")
        with pytest.raises(DownloadError, match="Are you offline"):
            published_files("tiny-lib")


@pytest.mark.parametrize("where", ["PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PIP_EXTRA_INDEX_URL", "pip", "uv"])
def test_the_users_own_index_is_asked(server, tmp_path, monkeypatch, where):
    del server.files["/pypi/tiny-lib/"]
    if where == "pip":
        (tmp_path / "pip.conf").write_bytes(f"\ufeff[global]\r\nindex_url = {server.url}/mine/\r\n".encode())
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    elif where == "uv":
        (tmp_path / "uv").mkdir()
        (tmp_path / "uv/uv.toml").write_text(f'[[index]]\nurl = "{server.url}/mine"\ndefault = true')
    else:
        monkeypatch.setenv(where, f"{server.url}/mine")
    assert fetch(WHEEL).read_bytes() == CONTENT


def test_a_password_goes_to_its_index_and_is_not_redirected(server, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", server.url.replace("//", "//ada:p%40ss@") + "/mine")
    server.files |= {f"/files/{WHEEL.name}": "/storage", "/storage": CONTENT}
    fetch(WHEEL)
    secret = "Basic " + base64.b64encode(b"ada:p@ss").decode()
    assert [given for _, given in server.asked] == [secret, secret, None]


@pytest.mark.parametrize("variable", ["http_proxy", "PIP_PROXY"])
def test_a_proxy_is_used(server, monkeypatch, variable):
    monkeypatch.setenv(variable, server.url)
    server.files[f"{server.url}/a.bin"] = CONTENT  # a proxy is asked for the whole address
    assert fetch(Part("a.bin", f"{server.url}/a.bin", HASH)).read_bytes() == CONTENT


def test_npm_and_conda_follow_their_settings(server, tmp_path):
    (tmp_path / ".npmrc").write_text(f"fund=false\nregistry={server.url}/js/\n")
    (tmp_path / ".condarc").write_text(f'channel_alias: "{server.url}/snakes"\n')
    server.files |= {"/js/tiny/-/tiny-1.tgz": CONTENT, "/snakes/forge/win-64/tiny.conda": CONTENT}
    assert fetch(Part("tiny-1.tgz", "npm:tiny", HASH)).read_bytes() == CONTENT
    assert fetch(Part("tiny.conda", "conda:forge/win-64", HASH)).read_bytes() == CONTENT


def test_an_index_lists_only_plain_names_at_web_addresses(server):
    server.files["/pypi/tiny-lib/"] += b'<a href="..%2F..%2Fx.whl">x</a><a href="file:///x.whl">x</a>'
    assert published_files("tiny.lib") == [Part(WHEEL.name, f"{server.url}/files/{WHEEL.name}", HASH)]
    assert published_files("absent") == []
