// A notebook's tables: each is a file, with what was understood of it and the means to correct that.

import { complain } from "./actions.js";
import { all, announce, find, stamp, within } from "./dom.js";
import { oneLine, tableName, upload } from "./intake.js";
import { element } from "./markup.js";
import { post } from "./run.js";
import { removeWithUndo } from "./undo.js";

/** @import {StoredTable} from "./intake.js" */

/**
 * @typedef {object} Setting
 * @property {string} url the notebook's
 * @property {() => void} onChange
 */

class Card {
  #url;
  #onChange;
  #reading;
  #asking = new AbortController();
  /** Whether the file could be read, once that is known. */
  readable = Promise.resolve(false);

  /**
   * @param {StoredTable} table
   * @param {Setting} setting
   * @param {boolean} unfolded whether its rows show at first
   */
  constructor(table, { url, onChange }, unfolded) {
    this.table = table;
    this.#url = url;
    this.#onChange = onChange;
    /** @readonly */
    this.root = stamp("#new-file");
    this.#reading = find(this.root, ".reading", HTMLElement);
    find(this.root, ".origin", HTMLElement).textContent = `from ${table.file}`;
    this.name(table.name);
    /** @param {HTMLElement | null} control */
    const correct = (control) => {
      if (control instanceof HTMLSelectElement || control instanceof HTMLButtonElement) this.#read(true, control);
    };
    this.#reading.addEventListener("change", (event) => correct(within(event, "select")));
    this.#reading.addEventListener("click", (event) => correct(within(event, ".choices button")));
    this.#read(unfolded);
  }

  /** @param {string} name */
  name(name) {
    this.table = { ...this.table, name };
    this.root.ariaLabel = `Table ${name}`;
    find(this.root, ".rename", HTMLInputElement).value = name;
  }

  /**
   * @param {boolean} unfolded
   * @param {{name: string, value: string}} [correction]
   */
  #read(unfolded, correction) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#reading.ariaBusy = "true";
    const request = { table: this.table, option: correction?.name, value: correction?.value };
    this.readable = post(`${this.#url}/reading`, request, signal).then((answer) => {
      if (signal.aborted) return false;
      this.#reading.ariaBusy = "false";
      if ("problem" in answer) return this.#fail(answer.problem);
      const drawn = find(answer.outcome, "[data-options]", HTMLElement);
      this.#show(drawn, unfolded);
      if (correction) {
        const { name, file, digest } = this.table;
        const options = JSON.parse(drawn.dataset.options ?? "");
        this.table = { name, file, digest, ...(Object.keys(options).length > 0 && { options }) };
        this.#onChange();
      }
      if (unfolded) announce(`${this.table.name}: ${this.#reading.querySelector(".grave .cause, summary")?.textContent}`);
      return "readable" in drawn.dataset;
    });
  }

  /**
   * @param {HTMLElement} drawn
   * @param {boolean} unfolded
   */
  #show(drawn, unfolded) {
    const focused = this.#reading.querySelector(":focus");
    const scrolled = this.#reading.querySelector(".scroller")?.scrollLeft ?? 0;
    find(drawn, "details", HTMLDetailsElement).open = unfolded || !("readable" in drawn.dataset);
    this.#reading.replaceChildren(...drawn.childNodes);
    this.#reading.querySelector(".scroller")?.scrollTo(scrolled, 0);
    if (!focused) return;
    const twin = all(this.#reading, "select").find(({ ariaLabel }) => ariaLabel === focused.ariaLabel);
    (twin ?? find(this.#reading, ".choices button, summary", HTMLElement)).focus({ preventScroll: true });
  }

  /** @param {string} problem */
  #fail(problem) {
    const again = element("button", { type: "button" }, "Try again");
    const fault = element("div", { class: "fault grave", role: "alert" }, element("p", { class: "cause" }, problem), element("div", { class: "choices" }, again));
    this.#reading.replaceChildren(fault);
    return false;
  }
}

export class Files {
  #list;
  #setting;
  /** @type {WeakMap<Element, Card>} */
  #byRoot = new WeakMap();

  /**
   * @param {HTMLElement} list
   * @param {Setting} setting
   */
  constructor(list, setting) {
    this.#list = list;
    this.#setting = setting;
    /** @param {Event} event */
    const cardOf = (event) => this.#byRoot.get(within(event, ".file") ?? list);
    list.addEventListener("change", (event) => {
      const [card, field] = [cardOf(event), within(event, ".rename")];
      if (card && field instanceof HTMLInputElement) this.#rename(card, oneLine(field.value) || card.table.name);
    });
    list.addEventListener("click", (event) => {
      const card = cardOf(event);
      if (!card || !within(event, ".remove")) return;
      removeWithUndo(card.root, `The table ${card.table.name} is removed.`, () => {
        if (this.#taken(card, card.table.name)) card.name(tableName(card.table.file, this.stored));
        setting.onChange();
      });
    });
  }

  /** @returns {StoredTable[]} */
  get stored() {
    return this.#cards().map(({ table }) => table);
  }

  /** Waits until every file has been tried. While none can be read, the cells would only repeat why. */
  async readable() {
    const readings = await Promise.all(this.#cards().map(({ readable }) => readable));
    return readings.length === 0 || readings.includes(true);
  }

  /**
   * Shows a version of the notebook. Uploads under way stay.
   * @param {StoredTable[]} tables
   * @param {boolean} unfolded
   */
  show(tables, unfolded) {
    if (JSON.stringify(tables) === JSON.stringify(this.stored)) return;
    this.#list.replaceChildren(...tables.map((table) => this.#make(table, unfolded)), ...all(this.#list, ".upload"));
  }

  /** @param {File} file */
  async add(file) {
    const uploaded = await upload(file);
    if (!uploaded) return;
    this.#list.append(this.#make({ name: tableName(file.name, this.stored), ...uploaded }, true));
    this.#setting.onChange();
  }

  #cards() {
    return [...this.#list.children].flatMap((root) => this.#byRoot.get(root) ?? []);
  }

  /**
   * @param {StoredTable} table
   * @param {boolean} unfolded
   */
  #make(table, unfolded) {
    const card = new Card(table, this.#setting, unfolded);
    this.#byRoot.set(card.root, card);
    return card.root;
  }

  /**
   * @param {Card} card
   * @param {string} name
   */
  #taken(card, name) {
    return this.#cards().some((other) => other !== card && other.table.name.toLowerCase() === name.toLowerCase());
  }

  /**
   * @param {Card} card
   * @param {string} name
   */
  #rename(card, name) {
    const taken = this.#taken(card, name);
    complain(taken ? `Another table is already named ${name}.` : "");
    card.name(taken ? card.table.name : name);
    this.#setting.onChange();
  }
}
