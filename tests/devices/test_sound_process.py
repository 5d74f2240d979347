"""Sound is played by a process of its own, which the game neither waits for nor leaves behind."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from support.sounds import sine, sound_of
from support.x11 import wait_until

from tickwright.devices import remote_speaker
from tickwright.devices.audio import open_output
from tickwright.devices.speaker import Speaker

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and /proc")

TONE = sound_of(sine())
MUSIC = Path(__file__).parents[1] / "audio/sounds/long.ogg"


@pytest.fixture
def output(game):
    game.audio.play_music(MUSIC)
    with closing(open_output(game.audio._engine.cues, backends=["null"])) as output:
        hear_more(output)
        yield output


def hear_more(output):
    heard = output.seconds_heard
    wait_until(lambda: output.seconds_heard > heard, "sound")


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "gone"


def test_the_device_is_fed_while_the_game_holds_its_interpreter(output):
    """One C call, which keeps the interpreter, ends only when the process has reported four times."""
    counter = f"sed -n 's/syscw: //p' /proc/{output.process.pid}/io"
    script = f"enough=$(($({counter}) + 4)); for _ in $(seq 900); do"
    script += f" [ $({counter}) -ge $enough ] && exit 0; sleep 0.05; done; exit 1"
    heard = output.seconds_heard
    assert ctypes.PyDLL(None).system(script.encode()) == 0
    output.close()
    assert output.seconds_heard - heard > 0.5


def test_a_gap_at_the_device_is_counted(output):
    before = output.underruns
    output.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: state_of(output.process.pid) == "T", "the stop")
    threading.Event().wait(0.1)  # longer than the device's buffer
    output.process.send_signal(signal.SIGCONT)
    wait_until(lambda: output.underruns > before, "the underrun")


def test_closing_ends_the_process_and_its_threads_and_may_be_repeated(game, output):
    output.close()
    output.close()
    wait_until(lambda: not [t for t in threading.enumerate() if "tickwright-sound" in t.name], "threads")
    assert (output.is_open, state_of(output.process.pid)) == (False, "gone")
    assert game.audio.music.position == 0


def test_closing_while_the_process_starts_kills_it_without_a_word(game, caplog):
    output = open_output(game.audio._engine.cues, backends=["null"])
    wait_until(lambda: output.process, "the process")
    output.close()
    assert output.process.wait(10) in (0, -signal.SIGKILL)
    assert not caplog.messages


def test_muting_silences_it_until_it_is_lifted(output):
    output.mute()
    heard = [-1]

    def has_stopped():
        heard.append(output.seconds_heard)
        threading.Event().wait(0.3)
        return heard[-1] == heard[-2]

    wait_until(has_stopped, "silence")
    output.mute(False)
    hear_more(output)


def test_a_process_that_is_killed_is_replaced_with_one_warning(output, caplog):
    for _ in range(2):
        killed = output.process
        killed.kill()
        wait_until(lambda killed=killed: output.process is not killed, "another process")
        hear_more(output)
    assert caplog.messages == ["The process that plays sound failed (status -9), so it is started again."]


def test_a_stopped_process_holds_up_neither_the_game_nor_its_end(game, output):
    output.process.send_signal(signal.SIGSTOP)
    for _ in range(50):
        game.audio.play(sound_of(np.zeros(48_000)))
        game.tick(0.01)
    output.close()
    assert output.process.wait(10) == -signal.SIGKILL


@pytest.mark.parametrize(
    ("command", "cause"),
    [([sys.executable, "-c", "import absent"], "No module named 'absent'"), (["/absent"], "No such file")],
)
def test_a_process_that_cannot_start_is_a_warning_with_the_cause(game, monkeypatch, caplog, command, cause):
    monkeypatch.setattr(remote_speaker, "child_command", lambda module: command)
    with closing(open_output(game.audio._engine.cues)) as output:
        wait_until(lambda: caplog.messages, "the warning")
        assert not output.is_open
    assert cause in caplog.messages[0]


def test_what_the_process_logs_is_logged_by_the_game(game, caplog):
    with closing(open_output(game.audio._engine.cues, backends=["wasapi"])) as output:
        wait_until(lambda: caplog.messages and not output.is_open, "the warning")
    assert caplog.messages == ["No audio device was found, so the game runs silently."]


def test_an_application_frozen_by_another_tool_does_not_start_itself(game, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.delitem(sys.modules, "tickwright.cli.standalone", raising=False)
    game.audio.play(TONE, loop=True)
    with closing(open_output(game.audio._engine.cues, backends=["null"])) as output:
        assert isinstance(output, Speaker)
        hear_more(output)


GAME = f"""
import os, sys, time, warnings
import tickwright as tw
from tickwright.devices.audio import open_output

game = tw.Game()
game.audio.play_music({str(MUSIC)!r})
output = open_output(game.audio._engine.cues, backends=["null"])
while not output.seconds_heard:
    time.sleep(0.01)
warnings.simplefilter("ignore")
if sys.argv[1] != "killed after a fork" or os.fork():
    print(output.process.pid, flush=True)
try:
    sys.stdin.read()
except KeyboardInterrupt:
    print("alive" if output.process.poll() is None else "dead")
"""


@pytest.mark.parametrize("ending", ["killed", "killed after a fork", "killed beside a stop", "Ctrl+C"])
def test_the_process_ends_with_the_game(ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", GAME, ending], start_new_session=True, **pipes) as game:
        try:
            pid = int(game.stdout.readline())
            if ending == "killed beside a stop":
                os.kill(pid, signal.SIGSTOP)
                wait_until(lambda: state_of(pid) == "T", "the stop")
            if ending == "Ctrl+C":
                wait_until(lambda: state_of(game.pid) == "S", "the game to wait")
                os.killpg(game.pid, signal.SIGINT)
                assert game.stdout.read() == b"alive\n"
                assert game.stderr.read() == b""
            else:
                game.kill()
            wait_until(lambda: state_of(pid) in ("gone", "Z"), "the process to end")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(game.pid, signal.SIGKILL)
