// Fits a step to the screen: tables to its width, and its height by scrolling.

import { all, find } from "./dom.js";

export const screen = find(document, "main", HTMLElement);

/** A table shrinks no further than these. One that is still too wide scrolls. */
const [leastScale, leastPixels] = [0.6, 14];
/** A screen that hides less than this many pixels hides only a margin. */
const slack = 24;

/** @param {Element} box */
const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

/** @param {HTMLElement} step */
export function fit(step) {
  fitTables(step);
  // Code is set a little smaller where that saves a line from wrapping, but not while it is typed.
  for (const editor of all(step, ".editor:not(:focus-within)")) {
    editor.classList.remove("tight");
    const height = editor.clientHeight;
    editor.classList.add("tight");
    editor.classList.toggle("tight", editor.clientHeight < height);
  }
  // Prose that has the room is set larger.
  step.classList.toggle("sparse", !step.querySelector(".cell, table, pre"));
  if (step.clientHeight > screen.clientHeight) step.classList.remove("sparse");
}

/**
 * Merges two tables that do not fit side by side, and shrinks one that does not fit alone.
 * @param {HTMLElement} step
 */
function fitTables(step) {
  for (const result of all(step, ".result")) {
    result.classList.remove("narrow");
    result.classList.toggle("narrow", all(result, ".pair .scroller").some(overflows));
  }
  const least = Math.max(leastScale, leastPixels / Number.parseFloat(getComputedStyle(screen).fontSize));
  for (const box of all(step, ".scroller, .rows, .result .listing").filter((box) => box.checkVisibility())) {
    box.classList.remove("wide");
    box.style.removeProperty("--fit");
    for (let scale = 0.96; overflows(box) && scale >= least; scale -= 0.03) box.style.setProperty("--fit", String(scale));
    box.classList.toggle("wide", overflows(box));
  }
}

/** @param {1 | -1} direction */
export const hasMore = (direction) => (direction > 0 ? screen.scrollHeight - screen.clientHeight - screen.scrollTop : screen.scrollTop) > slack;

/**
 * Scrolls by most of a screen, and reports whether there was anything left to see that way.
 * @param {1 | -1} direction
 */
export function scrollOn(direction) {
  if (!hasMore(direction)) return false;
  screen.scrollTop += direction * screen.clientHeight * 0.8;
  return true;
}

/**
 * Scrolls no further than it takes to show from the top of one element to the bottom of another. The top wins.
 * @param {Element} first
 * @param {Element} [last]
 * @param {number} [covered] how much of the screen's foot is hidden
 */
export function bringIntoView(first, last = first, covered = 0) {
  const view = screen.getBoundingClientRect();
  const below = last.getBoundingClientRect().bottom + slack / 2 - (view.bottom - covered);
  screen.scrollTop += Math.min(Math.max(below, 0), first.getBoundingClientRect().top - view.top);
}

/**
 * Keeps the picked value in view above its explanation, with as much of its frame as there is room for.
 * @param {HTMLElement} cell
 */
export function followFrame(cell) {
  const panel = cell.querySelector(".why-slot:has(.why)");
  const shown = (/** @type {string} */ selector) => all(cell, selector).filter((part) => part.checkVisibility());
  if (!panel) return;
  if (shown(".evidence, .chart").length > 0) {
    bringIntoView(panel);
    const [current] = shown(".plot:has(.current), .partition [aria-current=true]");
    return current && bringIntoView(current);
  }
  const covered = panel.clientHeight;
  const frame = shown(".tables :is([data-role=counted], [data-role=source])");
  const [head] = shown(".tables thead:has(+ tbody [aria-selected=true])");
  const [value] = shown(".tables [aria-selected=true]");
  if (!value) return;
  bringIntoView(head, head.nextElementSibling ?? head, covered);
  bringIntoView(frame[0]?.previousElementSibling ?? head, frame.at(-1) ?? value, covered);
  bringIntoView(value.parentElement?.previousElementSibling?.previousElementSibling ?? head, value, covered);
}
