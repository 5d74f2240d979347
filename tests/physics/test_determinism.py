import os
import subprocess
import sys
from pathlib import Path

from support.physics_playground import play, play_crowd


def test_the_state_is_the_same_at_any_frame_rate_and_in_any_process():
    command = [
        sys.executable,
        "-c",
        "from support.physics_playground import *; print(play(60), play_crowd())",
    ]
    children = [
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "PYTHONHASHSEED": seed, "PYTHONMALLOC": allocator},
        )
        for seed, allocator in (("1", "pymalloc"), ("2", "malloc"))
    ]
    crowd = play_crowd()
    results = [f"{play(fps)} {crowd}" for fps in (30, 144)] + [
        child.communicate()[0].strip() for child in children
    ]
    assert len(set(results)) == 1
    assert not results[0].startswith(play(60, nudge=1e-9))
