"""Which renderer `auto` takes. The clock is a fake, which each renderer moves on by its cost."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest
from support.pictures import RED, block, packet

from tickwright.frame.effects import Blur, ColorGrade, Vignette
from tickwright.frame.packet import CameraView
from tickwright.frame.resources import Texture
from tickwright.renderers import Renderer, choice, create_renderer
from tickwright.renderers.gpu import device

PLAIN = packet()


def with_effect(effect, **options):
    return packet(block(0, 0, 32, 32, RED), camera=CameraView(16, 16, effects=[effect], **options))


class Fake(Renderer):
    def __init__(self, name, machine):
        super().__init__()
        self.name = self.description = name
        self.machine = machine
        machine.open.append(name)

    def _draw(self, plan):
        self.machine.drawn.append(self.name)
        if threading.current_thread() is threading.main_thread():
            self.machine.now += self.machine.costs[self.name]
        return np.full((1, 1, 4), self.name == "gpu", np.uint8)

    def _close(self):
        self.machine.open.remove(self.name)


class Machine:
    def __init__(self, monkeypatch):
        self.now, self.costs, self.drawn, self.open = 0.0, {}, [], []
        self.adapters = []
        monkeypatch.setattr(device, "find_adapters", lambda: self.adapters)
        monkeypatch.setattr(choice, "perf_counter", lambda: self.now)
        monkeypatch.setattr(choice, "_gpu", lambda adapter: Fake("gpu", self))
        monkeypatch.setattr(choice, "_cpu", lambda: Fake("cpu", self))

    def start(self, kind, name="auto", timed=True, **costs):
        self.adapters.append(SimpleNamespace(info={"adapter_type": kind, "device": kind}))
        self.costs = costs
        self.renderer = create_renderer(name, timed=timed)

    def play(self, seconds, frame=PLAIN):
        """Return who drew the pictures that were shown, without repeats."""
        shown, end = [], self.now + seconds
        while self.now < end:
            name = "gpu" if self.renderer.render(frame)[0, 0, 0] else "cpu"
            shown += [name][: shown[-1:] != [name]]
            self.now += 0.2
            if warming := getattr(self.renderer, "_warming", None):
                warming.join()
        return shown


@pytest.fixture
def machine(monkeypatch):
    yield (machine := Machine(monkeypatch))
    machine.renderer.close()
    assert not machine.open


@pytest.mark.parametrize(("kind", "expected"), [("CPU", "cpu"), ("IntegratedGPU", "gpu")])
def test_a_renderer_that_keeps_up_is_the_only_one_opened(machine, kind, expected):
    machine.start(kind, cpu=0.008, gpu=0.004)
    assert machine.play(10) == machine.open == [expected]


@pytest.mark.parametrize(
    ("kind", "cpu", "gpu", "expected"),
    [
        ("CPU", 0.09, 0.03, ["cpu", "gpu"]),
        ("CPU", 0.03, 0.06, ["cpu"]),
        ("CPU", 0.03, 0.027, ["cpu"]),
        ("IntegratedGPU", 0.02, 0.05, ["gpu", "cpu"]),
        ("IntegratedGPU", 0.05, 0.02, ["gpu"]),
    ],
)
def test_a_slow_renderer_gives_way_to_one_that_is_clearly_faster(machine, kind, cpu, gpu, expected):
    machine.start(kind, cpu=cpu, gpu=gpu)
    assert machine.play(90) == expected
    assert machine.renderer.name == expected[-1]
    rival = {"cpu": "gpu", "gpu": "cpu"}[expected[0]]
    assert rival in machine.drawn
    assert machine.drawn[-100:].count(expected[-1]) >= 95


@pytest.mark.parametrize(("name", "timed", "expected"), [("auto", False, "cpu"), ("gpu", True, "gpu")])
def test_time_decides_nothing_off_screen_or_for_a_renderer_chosen_by_name(machine, name, timed, expected):
    machine.start("CPU", name, timed, **{"cpu": 0.001, "gpu": 0.001, expected: 0.2})
    assert machine.play(15) == machine.open == [expected]


def test_an_effect_that_comes_and_goes_keeps_the_gpu_until_it_has_long_been_gone(machine):
    machine.start("CPU", cpu=0.005, gpu=0.05)
    assert machine.play(1) == ["cpu"]
    for _ in range(6):
        assert machine.play(0.5, with_effect(Blur(2))) == machine.play(8) == ["gpu"]
    assert machine.play(60) == ["gpu", "cpu"]
    assert machine.play(0.1, with_effect(Blur(2))) == ["gpu"]


def test_a_rival_that_fails_costs_no_picture(machine, caplog):
    choice._say_once.cache_clear()
    machine.start("CPU", cpu=0.05)
    assert machine.play(30) == machine.open == ["cpu"]
    (warning,) = caplog.messages
    assert "the other renderer could not draw" in warning


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("into_an_image", [False, True])
def test_an_effect_in_mid_game_shows_from_its_first_picture(gpu, monkeypatch, caplog, timed, into_an_image):
    real = device.find_adapters()[0]
    software = SimpleNamespace(
        info={**real.info, "adapter_type": "CPU"}, request_device_sync=real.request_device_sync
    )
    monkeypatch.setattr(device, "find_adapters", lambda: [software])
    green = with_effect(ColorGrade(1, 1, 0, 0, (0, 255, 0, 255)))
    if into_an_image:
        green.scenes[0].cameras[0].target = image = Texture(np.zeros((32, 32, 4)))
        green.scenes += packet(block(0, 0, 32, 32, texture=image)).scenes
    with create_renderer(timed=timed) as renderer:
        renderer.render(with_effect(Vignette(1, 0.5, 0.5, RED)))
        assert renderer.name == "cpu"
        picture = renderer.render(green)
        assert not picture[..., 0].any() and np.array_equal(picture, gpu.render(green))
        renderer.render(PLAIN)
        assert renderer.name == "gpu"
    assert not caplog.records
