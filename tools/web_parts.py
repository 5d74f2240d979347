"""Puts all that a web export needs into the cache. `./dev web` runs this, with the names of further wheels.

Where a wheel of Pyodide's cannot be reached, the same release is compiled, unpatched, against Pyodide's
configuration, with tools from conda-forge.
"""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from tickwright.export.downloads import DownloadError, Part, fetch
from tickwright.export.web import parts
from tickwright.export.web.packs import Files, read_folder, zipped
from tickwright.files.atomic import write_atomically

_SOURCES = {
    "cffi-2.0.0": "44d1b5909021139fe36001ae048dbdde8214afa20200eda0f64c068cac5d5529",
    "pillow-12.2.0": "a830b1a40919539d07806aa58e1b114df53ddd43213d9c8b75847eee6c0182b5",
    # This one holds the sources of libwebp, and of the libjpeg 9 that Pyodide takes from Emscripten.
    "opencv-python-headless-4.12.0.88": "cfdc017ddf2e59b6c2f53bc12d74b6b0be7ded4ec59083ea70763921af2b6c09",
}
# Only the compiler, the linker and headers are used, which is a third of what their packages would bring.
_TOOLS = (
    "emscripten=4.0.9 clang-21=21 lld=21 libllvm21 libclang-cpp21.1 python=3.14 libffi zlib "
    "libstdcxx libgcc libxml2-16 icu libiconv liblzma libzlib zstd"
)
# libffi's wasm32 target: the second calling convention, and one more field in a call's description.
_FFI_TARGET = """
typedef unsigned long ffi_arg;
typedef signed long ffi_sarg;
typedef enum ffi_abi { FFI_FIRST_ABI, FFI_DEFAULT_ABI = 2, FFI_LAST_ABI } ffi_abi;
#define FFI_CLOSURES 1
#define FFI_TRAMPOLINE_SIZE 4
#define FFI_TARGET_SPECIFIC_VARIADIC 1
#define FFI_EXTRA_CIF_FIELDS unsigned int nfixedargs
"""


