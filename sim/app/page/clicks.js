// Pressing a button enters what was typed, which may move the button from under the pointer before the click ends.

const STILL_PX = 5;

const wordsOf = (control) => `${control.ariaLabel} ${control.textContent}`;

export function keepClicks() {
  let pressed;
  addEventListener("pointerdown", ({ target, button, pointerType, x, y }) => {
    const control = button === 0 && pointerType !== "touch" && /** @type {Element} */
      (target).closest("button, a, label, [type=checkbox]");
    pressed = control && { control, words: wordsOf(control), x, y };
  }, true);
  addEventListener("pointerup", ({ x, y }) => {
    if (!pressed) return;
    const { control, words } = pressed;
    const isStill = Math.hypot(x - pressed.x, y - pressed.y) < STILL_PX;
    pressed = undefined;
    // A redrawing may have put the same element to another use.
    if (
      isStill && !control.contains(document.elementFromPoint(x, y)) && control.isConnected && wordsOf(control) === words
    ) control.click();
  }, true);
}
