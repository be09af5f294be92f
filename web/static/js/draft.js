// Drafts and progress: small values that the server keeps for the learner, and serves with every page.
// docs/storage.md lists their keys and values, which later releases must go on reading.

import { choice } from "./choice.js";
import { find } from "./dom.js";
import { onReturn, Saved } from "./saving.js";

/** @typedef {{key: string, revision: number, value: string | null}} Item */
/** @typedef {{source: string, dialect?: string}} Text */

/** @type {Item[]} */
const served = JSON.parse(find(document, "#items", HTMLElement).dataset.items ?? "") ?? [];
const known = new Map(served.map((item) => [item.key, item]));
/** @type {Map<string, Saved<string | null>>} */
const opened = new Map();

/**
 * @param {string} key
 * @param {import("./saving.js").Asking<string | null>} [asking]
 */
function open(key, asking) {
  const saved = opened.get(key) ?? new Saved(`/api/items?key=${encodeURIComponent(key)}`, known.get(key) ?? { revision: 0, value: null }, asking);
  opened.set(key, saved);
  return saved;
}

/** Takes up what was saved elsewhere since the page was served. */
export async function refreshItems() {
  /** @type {Item[]} */
  const items = await (await fetch(`/api/items?under=${encodeURIComponent(`${location.pathname}/`)}`)).json();
  for (const item of items) {
    known.set(item.key, item);
    opened.get(item.key)?.receive(item);
  }
}
onReturn(refreshItems);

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
    const unedited = { ...this.#original, original: this.#original };
    try {
      const draft = JSON.parse(value ?? "null");
      return typeof draft?.source === "string" ? { ...unedited, ...draft, original: draft.original ?? this.#original } : unedited;
    } catch {
      return unedited; // an archive can hold anything
    }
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