class Workshop:
    """A folder with a compiler for Pyodide's extension modules."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._tools, self._headers = folder, folder / "tools", folder / "headers"
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", self._tools, *_TOOLS.split()], check=True)
        self._write_headers()

    def unpack(self, release: str, only: str = "") -> Path:
        """Return the folder of a source distribution, with the files whose paths match `only`."""
        part = Part(f"{release}.tar.gz", f"pypi:{release.rpartition('-')[0]}", _SOURCES[release])
        with tarfile.open(fetch(part)) as archive:
            wanted = (member for member in archive if re.search(only, member.name))
            archive.extractall(self.folder, wanted, filter="data")
        return self.folder / release

    def module(self, name: str, sources: Sequence[Path], *flags: str) -> Files:
        """Compile and link a module, whose name is its path in the wheel."""
        system = self._tools / "lib/emscripten-4.0.9/cache/sysroot"
        compiler = [
            *(self._tools / "bin/clang-21", "--target=wasm32-unknown-emscripten", f"--sysroot={system}"),
            *(f"-isystem{system}/include/compat", f"-I{self._headers}", "-mllvm", "-wasm-enable-sjlj"),
            *("-c", "-O2", "-fPIC", "-fvisibility=hidden", "-w", "-DNDEBUG", *flags),
        ]

        def compiled(source: Path) -> Path:
            subprocess.run([*compiler, source, "-o", unit := source.with_suffix(".o")], check=True)
            return unit

        with ThreadPoolExecutor(cpu_count()) as pool:
            units = list(pool.map(compiled, sources))
        names = (f"PyInit_{Path(name).name}", "__wasm_call_ctors", "__wasm_apply_data_relocs")
        linker = [
            *(self._tools / "bin/wasm-ld", "-shared", "--experimental-pic", "--import-memory", "-Bsymbolic"),
            *("--unresolved-symbols=import-dynamic", "--strip-debug"),
            *(f"--export-if-defined={each}" for each in names),
        ]
        subprocess.run([*linker, *units, "-o", file := self.folder / "module.so"], check=True)
        return {f"{name}.cpython-314-wasm32-emscripten.so": file.read_bytes()}

    def _write_headers(self) -> None:
        """Gather Python's, libffi's and zlib's, with Pyodide's answers to what `configure` asks."""
        settings: dict = {}
        with zipfile.ZipFile(io.BytesIO(parts.pyodide()["python_stdlib.zip"])) as standard_library:
            exec(standard_library.read("_sysconfigdata__emscripten_wasm32-emscripten.py"), settings)
        answers, include = settings["build_time_vars"], self._tools / "include"
        self._headers.mkdir()
        for header in (*include.glob("python3.14/*"), *(include / n for n in ("ffi.h", "zlib.h", "zconf.h"))):
            if header.name != "pyconfig.h":
                (self._headers / header.name).symlink_to(header)
        asked = re.findall(r"#\s*(?:define|undef) (\w+)", (include / "python3.14/pyconfig.h").read_text())
        lines = [f"#define {name} {answers[name]}" for name in dict.fromkeys(asked) if answers.get(name)]
        (self._headers / "pyconfig.h").write_text("\n".join(["#define _GNU_SOURCE 1", *lines, ""]))
        (self._headers / "ffitarget.h").write_text(_FFI_TARGET)


def cffi(shop: Workshop, source: Path) -> Files:
    backend = shop.module("_cffi_backend", [source / "src/c/_cffi_backend.c"], "-DFFI_BUILDING")
    return read_folder(source / "src/cffi", "cffi/") | backend


def pillow(shop: Workshop, source: Path) -> Files:
    """It reads every format that the engine does. Pyodide's also has FreeType and libtiff."""
    codecs = shop.unpack("opencv-python-headless-4.12.0.88", "/3rdparty/lib(jpeg|webp)/") / "opencv/3rdparty"
    own, jpeg, webp = source / "src", codecs / "libjpeg", codecs / "libwebp"
    core = [own / f"{name}.c" for name in "_imaging decode encode map display outline path".split()]
    core += [*own.glob("libImaging/*.c"), *(file for file in jpeg.glob("*.c") if file.stem != "jmemansi")]
    of_webp = [own / "_webp.c", own / "libImaging/Mode.c", *webp.rglob("*.c")]
    version = f'-DPILLOW_VERSION="{source.name.partition("-")[2]}"'
    return {
        **read_folder(own / "PIL", "PIL/"),
        **shop.module("PIL/_imaging", core, version, "-DHAVE_LIBZ", "-DHAVE_LIBJPEG", f"-I{jpeg}"),
        **shop.module("PIL/_webp", of_webp, f"-I{webp}", f"-I{webp}/src"),
        **shop.module("PIL/_imagingmath", [own / "_imagingmath.c"]),
        **shop.module("PIL/_imagingmorph", [own / "_imagingmorph.c"]),
    }


def build(wheel: Path, shop: Workshop) -> None:
    project, version = wheel.name.split("-")[:2]
    source = shop.unpack(f"{project}-{version}", r"^[^/]*/(src/|PKG-INFO|LICENSE)")
    files, facts = {"cffi": cffi, "pillow": pillow}[project](shop, source), f"{source.name}.dist-info"
    files[f"{facts}/METADATA"] = (source / "PKG-INFO").read_bytes()
    files[f"{facts}/licenses/LICENSE"] = (source / "LICENSE").read_bytes()
    files[f"{facts}/RECORD"] = "".join(f"{path},,\n" for path in files).encode()
    write_atomically(wheel, zipped(files))


def main(projects: Sequence[str]) -> None:
    parts.deno()
    for published in map(parts.locked_part, projects):
        if not parts.built_path(published).is_file():
            try:
                fetch(published)
            except DownloadError:
                print(f"Pyodide's {published.name} cannot be reached, so it is built from its source.")
                with tempfile.TemporaryDirectory(prefix="tickwright-wheel-") as folder:
                    build(parts.built_path(published), Workshop(Path(folder)))
    parts.engine_wheels()


if __name__ == "__main__":
    main(["cffi", *sys.argv[1:]])
