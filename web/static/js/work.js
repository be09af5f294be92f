// The import of an archive, on the page "Your work".

import { find } from "./dom.js";
import { refreshItems } from "./draft.js";

const form = find(document, "#import", HTMLFormElement);
const outcome = find(form, "[role=status]", HTMLElement);
const submit = find(form, "button", HTMLButtonElement);

/**
 * @param {number} n
 * @param {string} one
 * @param {string} many
 */
const count = (n, one, many) => `${n} ${n === 1 ? one : many}`;

/** @param {{notebooks: number, items: number, differing: number}} imported */
function describe({ notebooks, items, differing }) {
  const added = `Imported ${count(notebooks, "notebook", "notebooks")} and ${count(items, "draft or mark", "drafts and marks")} of progress.`;
  if (differing > 0) return `${added} ${count(differing, "draft differs", "drafts differ")} from the archive’s, and yours ${differing === 1 ? "was" : "were"} kept.`;
  return notebooks + items > 0 ? added : "You already have everything in this archive.";
}

/** Brings the counts and lists up to date. */
async function redraw() {
  const page = document.createElement("template");
  page.innerHTML = await (await fetch("/work")).text();
  for (const part of ["#holdings", "#stored"]) find(document, part, HTMLElement).replaceWith(find(page.content, part, HTMLElement));
  await refreshItems();
}

/**
 * @param {string} words
 * @param {boolean} failed
 */
function say(words, failed = false) {
  outcome.textContent = words;
  outcome.classList.toggle("failed", failed);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (submit.ariaDisabled === "true") return;
  const fields = new FormData(form);
  submit.ariaDisabled = "true";
  say("Importing…");
  try {
    const response = await fetch(`/api/archive${fields.has("replace") ? "?drafts=replace" : ""}`, { method: "POST", body: fields.get("archive") });
    const answer = await response.json();
    if (response.ok) await redraw();
    say(response.ok ? describe(answer) : answer.error.message, !response.ok);
  } catch {
    say("The notebook server did not answer. Try again: nothing is imported twice.", true);
  }
  submit.ariaDisabled = null;
});
