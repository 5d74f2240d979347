"""Choosing and closing renderers, and what they keep between frames."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pictures import RED, SCENES, ball, block, packet, tiles

from tickwright.core.errors import TickwrightError
from tickwright.frame.packet import ChunkDraw, Circle, Text, TextStyle
from tickwright.frame.resources import Texture
from tickwright.renderers import create_renderer
from tickwright.renderers.gpu.shelves import Shelves

WITHOUT_A_DRIVER = """
import logging, sys
from tickwright.core.errors import TickwrightError
from tickwright.frame.packet import Packet, ScenePacket, Text, TextStyle
from tickwright.frame.looks import SCREEN
from tickwright.frame.viewport import Viewport
from tickwright.renderers import create_renderer
logging.basicConfig(stream=sys.stdout, format="%(message)s")
letter = Text("H", 0, 0, TextStyle(size=32), flags=SCREEN)
frame = Packet(Viewport.of(None, 32, 32), [ScenePacket(items=[letter])])
for _ in range(2):
    renderer = create_renderer("auto")
    print(renderer.name, renderer.render(frame)[..., 0].max())
try:
    create_renderer("vulkan")
except TickwrightError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="hides the Vulkan drivers")
def test_without_a_driver_auto_falls_back_once_and_gpu_is_refused(tmp_path):
    hidden = dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES"), str(tmp_path / "none.json"))
    command = [sys.executable, "-c", WITHOUT_A_DRIVER]
    done = subprocess.run(command, env=os.environ | hidden, capture_output=True, text=True, check=True)
    notice, first, second, refusal = done.stdout.splitlines()
    assert notice.startswith("Drawing with the CPU renderer: no Vulkan")
    assert first == second == "cpu 255"
    assert refusal.startswith("The GPU renderer cannot start: no Vulkan")


def test_an_unknown_name_is_refused():
    with pytest.raises(TickwrightError, match="Did you mean 'vulkan'"):
        create_renderer("vulcan")


def test_a_renderer_moves_between_threads_and_closes_twice(renderer):
    own = create_renderer(renderer.name)
    with ThreadPoolExecutor(1) as pool:
        assert (pool.submit(own.render, packet(block(0, 0, 32, 32, RED))).result() == RED).all()
    own.close()
    own.close()
    with pytest.raises(TickwrightError, match="closed"):
        own.render(packet())


def test_a_picture_is_not_touched_by_the_next_frame(renderer):
    first = renderer.render(packet(block(0, 0, 32, 32, RED)))
    renderer.render(packet())
    assert (first == RED).all()


def test_many_textures_and_shapes_interleaved_are_one_draw_call(gpu):
    items = []
    for i in range(256):
        texture = Texture(np.full((1 + i % 7, 1 + i % 5, 4), (i, 255 - i, 7, 255)), bool(i % 2))
        items += [block(i % 16 * 2, i // 16 * 2, 2, 2, texture=texture), Circle(40, 8, 2)]
    picture = gpu.render(packet(*items, size=(48, 32)))
    assert gpu.drawer.draw_calls == 1
    assert np.array_equal(picture[:, :32, 0], np.arange(256).reshape(16, 16).repeat(2, 0).repeat(2, 1))


def test_the_card_grows_for_textures_and_frees_them_and_chunks(gpu):
    kept = block(0, 8, 1, 1, texture=Texture([[RED]]))
    sides = [(1000, 1000)] * 5 + [(4, 3000)]
    textures = [
        Texture(np.full((*side, 4), 255, np.uint8) - np.uint8([i, 0, 0, 0]), nearest=True)
        for i, side in enumerate(sides)
    ]
    items = [block(i, 0, 1, 1, texture=texture) for i, texture in enumerate(textures)]
    picture = gpu.render(packet(kept, *items, ChunkDraw(tiles(1, 1, ball()), 16, 16)))
    assert picture[0, :6, 0].tolist() == [255, 254, 253, 252, 251, 250]
    card = gpu.drawer
    assert (len(card.atlas.sheets), card.atlas.sheets[0].texture.size[2]) == (2, 2)
    del textures, items
    assert tuple(gpu.render(packet(kept))[8, 0]) == RED
    assert (len(card.atlas.sheets), card.atlas.sheets[0].texture.size[2], len(card._buffers)) == (1, 1, 0)


def test_the_cpu_renderer_frees_the_pictures_of_what_died():
    with create_renderer("cpu") as renderer:
        frame = packet(block(0, 0, 9, 9, RED, ball()), ChunkDraw(tiles(2, 2, ball())))
        renderer.render(frame)
        assert renderer._images.cache.size > 0
        del frame
        renderer.render(packet())
        assert renderer._images.cache.size == 0


def test_changing_text_keeps_to_its_budget(cpu):
    pieces = cpu._planner._text.cache.sprites
    pieces.budget = 20_000
    first = cpu.render(packet(Text("0", 0, 0)))
    for number in range(100):
        cpu.render(packet(Text(str(number), 0, 0, TextStyle(size=10 + number / 10))))
    assert 0 < pieces.size <= 20_000
    assert len(cpu._images.cache) <= len(pieces) + 1 < 50
    assert np.array_equal(cpu.render(packet(Text("0", 0, 0))), first)


def test_steady_frames_leave_no_cycles(renderer):
    frame = SCENES["night"]()
    renderer.render(frame)
    gc.collect()
    gc.disable()
    try:
        # After each collection ctypes makes one array type anew, which is itself a cycle.
        found = []
        for frames in (1, 6):
            for _ in range(frames):
                renderer.render(frame)
            found.append(gc.collect())
        assert found[1] <= found[0] < 10
    finally:
        gc.enable()


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40), st.booleans()), max_size=40))
def test_rooms_never_overlap_and_all_come_back(steps):
    shelves, held = Shelves(64, 3), []
    for width, height, frees in steps:
        if frees and held:
            shelves.give(held.pop(width % len(held))[0])
        if room := shelves.take(width, height):
            held.append((room, height))
    cover = np.zeros((3, 64, 64), int)
    for room, height in held:
        cover[room.shelf.page, room.shelf.y : room.shelf.y + height, room.x : room.x + room.width] += 1
        shelves.give(room)
    assert cover.max() <= 1
    assert cover.sum() == sum(room.width * height for room, height in held)
    assert shelves.pages == []
