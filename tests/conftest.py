import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# A run started in the background ignores Ctrl+C, and the programs that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Earlier releases' recordings are played by tests that first unpack their games.
collect_ignore_glob = ["released/*.twrec", "recording/kept/earlier/*"]

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _user_folders(tmp_path_factory, monkeypatch):
    """Keep saves, recordings and editor state out of the real user's folders."""
    home = tmp_path_factory.getbasetemp() / "user"
    for name in ("DATA", "STATE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "data"))


@pytest.fixture(autouse=True, scope="module")
def _small_heap():
    """Spare each collection a walk through all that the tests of earlier files have left."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def game():
    import tickwright as tw

    with tw.Game() as game:
        yield game
