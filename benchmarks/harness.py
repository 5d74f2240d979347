"""What every benchmark shares: the row that it reports, and a way to time two sides in turn."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

ROOT = Path(__file__).resolve().parent.parent
PEER_PYTHON = ROOT / ".venv-peers" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@dataclass(frozen=True)
class Row:
    """One measurement. The target bounds `ours / peer`, or `ours` itself where there is no peer."""

    name: str
    ours: float
    unit: str
    peer: float | None = None
    peer_name: str = ""
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def figure(self) -> float:
        return self.ours if self.peer is None else self.ours / self.peer

    @property
    def is_met(self) -> bool | None:
        """None for a figure that is only reported."""
        if self.at_most is None and self.at_least is None:
            return None
        return (self.at_most is None or self.figure <= self.at_most) and (
            self.at_least is None or self.figure >= self.at_least
        )


class Side(Protocol):
    """One way of doing a piece of work."""

    def run(self, frames: int) -> list[float]:
        """Do some frames of it, and return the seconds that each took."""

    def result(self) -> Any:
        """Return what it has computed so far, as JSON data."""


@dataclass
class Local:
    """A side that runs in this process."""

    frame: Callable[[], object]
    result: Callable[[], Any]

    def run(self, frames: int) -> list[float]:
        times = []
        for _ in range(frames):
            start = time.perf_counter()
            self.frame()
            times.append(time.perf_counter() - start)
        return times


class Remote:
    """A side that runs in another interpreter, which sleeps while it is not asked."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def run(self, frames: int) -> list[float]:
        return list(self._ask(frames))

    def result(self) -> Any:
        return self._ask(None)

    def _ask(self, question: int | None) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(question), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError(f"{self._process.args} ended early; its error is above")
        return json.loads(answer)


@contextmanager
def remote(
    reference: str, *args: object, python: Path | str = PEER_PYTHON, env: dict[str, str] | None = None
) -> Iterator[Remote]:
    """Run "module:function", which returns a `Local`, in the peers' environment or another."""
    command = [str(python), "-m", "benchmarks.harness", reference, json.dumps(args)]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=os.environ | (env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield Remote(process)


def race(*sides: Side, rounds: int, frames: int, warm_up: int = 10) -> list[float]:
    """Run the sides in turn, round after round, and return each one's median round as ms a frame.

    A round's time is its mean, so work that falls on only some frames is counted.
    """
    for side in sides:
        side.run(warm_up)
    means: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds):
        for side, mean in zip(sides, means, strict=True):
            mean.append(statistics.fmean(side.run(frames)))
    return [statistics.median(mean) * 1000 for mean in means]


def require_same(name: str, first: Side, second: Side, tolerance: float = 1e-6) -> None:
    """Stop unless two sides computed the same numbers."""
    import numpy as np

    ours, theirs = np.asarray(first.result(), float), np.asarray(second.result(), float)
    if not ours.size or ours.shape != theirs.shape or not np.allclose(ours, theirs, rtol=0, atol=tolerance):
        raise AssertionError(f"{name}: the sides did different work\n{ours}\n{theirs}")


def measure(topic: str, quick: bool) -> list[Row]:
    """Run the benchmark in one module of this package."""
    return list(importlib.import_module(f"benchmarks.{topic}").run(quick))


def _serve(reference: str, args: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # libraries greet on standard output
    module, _, function = reference.partition(":")
    side = getattr(importlib.import_module(module), function)(*json.loads(args))
    for line in sys.stdin:
        frames = json.loads(line)
        print(json.dumps(side.result() if frames is None else side.run(frames)), file=answers, flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
