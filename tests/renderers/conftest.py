import pytest

from tickwright.renderers import create_renderer
from tickwright.renderers.gpu.device import find_adapters
from tickwright.renderers.gpu.renderer import GpuRenderer


@pytest.fixture(scope="module")
def gpu():
    """The bare renderer: a failure fails the test, where `create_renderer` would go on."""
    with GpuRenderer(find_adapters()[0]) as renderer:
        yield renderer


@pytest.fixture(scope="module")
def cpu():
    with create_renderer("cpu") as renderer:
        yield renderer


@pytest.fixture(params=["gpu", "cpu"])
def renderer(request):
    return request.getfixturevalue(request.param)
