// An exercise: an answer in each language, its grade, and the help that is fetched one piece at a time.

import { Cell, spanOf } from "./cell.js";
import { all, announce, find, within } from "./dom.js";
import { progress } from "./draft.js";
import { showChosen } from "./forms.js";
import { element } from "./markup.js";
import { hasPassed, recordPass } from "./progress.js";
import { post } from "./run.js";

/**
 * A cell that no other cell of the page is above or below.
 * @param {HTMLElement} root
 * @param {() => void} [onEdit]
 */
export function loneCell(root, onEdit) {
  const cell = new Cell(root, () => [], () => {
    cell.refresh();
    onEdit?.();
  });
  return cell;
}

/** The answer in one language. */
class Attempt {
  #root;
  #url;
  #onPass;
  #cell;
  /** The answer that the grade on the page is for. */
  #graded = "";
  #checking = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {string} url the exercise's
   * @param {() => void} onPass
   */
  constructor(root, url, onPass) {
    this.#root = root;
    this.#url = url;
    this.#onPass = onPass;
    const answer = this.#part(".answer");
    this.#cell = loneCell(answer, () => this.#age());
    answer.addEventListener("click", (event) => {
      if (within(event, ".check")) this.#check();
      else if (within(event, ".open-trial")) this.#openTrial();
    });
    /** @param {KeyboardEvent} event */
    const shortcut = (event) => {
      if (event.key !== "Enter" || !event.shiftKey || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      event.preventDefault();
      this.#check();
    };
    answer.addEventListener("keydown", shortcut, { capture: true });
  }

  get cell() {
    return this.#cell;
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.#root, selector, HTMLElement);
  }

  /** Marks a grade that is no longer for the text above it. */
  #age() {
    const current = this.#graded === JSON.stringify(this.#cell.written);
    this.#part(".grade-slot").classList.toggle("old", !current);
    return current;
  }

  async #check() {
    this.#checking.abort();
    this.#checking = new AbortController();
    const { signal } = this.#checking;
    const { written } = this.#cell;
    const slot = this.#part(".grade-slot");
    slot.ariaBusy = "true";
    const answer = await post(`${this.#url}/grade`, written, signal);
    if (signal.aborted) return;
    slot.ariaBusy = "false";
    const focused = slot.contains(document.activeElement);
    slot.replaceChildren("problem" in answer ? element("p", { class: "notice words" }, answer.problem) : answer.outcome);
    if (focused) this.#part(".check").focus();
    this.#graded = JSON.stringify(written);
    const place = all(slot, "[data-action=locate]")[0];
    if (this.#age() && place) this.#cell.editor.underline(spanOf(place));
    if (slot.querySelector("[data-passed]")) this.#onPass();
    announce(all(slot, ".words .sentence, .notice, .cause").map(({ textContent }) => textContent).join(" "));
    slot.querySelector(".words")?.scrollIntoView({ block: "nearest" });
  }

  /** Runs the graded answer on its counterexample, in a cell of its own. */
  #openTrial() {
    this.#part(".trial-slot").replaceChildren(document.importNode(find(this.#root, "template", HTMLTemplateElement).content, true));
    const trial = this.#part(".trial");
    const copy = loneCell(find(trial, ".cell", HTMLElement));
    trial.addEventListener("click", (event) => {
      if (!within(event, ".adopt, .close-trial")) return;
      const { editor } = this.#cell;
      if (within(event, ".adopt")) editor.replace({ start: 0, end: editor.text.length }, copy.editor.text);
      trial.remove();
      this.#part(".check").focus();
    });
    trial.focus({ preventScroll: true });
    trial.scrollIntoView({ block: "start" });
  }
}

export class Exercise {
  #root;
  #url;
  #hints;
  #button;
  /** How many pieces of help were asked for: the hints, then the solution. */
  #asked;
  #shown = 0;
  #fetching = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#url = root.dataset.url ?? "";
    this.#hints = Number(root.dataset.hints);
    this.#asked = progress("help", this.#url);
    this.#button = find(root, ".more-help", HTMLElement);
    const tick = find(root, ".passed", HTMLElement);
    tick.hidden = !hasPassed(this.#url);
    const pass = () => {
      tick.hidden = false;
      recordPass(this.#url);
    };
    /** @readonly the answer in each language */
    this.cells = all(root, ".attempt").map((attempt) => new Attempt(attempt, this.#url, pass).cell);
    this.#button.addEventListener("click", async () => {
      const focused = document.activeElement;
      if (!(await this.#helpUpTo(this.#shown + 1))) return;
      this.#asked.set(String(this.#shown));
      // Help that comes late must not take the keys from a learner who has gone back to typing.
      if ([focused, document.body].includes(document.activeElement)) all(root, ".aid").at(-1)?.focus();
    });
    this.#helpUpTo(Math.min(Number(this.#asked.value), this.#hints + 1));
  }

  /**
   * @param {number} count
   * @returns {Promise<boolean>} whether that many pieces are now shown
   */
  async #helpUpTo(count) {
    if (this.#fetching) return false;
    this.#fetching = true;
    let problem = "";
    while (this.#shown < count && !problem) {
      const answer = await post(this.#shown < this.#hints ? `${this.#url}/hints/${this.#shown + 1}` : `${this.#url}/solution`, {});
      if ("problem" in answer) {
        problem = answer.problem;
      } else {
        find(this.#root, ".help", HTMLElement).append(answer.outcome);
        if (++this.#shown > this.#hints) showChosen();
      }
    }
    this.#fetching = false;
    find(this.#root, ".ask-help span", HTMLElement).textContent = problem;
    this.#button.hidden = this.#shown > this.#hints;
    this.#button.textContent = this.#shown < this.#hints ? `Show hint ${this.#shown + 1} of ${this.#hints}` : "Show the solution";
    return !problem;
  }
}
