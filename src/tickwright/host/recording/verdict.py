"""How a replay went, in words."""

from __future__ import annotations

from tickwright.host.recording.environment import code_digest, mismatches
from tickwright.host.recording.replay import Replay
from tickwright.host.recording.timeline import Timeline

_USUAL_CAUSES = (
    "Look there for the unseeded random module (use self.random), a real clock, the order of a set, "
    "a changed file, or a thread that changes the game."
)


def verdict(replay: Replay) -> str:
    """Describe the frames that have been replayed: the divergence and its likely cause, or the match."""
    recording, game = replay.recording, replay.game
    if replay.divergence is not None:
        return f"{replay.divergence}\n{_likely_cause(replay, replay.divergence.frame)}"
    seconds = Timeline(recording).seconds_at(replay.frame)
    frames = f"{replay.frame} frame{'' if replay.frame == 1 else 's'}"
    text = f"{recording.path}: {frames} ({seconds:.2f} s) replayed, and all match the recording."
    if replay.is_over:
        text += f" State hash: {game.state_hash()}."
    if errors := game._faults.count:
        text += f"\nGame code failed {errors} time{'' if errors == 1 else 's'} on the way."
    if replay.was_partial:
        reach = recording.header.reach
        text += (
            f"\nIn each frame, only the columns of a scene's oldest {reach.rows:,} entities and the scripts "
            f"of its oldest {reach.objects:,} were compared."
        )
    return text


def _likely_cause(replay: Replay, frame: int) -> str:
    header = replay.recording.header
    if any(number <= frame for number, _ in replay.recording.gaps):
        return "By then something had reached the game that could not be recorded."
    if header.code and header.code != code_digest(replay.game.folder):
        return "The game's code is not what it was when this was recorded."
    if mismatches(header.versions):
        return "The platform or a library is not what it was when this was recorded."
    return _USUAL_CAUSES
