import pytest

from tickwright.core.profiler import FrameProfile
from tickwright.settings import Settings
from tickwright.ui import performance_panel, theme
from tickwright.ui.performance import STEPS, summarize
from tickwright.ui.performance_panel import PerformancePanel


def frames(count, rate, start=0.0, **fields):
    spans = [
        ("Update", 0, 0.003),
        ("Systems/Rain", 0, 0.002),
        ("Systems/Rain", 0, 0.001),
        ("Scripts/Hero", 0, 1e-4),
    ]
    fields = {"duration": 0.004, "fixed_steps": 1, "script_time": 1e-4, "spans": spans} | fields
    return [FrameProfile(frame=n, start=start + n / rate, **fields) for n in range(count)]


def test_a_healthy_game():
    summary = summarize(frames(240, 60), 60)
    assert summary.frames_per_second == summary.steps_per_second == pytest.approx(60)
    assert (summary.steps_per_frame, summary.dropped_time, summary.skipped_renders) == (1, 0, 0)
    assert summary.script_time == pytest.approx(1e-4)
    assert [name for name, _ in summary.steps] == list(STEPS)
    assert dict(summary.steps)["Update"] == pytest.approx(0.003)
    assert summary.systems == [("Systems/Rain", pytest.approx(0.003))]
    assert summary.warning == ""


def test_dropped_time_is_said_in_words_with_its_cause_and_then_forgotten():
    slow = frames(11, 10, fixed_steps=5, dropped_time=1 / 60)
    warning = summarize(slow, 60).warning
    assert "cannot keep up with 60 steps a second" in warning
    assert "Systems/Rain" in warning
    assert summarize(slow + frames(70, 60, start=1.1), 60).warning == ""


def test_ticks_mode_tells_skipped_renders_from_slowing_down():
    assert "not drawn" in summarize(frames(30, 60, rendered=False), 60, ticks_mode=True).warning
    assert "manages 40" in summarize(frames(30, 40), 60, ticks_mode=True).warning


def test_one_frame_and_frames_longer_than_a_second():
    assert summarize(frames(1, 60), 60).frames_per_second == 0
    assert summarize(frames(3, 0.5), 60).frames_per_second == 0.5


def test_the_panel_makes_room_for_a_warning(qtbot):
    heights = []
    for dropped in (0, 0.01):
        panel = PerformancePanel(Settings())
        qtbot.addWidget(panel)
        panel.add(frames(100, 60, dropped_time=dropped))
        heights.append(panel.grab().height())
    assert heights[1] > heights[0] > 200


@pytest.mark.parametrize(
    ("game_rate", "shown", "lags"),
    [(58, 13, True), (60, 40, True), (60, 58, False), (30, 29, False), (500, 60, False)],
)
def test_the_rate_that_the_player_sees_comes_first(qtbot, monkeypatch, game_rate, shown, lags):
    panel, texts = PerformancePanel(Settings()), []
    qtbot.addWidget(panel)
    monkeypatch.setattr(panel, "_text", lambda _painter, _area, *text, **_: texts.append(text[:2]))
    for second in range(3):
        monkeypatch.setattr(performance_panel, "perf_counter", lambda now=second: now)
        texts.clear()
        panel.frames_shown = shown * second
        panel.add(frames(game_rate, game_rate, start=second))
    assert texts[0] == (f"{shown} fps shown", theme.BAD if lags else theme.GOOD)
    assert (f"only {shown} of the game's {game_rate} frames" in panel.summary.warning) == lags
