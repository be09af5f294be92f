// What the keys and buttons of the presenter's two windows ask for. view/present.go has the list that people see.

import { within } from "./dom.js";

/** These type nothing, so they work in an editor too. Clickers send them. */
const anywhere = new Map(Object.entries({ PageDown: "forward", PageUp: "back", F5: "present" }));

const outsideFields = new Map(
  Object.entries({
    ArrowRight: "forward",
    " ": "forward",
    ArrowLeft: "back",
    ArrowDown: "down",
    ArrowUp: "up",
    Home: "first",
    End: "last",
    Escape: "escape",
    g: "steps",
    r: "reveal",
    w: "pick",
    p: "play",
    d: "details",
    c: "chart",
    e: "edit",
    t: "tables",
    h: "help",
    l: "language",
    n: "notes",
    b: "blank",
    ".": "blank",
    f: "fullScreen",
    "+": "larger",
    "=": "larger",
    "-": "smaller",
    "?": "keys",
  }),
);

/** @param {KeyboardEvent} event */
function commandOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (anywhere.has(key)) return anywhere.get(key);
  if (within(event, "textarea, input, select")) return key === "Escape" && !document.querySelector(".suggestions:popover-open") ? "escape" : undefined;
  if (within(event, "dialog[open]") && !["?", "b", ".", "ArrowLeft", "ArrowRight"].includes(key)) return undefined;
  // A control that the keyboard has reached keeps the keys that work it.
  if (key === " " && within(event, "button, summary, td")) return undefined;
  if (/^(Arrow|Home|End)/.test(key) && within(event, "td:focus-visible, .plot:focus-visible")) return undefined;
  return key === " " && event.shiftKey ? "back" : outsideFields.get(key);
}

/** @param {(command: string) => void} obey */
export function onCommand(obey) {
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    // A held H must not run through the hints to the solution.
    if (!event.repeat || ["up", "down", "forward", "back"].includes(command)) obey(command);
  };
  addEventListener("keydown", pressed, { capture: true });
  addEventListener("click", (event) => {
    // A button that was clicked lets go of the focus, or Space would press it again.
    if (event.detail > 0 && !within(event, "dialog")) within(event, "button, summary")?.blur();
    const command = within(event, "[data-do]")?.dataset.do;
    if (command) obey(command);
  });
}
