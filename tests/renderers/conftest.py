import pytest

from tickwright.core.errors import TickwrightError
from tickwright.renderers import create_renderer


@pytest.fixture(scope="module")
def gpu():
    try:
        renderer = create_renderer("gpu")
    except TickwrightError as error:
        pytest.skip(str(error))
    with renderer:
        yield renderer


@pytest.fixture(scope="module")
def cpu():
    with create_renderer("cpu") as renderer:
        yield renderer


@pytest.fixture(params=["gpu", "cpu"])
def renderer(request):
    return request.getfixturevalue(request.param)
