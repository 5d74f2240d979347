"""What is in the wheel, and that it works away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from support.x11 import desktop, x11  # noqa: F401

ROOT = Path(__file__).parents[2]
KINDS = {".py", ".typed", ".wgsl", ".json", ".png", ".wav", ".ogg", ".tmx", ".tsx", ".txt", ".md", ".ini"}
KINDS |= {".js", ".html", ".css"}


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    [file] = folder.iterdir()
    return file


def test_it_holds_the_packages_with_their_data_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    about = {name for name in names if name.partition("/")[0].endswith(".dist-info")}
    files = (file.relative_to(ROOT / "src") for file in (ROOT / "src").rglob("*") if file.is_file())
    sources = {f.as_posix() for f in files if not any(p.startswith((".", "__pycache__")) for p in f.parts)}

    manual = {name for name in names if name.startswith("tickwright_manual/")}

    assert names - about - manual == sources
    assert {PurePosixPath(name).suffix for name in manual} == {".md", ".png", ""}
    assert {name.partition("/")[0] for name in sources} == {"tickwright", "pytest_tickwright"}
    odd = {name for name in sources if PurePosixPath(name).suffix not in KINDS}
    assert odd == {"tickwright/cli/templates/shared/gitignore"}
    assert {"tickwright/py.typed", "tickwright/demo/game/config/game.json"} <= sources
    assert any(name.endswith("licenses/LICENSE") for name in about)


def test_the_editor_finds_the_manual_in_it(wheel, tmp_path, monkeypatch):
    from tickwright.editor.help import manual

    in_checkout = [(group, page.name) for group, page in manual.pages()]
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if "_manual/" in name])
    monkeypatch.setattr(manual.tickwright, "__file__", str(tmp_path / "tickwright/__init__.py"))
    assert [(group, page.name) for group, page in manual.pages()] == in_checkout
    assert ("Editing", "editor.md") in in_checkout and manual.manual_folder().parent == tmp_path
    assert all((manual.manual_folder() / name).is_file() for name in ("LICENSE", "docs/images/editor.png"))


@pytest.mark.soak
@pytest.mark.window
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_the_demo_plays_and_a_new_game_passes(source, wheel, desktop, tmp_path):  # noqa: F811
    """From git, only what is committed counts."""
    url = wheel.as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--no-compile", url, "pytest")

    program = desktop.launch(programs / "tickwright", "demo", cwd=tmp_path)
    window = desktop.window("demo", program)
    window.wait_for(lambda picture: len(set(map(bytes, picture[::8, ::8].reshape(-1, 3)))) > 100)
    window.close()
    assert program.wait() == 0, program.output

    run(programs / "tickwright", "new", "game", "--template", "bricks", cwd=tmp_path)
    assert len(list((tmp_path / "game" / ".schemas").iterdir())) == 3
    assert "5 passed" in run(programs / "pytest", cwd=tmp_path / "game")
