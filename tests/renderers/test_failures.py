"""Devices that fail, and devices that take less than a game gives them."""

import numpy as np
import pytest
from support.pictures import RED, SCENES, block, packet

from tickwright.core.errors import TickwrightError
from tickwright.frame.packet import CameraView
from tickwright.frame.resources import Texture
from tickwright.renderers import choice, create_renderer
from tickwright.renderers.gpu import device
from tickwright.renderers.gpu.renderer import GpuRenderer

FRAME = packet(block(0, 0, 32, 32, RED))


def refuse(*_, **__):
    raise RuntimeError("the driver gave up")


class Adapter:
    """This machine's adapter under another name, perhaps with a fault or a lower limit."""

    def __init__(self, name, fault=None, largest=None):
        self.info = {"device": name, "backend_type": "Vulkan"}
        self.real, self.fault = device.find_adapters()[0], fault
        self.limits = {"max-texture-dimension-2d": largest} if largest else {}

    def request_device_sync(self):
        if self.fault == "open":
            refuse()
        self.device = self.real.request_device_sync(required_limits=self.limits)
        if self.fault == "pipeline":
            self.device.create_render_pipeline = refuse
        return self.device


@pytest.fixture
def install(monkeypatch):
    choice._say_once.cache_clear()
    return lambda *adapters: monkeypatch.setattr(device, "find_adapters", lambda: list(adapters))


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "tickwright"]


@pytest.mark.parametrize("fault", ["open", "pipeline"])
@pytest.mark.parametrize(("name", "has_spare"), [("auto", True), ("auto", False), ("gpu", True)])
def test_an_adapter_that_does_not_start_is_passed_over(install, caplog, name, fault, has_spare):
    install(Adapter("Best", fault), Adapter("Spare", None if has_spare else fault))
    with create_renderer(name) as renderer:
        assert (renderer.render(FRAME) == RED).all()
        assert renderer.name == ("gpu" if has_spare else "cpu")
    taken = "Spare (Vulkan)" if has_spare else "the CPU renderer"
    assert warnings(caplog) == [f"Drawing with {taken}: Best did not start: the driver gave up."]


def test_gpu_by_name_is_refused_when_no_adapter_can_draw(install):
    install(Adapter("Best", "pipeline"))
    with pytest.raises(TickwrightError, match="cannot start: Best did not start: the driver gave up"):
        create_renderer("gpu")


@pytest.mark.parametrize(("name", "has_spare"), [("auto", True), ("auto", False), ("gpu", False)])
def test_a_lost_device_costs_no_picture(install, caplog, name, has_spare, gpu, cpu):
    install(best := Adapter("Best"), *([Adapter("Spare")] if has_spare else []))
    frame = SCENES["night"]()
    with create_renderer(name) as renderer:
        renderer.render(frame)
        best.device.destroy()
        for _ in range(2):
            assert np.array_equal(renderer.render(frame), (gpu if has_spare else cpu).render(frame))
        assert renderer.description == ("Spare (Vulkan)" if has_spare else cpu.description)
    (warning,) = warnings(caplog)
    assert "Best (Vulkan) could not draw" in warning


@pytest.fixture(scope="module")
def small():
    with GpuRenderer(Adapter("Small", largest=2100)) as renderer:
        yield renderer


@pytest.mark.parametrize("nearest", [True, False])
@pytest.mark.parametrize(("width", "height"), [(5000, 40), (40, 8192), (2101, 2103), (2100, 9)])
def test_an_image_larger_than_the_device_takes_is_drawn_whole(small, gpu, width, height, nearest):
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    whole = block(0, 0, width, height, texture=Texture(pixels, nearest))
    for share in (0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1):  # the corners, and where pieces meet
        frame = packet(whole, camera=CameraView(round(width * share), round(height * share), 2))
        assert np.abs(small.render(frame).astype(int) - gpu.render(frame)).max() <= (0 if nearest else 3)
