"""These tests need Chromium and the web's parts, so only `./dev web` collects them."""

import os
import subprocess
import sys

import pytest

collect_ignore_glob = [] if os.environ.get("TICKWRIGHT_WEB_TESTS") else ["test_*.py"]


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Give a function that returns the web export of a game folder, made once."""
    made = {}

    def export(folder):
        if folder not in made:
            site = tmp_path_factory.mktemp("export")
            command = [sys.executable, "-m", "tickwright", "export", folder, "--target", "web", "--output"]
            done = subprocess.run([*command, site], capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, "")
            made[folder] = site
        return made[folder]

    return export


@pytest.fixture(scope="module", params=["WebGPU", "WebGL 2"])
def renderer(request):
    return request.param


@pytest.fixture(scope="module")
def browser(renderer):
    from support.browser import chromium

    with chromium(renderer) as opened:
        yield opened
