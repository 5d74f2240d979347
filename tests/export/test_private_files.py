"""An author's own files stay at home, and a game's data goes to its players. All secrets here are made up."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.game_folders import write_folder

from tickwright.cli.demo import FOLDER as DEMO
from tickwright.export.game_files import copy_game, list_game_files
from tickwright.export.home import mask_home

posix_only = pytest.mark.skipif(os.name == "nt", reason="makes symbolic links")
RANDOM = "q7Zp2LmX9vRt4KbW8sNc3HdY6fGj1AeU5oTi"


def sort(folder, **flags):
    files = list_game_files(folder, folder / "out", **flags)
    return list(map(str, files.shipped)), {str(path): why for path, why in files.left_out.items()}


@pytest.mark.parametrize(
    "name",
    """prod.env config/Prod.ENV app.env.local signing.pem certs/code.p12 release.keystore server.key id_rsa
    steam_credentials.json config/secrets.toml client_secret.json api_key.txt itch-token passwords.txt
    service-account.json scripts/credentials.py config.vdf tools/upload.py tools/notes.csv upload.py
    art/pack.py deploy.sh publish.bat Makefile requirements-dev.txt uv.lock README.md TODO.txt budget.xlsx
    play.twrec bugs/PLAY.TWREC backup.zip old.tar.gz game.log scenes/main.json.bak art/hero.psd
    art/hero.aseprite music/theme.flp node_modules/a/index.js build/x.txt""".split(),
)
def test_private_by_name(tmp_path, name):
    assert sort(write_folder(tmp_path, {name: "x"}))[0] == []


def test_private_as_people_and_their_systems_name_it(tmp_path):
    names = ["itch password.txt", "Chrome Passwords.csv", "passwords (1).txt", "password - Copy.txt"]
    names += ["client_secret_12-ab.apps.json", "github-recovery-codes.txt", "game.lnk", "$RECYCLE.BIN/a.png"]
    names += ["a.png\uf03aZone.Identifier", "scripts/main.py.save", "hit.wav.asd", "hit.wav.reapeaks"]
    names += ["a.png:Zone.Identifier", "Icon\r"] * (os.name != "nt")
    assert sort(write_folder(tmp_path, dict.fromkeys([*names, "Icons/a.png"], "x")))[0] == ["Icons/a.png"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
        '{"private_key": "-----BEGIN ' + 'PRIVATE KEY-----\\n"}',
        "id = AK" + "IA" + RANDOM[:16].upper(),
        "gh" + "p_" + RANDOM,
        f'API_KEY = "{RANDOM}"',
        f'{{"steamWebApiKey": "{RANDOM}"}}',
        f"auth_token: {RANDOM}",
        "export STEAM_PASSWORD=hunter2",
        "postgres://ada:hunter2@db.example/scores",
        f"https://discord.com/api/webhooks/1/{RANDOM}",
        "username: ada\r\npassword: hunter2",
    ],
)
def test_private_by_content(tmp_path, line, encoding):
    (tmp_path / "data.txt").write_bytes(f"first\r\n{line}\r\n".encode(encoding))
    shipped, left_out = sort(tmp_path)
    assert shipped == [] and "secret" in left_out["data.txt"]
    assert RANDOM not in left_out["data.txt"] and "hunter2" not in left_out["data.txt"]


def test_a_games_own_data_ships(tmp_path):
    names = """levels.txt art/key.png art/token.png art/tools/axe.png sounds/secret.wav maps/secret_room.tmx
    data/keys.json data/tokens.csv levels/secret_level.txt world.db story/intro.md LICENSE.md CREDITS.txt
    manual.pdf maps/game.tiled-project scripts/password.py scripts/tools/axe.py ui/keys.py environment.json"""
    files = dict.fromkeys(names.split(), "x") | {
        "prefabs/token.json": '{"entities": []}',
        "art/secret.json": '{"frames": []}',
        "data/door.json": '{"password": "swordfish", "secret": "the_butler_did_it_in_the_hall"}',
        "scripts/door.py": 'PASSWORD = "xyzzy"\nusername = ""\ntoken = self.level2.next_token_in_line\n',
    }
    assert sort(write_folder(tmp_path, files)) == (sorted(files, key=lambda name: name.split("/")), {})


EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("game", [DEMO, *sorted(each.parent for each in EXAMPLES.rglob("config"))])
def test_the_bundled_games_lose_nothing_that_they_play_with(game):
    assert {Path(name).name for name in sort(game.resolve())[1]} <= {"README.md", "__pycache__"}


IGNORE_FILES = [
    {".gitignore": "*.txt\n!b.txt\n/one/two/\n"},
    {".gitignore": "*.txt\n", "one/.gitignore": "!a.txt\n", "one/two/.gitignore": "/c.dat\n"},
    {".gitignore": "*\n!*/\n!*.dat\n"},
    {".gitignore": "one/**\n!one/b.txt\n"},
    {".gitignore": "one/*\n!one/two\n"},
    {".gitignore": "*.dat\ntwo/\n", "one/.gitignore": "!two/\n"},
    {".gitignore": "\ufeff**/two/a.txt\r\n# b.txt\r\n[bc].dat  \r\n"},
]


@pytest.mark.skipif(not shutil.which("git"), reason="compares with git")
@pytest.mark.parametrize("game", [".", "one"])
@pytest.mark.parametrize("ignore_files", IGNORE_FILES)
def test_what_git_ignores_is_left_out(tmp_path, ignore_files, game):
    names = [f"{folder}{name}" for folder in ("", "one/", "one/two/") for name in ("a.txt", "b.txt", "c.dat")]
    write_folder(tmp_path, dict.fromkeys([*names, "one/mine", "one/everywhere"], ""))
    for name, text in ignore_files.items():
        (tmp_path / name).write_bytes(text.encode())

    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path / game, capture_output=True, text=True).stdout

    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    write_folder(tmp_path, {".git/info/exclude": "mine", ".git/for-all": "everywhere"})
    git("config", "core.excludesFile", str(tmp_path / ".git/for-all"))
    listed = git("ls-files", "--others", "--exclude-standard").split()
    assert sorted(sort((tmp_path / game).resolve())[0]) == [name for name in listed if ".git" not in name]


def test_gitignore_needs_no_repository_and_an_ignored_game_is_still_a_game(tmp_path):
    game = write_folder(tmp_path / "scratch/game", {".gitignore": "mine.txt", "mine.txt": "", "a.txt": ""})
    assert sort(game) == (["a.txt"], {".gitignore": "hidden", "mine.txt": "ignored by git"})
    write_folder(tmp_path, {".git/HEAD": "", ".gitignore": "*"})
    assert sort(game)[0] == ["a.txt"]


@posix_only
def test_links_bring_nothing_in(tmp_path):
    write_folder(tmp_path / "private", {"diary.txt": "", "prod.env": "", "deep/a.txt": ""})
    game = write_folder(tmp_path / "game", {"a.txt": "", ".env": "", "tools/b.txt": ""})
    links = {"private": "../private", "diary": "../private/diary.txt", "b.txt": "a.txt", "c.txt": ".env"}
    for name, target in (links | {"more": "tools", "up": "..", "here": ".", "broken": "nowhere"}).items():
        (game / name).symlink_to(target)
    shipped, left_out = sort(game)
    assert shipped == ["a.txt", "b.txt"]
    assert "out of" in left_out["private"] and "broken" in left_out["broken"] and ".env" in left_out["c.txt"]
    assert sort(game, keep=["private"])[0] == [*shipped, "private/deep/a.txt", "private/diary.txt"]
    assert sort(game, keep=["private/deep/a.txt"])[0] == [*shipped, "private/deep/a.txt"]


def test_keep_takes_back_what_it_names_and_no_more(tmp_path, caplog):
    names = ["a[1].pem", "b.pem", "made/a.txt", "made/prod.env", "tools/a.csv", "tools/b.csv", "e\u0301.key"]
    write_folder(tmp_path, dict.fromkeys(names, "") | {".gitignore": "made"})
    keep = ["a[1].pem", "made/", "tools\\a.csv", "\u00e9.key", "b.pem", "none"]
    assert sort(tmp_path, keep=keep, exclude=["b.*"])[0] == [names[0], names[6], names[2], names[4]]
    assert [record.args[:2] for record in caplog.records] == [("--keep", "none")]


@pytest.mark.parametrize("written", ["/home/ada/art/", r"C:\\Users\\ada\\", r"\/home\/ada\/"])
def test_a_sheet_does_not_tell_where_its_artist_keeps_it(tmp_path, written):
    sheet = '{"frames": [], "meta": {"image": "%shero.png"}}'
    game = write_folder(tmp_path / "game", {"hero.json": sheet % written, "up.json": sheet % "../art/"})
    copy_game(list_game_files(game, tmp_path / "out"), tmp_path / "copy")
    assert (tmp_path / "copy/hero.json").read_text() == sheet % ""
    assert (tmp_path / "copy/up.json").read_text() == sheet % "../art/"


@pytest.mark.skipif(sys.platform != "linux", reason="the paths are Linux's")
def test_libraries_do_not_tell_the_authors_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    monkeypatch.setattr(sys, "base_prefix", "/home/ada/.pyenv/versions/3.12")
    (tmp_path / "lib.so").write_bytes(b"\0/home/ada/.pyenv/versions/3.12/lib\0/home/adam/x\0")
    mask_home(tmp_path)
    assert (tmp_path / "lib.so").read_bytes() == b"\0/________/.pyenv/versions/3.12/lib\0/home/adam/x\0"
