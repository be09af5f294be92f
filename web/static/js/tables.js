// What result tables do in the browser. Listeners sit on the document, since every run replaces the tables.

import { find, within } from "./dom.js";

/** Makes the two tables of a pair scroll as one. */
export function scrollTogether() {
  /** @type {WeakMap<Element, string>} where this module last put a table, to tell its own scrolls from the user's */
  const placed = new WeakMap();
  /** @param {Element} table */
  const position = (table) => `${table.scrollLeft},${table.scrollTop}`;

  /** @param {Event} event */
  const follow = (event) => {
    const leader = within(event, ".pair .scroller");
    if (!leader || placed.get(leader) === position(leader)) return;
    placed.delete(leader);
    for (const other of leader.closest(".pair")?.querySelectorAll(".scroller") ?? []) {
      if (other === leader) continue;
      other.scrollTo(leader.scrollLeft, leader.scrollTop);
      placed.set(other, position(other));
    }
  };
  document.addEventListener("scroll", follow, { capture: true, passive: true });
}

/** Opens a value that its column cuts short. */
export function openLongValues() {
  const dialog = find(document, "#whole-value", HTMLDialogElement);
  document.addEventListener("click", (event) => {
    const value = within(event, "button.long");
    if (!value) return;
    find(dialog, "pre", HTMLElement).textContent = value.getAttribute("value");
    dialog.showModal();
  });
}
