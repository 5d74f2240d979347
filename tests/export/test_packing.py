"""Archives, and what is taken out of Linux libraries."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.export import build
from tickwright.export.frozen.shrink import without_languages, without_symbols
from tickwright.export.targets import Target


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports a game with a builder that makes two files."""

    def make(order):
        out = write_folder(order.work / "made", {"hop.exe": order.title, "data/é.txt": "x"})
        (out / "hop.exe").chmod(0o755)
        return out / "hop.exe"

    monkeypatch.setattr(build, "builder_for", lambda target: make)
    monkeypatch.setattr(build, "try_game", lambda *_: None)
    folder = write_folder(tmp_path / "game", {"scripts/main.py": "def build(scene): ..."})
    return lambda output, **options: build.export_game(folder, tmp_path / output, **options)


def test_zip_packs_the_build_beside_the_folder_with_its_permissions(export, tmp_path):
    export("v1.2", zipped=True)
    write_folder(tmp_path / "v1.2", {"my notes.txt": "private"})
    assert export("v1.2", zipped=True) == tmp_path / "v1.2/hop.exe"
    with zipfile.ZipFile(tmp_path / "v1.2.zip") as archive:
        modes = {entry.filename: entry.external_attr >> 16 & 0o777 for entry in archive.infolist()}
    assert modes == {"hop/hop.exe": 0o755, "hop/data/é.txt": 0o644}


def test_an_output_named_like_an_archive_is_only_that_and_the_webs_has_no_top_folder(export, tmp_path):
    assert export("new/Site.ZIP", target=Target.WEB) == tmp_path / "new/Site.ZIP"
    assert os.listdir(tmp_path / "new") == ["Site.ZIP"]
    with zipfile.ZipFile(tmp_path / "new/Site.ZIP") as archive:
        assert archive.namelist() == ["data/é.txt", "hop.exe"]


@pytest.mark.parametrize("content", [b"my work", b"PK\x05\x06" + bytes(18)])
def test_an_archive_that_no_export_wrote_is_left_alone(export, tmp_path, content):
    (tmp_path / "dist.zip").write_bytes(content)
    with pytest.raises(tw.TickwrightError, match=r"dist\.zip is in the way"):
        export("dist", zipped=True)
    assert (tmp_path / "dist.zip").read_bytes() == content and not (tmp_path / "dist").exists()


USES_QT = """
from PySide6.QtCore import QCollator, QDateTime, QLocale, QStringDecoder
french = QLocale("fr_FR")
print(french.monthName(8), french.toUpper("é"), QCollator(french).compare("é", "f"))
print(QDateTime.fromSecsSinceEpoch(0).isValid(), QStringDecoder("Shift_JIS").isValid())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux builds are shrunk")
def test_qt_still_knows_languages_on_a_shrunk_icu(tmp_path):
    import PySide6

    for file in Path(PySide6.__file__).parent.glob("Qt/lib/libicu*.so.*"):
        whole = file.read_bytes()
        less = without_symbols(whole)
        if "data" in file.name:
            less = without_languages(less)
            assert len(less) - less.count(0) < len(whole) / 10
        (tmp_path / file.name).write_bytes(less)
    variables = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", USES_QT], env=variables, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["août", "É", "-1", "True", "False"], "")
