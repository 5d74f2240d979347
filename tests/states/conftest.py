import pytest
from support.states import as_it_is, through_json


@pytest.fixture(params=[as_it_is, through_json], ids=["memory", "data"])
def keep(request):
    """Captures a game. A test that uses it runs for a state in memory, and for one that has been text."""
    return lambda game: request.param(game.capture())
