// Copies a lesson into a notebook, with what the learner has written in it.

import { makeAndOpen } from "./actions.js";
import { all, find } from "./dom.js";

export function offerCopy() {
  document.querySelector("#copy-lesson")?.addEventListener("click", () => {
    const edited = all(document, ".cell:not(.scratch)").map((cell) => ({
      id: cell.dataset.url?.split("/").at(-1),
      kind: cell.dataset.language,
      dialect: /** @type {HTMLSelectElement | null} */ (cell.querySelector("select.dialect"))?.value,
      source: find(cell, "textarea", HTMLTextAreaElement).value,
    }));
    makeAndOpen(`${location.pathname}/copy`, { edited });
  });
}
