// Shows the mistakes that the server finds in a text that has not been run, once the writer has moved on from them.

import { element, sentence } from "./markup.js";

/** @import {Editor} from "./editor.js" */
/** @import {Span} from "./language.js" */
/** @typedef {Span & {message: string, hint: string, statement: Span, unfinished: boolean}} Mistake */

/**
 * The stretch of a text that an edit replaced, and by how much the text grew.
 * @param {string} before
 * @param {string} after
 */
function difference(before, after) {
  const shared = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shared && before[head] === after[head]) head++;
  while (head + tail < shared && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { start: head, end: before.length - tail, growth: after.length - before.length };
}

export class Mistakes {
  #editor;
  #box;
  #text;
  /** @type {Mistake[]} */
  #found = [];
  /** @type {Mistake[]} those of them that are underlined */
  #shown = [];
  /** Where the last edit left the caret. */
  #typedAt = -1;

  /**
   * @param {Editor} editor
   * @param {HTMLElement} box a live region for the message
   */
  constructor(editor, box) {
    this.#editor = editor;
    this.#box = box;
    this.#text = editor.text;
    editor.watch(() => this.#follow());
    editor.input.setAttribute("aria-describedby", `${box.id} ${editor.input.getAttribute("aria-describedby")}`);
  }

  /** @param {Mistake[]} found in the present text */
  set(found) {
    this.#found = found;
    this.review();
  }

  /** Decides anew which mistakes are ripe to be shown. */
  review() {
    const { text, focused, selection } = this.#editor;
    const caret = selection.end;
    /** @param {Span} span */
    const near = ({ start, end }) => !text.slice(Math.min(end, caret), caret).trim() && !text.slice(caret, Math.max(start, caret)).trim();
    /** @param {Mistake} mistake */
    const beingWritten = (mistake) => (mistake.unfinished ? near(mistake.statement) : caret === this.#typedAt && near(mistake));
    this.#shown = this.#found.filter((mistake) => !focused || !beingWritten(mistake));
    this.draw();
  }

  /** The error of a run says the same and more, so it takes the place of these. */
  draw() {
    const shown = this.#editor.faulted ? [] : this.#shown;
    this.#editor.underlineMistakes(shown);
    this.#editor.input.ariaInvalid = shown.length > 0 ? "true" : null;
    const caret = this.#editor.selection.end;
    const told = shown.findLast(({ statement }) => statement.start <= caret) ?? shown[0];
    if (!told) return this.#box.replaceChildren();

    const line = this.#text.slice(0, told.start).split("\n").length;
    const place = element("button", { type: "button", class: "link", title: "Go to the mistake" }, `Line ${line}`);
    const message = element("p", {}, place, " ", element("strong", {}, sentence(told.message)), " ", sentence(told.hint));
    if (shown.length > 1) message.append(" ", element("small", {}, `${shown.indexOf(told) + 1} of ${shown.length}`));
    // The same words must not be spoken again.
    if (this.#box.textContent !== message.textContent) this.#box.replaceChildren(message);
    this.#box.onclick = ({ target }) => target instanceof HTMLButtonElement && this.#editor.select(told);
  }

  /** Keeps the underlines on their words until the next answer, and drops those that an edit touches. */
  #follow() {
    const [before, after] = [this.#text, this.#editor.text];
    this.#text = after;
    this.#typedAt = this.#editor.selection.end;
    this.#found = [];
    if (this.#shown.length === 0) return;
    const edit = difference(before, after);
    /** @param {Span} span */
    const moved = ({ start, end }) => ({ start: start > edit.end ? start + edit.growth : start, end: end >= edit.end ? end + edit.growth : end });
    this.#found = this.#shown = this.#shown
      .filter(({ start, end }) => end < edit.start || edit.end < start)
      .map((mistake) => ({ ...mistake, ...moved(mistake), statement: moved(mistake.statement) }));
    this.draw();
  }
}
