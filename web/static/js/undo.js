import { announce } from "./dom.js";
import { element } from "./markup.js";

/**
 * Takes something off the page, and leaves in its place the offer to put it back.
 * @param {HTMLElement} root
 * @param {string} words
 * @param {() => void} onChange called now, and after an undo
 */
export function removeWithUndo(root, words, onChange) {
  const focused = document.activeElement;
  const undo = element("button", { type: "button", class: "link" }, "Undo");
  const offer = element("p", { class: "gone" }, words, undo);
  undo.addEventListener("click", () => {
    offer.replaceWith(root);
    onChange();
    if (focused instanceof HTMLElement) focused.focus();
  });
  root.replaceWith(offer);
  onChange();
  undo.focus();
  announce(words);
}
