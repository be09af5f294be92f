// Window values in a result's tables: reaching them by keyboard, and lighting the rows that they are made from.

import { all, within } from "./dom.js";

/** The rows of a result's own tables, without those of its panel. */
export const resultRows = ".tables tbody tr";

/** @type {Record<string, [rows: number, columns: number]>} */
const moves = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/**
 * @template T
 * @param {ArrayLike<T>} items
 * @param {number} index
 */
export const nearest = (items, index) => items[Math.max(0, Math.min(items.length - 1, index))];

/**
 * A row's value in a window column.
 * @param {HTMLElement} row
 * @param {number | string | undefined} column
 * @returns {HTMLElement | undefined}
 */
export const valueIn = (row, column) => all(row, `[data-column="${column}"]`)[0];

/**
 * Scrolls a box, and never the page, until one of its rows is in view below the table's head.
 * @param {HTMLElement} row
 */
export function reveal(row) {
  const box = row.closest(".scroller, .rows");
  if (!box) return;
  const { top, bottom, height } = row.getBoundingClientRect();
  const view = box.getBoundingClientRect();
  const above = top - view.top - 2.5 * height;
  box.scrollTop += above < 0 ? above : Math.max(0, bottom + height - view.bottom);
}

/**
 * Moves a table's one tab stop to a value, and the focus with it.
 * @param {HTMLElement} value
 */
export function focusValue(value) {
  const former = value.closest("table")?.querySelector("td[tabindex]");
  value.tabIndex = 0;
  value.focus();
  if (former !== value) former?.removeAttribute("tabindex");
}

/** @param {KeyboardEvent} event */
function navigate(event) {
  const value = event.target;
  if (!(value instanceof HTMLTableCellElement) || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = /** @type {HTMLTableRowElement} */ (value.parentElement);
  const body = /** @type {HTMLTableSectionElement} */ (row.parentElement);
  const long = all(value, ".long")[0];
  if (event.key in moves) {
    const [down, right] = moves[event.key];
    focusValue(nearest(nearest(body.rows, row.sectionRowIndex + down).cells, value.cellIndex + right));
  } else if (event.key === "Enter" || event.key === " ") {
    (long && (event.key === " " || !value.dataset.column) ? long : value).click();
  } else {
    return;
  }
  event.preventDefault();
}

/** @type {{result?: Element | null}} the one that has lights, so that a long page need not be searched for them */
const lit = {};

/**
 * Lights the frame of a value, or the rows of a warning, in all the tables of its result.
 * @param {HTMLElement | null} subject
 */
function light(subject) {
  if (lit.result) for (const part of [lit.result, ...all(lit.result, ".lit, .concerned")]) part.classList.remove("lit", "concerned", "lighting");
  const result = subject?.closest(".result");
  lit.result = result;
  if (!subject || !result) return;
  const { frame, column, code } = subject.dataset;
  /** @type {[number, number][]} */
  const stretches = JSON.parse(frame ?? "[]");
  for (const row of all(result, resultRows)) {
    const position = Number(valueIn(row, column)?.dataset.position);
    if (stretches.some(([first, end]) => first <= position && position < end)) row.classList.add("lit");
    if (code && row.dataset.warnings?.split(" ").includes(code)) row.classList.add("concerned");
  }
  // One frame shows at a time, so the picked value's gives way.
  result.classList.toggle("lighting", frame !== undefined && subject.ariaSelected !== "true");
}

export function enlivenGrids() {
  const subjects = "td[data-frame], .warning";
  document.addEventListener("keydown", navigate);
  document.addEventListener("pointerover", (event) => light(event.pointerType === "touch" ? null : within(event, subjects)));
  document.addEventListener("focusin", (event) => light(within(event, subjects)));
}

/**
 * Marks the value that a panel explains, and the rows that it is made from.
 * @param {ParentNode} root a cell
 * @param {{panel: HTMLElement, column: number, call: number} | null} picked
 */
export function markPicked(root, picked) {
  light(null);
  for (const row of all(root, `${resultRows}[data-role]`)) delete row.dataset.role;
  for (const value of all(root, "td[aria-selected]")) value.ariaSelected = null;
  const result = picked?.panel.closest(".result");
  if (!picked || !result) return;
  const lines = all(picked.panel, ".partition tbody tr").map(({ dataset }) => dataset);
  for (const row of all(result, resultRows)) {
    // A stretch that the panel leaves out is known only by its positions, and the tables have those of the first call.
    const position = picked.call === 0 ? Number(valueIn(row, picked.column)?.dataset.position) : Number.NaN;
    const covers = (/** @type {DOMStringMap} */ line) =>
      position >= Number(line.position) && position < Number(line.position) + Math.max(Number(line.elided), 1);
    const line = lines.find((line) => line.row === row.dataset.row || covers(line));
    if (line) row.dataset.role = line.role;
    if (row.dataset.row !== picked.panel.dataset.row) continue;
    for (const value of all(row, `[data-column="${picked.column}"]`)) value.ariaSelected = "true";
  }
}

/**
 * What tells a row from the others whatever its windows are.
 * @param {HTMLElement} row
 */
export const identityOf = (row) => JSON.stringify(all(row, "td:not([data-column])").map((value) => value.textContent?.trim()));
