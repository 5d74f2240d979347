"""The report, the trace and the terminal's log."""

import json
import logging
import math
import random

import pytest

import tickwright as tw
from tickwright.host import trace as traces
from tickwright.host.logs import LogHandler, write_to_terminal
from tickwright.host.report import FrameReport, Histogram
from tickwright.host.trace import Trace


def profile(number):
    start = 100 + number / 50
    spans = [("Scripts/Player", start, start + 0.001), ("Update", start, start + 0.002)]
    return tw.FrameProfile(
        number, start, 0.004, number % 3, 0.5 * (number == 7), 0.001, 0, number != 5, spans
    )


def test_percentiles_are_close_and_memory_is_bounded():
    noise = random.Random(0)
    samples = [noise.uniform(0.001, 0.02) for _ in range(50_000)]
    histogram = Histogram()
    for sample in samples:
        histogram.add(sample)
    samples.sort()
    for percent in (50, 90, 99):
        assert histogram.percentile(percent) == pytest.approx(samples[500 * percent - 1], rel=0.0011)
    assert histogram.summary()["max"] == round(samples[-1] * 1000, 4)
    assert len(histogram._buckets) <= math.log(20) * 500 + 2


def test_a_report_sums_up_the_frames():
    report = FrameReport()
    assert report.summary()["frames"] == 0
    for number in range(1, 31):
        report.add(profile(number))
    summary = report.summary()
    assert (summary["frames"], summary["framesPerSecond"], summary["fixedSteps"]) == (30, 50, 30)
    assert summary["fixedStepsPerFrame"] == {"0": 10, "1": 10, "2": 10}
    assert (summary["droppedSeconds"], summary["skippedRenders"]) == (0.5, 1)
    assert (summary["frameMs"]["p99"], summary["intervalMs"]["p50"], summary["scriptMs"]["mean"]) == (
        4,
        20,
        1,
    )
    assert summary["markersMs"]["Update"]["p95"] == 2


def write_trace(path, frames):
    trace = Trace(path, 'A "game"')
    for number in range(1, frames + 1):
        trace.add(profile(number))
    trace.close()
    return json.loads(path.read_text())["traceEvents"]


def test_a_trace_lists_outer_spans_before_inner_ones(tmp_path):
    events = write_trace(tmp_path / "trace.json", 2)
    spans = [(event["name"], event["ts"], event["dur"]) for event in events if event["ph"] == "X"]
    assert spans[3:] == [("Frame", 20_000, 4000), ("Update", 20_000, 2000), ("Scripts/Player", 20_000, 1000)]
    assert [event["args"]["value"] for event in events if event["name"] == "Fixed steps"] == [1, 2]


def test_a_trace_that_is_empty_or_full_is_still_whole(tmp_path, monkeypatch, caplog):
    assert write_trace(tmp_path / "empty.json", 0)[0]["args"] == {"name": 'A "game"'}
    monkeypatch.setattr(traces, "MAX_BYTES", 2000)
    assert len(write_trace(tmp_path / "full.json", 1000)) < 40
    assert len(caplog.records) == 1


@pytest.fixture
def terminal(capsys):
    handler = LogHandler(write_to_terminal)
    logging.getLogger("tickwright").addHandler(handler)
    yield lambda: capsys.readouterr().err
    logging.getLogger("tickwright").removeHandler(handler)


def test_an_error_shows_only_the_games_own_frames(game, terminal, monkeypatch):
    class Player(tw.Script):
        def update(self):
            self.game.time_scale = -1

    game.scene.spawn(Player())
    game.tick(0)
    text = terminal()
    assert text.startswith("error: ")
    assert text.count('  File "') == 1
    assert "self.game.time_scale = -1" in text
    monkeypatch.setenv("TICKWRIGHT_DEBUG", "1")
    game.tick(0)
    assert "in time_scale" in terminal()


def test_a_missing_file_is_one_line(game, terminal):
    game.post(lambda: game.assets.load("nowhere.png"))
    game.tick(0)
    (line,) = terminal().splitlines()
    assert "nowhere.png" in line
