// The learner's own cell under the instructor's. It has the same draft as on the lesson's page.

import { all, announce, find } from "./dom.js";
import { keepAside, keptAside } from "./draft.js";
import { Exercise, loneCell } from "./exercise.js";
import { formIn, showLanguage } from "./forms.js";
import { element } from "./markup.js";

/** @import {Text} from "./draft.js" */

export class OwnWork {
  /** When the learner last typed here. */
  typed = Number.NEGATIVE_INFINITY;
  #cells;
  /** The last text that was copied in, which is not the learner's to lose. */
  #copied = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    const exercise = all(root, ".exercise")[0];
    this.isExercise = Boolean(exercise);
    const roots = all(root, ".cell");
    const cells = exercise ? new Exercise(exercise).cells : roots.map((cell) => loneCell(cell));
    this.#cells = new Map(roots.map((cell, i) => [cell, cells[i]]));
    for (const cell of cells) cell.editor.watch((event) => event && this.#heard());
    this.listAside();
  }

  #heard() {
    this.typed = performance.now();
  }

  /** @param {HTMLElement} form */
  #cellIn(form) {
    const [root, cell] = [...this.#cells].find(([root]) => form.contains(root)) ?? [...this.#cells][0];
    return { cell, name: `${root.dataset.url}#${root.dataset.language}` };
  }

  /**
   * Takes the instructor's text, and sets the learner's aside.
   * @param {string} language
   * @param {Text} text
   */
  copy(language, text) {
    const form = formIn(find(this.root, ".forms", HTMLElement), language);
    if (form.hidden) showLanguage(language);
    const kept = this.#put(form, text);
    this.#copied = text.source;
    announce(kept ? "Copied. Your own text is set aside above your cell." : "Copied.");
    form.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {HTMLElement} form
   * @param {Text} text
   * @returns {boolean} whether there was work to set aside
   */
  #put(form, text) {
    const { cell, name } = this.#cellIn(form);
    const { source, dialect } = cell.written;
    const isWork = source.trim() !== "" && ![cell.editor.original, this.#copied, text.source].includes(source);
    if (isWork) keepAside(name, { source, dialect });
    cell.editor.replace({ start: 0, end: source.length }, text.source);
    const choice = form.querySelector("select.dialect");
    if (choice instanceof HTMLSelectElement && choice.value !== (text.dialect || "duckdb")) {
      choice.value = text.dialect || "duckdb";
      choice.dispatchEvent(new Event("change"));
    }
    this.listAside();
    return isWork;
  }

  /** Offers the texts that were set aside in the language on view, the newest first. */
  listAside() {
    const form = all(this.root, ".forms > :not([hidden])")[0];
    const { cell, name } = this.#cellIn(form);
    const texts = keptAside(name).filter(({ source }) => source !== cell.editor.text);
    const offers = texts.reverse().map((text, i) => {
      const back = element("button", { type: "button" }, "Put it back");
      back.addEventListener("click", () => {
        this.#put(form, text);
        cell.editor.input.focus();
      });
      const summary = element("summary", {}, i === 0 ? "Your text, set aside" : "An earlier text of yours");
      return element("div", {}, element("details", { class: "aside" }, summary, element("pre", { tabindex: "0" }, text.source)), back);
    });
    find(this.root, ".set-aside", HTMLElement).replaceChildren(...offers);
  }
}
