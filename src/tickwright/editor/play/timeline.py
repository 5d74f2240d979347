"""What the editor keeps of a play, so that any frame of it can be reached again."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from tickwright.editor.play.messages import PlayControl, PlayRequest, Reload, Version


class Timeline:
    """The frames from `first` to `last` can be reached. A hot reload starts it anew at its frame.

    After a rewind the frames ahead stay within reach until the game goes on from there.
    """

    def __init__(self, request: PlayRequest) -> None:
        self.first = 1
        self.frame = 0
        self.last = 0
        self.reloads: list[Reload] = []
        self.versions: list[Version] = []
        self.source: Path | None = None
        """The recording that holds the frames up to `last`."""
        self._request = request

    def reach(self, frame: int, recording: Path) -> None:
        """Note that the process which records into `recording` is at a frame."""
        if frame > self.frame or self.source is None:
            self.last, self.source = frame, recording
        self.frame = frame

    def restart(self, reload: Reload) -> None:
        self.reloads.append(reload)
        self.frame = self.last = reload.frame
        self.first = max(reload.frame, 1)

    def request(self, control: PlayControl, frame: int | None = None) -> PlayRequest:
        """Return what a new process needs, to start the play or to go on from one of its frames."""
        if frame is None:
            return replace(self._request, control=control)
        self.frame = min(max(frame, self.first), self.last)
        return replace(
            self._request,
            control=control,
            source=str(self.source),
            frame=self.frame,
            versions=tuple(self.versions),
            reloads=tuple(self.reloads),
        )
