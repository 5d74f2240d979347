import json

import pytest

from tickwright.editor.play import output
from tickwright.editor.play.host import PlayHost
from tickwright.editor.play.messages import PlayControl, PlayRequest
from tickwright.editor.play.output import OutputReader
from tickwright.files.revisions import set_reviser
from tickwright.link.channel import LocalChannel
from tickwright.pacing.pacer import DueFrame


@pytest.fixture
def direct(walk, tmp_path):
    made = []

    def start(**settings):
        (walk / "config/game.json").write_text(json.dumps({"startScene": "scenes/main.json", **settings}))
        request = PlayRequest(str(walk), 0, None, "", mute=True, recording=str(tmp_path / "tape"))
        made.append(PlayHost(request, LocalChannel.pair()[0]))
        made[0]._load()
        return made[0]

    yield start
    made[0]._finish()
    made[0].game.close()
    set_reviser(None)


@pytest.mark.parametrize("mode", ["frames", "ticks"])
@pytest.mark.parametrize(("speed", "steps"), [(0.25, 15), (1, 60), (4, 240)])
def test_the_time_scale_is_apart_from_the_games_own(direct, mode, speed, steps):
    host = direct(loopMode=mode)
    host._on_control(PlayControl(speed=speed))
    for _ in range(60):
        host.session.loop.on_due(DueFrame(1 / 60))
    assert (host.game.time.step_count, host.game.time_scale) == (steps, 1)


@pytest.mark.parametrize("mode", ["frames", "ticks"])
@pytest.mark.parametrize(
    ("is_paused", "scale"), [(False, 1), (True, 1), (False, 0), (False, 0.3), (False, 3)]
)
def test_a_step_is_one_tick_whatever_the_game_does_to_time(direct, mode, is_paused, scale):
    host = direct(loopMode=mode)
    game = host.game
    game.is_paused, game.time_scale = is_paused, scale
    for count in range(1, 8):
        host._step()
        assert game.time.step_count == count
    assert (game.is_paused, game.time_scale) == (is_paused, scale)


def test_output_comes_in_whole_lines_and_a_flood_is_cut(tmp_path):
    file = tmp_path / "log"
    reader = OutputReader(file)
    file.write_bytes(b"one\ntwo\x1eerror\x1fbad\x1d  here\nhal")
    assert reader.read() == [("info", "one"), ("info", "two"), ("error", "bad\n  here")]
    assert reader.read() == []
    assert reader.read(is_last=True) == [("info", "hal")]
    with file.open("ab") as more:
        more.write(b"1234567\n" * (output.MAX_BYTES_AT_ONCE // 8 + 10))
    note, *lines = reader.read()
    assert "80 bytes are left out" in note[1]
    assert lines == [("info", "1234567")] * (output.MAX_BYTES_AT_ONCE // 8)
