"""What a game's code imports from outside its folder, found without running it."""

import ast
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tickwright.core.errors import TickwrightError
from tickwright.folder.modules import ROOTS


class Import(NamedTuple):
    """A module that is imported, the names taken from it, and where. `is_optional` is for one in a `try`."""

    module: str
    names: tuple[str, ...] = ()
    place: str = ""
    is_optional: bool = False

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def statement(self) -> str:
        return f"from {self.module} import {', '.join(self.names)}" if self.names else f"import {self.module}"

    @property
    def is_installed(self) -> bool:
        """Whether the top-level package is there. Those of another system's Python count as there."""
        if self.package in sys.stdlib_module_names or self.package in sys.modules:
            return True
        return importlib.util.find_spec(self.package) is not None


def find_imports(folder: Path, files: Sequence[PurePosixPath]) -> list[Import]:
    """Return the imports of `scripts/` and `ui/`, but for those of each other. Bad syntax raises."""
    sources = [path for path in files if path.parts[0] in ROOTS and path.suffix == ".py"]
    own = {path.parts[1].removesuffix(".py") for path in sources}
    found: list[Import] = []
    for path in sources:
        file = folder / path
        try:
            found += _imports_in(ast.parse(file.read_bytes()), file, False)
        except SyntaxError as error:
            raise TickwrightError(f"{file}:{error.lineno or 1}: {error.msg}.") from None
        except (ValueError, RecursionError) as error:
            raise TickwrightError(f"{file} cannot be read as Python: {error}.") from None
    return [wanted for wanted in found if wanted.package not in own and wanted.package != "__main__"]


def is_module_name(name: str) -> bool:
    """Tell whether text could stand after `import`."""
    return all(part.isidentifier() for part in name.split("."))


def _imports_in(node: ast.AST, file: Path, is_optional: bool) -> Iterator[Import]:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(names=names):
            yield from (Import(alias.name, (), f"{file}:{node.lineno}", is_optional) for alias in names)
        case ast.ImportFrom(module=str(module), names=names, level=0):
            yield Import(module, tuple(alias.name for alias in names), f"{file}:{node.lineno}", is_optional)
        case ast.Call(
            func=ast.Name(id=called) | ast.Attribute(attr=called), args=[ast.Constant(str(name)), *_]
        ):
            if called in ("import_module", "__import__") and is_module_name(name):
                yield Import(name, (), f"{file}:{node.lineno}", is_optional)
        case ast.If(test=ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            children = list(node.orelse)
        case ast.Try():
            is_optional = True
    for child in children:
        yield from _imports_in(child, file, is_optional)
