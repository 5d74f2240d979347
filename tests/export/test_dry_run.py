import subprocess
import sys

from support.game_folders import write_folder


def test_only_a_dry_run_needs_no_output(tmp_path):
    folder = write_folder(tmp_path / "game", {"scripts/main.py": "def build(scene): ..."})
    command = [sys.executable, "-m", "tickwright", "export", str(folder)]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 2 and "--output" in refused.stderr
    tried = subprocess.run([*command, "--dry-run"], capture_output=True, text=True)
    assert tried.returncode == 0 and "ready to export" in tried.stdout
