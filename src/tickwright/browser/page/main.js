// The page: it starts the game's worker, and is its window.

import { Display } from "./display.js";
import { Gamepads } from "./gamepads.js";
import { Keyboard } from "./keyboard.js";
import { Notices } from "./notices.js";
import { watchPointer } from "./pointer.js";
import { Sound } from "./sound.js";

const RECORDED = "It holds the input, typed text and saves that the game read.";

const manifest = JSON.parse(document.getElementById("manifest").textContent);
const notices = new Notices();

if (["Worker", "WebAssembly", "OffscreenCanvas", "DecompressionStream"].every((name) => name in globalThis)) {
  play();
} else notices.fail("This browser is too old for the game. Update it, or try another.");

function play() {
  const worker = new Worker(new URL("../worker/main.js", import.meta.url), { type: "module" });
  const send = (...message) => worker.postMessage(message);
  const stage = document.getElementById("stage");
  const display = new Display(stage, send, notices);
  const sound = new Sound((text) => notices.log({ level: "error", text }));
  const gamepads = new Gamepads(send, () => sound.wake());
  const keyboard = new Keyboard(send, {
    fullscreen: () => display.toggleFullscreen(),
    recording: () => document.body.dataset.state === "playing" && send("download_recording"),
  });
  watchPointer(stage, send, () => keyboard.takeFocus());

  const handlers = {
    progress: (share) => notices.showProgress(share),
    needs_canvas() {
      const canvas = display.newCanvas();
      worker.postMessage(["canvas", canvas], [canvas]);
    },
    renderer: (name) => stage.dataset.renderer = name,
    shown() {
      notices.showGame();
      display.start();
      gamepads.start();
    },
    log: (line) => notices.log(line),
    say: (text) => notices.say(text),
    state: (state) => display.follow(state),
    cursor: (look, pixels) => display.showCursor(look, pixels),
    typing: (isTyping) => keyboard.setTyping(isTyping),
    caret: (box) => keyboard.setCaret(box),
    copy: (text) =>
      navigator.clipboard?.writeText(text).catch(() => notices.say("The browser does not allow copying.")),
    rumble: (motors) => gamepads.rumble(motors),
    sound: (facts, bytes) => sound.add(facts, bytes),
    forget_sound: (number) => sound.forget(number),
    cues: (cues) => sound.follow(cues),
    recording({ name, frames, isWhole }, bytes) {
      download(name, bytes);
      notices.say(
        `Downloaded ${
          isWhole ? "the play so far" : `the play's first ${frames} frames`
        }: ${name}\n${RECORDED}`,
      );
    },
    failed: (text) => end(text),
    ended: () => end(),
  };
  worker.onmessage = ({ data: [name, data, bytes] }) => handlers[name](data, bytes);
  worker.onerror = (event) => end(event.message ?? "The game's worker could not be loaded.");

  function end(failure) {
    for (const part of [sound, gamepads, keyboard, display]) part.close();
    if (failure) notices.fail(failure);
    else notices.showEnd();
    worker.terminate();
  }

  const asked = new URLSearchParams(location.search);
  const seed = /^\d{1,15}$/.test(asked.get("seed")) ? Number(asked.get("seed")) : undefined;
  const folder = new URL(".", document.baseURI);
  send("start", {
    manifest,
    base: folder.href,
    seed: seed ?? crypto.getRandomValues(new Uint32Array(1))[0],
    renderer: asked.get("renderer") ?? manifest.renderer,
    // Many games may share a site, and a title. Only an id is a game's own wherever it lies.
    savesName: `tickwright ${manifest.id}${manifest.hasId ? "" : ` at ${folder.pathname}`}`,
  });
  keyboard.takeFocus();
}

function download(name, bytes) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
