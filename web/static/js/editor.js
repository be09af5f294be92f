// A real textarea with transparent text, stacked on a layer that draws the same text in colour.
// The layer gives the pair its height and the box around them scrolls, so they cannot drift apart.

import { matchBrackets } from "./brackets.js";
import { find } from "./dom.js";
import { Layer } from "./highlight.js";
import { bindKeys, keysHint } from "./keys.js";

/** @import {Language, Span, Token} from "./language.js" */

const manyLines = 10;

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

/**
 * Puts a text in place of the focused textarea's selection, by the only means that keeps its undo history.
 * @param {string} text
 */
function insert(text) {
  // For insertText, Chromium lays the page out once per line: 20 s for 2,000. Firefox has no insertHTML in a textarea.
  const asHTML = text.split("\n", manyLines).length === manyLines && text.replace(/[&<]/g, (sign) => (sign === "&" ? "&amp;" : "&lt;"));
  if (asHTML && document.execCommand("insertHTML", false, asHTML)) return;
  document.execCommand(text ? "insertText" : "delete", false, text);
}

export class Editor {
  #box;
  #layer;
  #onEdit;
  /** @type {Token[]} */
  #tokens = [];
  /** @type {Record<"fault" | "mistake" | "bracket", Token[]>} */
  #marks = { fault: [], mistake: [], bracket: [] };
  /** @type {((event?: Event) => void)[]} */
  #watchers = [];
  #replacing = false;

  /**
   * @param {HTMLElement} box
   * @param {object} options
   * @param {Language} options.language
   * @param {() => void} options.onEdit called after each change that the user makes
   */
  constructor(box, { language, onEdit }) {
    this.#box = box;
    /** @readonly */
    this.input = find(box, "textarea", HTMLTextAreaElement);
    /** @readonly */
    this.language = language;
    this.#layer = new Layer(find(box, ".layer", HTMLElement));
    this.#onEdit = onEdit;
    this.input.addEventListener("input", (event) => {
      if (this.#replacing) return;
      this.#changed(event);
      onEdit();
    });
    // A new last line scrolls the textarea in the moment before the layer grows.
    this.input.addEventListener("scroll", () => this.input.scrollTo(0, 0));
    for (const type of ["selectionchange", "focus", "blur"]) {
      this.input.addEventListener(type, () => this.#mark("bracket", this.#brackets()));
    }
    bindKeys(this);
    const hint = keysHint();
    hint.id = `${box.closest("[id]")?.id}-keys`;
    this.input.after(hint);
    this.input.setAttribute("aria-describedby", hint.id);
    this.#changed();
    box.classList.add("painted");
  }

  /** The text that the lesson came with. */
  get original() {
    return this.input.defaultValue;
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.#changed();
  }

  get tokens() {
    return this.#tokens;
  }

  /** @returns {Span} */
  get selection() {
    return { start: this.input.selectionStart, end: this.input.selectionEnd };
  }

  get focused() {
    return document.activeElement === this.input;
  }

  /** Whether the error of a run is underlined. */
  get faulted() {
    return this.#marks.fault.length > 0;
  }

  /** @param {(event?: Event) => void} watcher hears of every change of the text, with its input event if it was typed */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /**
   * Where on the screen an offset of the text lies.
   * @param {number} offset
   */
  rectAt(offset) {
    return this.#layer.rectAt(offset);
  }

  /**
   * Replaces a span as one step that the browser can undo. The focus and the scroll stay as they were.
   * @param {Span} span
   * @param {string} text
   */
  replace({ start, end }, text) {
    if (this.text.slice(start, end) === text) return;
    const input = this.input;
    const focused = document.activeElement;
    const { scrollX, scrollY } = window;
    const { scrollTop } = this.#box;
    // Inserting needs the focus, which must not raise a phone's keyboard.
    if (focused !== input) input.inputMode = "none";
    input.focus({ preventScroll: true });
    input.setSelectionRange(start, end);
    this.#replacing = true; // a text of several lines may come as several input events
    insert(text);
    this.#replacing = false;
    this.#changed();
    this.#onEdit();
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
    this.#mark("fault", span ? [visible(this.text, span)] : []);
  }

  /**
   * Marks the mistakes that were found without a run.
   * @param {Span[]} spans
   */
  underlineMistakes(spans) {
    this.#mark("mistake", spans);
  }

  /**
   * Puts the caret's selection on a span and brings it into view.
   * @param {Span} span
   */
  select(span) {
    const { start, end } = visible(this.text, span);
    this.input.setSelectionRange(start, end);
    this.input.focus();
    this.#box.querySelector(".tok-fault, .tok-mistake")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} [event] */
  #changed(event) {
    this.#tokens = this.language.tokenize(this.text);
    this.#marks = { fault: [], mistake: [], bracket: this.#brackets() };
    this.#paint();
    for (const watcher of this.#watchers) watcher(event);
  }

  #brackets() {
    const { start, end } = this.selection;
    return this.focused && start === end ? matchBrackets(this.text, this.#tokens, start) : [];
  }

  /**
   * @param {"fault" | "mistake" | "bracket"} kind
   * @param {Span[]} spans
   */
  #mark(kind, spans) {
    const marks = spans.map(({ start, end }) => ({ start, end, kind }));
    /** @param {Span[]} list */
    const places = (list) => list.map(({ start, end }) => [start, end]).join();
    if (places(marks) === places(this.#marks[kind])) return;
    this.#marks[kind] = marks;
    this.#paint();
  }

  #paint() {
    this.#layer.paint(this.text, this.#tokens, Object.values(this.#marks).flat());
  }
}
