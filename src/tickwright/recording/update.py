"""Giving a recording the hashes of today's game and engine. Its input stays as it is."""

from __future__ import annotations

from msgspec.structs import replace

from tickwright.files.outputs import Output
from tickwright.recording.environment import code_digest
from tickwright.recording.model import RecordingError
from tickwright.recording.replay import Replay
from tickwright.recording.writer import RecordingWriter


def update(replay: Replay, file: Output) -> str:
    """Run a started replay to its end, replace the file in one step, and return what to say of it.

    If the game cannot take all of the input, it raises `RecordingError` and the file stays as it was.
    """
    recording = replay.recording
    writer = RecordingWriter(at_once=True)
    writer.open(replace(recording.header, code=code_digest(replay.game.folder)))
    writer.put(replay.as_played())
    while not replay.is_over:
        replay.step(is_seen=False)
        if replay.obstacle:
            raise RecordingError(
                f"{recording.path} is not updated, as its input does not fit the game: "
                f"in frame {replay.frame}, {replay.obstacle}."
            )
        writer.put(replay.as_played())
    if writer.is_stopped:
        raise RecordingError(f"{recording.path} is not updated, as it would pass the limits of a recording.")
    writer.copy(replay.ending(), file.write)
    frames = f"{recording.length} frame{'' if recording.length == 1 else 's'}"
    if replay.divergence is None:
        return f"Updated {recording.path}: its {frames} played as they were recorded."
    return (
        f"Updated {recording.path}: its {frames} have today's hashes, "
        f"which differ from frame {replay.divergence.frame} on."
    )
