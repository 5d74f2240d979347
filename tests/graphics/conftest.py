import pytest

import tickwright as tw


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A game whose folder, and working directory, is empty."""
    monkeypatch.chdir(tmp_path)
    with tw.Game() as game:
        yield game
