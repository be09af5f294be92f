// The panel on the page: the server draws it, and this keeps it steady while its contents and its result change.

import { all, find } from "./dom.js";
import { reveal } from "./grid.js";
import { morph } from "./morph.js";

export class Panel {
  element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {"row" | "position" | "positions" | "first" | "last"} name */
  number(name) {
    return Number(this.element.dataset[name]);
  }

  /** @param {string} selector */
  part(selector) {
    return find(this.element, selector, HTMLElement);
  }

  /** What a screen reader says of it. */
  get spoken() {
    return `${this.part(".question").textContent} ${this.part(".arithmetic").textContent}`;
  }

  /**
   * Takes on the contents of a newer panel.
   * @param {HTMLElement} fresh
   * @param {string} heir the control to focus, if the focused one is gone
   */
  update(fresh, heir) {
    const focused = this.element.querySelector(":focus");
    const control = heir || (focused instanceof HTMLElement && focused.dataset.control);
    this.steady(() => morph(this.element, fresh));
    if (!focused) return;
    const twin = control ? all(this.element, `[data-control="${control}"]`)[0] : focused;
    const usable = twin?.isConnected && twin.checkVisibility();
    /** @type {HTMLElement} */ (usable ? twin : this.element).focus({ preventScroll: true });
  }

  /**
   * Makes a change that may move the panel or its controls. The focus stays in it, and a control stays under the pointer.
   * @param {() => void} change
   */
  steady(change) {
    const focused = /** @type {HTMLElement | null} */ (this.element.querySelector(":focus"));
    const holder = focused ?? (this.element.matches(":focus") ? this.element : null);
    const before = holder?.getBoundingClientRect().top ?? 0;
    change();
    if (!holder?.checkVisibility()) return;
    holder.focus({ preventScroll: true });
    if (before < innerHeight) scrollBy(0, holder.getBoundingClientRect().top - before);
  }

  /** Scrolls its own table, and those of its result, to the explained row. */
  showCurrentRow() {
    const result = this.element.closest(".result") ?? this.element;
    for (const row of all(result, "tr[aria-current=true], tr:has(> [aria-selected=true])")) reveal(row);
  }

  /**
   * Says what went wrong; the next update takes it away.
   * @param {string} message
   * @param {{undo?: boolean}} options undo offers the way back from a change that failed
   */
  complain(message, { undo = false } = {}) {
    this.steady(() => {
      this.part(".trouble span").textContent = message;
      this.part(".trouble").hidden = false;
      this.part("[data-why=undo]").hidden = !undo;
      this.element.classList.toggle("outdated", undo);
    });
  }
}
