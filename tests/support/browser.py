"""Web exports in real Chromium. A test can hold the game's clock, so that keys fall on exact frames."""

import contextlib
import io
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image

SUB_PATH = "/html/1234/"
PATIENCE = 240_000
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--mute-audio"]
FLAGS = {
    "WebGPU": [
        *("--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"),
        *("--use-angle=swiftshader", "--use-webgpu-adapter=swiftshader"),
    ],
    "WebGL 2": ["--use-angle=swiftshader", "--disable-features=WebGPU"],
}

# Goes in front of the worker's script. Steps come by the same port as input, and so stay in order with it.
_HELD_CLOCK = """
{
  let waiting, frames = 0, wake = () => {};
  globalThis.requestAnimationFrame = (callback) => { waiting = callback; wake(); };
  addEventListener("message", async (event) => {
    if (event.data[0] !== "step") return;
    event.stopImmediatePropagation();
    if (!frames && !waiting) await new Promise((resolve) => wake = resolve);
    const began = performance.now();
    for (let left = event.data[1]; left && waiting; left--) {
      const callback = waiting;
      waiting = undefined;
      callback(1000 + frames++ * 1000 / 60);
    }
    postMessage(["stepped", performance.now() - began]);
  });
}
"""
_PAGE_END = """
globalThis.heard = {};
globalThis.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    let done;
    globalThis.step = (frames) => new Promise((resolve) => {
      done = resolve;
      if (heard.ended || heard.failed) resolve();
      this.postMessage(["step", frames]);
    });
    this.addEventListener("message", (event) => {
      const [name, data] = event.data;
      heard[name] ??= performance.now();
      if (name === "stepped") event.stopImmediatePropagation();
      if (["stepped", "ended", "failed"].includes(name)) done?.(data);
    });
  }
};
"""
_FRAME = """<link rel="icon" href="data:,"><body style="margin:0">
<iframe src="{address}" allow="autoplay; fullscreen *; gamepad"
style="position:fixed; border:0; width:100%; height:100%"></iframe>"""


@contextlib.contextmanager
def chromium(renderer):
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_QUIET, *FLAGS[renderer]])
        try:
            yield browser
        finally:
            browser.close()


class _Handler(SimpleHTTPRequestHandler):
    """A poor host: it compresses nothing, and knows no types but those of pages, styles and scripts."""

    def guess_type(self, path):
        known = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
        known[".wasm"] = "application/wasm"  # for the benchmark's bare Pyodide; an export has none
        return known.get(Path(path).suffix, "application/octet-stream")

    def do_GET(self):
        path, _, query = self.path.partition("?")
        if path == "/framed.html":
            # Under another name the game is of another site than the page around it, as on itch.io.
            address = f"http://localhost:{self.server.server_port}{SUB_PATH}index.html?{query}"
            return self._answer(_FRAME.format(address=address))
        if not path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = "/" + path.removeprefix(SUB_PATH)
        if self.path.endswith("/worker/main.js") and self.server.before_worker:
            return self._answer(self.server.before_worker + Path(self.translate_path(self.path)).read_text())
        return super().do_GET()

    def _answer(self, text):
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(self.path.partition("?")[0]))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder, before_worker=""):
    """Serve a folder under `SUB_PATH` on loopback, and give the site's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: _Handler(*given, directory=folder)) as server:
        server.before_worker = before_worker
        thread = threading.Thread(target=server.serve_forever, args=(0.05,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


class Tab:
    """A game in a tab. `console` has the level and the text of each line, and `requests` each address."""

    def __init__(self, context, site, query, is_framed, is_held):
        self.page, self._is_held = context.new_page(), is_held
        self.page.set_default_timeout(PATIENCE)
        self.console, self.requests = [], []
        self.page.on("console", lambda line: self.console.append((line.type, line.text)))
        self.page.on("pageerror", lambda error: self.console.append(("error", str(error))))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.keyboard, self.mouse = self.page.keyboard, self.page.mouse
        self.address = f"{site}/framed.html?{query}" if is_framed else f"{site}{SUB_PATH}index.html?{query}"

    @property
    def frame(self):
        return self.page.frames[-1]

    def load(self):
        """Open the page, or open it again, and wait for the first picture or a failure."""
        self.page.goto(self.address)
        if self._is_held:
            self.frame.wait_for_selector("#stage[data-renderer]", state="attached")
            self.step(1)
        self.frame.wait_for_selector("body:not([data-state=loading])", state="attached")
        return self

    def step(self, frames=1):
        """Run frames of a sixtieth of a second, and return the milliseconds that they took."""
        late = f"new Promise((resolve) => setTimeout(resolve, {PATIENCE}, 'no answer'))"
        took = self.frame.evaluate(f"Promise.race([step({frames}), {late}])")
        assert not isinstance(took, str) and self.state != "failed", (took, self.console[-10:])
        return took

    def step_until(self, done):
        for _ in range(300):
            if done():
                return
            self.step()
        raise TimeoutError(self.console[-10:])

    @property
    def state(self):
        return self.frame.get_attribute("body", "data-state")

    @property
    def renderer(self):
        return self.frame.get_attribute("#stage", "data-renderer")

    @property
    def errors(self):
        return [text for level, text in self.console if level == "error"]

    @property
    def printed(self):
        return [text for level, text in self.console if level == "log"]

    def picture(self, name=None):
        """Return the tab as RGB once the card has caught up. With `$SCREENSHOTS`, keep it in that folder."""
        for _ in range(3 * self._is_held):
            self.page.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1})
            self.step()
        data = self.page.screenshot()
        if name and (folder := os.environ.get("SCREENSHOTS")):
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, f"{name}.png").write_bytes(data)
        return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))

    def download_recording(self, path):
        with self.page.expect_download() as download:
            self.keyboard.press("F9")
            if self._is_held:
                self.step()
        download.value.save_as(path)
        return path


@contextlib.contextmanager
def tab_of(
    browser, folder, query="seed=0", *, size=(480, 270), framed=False, held=True, before="", **options
):
    """Give a tab for an export, in a profile of its own. `before` runs in the worker; `load` starts it."""
    viewport = {"width": size[0], "height": size[1]}
    with (
        serving(folder, _HELD_CLOCK * held + before) as site,
        browser.new_context(viewport=viewport, **options) as context,
    ):
        context.add_init_script(_PAGE_END)
        yield Tab(context, site, query, framed, held)
