"""How a replay went, in words."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path

from tickwright.core.child import exported_program
from tickwright.recording.divergence import Divergence
from tickwright.recording.environment import code_digest, engine_change, mismatches, other_arithmetic
from tickwright.recording.model import Recording
from tickwright.recording.replay import Replay

_USUAL_CAUSES = (
    "Look there for the unseeded random module (use self.random), a real clock, the order of a set, "
    "a changed file, or a thread that changes the game."
)


def verdict(replay: Replay) -> str:
    """Describe the frames that have been replayed: the divergence and its likely cause, or the match."""
    recording, game = replay.recording, replay.game
    seconds = recording.times[replay.frame]
    frames = f"{replay.frame} frame{'' if replay.frame == 1 else 's'}"
    text = f"{recording.path}: {frames} ({seconds:.2f} s) replayed"
    if replay.divergence is not None:
        report = explain(replay.divergence, recording, game.folder)
        return f"{text}.\n{report}" if engine_change(recording) else report
    text += ", and all match the recording."
    if replay.is_over:
        text += f" State hash: {game.state_hash()}."
    if errors := replay.runtime.faults.count:
        text += f"\nGame code failed {errors} time{'' if errors == 1 else 's'} on the way."
    if replay.was_partial:
        coverage = recording.header.coverage
        text += (
            f"\nIn each frame, only the columns of a scene's oldest {coverage.rows:,} entities and the "
            f"scripts of its oldest {coverage.objects:,} were compared."
        )
    return text


def explain(divergence: Divergence, recording: Recording, folder: Path) -> str:
    """Describe a divergence and its likely cause."""
    header = recording.header
    update = f"  {replay_command(folder, recording.path)} --headless --update"
    if change := engine_change(recording):
        cause = (
            f"The engine changed {change}, so the recording's hashes no longer apply. "
            f"To write today's hashes for the same input:\n{update}"
        )
    elif any(number <= divergence.frame for number, _ in recording.gaps):
        cause = "By then something had reached the game that could not be recorded."
    elif header.code and header.code != code_digest(folder):
        cause = "The game's code is not what it was when this was recorded."
    elif functions := other_arithmetic(header.versions):
        cause = (
            "This machine's arithmetic differs from that of the one that recorded this, in the last bits of "
            f"{', '.join(functions)}. That matters to bodies that turn, and to rules that use ** or such "
            "functions in the place of tw.math, which 'tickwright check' finds. Replay it where it was "
            f"recorded, or write this machine's hashes for the same input:\n{update}\n"
            f"If the game has neither, the cause is another. {_USUAL_CAUSES}"
        )
    elif mismatches(header.versions):
        cause = "The platform or a library is not what it was when this was recorded."
    else:
        cause = _USUAL_CAUSES
    return f"{divergence}\n{cause}"


def replay_command(folder: Path, recording: Path) -> str:
    """Return the command line that replays a recording, quoted for this system's shell."""
    words = ["tickwright", "replay", str(folder), str(recording)]
    if program := exported_program():  # an exported game replays its own recordings
        words = [program, "replay", str(recording)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
