// What the page itself shows: loading, errors, short notes and the end. All of it is text, never markup.

const MOST_ERRORS = 20;
const LONGEST_ERROR = 4000;
const TOAST_TIME = 6000;

const element = (id) => document.getElementById(id);

export class Notices {
  #toastTimer;

  constructor() {
    element("dismiss").onclick = () => element("errors").hidden = true;
    element("again").onclick = () => location.reload();
  }

  /** The body's `data-state` is "loading", "playing", "ended" or "failed", and the style sheet follows it. */
  #enter(state) {
    document.body.dataset.state = state;
  }

  showProgress(share) {
    element("progress").value = share;
    if (share > 0.999) element("status").textContent = "Starting";
  }

  showGame() {
    this.#enter("playing");
  }

  showFocus(hasFocus) {
    element("hint").hidden = hasFocus;
  }

  showEnd() {
    if (!element("errors").hidden) return this.fail();
    element("status").textContent = "The game has ended.";
    this.#enter("ended");
  }

  fail(text) {
    if (text) this.log({ level: "error", text });
    const hasRun = document.body.dataset.state === "playing";
    element("status").textContent = hasRun ? "The game has stopped." : "The game could not start.";
    element("again").textContent = "Try again";
    this.#enter("failed");
  }

  log({ level, text }) {
    console[{ error: "error", warning: "warn" }[level] ?? "info"](text);
    const list = element("error-list");
    if (level !== "error" || list.children.length >= MOST_ERRORS) return;
    list.appendChild(document.createElement("pre")).textContent = text.slice(0, LONGEST_ERROR);
    element("errors").hidden = false;
  }

  say(text) {
    Object.assign(element("toast"), { textContent: text, hidden: false });
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => element("toast").hidden = true, TOAST_TIME);
  }
}
