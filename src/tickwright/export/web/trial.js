// Tries an export on its own Pyodide, outside any browser, and compiles the modules that it uses.
// It runs under Deno in the folder of the player's scripts. trial.py is the other end.

import { filesOf, mount } from "./worker/packs.js";
import { importEngine, startGame, startPython } from "./worker/python.js";

const request = JSON.parse(Deno.readTextFileSync("request.json"));
// Bytecode without the columns of its lines is a sixth smaller.
const python = await startPython(request.manifest, {
  indexURL: "pyodide/",
  env: { PYTHONNODEBUGRANGES: "1" },
});
mount(python.FS, filesOf(Deno.readFileSync("files.pack")));

const compiler = python.globals.get("dict")();
python.runPython(Deno.readTextFileSync("compiler.py"), { globals: compiler });
const compiled = [];
function compile(paths) {
  for (const path of paths.filter((each) => request.uncompiled.includes(each) && !compiled.includes(each))) {
    Deno.writeFileSync(`${compiled.length}.pyc`, compiler.get("compile_file")(path).toJs());
    compiled.push(path);
  }
}
compile(request.alsoCompile);

const engine = importEngine(python);
const errors = [];
const start = { ...request.manifest.start, seed: 0, saves: [] };
const host = startGame(engine, start, (name, data) => {
  if (name === "log" && data.level === "error") errors.push(data.text);
});
host?.receive(
  JSON.stringify([["screen", { format: "rgba8unorm", largest_texture: 8192, has_shaders: true }]]),
);
host?.frame(0, true);

const failedImports = [...compiler.get("failed_imports")(JSON.stringify(request.imports))];
// These are imported later in most games, and compiling them then would stop the game for a moment.
python.runPython("import numpy.ma, numpy.random, importlib.metadata, xml.parsers.expat");
const used = [...new Set([...compiler.get("loaded_sources")(), ...request.alsoCompile])];
compile(used);
Deno.writeTextFileSync("answer.json", JSON.stringify({ errors, failedImports, used, compiled }));
Deno.exit();
