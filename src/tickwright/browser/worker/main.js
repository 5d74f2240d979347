// The worker: it loads the game, runs its frames, and passes messages between it and the page.

import { GpuCalls } from "./gpu_calls.js";
import { download, filesOf, mount } from "./packs.js";
import { importEngine, startGame, startPython, unzstd } from "./python.js";
import { Saves } from "./saves.js";
import { WebGlScreen } from "./webgl/screen.js";
import { WebGpuScreen } from "./webgpu.js";

const MOST_LOSSES = 2; // of WebGPU's device, after which WebGL is tried

let host, saves, canvas, screen, gpuCalls, wantsWebGpu;
const inbox = [];
let losses = 0, hiddenSince, hiddenFor = 0, lastFrame = 0, hasShown = false;

const tell = (name, data, bytes) => postMessage([name, data, bytes], bytes ? [bytes.buffer] : []);
const fail = (error) => tell("failed", error?.message ?? String(error));

onmessage = ({ data: message }) => {
  const [name, data] = message;
  if (name === "start") load(data).catch(fail);
  else if (name === "canvas") openScreen(canvas = data).catch(fail);
  else if (name === "hidden") setHidden(data);
  else inbox.push(message);
};

async function load({ manifest, base, seed, renderer, savesName }) {
  wantsWebGpu = renderer !== "webgl";
  tell("needs_canvas");
  const shares = new Map();
  const total = Object.values(manifest.packs).reduce((sum, pack) => sum + pack.size, 0);
  const [runtime, libraries, game] = ["python", "libraries", "game"].map((name) => {
    const { file, size } = manifest.packs[name];
    const onProgress = (share) => {
      shares.set(name, share * size / total);
      tell("progress", [...shares.values()].reduce((sum, each) => sum + each));
    };
    return download(new URL(file, base), size, onProgress, { isGzipped: name !== "libraries" });
  });
  const opening = Saves.open(savesName);

  const [python] = await Promise.all([
    runtime.then((bytes) => startFrom(filesOf(bytes), manifest)),
    libraries,
    game,
  ]);
  mount(python.FS, filesOf(unzstd(python, await libraries)));
  mount(python.FS, filesOf(await game));
  const engine = importEngine(python);
  saves = await opening;
  if (saves.refusal) tell("say", "This browser keeps no saves here, so progress lasts only until you leave.");
  host = startGame(engine, { ...manifest.start, seed, saves: [...saves.seen] }, handle);
  if (host) requestAnimationFrame(onAnimationFrame);
  else tell("ended");
}

/** Pyodide reads its parts from addresses in memory, so that no server needs to know their types. */
async function startFrom(files, manifest) {
  const wasm = URL.createObjectURL(new Blob([files.get("pyodide.asm.wasm")], { type: "application/wasm" }));
  const stdLibURL = URL.createObjectURL(new Blob([files.get("python_stdlib.zip")]));
  const python = await startPython(manifest, { indexURL: `${wasm}#`, stdLibURL });
  [wasm, stdLibURL].forEach((address) => URL.revokeObjectURL(address));
  return python;
}

async function openScreen(canvas) {
  const events = {
    lost() {
      screen = undefined;
      losses++;
      tell("needs_canvas");
    },
    shaderFailed: (...facts) => inbox.push(["shader_failed", ...facts]),
  };
  if (wantsWebGpu && losses < MOST_LOSSES) screen = await WebGpuScreen.open(canvas, events);
  screen ??= WebGlScreen.open(canvas, events);
  if (!screen) {
    throw new Error("This browser has neither WebGPU nor WebGL 2. Turn its graphics acceleration on.");
  }
  gpuCalls = new GpuCalls(screen);
  inbox.push(["screen", screen.facts]);
  tell("renderer", screen.name);
}

function handle(name, data, bytes) {
  if (name === "gpu") {
    gpuCalls.run(data, bytes);
    if (!hasShown) tell("shown");
    hasShown = true;
  } else if (name === "save") {
    saves.write(data.changes).then((cause) => inbox.push(["saved", data.number, cause]));
  } else if (name === "thumbnail") {
    if (screen && hasShown) bytes.set(thumbnailOf(canvas, ...data));
  } else if (name === "distrust_save") {
    saves.seen.delete(data);
  } else {
    tell(name, data, bytes?.slice());
  }
}

/** Return the RGBA bytes of as much of a canvas's middle as has these proportions, at this size. */
function thumbnailOf(canvas, width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  const scale = Math.max(width / canvas.width, height / canvas.height);
  const [across, down] = [canvas.width * scale, canvas.height * scale];
  context.imageSmoothingQuality = "high";
  context.drawImage(canvas, (width - across) / 2, (height - down) / 2, across, down);
  return context.getImageData(0, 0, width, height).data;
}

function onAnimationFrame(time) {
  if (hiddenSince !== undefined || runFrame(time - hiddenFor)) requestAnimationFrame(onAnimationFrame);
}

function runFrame(time) {
  if (!host) return false;
  try {
    if (inbox.length) host.receive(JSON.stringify(inbox.splice(0)));
    lastFrame = Math.max(lastFrame, time);
    const mayDraw = Boolean(screen && !screen.isBusy) && hiddenSince === undefined;
    if (host.frame(lastFrame / 1000, mayDraw)) return true;
    saves.write([]).then(() => tell("ended"));
  } catch (error) {
    fail(error);
  }
  host = undefined;
  return false;
}

/** No time passes while the page is hidden. One last frame lets the game hear that it lost the focus. */
function setHidden(isHidden) {
  if (isHidden && hiddenSince === undefined) {
    hiddenSince = performance.now();
    if (hasShown) runFrame(lastFrame + 50);
  } else if (!isHidden && hiddenSince !== undefined) {
    hiddenFor += performance.now() - hiddenSince - 50;
    hiddenSince = undefined;
  }
}
