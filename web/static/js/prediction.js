// A cell that asks for some of its values before it shows its result. view/prediction.templ draws the question.

import { all, find, within } from "./dom.js";
import { progress } from "./draft.js";
import { resultRows } from "./grid.js";
import { element, sentence } from "./markup.js";

/** @typedef {{language?: string, guesses?: Record<string, string>}} Guessed nothing, if the learner skipped */

/** @param {string} text */
const plain = (text) =>
  text.toLowerCase().replace(/ 00:00:00$/, "").replaceAll("−", "-").replace(/[\s'"]/g, "");

/**
 * Numbers are compared by value, and a guess with two decimals or more may be rounded. web/room counts a class's guesses by the same rule.
 * @param {string} guess
 * @param {string} value
 */
function matches(guess, value) {
  const [said, truth] = [plain(guess), plain(value)];
  if (said === truth) return true;
  const digits = said.replace(/,(?=\d{3}\b)/g, "");
  if (!/^[-+]?\.?\d/.test(digits) || !truth) return false;
  const decimals = /\.(\d+)$/.exec(digits)?.[1].length ?? 0;
  const slack = decimals >= 2 ? 0.5 * 10 ** -decimals : 0;
  return Math.abs(Number(digits) - Number(truth)) <= slack + 1e-9;
}

/**
 * The guessed value in the result's table that is on view, if it can be asked why.
 * @param {HTMLElement} cell
 * @param {HTMLElement} item
 */
function valueFor(cell, { dataset }) {
  const result = all(cell, ".result[data-result]").at(-1) ?? cell;
  const values = all(result, `${resultRows}[data-row="${dataset.at}"] [data-column="${dataset.in}"]`);
  return values.find((value) => value.checkVisibility()) ?? values[0];
}

/**
 * Says which guesses were right.
 * @param {HTMLElement} cell
 * @param {Record<string, string>} guesses
 */
export function judge(cell, guesses) {
  const list = find(cell, ".guesses", HTMLElement);
  for (const item of all(list, "li")) {
    const { name = "", place, value = "" } = item.dataset;
    const guess = guesses[name] ?? "";
    const [tone, glyph, words] = !guess
      ? ["plain", "–", `No guess: ${place} is \`${value}\`.`]
      : matches(guess, value)
        ? ["same", "✓", `Right: ${place} is \`${value}\`.`]
        : ["differ", "✕", `Not quite: ${place} is \`${value}\`, and you said \`${guess}\`.`];
    item.className = tone;
    item.replaceChildren(element("span", { class: "badge", "aria-hidden": "true", "data-glyph": glyph }), sentence(words));
    if (tone === "same" || !valueFor(cell, item)) continue;
    const why = element("button", { type: "button", class: "link" }, "Why?");
    why.addEventListener("click", () => valueFor(cell, item)?.click());
    item.append(why);
  }
  list.hidden = false;
}

/**
 * @param {HTMLFormElement} form
 * @param {(guesses: Record<string, string>) => void} onDone
 */
export function enlivenBlanks(form, onDone) {
  const fields = [...form.querySelectorAll("input")];
  // A value has a field in each engine's table, and they say the same.
  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    for (const field of fields) if (field !== target && field.name === target.name) field.value = target.value;
  });
  for (const twin of all(form, ".pair .grid + .grid input")) twin.tabIndex = -1;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Enter in a field moves on to the next blank, if there is one.
    const at = fields.findIndex((field) => field.matches(":focus"));
    const blank = fields.find((field, i) => at >= 0 && i > at && !field.value && field.tabIndex === 0 && field.checkVisibility());
    if (blank) return blank.focus();
    onDone(Object.fromEntries(fields.map(({ name, value }) => [name, value.trim()])));
  });
}

/** @param {HTMLElement} forms a cell's forms, which are revealed together */
export function askForPredictions(forms) {
  const cells = all(forms, ".predicting");
  if (cells.length === 0) return;
  const kept = progress("guesses", cells[0].dataset.url ?? "");

  /** @param {Guessed} guessed */
  const reveal = ({ language, guesses }) => {
    for (const cell of cells) {
      cell.classList.remove("predicting");
      cell.querySelector(".prediction")?.remove();
      if (guesses && cell.dataset.language === language) judge(cell, guesses);
    }
  };
  /** @param {Guessed} guessed */
  const settle = (guessed) => {
    if (!cells[0].matches(".predicting")) return;
    kept.set(JSON.stringify(guessed));
    reveal(guessed);
  };

  for (const cell of cells) {
    const form = find(cell, ".prediction", HTMLFormElement);
    enlivenBlanks(form, (guesses) => {
      settle({ language: cell.dataset.language, guesses });
      all(cell, ".guesses .differ button")[0]?.click();
      find(cell, ".guesses", HTMLElement).focus({ preventScroll: true });
    });
    form.addEventListener("click", (event) => {
      if (!within(event, ".skip-guess")) return;
      settle({});
      find(cell, "[data-action=run]", HTMLElement).focus({ preventScroll: true });
    });
    cell.addEventListener("used", () => {
      settle({});
      find(cell, ".guesses", HTMLElement).hidden = true;
    });
  }
  const before = kept.value;
  if (before) reveal(JSON.parse(before));
}
