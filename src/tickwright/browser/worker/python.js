// Starting Pyodide and the game, in a browser and in an export's trial alike.

import { loadPyodide } from "../pyodide/pyodide.js";
import createPyodideModule from "../pyodide/pyodide.asm.js";

/** `options` are Pyodide's own, and say where it finds its WebAssembly and its standard library. */
export function startPython(manifest, options) {
  return loadPyodide({
    createPyodideModule,
    lockFileContents: { info: manifest.pyodide, packages: {} },
    ...options,
    env: { PYTHONDONTWRITEBYTECODE: "1", ...options.env },
  });
}

/** Unpack Zstandard, which few browsers can. */
export function unzstd(python, bytes) {
  const unpack = python.runPython(
    "import _zstd; lambda data: _zstd.ZstdDecompressor().decompress(data.to_bytes())",
  );
  const unpacked = unpack(bytes);
  const copy = unpacked.toJs();
  for (const proxy of [unpack, unpacked]) proxy.destroy();
  return copy;
}

/** Load the engine. Until the game has loaded too, collecting garbage would find none. */
export function importEngine(python) {
  python.runPython("import gc; gc.disable()");
  return python.pyimport("tickwright.browser.host");
}

/**
 * Load the game, and return its host, or undefined if it has failed and logged why.
 * `handle` gets each message's name, data and bytes. The bytes are Python's, and last only for the call.
 */
export function startGame(engine, start, handle) {
  const post = (name, json, attached) => {
    const buffer = attached?.getBuffer("u8");
    try {
      handle(name, JSON.parse(json), buffer?.data);
    } finally {
      buffer?.release();
    }
  };
  return engine.start(post, JSON.stringify(start));
}
