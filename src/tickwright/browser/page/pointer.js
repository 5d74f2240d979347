// The mouse, a pen, and the first finger, which acts as the left button.

const BUTTONS = ["Left", "Right", "Middle", "Back", "Forward"]; // by their bits in `PointerEvent.buttons`
const PER_NOTCH = [100, 3, 1]; // by `WheelEvent.deltaMode`: pixels, lines and pages

/** `takeFocus` is called for each click, as the browser's own way of moving the focus is turned off. */
export function watchPointer(stage, send, takeFocus) {
  let held = 0, x, y;

  function move(event) {
    if (event.clientX !== x || event.clientY !== y) {
      send("input", "pointer", x = event.clientX, y = event.clientY);
    }
  }

  function hold(buttons) {
    BUTTONS.forEach((name, bit) => {
      if ((held ^ buttons) >> bit & 1) send("input", "mouse", name, Boolean(buttons >> bit & 1));
    });
    held = buttons;
  }

  function follow(event) {
    if (!event.isPrimary) return;
    move(event);
    // A second button comes as a move. A drag that began elsewhere is not the game's.
    if (held || event.type === "pointerdown") hold(event.buttons);
  }

  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    takeFocus();
    follow(event);
  });
  stage.addEventListener("pointermove", follow);
  stage.addEventListener("pointerup", (event) => {
    takeFocus(); // a phone shows its keyboard only now
    follow(event);
  });
  stage.addEventListener("pointercancel", (event) => event.isPrimary && hold(0));
  addEventListener("blur", () => hold(0));
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    move(event);
    const notch = PER_NOTCH[event.deltaMode];
    send("input", "wheel", event.deltaX / notch, -event.deltaY / notch);
  }, { passive: false });
  for (const type of ["contextmenu", "mousedown", "mouseup"]) {
    stage.addEventListener(type, (event) => event.preventDefault());
  }
}
