import subprocess
import sys

from tickwright.core.child import child_command


def test_the_working_directory_cannot_shadow_a_module(tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit(3)")
    result = subprocess.run(child_command("json.tool"), cwd=tmp_path, input=b"7", capture_output=True)
    assert (result.returncode, result.stdout.strip()) == (0, b"7")


def test_a_stand_alone_build_starts_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert child_command("a.b") == [sys.executable, "--tickwright-child", "a.b"]
