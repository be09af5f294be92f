// Says on every page whether the learner's work is saved. view/work.templ draws the two places.

import { all, find } from "./dom.js";
import { element } from "./markup.js";
import { put } from "./outbox.js";

/**
 * A change that the server does not have.
 * @typedef {object} Unsaved
 * @property {boolean} kept whether the browser has it
 * @property {string | null} problem why the last try failed; "" if the server is away
 * @property {HTMLElement | null} question about a conflict
 * @property {import("./outbox.js").Entry} [stray] set if another page left it
 */

/** @type {Map<string, Unsaved>} */
const unsaved = new Map();
/** @type {string | undefined} what the warning is about, so that it is not announced again with every try */
let warnedOf;

/**
 * @param {string} key
 * @param {Unsaved | null} state null once it is saved
 */
export function report(key, state) {
  if (state) unsaved.set(key, state);
  else unsaved.delete(key);
  const troubles = [...unsaved].filter(([, { problem, question }]) => problem !== null || question);
  const trouble = troubles.find(([, { stray }]) => !stray) ?? troubles[0];
  const sign = find(document, "#save-state", HTMLElement);
  sign.dataset.state = trouble ? "failed" : unsaved.size > 0 ? "saving" : "saved";
  sign.textContent = trouble ? "Not saved" : unsaved.size > 0 ? "Saving…" : "Saved";

  const about = JSON.stringify(trouble);
  if (about === warnedOf) return;
  warnedOf = about;
  find(document, "#save-warning", HTMLElement).replaceChildren(...(trouble ? warning(...trouble) : []));
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const control = element("button", { type: "button", class: "link" }, label);
  control.addEventListener("click", action);
  return control;
}

/** @param {HTMLElement} question it may be in a cell of the language that is not on view */
function reveal(question) {
  if (!question.checkVisibility()) all(document, ".languages [aria-pressed=false]")[0]?.click();
  question.focus();
}

/**
 * @param {string} key
 * @param {Unsaved} state
 */
function warning(key, { kept, problem, question, stray }) {
  if (question) return ["Not saved: there are two versions.", button("Choose one", () => reveal(question))];
  if (stray) {
    const text = URL.createObjectURL(new Blob([JSON.stringify(stray.value, null, 2)], { type: "application/json" }));
    const discard = () => {
      put(key, null);
      report(key, null);
    };
    return [
      `An earlier edit is not saved. ${problem}`,
      element("a", { href: stray.page }, "Open its page"),
      element("a", { href: text, download: "unsaved-edit.json" }, "Download it"),
      button("Discard it", discard),
    ];
  }
  const fate = !kept
    ? "This browser cannot keep your edit either, so leave this page open or copy your text."
    : problem
      ? "Your edit is kept in this browser."
      : "Your edit is kept in this browser, and will be saved when the server is back.";
  return [`${problem || "Not saved: the notebook server does not answer."} ${fate}`];
}

// Another tab may settle what this one warns of.
addEventListener("storage", ({ key, newValue }) => {
  if (key && newValue === null && unsaved.get(key)?.stray) report(key, null);
});

addEventListener("beforeunload", (event) => {
  if ([...unsaved.values()].some(({ kept }) => !kept)) event.preventDefault();
});
