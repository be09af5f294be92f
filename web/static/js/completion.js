// The list of suggestions at the caret. The focus stays in the textarea, which is a combobox while the list is open.

import { within } from "./dom.js";
import { element, sentence } from "./markup.js";

/** @import {Editor} from "./editor.js" */
/** @import {Suggestion, Writing} from "./language.js" */

const mostShown = 100;
const margin = 8;

export class Completion {
  #editor;
  #known;
  #list;
  #doc;
  #popup;
  /** @type {Suggestion[]} */
  #suggestions = [];
  #active = 0;
  /** Whether the user has turned to the list. Until then Enter ends the line. */
  #chosen = false;
  /** @type {{caret: number, asked: boolean} | null} where suggestions are wanted, even if there are none yet */
  #wanted = null;
  #placeAgain = () => this.#place();

  /**
   * @param {Editor} editor
   * @param {string} id
   * @param {() => Pick<Writing, "tables" | "functions" | "above">} known
   */
  constructor(editor, id, known) {
    this.#editor = editor;
    this.#known = known;
    this.#list = element("div", { id: `${id}-suggestions`, role: "listbox", "aria-label": "Suggestions", tabindex: "-1" });
    this.#doc = element("div", { id: `${id}-suggestion-doc`, class: "doc" });
    this.#popup = element("div", { class: "suggestions", popover: "manual" }, this.#list, this.#doc);
    const { input } = editor;
    input.after(this.#popup);
    input.ariaAutoComplete = "list";
    input.addEventListener("keydown", (event) => this.#key(event));
    input.addEventListener("blur", () => this.#close());
    input.addEventListener("selectionchange", () => {
      if (input.selectionStart !== this.#wanted?.caret || input.selectionEnd !== input.selectionStart) this.#close();
    });
    editor.watch((event) => this.#typed(event));
    this.#popup.addEventListener("mousedown", (event) => event.preventDefault()); // or the textarea would lose the focus
    this.#list.addEventListener("click", (event) => {
      const option = within(event, "[role=option]");
      if (option) this.#accept([...this.#list.children].indexOf(option));
    });
  }

  /** Takes in names that have arrived since the list was wanted. */
  refresh() {
    if (this.#wanted && !(this.#chosen && this.#active > 0)) this.#open(this.#wanted.asked);
  }

  /** @param {Event} [event] */
  #typed(event) {
    if (!(event instanceof InputEvent)) return this.#close();
    // An input method has a list of its own, but a phone's keyboard composes every ordinary word.
    const composed = event.inputType === "insertCompositionText" && matchMedia("(pointer: coarse)").matches;
    const typed = composed || (event.inputType === "insertText" && [...(event.data ?? "")].length === 1);
    const erased = event.inputType === "deleteContentBackward" && this.#suggestions.length > 0;
    if (!typed && !erased) return this.#close();
    this.#open(Boolean(this.#wanted?.asked) && /^\w?$/.test(event.data ?? ""));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.isComposing) return;
    if (event.ctrlKey && !event.altKey && event.code === "Space") {
      event.preventDefault();
      return this.#open(true);
    }
    const count = this.#suggestions.length;
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
    if (count > 0 && plain && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      this.#chosen = true;
      this.#activate((this.#active + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
    } else if (count > 0 && plain && (event.key === "Tab" || (event.key === "Enter" && this.#chosen))) {
      this.#accept(this.#active);
    } else {
      if (event.key === "Escape" && count > 0) event.stopPropagation();
      if (event.key === "Escape" || event.key === "Enter") this.#close();
      return;
    }
    event.preventDefault();
  }

  /** @param {boolean} asked */
  #open(asked) {
    const { text: source, tokens, language, input } = this.#editor;
    const caret = input.selectionStart;
    const suggestions = language.suggest({ source, tokens, caret, asked, ...this.#known() }).slice(0, mostShown);
    if (suggestions.length === 0) this.#close();
    this.#wanted = { caret, asked };
    if (suggestions.length === 0) return;
    this.#suggestions = suggestions;
    this.#chosen = asked;
    this.#list.replaceChildren(
      ...suggestions.map(({ label, detail }, i) =>
        element("div", { id: `${this.#list.id}-${i}`, role: "option", "aria-selected": "false" }, element("code", {}, label), " ", element("small", {}, detail)),
      ),
    );
    input.role = "combobox";
    input.ariaExpanded = "true";
    input.setAttribute("aria-controls", this.#list.id);
    this.#popup.togglePopover(true);
    addEventListener("scroll", this.#placeAgain, { capture: true, passive: true });
    visualViewport?.addEventListener("resize", this.#placeAgain);
    this.#activate(0);
  }

  #close() {
    this.#wanted = null;
    if (this.#suggestions.length === 0) return;
    this.#suggestions = [];
    this.#chosen = false;
    this.#popup.hidePopover();
    for (const name of ["role", "aria-expanded", "aria-controls", "aria-activedescendant"]) this.#editor.input.removeAttribute(name);
    removeEventListener("scroll", this.#placeAgain, { capture: true });
    visualViewport?.removeEventListener("resize", this.#placeAgain);
  }

  /** @param {number} index */
  #activate(index) {
    this.#list.children[this.#active]?.setAttribute("aria-selected", "false");
    this.#active = index;
    const option = this.#list.children[index];
    option.ariaSelected = "true";
    option.setAttribute("aria-describedby", this.#doc.id);
    this.#editor.input.setAttribute("aria-activedescendant", option.id);
    const { usage, doc } = this.#suggestions[index];
    this.#doc.replaceChildren(
      usage ? element("code", { class: "usage" }, usage) : "",
      doc ? sentence(doc) : "",
      element("small", {}, this.#chosen ? "Enter or Tab inserts · Esc closes" : "Tab inserts · Esc closes"),
    );
    this.#place();
    option.scrollIntoView({ block: "nearest" });
  }

  /** Puts the list under the word, or above it if the screen has more room there. */
  #place() {
    const word = this.#editor.rectAt(this.#suggestions[0].span.start);
    const top = visualViewport?.offsetTop ?? 0;
    const [above, below] = [word.top - top, top + (visualViewport?.height ?? innerHeight) - word.bottom];
    const flipped = below < 320 && above > below;
    const { style, classList } = this.#popup;
    classList.toggle("above", flipped);
    style.maxHeight = `${(flipped ? above : below) - 2 * margin}px`;
    const { width, height } = this.#popup.getBoundingClientRect();
    style.left = `${Math.max(margin, Math.min(word.left - margin, document.documentElement.clientWidth - width - margin))}px`;
    style.top = `${flipped ? word.top - height - margin / 2 : word.bottom + margin / 2}px`;
  }

  /** @param {number} index */
  #accept(index) {
    const { span, text, back = 0 } = this.#suggestions[index];
    this.#close();
    this.#editor.replace(span, text);
    const caret = span.start + text.length - back;
    this.#editor.input.setSelectionRange(caret, caret);
  }
}
