"""Which SDL is loaded, and what loading it runs."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems search without programs")


def output_of(code, **env):
    start = "import ctypes.util, sys\nfrom tickwright.devices.gamepads import start_sdl\n"
    command = [sys.executable, "-c", start + code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_starting_sdl_runs_no_program_and_leaves_the_search_as_it_was():
    code = """
search, ran = ctypes.util.find_library, []
sys.addaudithook(lambda event, details: event == "subprocess.Popen" and ran.append(details[0]))
start_sdl()
print(ran, ctypes.util.find_library is search, sys.modules["sdl2.dll"].find_library is search)
"""
    assert output_of(code) == "[] True True"


def test_without_the_bundled_library_the_systems_is_found():
    code = """
import sdl2dll
path = sdl2dll.get_dllpath() + "/libSDL2-2.0.so"
ctypes.util.find_library = {"SDL2": path}.get
print(start_sdl().get_dll_file() == path)
"""
    assert output_of(code, PYSDL2_DLL_PATH="system") == "True"
