"""A host hands the GPU's drawer a target of its own, as a browser would its canvas."""

import numpy as np
import pytest
from support.pictures import SCENES

from tickwright.renderers.gpu.device import find_adapters
from tickwright.renderers.gpu.drawer import Drawer
from tickwright.renderers.plan import Planner


@pytest.mark.parametrize(("form", "channels"), [("rgba8unorm", [0, 1, 2, 3]), ("bgra8unorm", [2, 1, 0, 3])])
def test_a_target_gets_the_picture_with_its_colours_in_place(gpu, form, channels):
    packet = SCENES["night"]()
    plan, device = Planner().plan(packet), find_adapters()[0].request_device_sync()
    size = (plan.width, plan.height, 1)
    texture = device.create_texture(size=size, format=form, usage="RENDER_ATTACHMENT|COPY_SRC")
    encoder = device.create_command_encoder()
    Drawer(device, form).draw(plan, encoder, texture.create_view())
    device.queue.submit([encoder.finish()])
    data = device.queue.read_texture({"texture": texture}, {"bytes_per_row": plan.width * 4}, size)
    picture = np.frombuffer(data, np.uint8).reshape(plan.height, plan.width, 4)[..., channels]
    assert np.abs(picture.astype(int) - gpu.render(packet)).max() <= 1
