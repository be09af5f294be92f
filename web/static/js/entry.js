// One place in a notebook: a cell of code or of text, with the controls around it.

import { Cell } from "./cell.js";
import { all, find, stamp } from "./dom.js";
import { post } from "./run.js";

/**
 * A cell as it is stored.
 * @typedef {{id: string, kind: string, dialect?: string, source: string}} StoredCell
 */

/**
 * What an entry needs of its notebook.
 * @typedef {object} Setting
 * @property {string} url
 * @property {boolean} readOnly
 * @property {(entry: Entry) => Cell[]} above
 * @property {(entry: Entry) => void} onEdit
 */

export class Entry {
  #id;
  #kind;
  #input;
  /** @type {HTMLSelectElement | null} */
  #dialect;
  /** @type {string | null} the Markdown that is drawn */
  #drawn = null;

  /**
   * @param {StoredCell} stored
   * @param {Setting} setting
   */
  constructor(stored, { url, readOnly, above, onEdit }) {
    this.#id = stored.id;
    this.#kind = stored.kind;
    /** @readonly */
    this.root = stamp(`#new-${stored.kind}`);
    this.#input = find(this.root, "textarea", HTMLTextAreaElement);
    this.#input.defaultValue = stored.source;
    this.#input.readOnly = readOnly;
    this.#dialect = this.root.querySelector("select.dialect");
    if (this.#dialect) Object.assign(this.#dialect, { value: stored.dialect || "duckdb", disabled: readOnly });
    /** @readonly null for text */
    this.cell = stored.kind === "markdown" ? null : new Cell(this.#address(url), () => above(this), () => onEdit(this));
    if (this.cell) return;
    this.#input.addEventListener("input", () => onEdit(this));
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) this.finish();
    });
    if (!readOnly) find(this.root, ".prose", HTMLElement).addEventListener("dblclick", () => this.edit());
  }

  /** @returns {StoredCell} */
  get stored() {
    const dialect = this.#dialect?.value === "spark" ? { dialect: "spark" } : {};
    return { id: this.#id, kind: this.#kind, ...dialect, source: this.#input.value };
  }

  /**
   * Takes the text of another version of the same cell.
   * @param {StoredCell} stored
   */
  set stored({ dialect, source }) {
    if (this.cell) this.cell.put({ source, dialect: dialect || "duckdb" });
    else if (source !== this.#input.value) this.#input.value = source;
  }

  /** @param {number} position from 1 */
  number(position) {
    const language = { sql: "SQL", pyspark: "PySpark" }[this.#kind] ?? "Text";
    this.#input.ariaLabel = `${language} of cell ${position}`;
    for (const part of all(this.root, "[data-label]")) part.ariaLabel = `${part.dataset.label} ${position}`;
    this.root.querySelector(".cell")?.setAttribute("aria-label", `Cell ${position}`);
  }

  edit() {
    this.root.classList.add("editing");
    this.#input.focus();
  }

  /** Leaves off writing a text, and shows it drawn. */
  async finish() {
    await this.draw();
    if (this.#drawn !== this.#input.value) return; // more has been typed since
    const focused = this.root.contains(document.activeElement);
    this.root.classList.remove("editing");
    if (focused) find(this.root, "[data-do=edit]", HTMLElement).focus();
  }

  /**
   * Draws a text's Markdown. While the server is away, it stands as typed.
   * @param {DocumentFragment} [served] the drawing, if it came with the page
   */
  async draw(served) {
    const source = this.#input.value;
    if (this.cell || source === this.#drawn) return;
    const answer = served ? { outcome: served } : await post("/api/markdown", { source });
    if (source !== this.#input.value) return;
    find(this.root, ".prose", HTMLElement).replaceChildren("outcome" in answer ? answer.outcome : source);
    this.#drawn = source;
  }

  /**
   * Gives the blank cell its own ids and address.
   * @param {string} url the notebook's
   */
  #address(url) {
    const root = find(this.root, ".cell", HTMLElement);
    const blank = root.id;
    for (const name of ["id", "aria-controls"]) {
      for (const part of all(this.root, `[${name}]`)) part.setAttribute(name, part.getAttribute(name)?.replace(blank, `cell-${this.#id}`) ?? "");
    }
    root.dataset.url = `${url}/cells/${this.#id}`;
    return root;
  }
}
