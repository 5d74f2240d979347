"""Puts all that a web export needs into the cache. `./dev web` runs this.

Where Pyodide's wheel of cffi cannot be reached, the same release is compiled, unpatched, against Pyodide's
configuration, with tools from conda-forge.
"""

import io
import re
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

from tickwright.export.downloads import DownloadError, Part, fetch
from tickwright.export.web import parts
from tickwright.export.web.packs import read_folder, zipped
from tickwright.files.atomic import write_atomically

_SOURCE = Part(
    "cffi-2.0.0.tar.gz", "pypi:cffi", "44d1b5909021139fe36001ae048dbdde8214afa20200eda0f64c068cac5d5529"
)
# Only the compiler, the linker and headers are used, which is a third of what their packages would bring.
_TOOLS = (
    "emscripten=4.0.9 clang-21=21 lld=21 libllvm21 libclang-cpp21.1 python=3.14 libffi "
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
_MODULE = "_cffi_backend.cpython-314-wasm32-emscripten.so"


def write_headers(tools: Path, standard_library: zipfile.ZipFile, folder: Path) -> None:
    """Copy Python's and libffi's headers, with Pyodide's answer for each thing that `configure` asks."""
    settings: dict = {}
    exec(standard_library.read("_sysconfigdata__emscripten_wasm32-emscripten.py"), settings)
    answers = settings["build_time_vars"]
    folder.mkdir()
    for header in (tools / "include/python3.14").iterdir():
        if header.name != "pyconfig.h":
            (folder / header.name).symlink_to(header)
    asked = re.findall(r"#\s*(?:define|undef) (\w+)", (tools / "include/python3.14/pyconfig.h").read_text())
    lines = [f"#define {name} {answers[name]}" for name in dict.fromkeys(asked) if answers.get(name)]
    (folder / "pyconfig.h").write_text("\n".join(["#define _GNU_SOURCE 1", *lines, ""]))
    (folder / "ffi.h").write_text((tools / "include/ffi.h").read_text())
    (folder / "ffitarget.h").write_text(_FFI_TARGET)


def compile_backend(tools: Path, headers: Path, source: Path, module: Path) -> None:
    system, unit = tools / "lib/emscripten-4.0.9/cache/sysroot", module.with_suffix(".o")
    target = ["--target=wasm32-unknown-emscripten", f"--sysroot={system}", f"-isystem{system}/include/compat"]
    flags = ["-c", "-O2", "-fPIC", "-fvisibility=default", "-w", "-DFFI_BUILDING", "-DNDEBUG", f"-I{headers}"]
    subprocess.run([tools / "bin/clang-21", *target, *flags, source, "-o", unit], check=True)
    side_module = ["-shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic"]
    names = ("PyInit__cffi_backend", "__wasm_call_ctors", "__wasm_apply_data_relocs")
    exports = [f"--export-if-defined={name}" for name in names]
    subprocess.run(
        [tools / "bin/wasm-ld", *side_module, *exports, "--strip-debug", unit, "-o", module], check=True
    )


def build(wheel: Path) -> None:
    version = wheel.name.split("-")[1]
    with tempfile.TemporaryDirectory(prefix="tickwright-cffi-") as name:
        work = Path(name)
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", work / "tools", *_TOOLS.split()], check=True)
        with tarfile.open(fetch(_SOURCE)) as archive:
            archive.extractall(work, filter="data")
        source = work / f"cffi-{version}"
        standard_library = zipfile.ZipFile(io.BytesIO(parts.pyodide()["python_stdlib.zip"]))
        write_headers(work / "tools", standard_library, work / "headers")
        compile_backend(work / "tools", work / "headers", source / "src/c/_cffi_backend.c", work / _MODULE)
        files = read_folder(source / "src/cffi", "cffi/") | {_MODULE: (work / _MODULE).read_bytes()}
        facts = f"cffi-{version}.dist-info"
        files[f"{facts}/METADATA"] = (source / "PKG-INFO").read_bytes()
        files[f"{facts}/licenses/LICENSE"] = (source / "LICENSE").read_bytes()
        files[f"{facts}/RECORD"] = "".join(f"{path},,\n" for path in files).encode()
    write_atomically(wheel, zipped(files))


def main() -> None:
    parts.deno()
    published = parts.locked_part("cffi")
    if not parts.built_path(published).is_file():
        try:
            fetch(published)
        except DownloadError:
            print(f"Pyodide's {published.name} cannot be reached, so it is built from its source.")
            build(parts.built_path(published))
    parts.engine_wheels()


if __name__ == "__main__":
    main()
