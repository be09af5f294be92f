// Drafts and progress: small values that the server keeps for the learner, and serves with every page.
// docs/storage.md lists their keys and values, which later releases must go on reading.

import { choice } from "./choice.js";
import { find } from "./dom.js";
import { onReturn, Saved } from "./saving.js";

/** @typedef {{key: string, revision: number, value: string | null}} Item */
/** @typedef {{source: string, dialect?: string}} Text */

const { items: servedItems = "", passing } = find(document, "#items", HTMLElement).dataset;
/** @type {Item[]} */
const served = JSON.parse(servedItems) ?? [];
const known = new Map(served.map((item) => [item.key, item]));
/** @type {Map<string, Saved<string | null>>} */
const opened = new Map();

/** What the presenter view has in place of a saved value. A draft lasts as long as the tab, and progress as long as the page. */
class Passing {
  #key;
  /** @type {string | null} */
  value;
  onChange = () => {};

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.value = sessionStorage.getItem(key);
  }

  /** @param {string | null} value */
  set(value) {
    this.value = value;
    if (value === null) sessionStorage.removeItem(this.#key);
    else if (this.#key.startsWith("draft:")) sessionStorage.setItem(this.#key, value);
  }
}

/**
 * @param {string} key
 * @param {import("./saving.js").Asking<string | null>} [asking]
 */
function open(key, asking) {
  if (passing !== undefined) return new Passing(key);
  const saved = opened.get(key) ?? new Saved(`/api/items?key=${encodeURIComponent(key)}`, known.get(key) ?? { revision: 0, value: null }, asking);
  opened.set(key, saved);
  return saved;
}

/** The path of the page whose cells are shown. */
let home = location.pathname;

/**
 * Fetches the drafts of another page, whose cells this one is about to show.
 * @param {string} path
 */
export function loadItems(path) {
  home = path;
  return refreshItems();
}

/** Takes up what was saved elsewhere since the page was served. */
export async function refreshItems() {
  /** @type {Item[]} */
  const items = await (await fetch(`/api/items?under=${encodeURIComponent(`${home}/`)}`)).json();
  for (const item of items) {
    known.set(item.key, item);
    opened.get(item.key)?.receive(item);
  }
}
if (passing === undefined) onReturn(refreshItems);

/**
 * A piece of progress, null until it is set. The last save wins.
 * @param {"passed" | "help" | "guesses" | "last"} kind
 * @param {string} subject
 */
export const progress = (kind, subject) => open(`${kind}:${subject}`);

/**
 * @param {Text} a
 * @param {Text} b
 */
const alike = (a, b) => a.source === b.source && a.dialect === b.dialect;

/**
 * @param {string} cell what names the cell among all lessons
 * @param {number} index
 */
const aside = (cell, index) => open(`draft:${cell}-aside-${index + 1}`);

/**
 * The texts that made way for the instructor's in a cell, oldest first.
 * @param {string} cell
 * @returns {Text[]}
 */
export function keptAside(cell) {
  const texts = [];
  for (let value = aside(cell, 0).value; value !== null; value = aside(cell, texts.length).value) texts.push(readDraft(value) ?? { source: "" });
  return texts;
}

/**
 * @param {string} cell
 * @param {Text} text
 */
export function keepAside(cell, text) {
  const kept = keptAside(cell);
  if (!kept.some((other) => alike(other, text))) aside(cell, kept.length).set(JSON.stringify(text));
}

/**
 * @param {string | null} value
 * @returns {Text & {original?: Text} | null}
 */
function readDraft(value) {
  try {
    const draft = JSON.parse(value ?? "null");
    return typeof draft?.source === "string" ? draft : null;
  } catch {
    return null; // an archive can hold anything
  }
}

/** The edit of a lesson's cell. It remembers the lesson's text that it began from, to notice when that changes. */
export class Draft {
  #saved;
  #original;
  #place;
  #show;
  /** @type {HTMLElement | null} */
  #question = null;

  /**
   * @param {string} cell what names the cell among all lessons
   * @param {Text} original the cell as the lesson has it
   * @param {(question: HTMLElement) => void} place puts a question into the cell
   * @param {(text: Text) => void} show called when the text changes by another hand than the learner's in this page
   */
  constructor(cell, { source, dialect }, place, show) {
    this.#original = { source, dialect };
    this.#place = place;
    this.#show = show;
    this.#saved = open(`draft:${cell}`, { place, describe: (value) => this.#read(value).source });
    this.#saved.onChange = () => {
      show(this.text);
      this.#askIfOutdated();
    };
    this.#askIfOutdated();
  }

  /** @returns {Text} the lesson's own, if there is no edit */
  get text() {
    const { source, dialect } = this.#read(this.#saved.value);
    return { source, dialect };
  }

  /** @param {Text} text */
  save(text) {
    this.#write(text, this.#read(this.#saved.value).original);
  }

  /**
   * @param {Text} text
   * @param {Text} original
   */
  #write(text, original) {
    this.#saved.set(alike(text, this.#original) ? null : JSON.stringify({ source: text.source, dialect: text.dialect, original }));
    this.#askIfOutdated();
  }

  /**
   * @param {string | null} value
   * @returns {Text & {original: Text}}
   */
  #read(value) {
    const draft = readDraft(value);
    return { ...this.#original, ...draft, original: draft?.original ?? this.#original };
  }

  #askIfOutdated() {
    const draft = this.#read(this.#saved.value);
    if (alike(draft.original, this.#original) || alike(draft, this.#original)) {
      this.#question?.remove();
      this.#question = null;
    } else if (!this.#question) {
      this.#question = choice("The lesson has changed this cell since you edited it. Your version is above; the lesson now has:", this.#original.source, {
        "Keep my version": () => this.#write(this.text, this.#original),
        "Use the lesson’s": () => {
          this.save(this.#original);
          this.#show(this.#original);
        },
      });
      this.#place(this.#question);
    }
  }
}
