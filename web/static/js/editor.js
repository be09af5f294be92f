// A real textarea with transparent text, stacked on a layer that draws the same text in colour.
// The layer gives the pair its height and the box around them scrolls, so they cannot drift apart.

import { find } from "./dom.js";
import { Layer } from "./highlight.js";

/** @typedef {import("./sql.js").Token} Token */
/** @typedef {{start: number, end: number}} Span */

/**
 * Widens a span that would draw nothing, such as the end of the text, to the word before it.
 * @param {string} source
 * @param {Span} span
 * @returns {Span}
 */
function visible(source, { start, end }) {
  if (source.slice(start, end).trim()) return { start, end };
  const before = source.slice(0, start).trimEnd();
  let from = before.length;
  while (from > 0 && before[from - 1].trim()) from--;
  return { start: from, end: before.length };
}

export class Editor {
  #box;
  #input;
  #layer;
  #tokenize;
  /** @type {Span | null} */
  #fault = null;

  /**
   * @param {HTMLElement} box
   * @param {object} options
   * @param {(source: string) => Token[]} options.tokenize
   * @param {() => void} options.onEdit called after each change that the user makes
   */
  constructor(box, { tokenize, onEdit }) {
    this.#box = box;
    this.#input = find(box, "textarea", HTMLTextAreaElement);
    this.#layer = new Layer(find(box, ".layer", HTMLElement));
    this.#tokenize = tokenize;
    this.#input.addEventListener("input", () => {
      this.underline(null);
      onEdit();
    });
    // A new last line scrolls the textarea in the moment before the layer grows.
    this.#input.addEventListener("scroll", () => this.#input.scrollTo(0, 0));
    this.#paint();
    box.classList.add("painted");
  }

  /** The text that the lesson came with. */
  get original() {
    return this.#input.defaultValue;
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.underline(null);
  }

  /**
   * Replaces a span as one step that the browser can undo. The focus and the scroll stay as they were.
   * @param {Span} span
   * @param {string} text
   */
  replace({ start, end }, text) {
    if (this.text.slice(start, end) === text) return;
    const input = this.#input;
    const focused = document.activeElement;
    const { scrollX, scrollY } = window;
    const { scrollTop } = this.#box;
    // Only execCommand keeps the undo history, and it needs the focus, which must not raise a phone's keyboard.
    if (focused !== input) input.inputMode = "none";
    input.focus({ preventScroll: true });
    input.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
    if (focused === input) return;
    input.blur();
    input.removeAttribute("inputmode");
    if (focused instanceof HTMLElement || focused instanceof SVGElement) focused.focus({ preventScroll: true });
    this.#box.scrollTop = scrollTop;
    window.scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
  }

  /**
   * Marks the place of an error until the next edit.
   * @param {Span | null} span
   */
  underline(span) {
    this.#fault = span && visible(this.text, span);
    this.#paint();
  }

  /**
   * Puts the caret's selection on a span and brings it into view.
   * @param {Span} span
   */
  select(span) {
    const { start, end } = visible(this.text, span);
    this.#input.setSelectionRange(start, end);
    this.#input.focus();
    this.#box.querySelector(".tok-fault")?.scrollIntoView({ block: "nearest" });
  }

  #paint() {
    const marks = this.#fault ? [{ kind: "fault", ...this.#fault }] : [];
    this.#layer.paint(this.text, this.#tokenize(this.text), marks);
  }
}
