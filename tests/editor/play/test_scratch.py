"""The temporary folders of plays."""

import subprocess
import sys
import tempfile

from tickwright.editor.play.scratch import Scratch, sweep

KILLED = """
import os, sys, tempfile
from tickwright.editor.play.scratch import Scratch
tempfile.tempdir = sys.argv[1]
scratch = Scratch()
(scratch.path / "0.twrec").touch()
os._exit(0)
"""


def test_a_killed_editors_folder_is_swept_and_a_living_ones_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=True)
    living = Scratch()
    assert len(list(tmp_path.iterdir())) == 2
    sweep()
    assert list(tmp_path.iterdir()) == [living.path]
    living.remove()
    assert not list(tmp_path.iterdir())
