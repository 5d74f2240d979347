"""The names of wgpu's classes, for annotations. The objects come from `browser/gpu_calls.py`."""

from functools import cache


@cache
def __getattr__(name: str) -> type:
    if not name.startswith("GPU"):
        raise AttributeError(name)
    return type(name, (Exception,) if name.endswith("Error") else (), {})
