// A notebook's cells: adding, moving and deleting them, and running them all.

import { announce, find, within } from "./dom.js";
import { Entry } from "./entry.js";
import { kindOf } from "./intake.js";
import { removeWithUndo } from "./undo.js";

/** @import {StoredCell} from "./entry.js" */

const sliceMilliseconds = 6;

/** Unlike randomUUID, this works over plain HTTP, as in a classroom. */
export const newID = () => `c${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

export class Entries {
  #list;
  #setting;
  /** @type {WeakMap<Element, Entry>} */
  #byRoot = new WeakMap();
  /** @type {Entry[]} in the page's order */
  #entries = [];
  #onChange;
  #refreshes = 0;
  /** @type {AbortController | null} the Run all under way */
  #runningAll = null;

  /**
   * @param {HTMLElement} list
   * @param {{url: string, readOnly: boolean, onChange: () => void}} setting
   */
  constructor(list, { url, readOnly, onChange }) {
    this.#list = list;
    this.#onChange = onChange;
    /** @param {Entry} entry */
    const above = (entry) => this.#entries.slice(0, Math.max(this.#entries.indexOf(entry), 0)).flatMap(({ cell }) => cell ?? []);
    this.#setting = { url, readOnly, above, onEdit: (/** @type {Entry} */ entry) => this.#edited(entry) };
    if (!readOnly) this.#listen();
  }

  /** @returns {StoredCell[]} */
  get stored() {
    return this.#entries.map((entry) => entry.stored);
  }

  /**
   * Shows a version of the notebook. Cells that it shares with the last one keep their results.
   * @param {StoredCell[]} cells
   * @param {(cell: StoredCell) => DocumentFragment | undefined} [served] gives a text's drawing, if it came with the page
   */
  show(cells, served) {
    const known = new Map(this.#entries.map((entry) => [`${entry.stored.kind} ${entry.stored.id}`, entry]));
    const roots = cells.map((cell) => {
      const entry = known.get(`${cell.kind} ${cell.id}`) ?? this.#make(cell);
      entry.stored = cell;
      entry.draw(served?.(cell));
      return entry.root;
    });
    // Moving an element takes its focus and its scrolling.
    if (roots.length !== this.#entries.length || roots.some((root, i) => root !== this.#entries[i].root)) this.#list.replaceChildren(...roots);
    this.#recount();
  }

  /**
   * Adds a cell, ready to be written in. A blank one at the end gives way to one that has text.
   * @param {string} kind
   * @param {string} source
   * @param {Entry} [after] the last, if left out
   */
  add(kind, source, after) {
    const entry = this.#make({ id: newID(), kind, source });
    const last = this.#entries.at(-1);
    if (after) after.root.after(entry.root);
    else if (source && last?.cell && !last.stored.source) last.root.replaceWith(entry.root);
    else this.#list.append(entry.root);
    this.#rearranged();
    entry.edit();
    if (source) entry.cell?.run();
  }

  /** Puts the caret in the first cell of code that is blank, if there is one. */
  invite() {
    this.#entries.find(({ cell, stored }) => cell && !stored.source)?.cell?.editor.input.focus({ preventScroll: true });
  }

  /** Marks every result as made from other tables than today's. */
  outdate() {
    for (const { cell } of this.#entries) cell?.outdate();
  }

  /**
   * Runs the cells from the top, one at a time, until one is stopped.
   * @param {{needed?: boolean}} options needed leaves out those that are up to date, or are being rewritten
   */
  async runAll({ needed = false } = {}) {
    this.#runningAll?.abort();
    this.#runningAll = new AbortController();
    const { signal } = this.#runningAll;
    let ran = 0;
    for (const entry of [...this.#entries]) {
      const { cell } = entry;
      if (!cell || !entry.root.isConnected || !entry.stored.source.trim() || (needed && !cell.due)) continue;
      if (!(await cell.run({ quiet: true })) || signal.aborted) return;
      ran++;
    }
    if (!needed) announce(`Ran ${ran} ${ran === 1 ? "cell" : "cells"}.`);
  }

  /** @param {StoredCell} cell */
  #make(cell) {
    const entry = new Entry(cell, this.#setting);
    this.#byRoot.set(entry.root, entry);
    return entry;
  }

  #recount() {
    this.#entries = [...this.#list.children].flatMap((root) => this.#byRoot.get(root) ?? []);
    for (const [i, entry] of this.#entries.entries()) {
      entry.number(i + 1);
      entry.root.querySelector("[data-do=up]")?.setAttribute("aria-disabled", String(i === 0));
      entry.root.querySelector("[data-do=down]")?.setAttribute("aria-disabled", String(i === this.#entries.length - 1));
    }
    this.#refresh(0);
  }

  #rearranged() {
    this.#recount();
    this.#onChange();
  }

  /** @param {Entry} entry */
  #edited(entry) {
    this.#refresh(this.#entries.indexOf(entry));
    this.#onChange();
  }

  /**
   * Brings every cell's state up to date, in slices, so that typing stays quick in a long notebook.
   * @param {number} first
   */
  async #refresh(first) {
    const turn = ++this.#refreshes;
    let since = performance.now();
    for (const { cell } of [...this.#entries.slice(first), ...this.#entries.slice(0, first)]) {
      cell?.refresh();
      if (performance.now() - since < sliceMilliseconds) continue;
      await new Promise((resolve) => setTimeout(resolve));
      if (turn !== this.#refreshes) return;
      since = performance.now();
    }
  }

  /**
   * Moves the neighbour, so that the focus stays on the button, and scrolls, so that the button stays under the pointer.
   * @param {Entry} entry
   * @param {1 | -1} step
   */
  #move(entry, step) {
    const to = this.#entries.indexOf(entry) + step;
    const { top } = entry.root.getBoundingClientRect();
    entry.root[step < 0 ? "after" : "before"](this.#entries[to].root);
    scrollBy(0, entry.root.getBoundingClientRect().top - top);
    this.#rearranged();
    announce(`Now cell ${to + 1} of ${this.#entries.length}.`);
  }

  /**
   * @param {Entry} entry
   * @param {StoredCell} cell what takes its place
   */
  #replace(entry, cell) {
    const heir = this.#make(cell);
    entry.root.replaceWith(heir.root);
    this.#rearranged();
    heir.edit();
    return heir;
  }

  #listen() {
    /** @param {Event} event */
    const entryOf = (event) => this.#byRoot.get(within(event, ".entry") ?? this.#list);
    /** @type {Record<string, (entry: Entry) => void>} */
    const actions = {
      up: (entry) => this.#move(entry, -1),
      down: (entry) => this.#move(entry, 1),
      delete: (entry) => removeWithUndo(entry.root, "The cell is deleted.", () => this.#rearranged()),
      edit: (entry) => entry.edit(),
      finish: (entry) => entry.finish(),
    };
    find(document, "main", HTMLElement).addEventListener("click", (event) => {
      const [entry, control, adder] = [entryOf(event), within(event, "[data-do]"), within(event, ".adders button")];
      if (adder) this.add(adder.getAttribute("value") ?? "", "", entry);
      else if (entry && control && control.ariaDisabled !== "true") actions[control.dataset.do ?? ""](entry);
    });
    this.#list.addEventListener("change", (event) => {
      const [entry, menu] = [entryOf(event), within(event, "select.kind")];
      if (entry && menu instanceof HTMLSelectElement) this.#replace(entry, { ...entry.stored, kind: menu.value });
    });
    // Code that is pasted into a blank cell runs at once.
    this.#list.addEventListener("paste", (event) => {
      const [entry, source] = [entryOf(event), event.clipboardData?.getData("text/plain") ?? ""];
      if (!entry?.cell || entry.stored.source || !source.trim() || event.target !== entry.cell.editor.input) return;
      event.preventDefault();
      const pasted = kindOf(source) === "pyspark" && entry.stored.kind === "sql" ? this.#replace(entry, { ...entry.stored, kind: "pyspark" }) : entry;
      pasted.cell?.editor.replace({ start: 0, end: 0 }, source.replace(/\r\n?/g, "\n"));
      pasted.cell?.run();
    });
  }
}
