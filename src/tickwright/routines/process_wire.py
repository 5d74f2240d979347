"""How work and results travel between a game and its own worker processes, over private pipes."""

import functools
import importlib
import io
import marshal
import pickle
import sys
from types import CodeType, FunctionType
from typing import IO, Any

import cloudpickle

from tickwright.folder.modules import GameModules


def send(pipe: IO[bytes], message: bytes) -> None:
    """Write one message."""
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """Wait for one message. None means that the other side is gone."""
    try:
        return bytes(pickle.load(pipe))
    except (EOFError, OSError, pickle.UnpicklingError):
        return None


def dumps(value: object, modules: GameModules | None) -> bytes:
    """Pickle a value. The game's own classes and functions go by name, whichever folder is active."""
    buffer = io.BytesIO()
    _Pickler(buffer, modules).dump(value)
    return buffer.getvalue()


def loads(data: bytes, modules: GameModules | None) -> Any:
    """Undo `dumps`, with the classes and functions of this game."""
    return _Unpickler(data, modules).load()


def _in_game(module: str, name: str, modules: GameModules | None = None) -> Any:
    found = (modules.loaded(module) or modules.load(module)) if modules else importlib.import_module(module)
    return functools.reduce(getattr, name.split("."), found)


@functools.cache
def _can_be_imported(package: str) -> bool:
    return any(finder.find_spec(package, None) for finder in sys.meta_path if hasattr(finder, "find_spec"))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], modules: GameModules | None) -> None:
        super().__init__(file, protocol=pickle.HIGHEST_PROTOCOL)
        self._modules = modules

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the file name, which tracebacks need
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, type | FunctionType) and isinstance(name := value.__module__, str):
            if self._modules and (module := self._modules.loaded(name)):
                found: object = module
                for part in value.__qualname__.split("."):
                    found = getattr(found, part, None)
                if found is value:
                    return _in_game, (name, value.__qualname__)
            elif name != "__main__" and name in sys.modules and not _can_be_imported(name.partition(".")[0]):
                # Loaded straight from a file, as test modules are: a worker could not find it by name.
                cloudpickle.register_pickle_by_value(sys.modules[name])
        return super().reducer_override(value)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, modules: GameModules | None) -> None:
        super().__init__(io.BytesIO(data))
        self._modules = modules

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return functools.partial(_in_game, modules=self._modules) if found is _in_game else found
