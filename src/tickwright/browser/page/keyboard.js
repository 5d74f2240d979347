// Keys and typed text. browser/keyboard.py names the keys.

const LONGEST_PASTE = 100_000;
const BROWSERS_KEYS = ["F5", "F12"];
const BROWSERS_SHORTCUTS = /^[rlivj0=+-]$/i; // with Ctrl or Command: reload, address, tools, paste and zoom

export class Keyboard {
  #send;
  #actions;
  #hasCaret = false;
  #isTyping = false;
  #listening = new AbortController();
  /** It has the focus while the game reads text, for input methods and keyboards on the screen. */
  #field = document.getElementById("typing");

  /** `actions` has what the page does itself: `fullscreen` and `recording`. */
  constructor(send, actions) {
    this.#send = send;
    this.#actions = actions;
    const on = (target, type, listener) =>
      target.addEventListener(type, listener, { signal: this.#listening.signal });
    on(globalThis, "keydown", (event) => this.#press(event));
    on(globalThis, "keyup", (event) => send("key_up", event.code, event.key));
    on(globalThis, "focus", () => this.#sendLayout());
    on(globalThis, "paste", (event) => this.#paste(event));
    on(this.#field, "input", (event) => event.isComposing || this.#takeText());
    on(this.#field, "compositionupdate", (event) => send("input", "compose", event.data.toWellFormed()));
    on(this.#field, "compositionend", () => {
      send("input", "compose", "");
      this.#takeText();
    });
    this.#sendLayout();
  }

  takeFocus() {
    globalThis.focus();
    if (this.#isTyping) this.#field.focus({ preventScroll: true });
    else document.activeElement?.blur();
  }

  setTyping(isTyping) {
    this.#isTyping = isTyping;
    if (document.hasFocus()) this.takeFocus();
  }

  /** An input method lists its choices beside the caret of the game's text field. */
  setCaret(box) {
    this.#hasCaret = Boolean(box);
    if (box) {
      Object.assign(this.#field.style, { left: `${box[0]}px`, top: `${box[1]}px`, height: `${box[3]}px` });
    }
  }

  close() {
    this.#listening.abort();
    this.#field.blur();
  }

  #press(event) {
    if (event.isComposing || event.key === "Process" || event.target instanceof HTMLButtonElement) return;
    if (event.key === "F11" || (event.key === "Enter" && event.altKey)) {
      event.preventDefault();
      return event.repeat || this.#actions.fullscreen();
    }
    const isAltered = event.altKey || event.getModifierState("AltGraph"); // then it types nothing of its own
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey); // Windows calls AltGr Ctrl and Alt
    const isCharacter = [...event.key].length === 1;
    const isV = /^[ -~]$/.test(event.key) ? /v/i.test(event.key) : event.code === "KeyV"; // any alphabet's
    const isPaste = (isShortcut && isV) || (event.key === "Insert" && event.shiftKey && !isShortcut);
    if (isPaste && this.#hasCaret) return; // the text follows, and the key would paste a second time
    if (!event.repeat) this.#send("key_down", event.code, isAltered ? "" : event.key, !event.shiftKey);
    if (event.key === "F9" && !event.repeat) this.#actions.recording();
    if (BROWSERS_KEYS.includes(event.key) || (isShortcut && BROWSERS_SHORTCUTS.test(event.key))) return;
    if (event.key === "c" && isShortcut && !getSelection().isCollapsed) return; // an error's text
    const isFields = event.target === this.#field && !isShortcut;
    if (isFields && (isCharacter || ["Dead", "Unidentified"].includes(event.key))) return;
    event.preventDefault();
    if (isCharacter && !isShortcut) this.#type(event.key);
  }

  #takeText() {
    this.#type(this.#field.value);
    this.#field.value = "";
  }

  #type(typed) {
    const text = typed.replace(/[\p{Cc}\p{Co}\p{Cs}]/gu, "");
    if (text) this.#send("input", "text", text);
  }

  #paste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").slice(0, LONGEST_PASTE);
    if (this.#hasCaret) this.#send("input", "paste", text.toWellFormed());
  }

  async #sendLayout() {
    try {
      this.#send("layout", Object.fromEntries(await navigator.keyboard.getLayoutMap()));
    } catch {
      // Only Chromium tells, and not in a frame. Elsewhere the layout is learnt from the keys that are pressed.
    }
  }
}
