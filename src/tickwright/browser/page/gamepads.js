// Gamepads, read once a frame. Each is taken to have the browser's standard layout.

const MOST_PADS = 16;
const BUTTONS = [
  ...[
    "A",
    "B",
    "X",
    "Y",
    "LeftShoulder",
    "RightShoulder",
    null,
    null,
    "Back",
    "Start",
    "LeftStick",
    "RightStick",
  ],
  ...["DpadUp", "DpadDown", "DpadLeft", "DpadRight", "Guide"],
];
const AXES = ["LeftX", "LeftY", "RightX", "RightY", "LeftTrigger", "RightTrigger"];
const RUMBLE_TIME = 250; // so a game that hangs goes still
const RUMBLE_RENEWAL = 100;

function familyOf(id) {
  if (/054c|playstation|dualshock|dualsense/i.test(id)) return "playstation";
  return /057e|nintendo|joy-con|pro controller/i.test(id) ? "nintendo" : "xbox";
}

function connected() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    return []; // a frame may be denied them, as a page without https may
  }
}

export class Gamepads {
  #send;
  #onPress;
  #pads = new Map(); // by the browser's index
  #request;

  constructor(send, onPress) {
    this.#send = send;
    this.#onPress = onPress;
  }

  start() {
    this.#request = requestAnimationFrame(() => this.start());
    const present = connected();
    for (const [index, { number }] of this.#pads) {
      if (present.some((pad) => pad.index === index)) continue;
      this.#pads.delete(index);
      this.#send("input", "pad_off", number);
    }
    for (const pad of present.slice(0, MOST_PADS)) {
      this.#read(pad, this.#pads.get(pad.index) ?? this.#connect(pad));
    }
  }

  close() {
    cancelAnimationFrame(this.#request);
  }

  /** Run the motors of these pads, by number, and stop the others'. */
  rumble(motors) {
    for (const pad of connected()) {
      const known = this.#pads.get(pad.index);
      const [strongMagnitude, weakMagnitude] = motors[known?.number] ?? [0, 0];
      const wanted = `${strongMagnitude} ${weakMagnitude}`;
      if (!known || (wanted === known.motors && performance.now() < known.shaken + RUMBLE_RENEWAL)) continue;
      Object.assign(known, { motors: wanted, shaken: performance.now() });
      const effect = { duration: RUMBLE_TIME, strongMagnitude, weakMagnitude };
      pad.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
    }
  }

  #connect(pad) {
    const taken = [...this.#pads.values()].map(({ number }) => number);
    const known = { number: 0, buttons: [], axes: [] };
    while (taken.includes(known.number)) known.number++;
    this.#pads.set(pad.index, known);
    this.#send("input", "pad_on", known.number, pad.id, familyOf(pad.id));
    return known;
  }

  #read(pad, known) {
    BUTTONS.forEach((name, index) => {
      const isDown = Boolean(pad.buttons[index]?.pressed);
      if (!name || isDown === Boolean(known.buttons[index])) return;
      known.buttons[index] = isDown;
      if (isDown && !document.hasFocus()) return;
      if (isDown) this.#onPress();
      this.#send("input", "pad_button", known.number, name, isDown);
    });
    AXES.forEach((name, index) => {
      const raw = index < 4 ? pad.axes[index] : pad.buttons[index + 2]?.value;
      const value = Math.round(Math.min(Math.max(raw || 0, -1), 1) * 1000) / 1000;
      if (value === (known.axes[index] ?? 0)) return;
      this.#send("input", "pad_axis", known.number, name, known.axes[index] = value);
    });
  }
}
