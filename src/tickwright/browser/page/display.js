// The game's canvas: its size, its focus, the title, fullscreen and the cursor.

const LARGEST_CURSOR = 128; // browsers ignore a larger one
const TIME_TO_SAVE = 500; // about as long as a browser waits for a page that it closes

export class Display {
  #stage;
  #send;
  #notices;
  #size = "";
  #hasFocus = true;
  #isStarted = false;
  #focusLostAt = 0;
  #gameWantsFullscreen = false;
  #owesFullscreen = false;

  constructor(stage, send, notices) {
    this.#stage = stage;
    this.#send = send;
    this.#notices = notices;
    new ResizeObserver(() => this.#sendSize()).observe(stage);
    this.#watchRatio();
    for (const type of ["focus", "blur"]) addEventListener(type, () => this.#sendFocus());
    document.addEventListener("visibilitychange", () => {
      this.#sendFocus();
      send("hidden", document.hidden);
    });
    addEventListener("pagehide", () => this.#leave());
    document.addEventListener("fullscreenchange", () => this.#sendFullscreen());
    for (const type of ["keydown", "pointerup"]) {
      addEventListener(
        type,
        (event) => this.#owesFullscreen && event.key !== "Escape" && this.#setFullscreen(true),
      );
    }
  }

  /** Put a fresh canvas on the stage, and return the worker's end of it. */
  newCanvas() {
    const canvas = document.createElement("canvas");
    this.#stage.replaceChildren(canvas);
    return canvas.transferControlToOffscreen();
  }

  start() {
    this.#isStarted = true;
    this.#sendFocus();
  }

  close() {
    this.#isStarted = false;
    this.#stage.style.cursor = "";
    this.#setFullscreen(false);
  }

  follow({ title, fullscreen }) {
    document.title = title;
    if (fullscreen !== this.#gameWantsFullscreen) this.#setFullscreen(this.#gameWantsFullscreen = fullscreen);
  }

  toggleFullscreen() {
    this.#setFullscreen(!document.fullscreenElement);
  }

  showCursor({ visible, pixels: own, size, hotspot, ratio, nearest }, bytes) {
    const style = this.#stage.style;
    style.cursor = visible ? "" : "none";
    if (!visible || !own) return;
    const canvasOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height });
    const [source, scaled] = [canvasOf(...own), canvasOf(...size)];
    source.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(bytes.buffer), ...own), 0, 0);
    Object.assign(scaled.getContext("2d"), { imageSmoothingEnabled: !nearest }).drawImage(
      source,
      0,
      0,
      ...size,
    );
    const density = Math.max(ratio, Math.max(...size) / LARGEST_CURSOR);
    const [x, y] = hotspot.map((along) => Math.floor(along / density));
    style.cursor = `image-set(url("${scaled.toDataURL()}") ${density}x) ${x} ${y}, auto`;
  }

  /** A browser allows it only just after a key or a click, so a refusal is made up for at the next. */
  #setFullscreen(isWanted) {
    this.#owesFullscreen = false;
    if (isWanted === Boolean(document.fullscreenElement)) return;
    if (!isWanted) {
      document.exitFullscreen();
    } else if (document.fullscreenEnabled) {
      document.documentElement.requestFullscreen().catch(() =>
        this.#owesFullscreen = this.#gameWantsFullscreen
      );
    } else {
      this.#notices.say("This page is not allowed to fill the screen.");
      this.#sendFullscreen();
    }
  }

  #sendFullscreen() {
    const isOn = Boolean(document.fullscreenElement);
    if (isOn !== this.#gameWantsFullscreen) this.#send("fullscreen", isOn);
  }

  #watchRatio() {
    this.#sendSize();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => this.#watchRatio(), {
      once: true,
    });
  }

  #sendSize() {
    const size = [this.#stage.clientWidth, this.#stage.clientHeight, devicePixelRatio];
    if (String(size) !== this.#size) this.#send("input", "resize", ...size);
    this.#size = String(size);
  }

  /** The worker ends with the page, so this holds the page while the game hears of it and saves. */
  #leave() {
    this.#sendFocus(false);
    this.#send("hidden", true);
    while (this.#isStarted && performance.now() < this.#focusLostAt + TIME_TO_SAVE);
  }

  #sendFocus(hasFocus = document.hasFocus() && !document.hidden) {
    if (!this.#isStarted || hasFocus === this.#hasFocus) return;
    this.#hasFocus = hasFocus;
    if (!hasFocus) this.#focusLostAt = performance.now();
    this.#send("input", "focus", hasFocus);
    this.#notices.showFocus(hasFocus);
  }
}
