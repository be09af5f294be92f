// One cell of code. It remembers which run its result came from, and calls the result stale
// whenever that is no longer the run that the Run button would ask for.
// Its element gets the event "used" whenever it is edited or run. Two more bubble from it: "changed" whenever its
// state may have, and "ran" when a run that was asked for is shown.

import { reaches } from "./above.js";
import { Assistant } from "./assistant.js";
import { showJob } from "./cluster.js";
import { all, announce, find, within } from "./dom.js";
import { downloadOnClick } from "./download.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { fillIn } from "./pending.js";
import { python } from "./python.js";
import { Rewriter } from "./rewrite.js";
import { Requests } from "./run.js";
import { sql } from "./sql.js";
import { translateOnOpening } from "./translation.js";
import { Why } from "./why.js";

/** @typedef {import("./run.js").Run} Run */

/**
 * The place in the source that an element points at.
 * @param {HTMLElement} element
 */
export const spanOf = ({ dataset }) => ({ start: Number(dataset.start), end: Number(dataset.end) });

/** @type {WeakMap<HTMLElement, Cell>} */
const cells = new WeakMap();

/** @param {HTMLElement | undefined} root */
export const cellAt = (root) => root && cells.get(root);

export class Cell {
  #root;
  #url;
  #above;
  /** @type {import("./above.js").Written[]} what the cell runs after, that is not on the page */
  #unseen;
  #onEdit;
  #editor;
  #assistant;
  #engine;
  #language;
  /** @type {HTMLSelectElement | null} only SQL has one */
  #dialect;
  /** @type {import("./above.js").Written | null} as last read, for the cells below, which all ask; null after a change */
  #written = null;
  /** The cell as the lesson has it. */
  #original;
  /** @type {Draft | null} a scratch cell has none, nor has a notebook’s */
  #draft;
  #requests;
  #rewriter;
  #why;
  #allRanks = false;
  /** @type {Run | null} the run whose result is on the page */
  #shown;
  /** Counts the changes to a notebook's tables: all so far, those before the shown run, and those before the last one to start. */
  #changes = { all: 0, shown: 0, started: -1 };
  /** @type {AbortController | null} the run under way */
  #running = null;
  /** @type {{source: string, dialect?: string}} what the last Reset replaced */
  #discarded = { source: "" };

  /**
   * @param {HTMLElement} root
   * @param {() => Cell[]} above
   * @param {() => void} onEdit called whenever the text changes
   */
  constructor(root, above, onEdit) {
    this.#root = root;
    this.#url = root.dataset.url ?? "";
    this.#above = above;
    this.#unseen = JSON.parse(root.dataset.above ?? "[]");
    this.#onEdit = onEdit;
    this.#engine = find(root, "select", HTMLSelectElement);
    this.#language = root.dataset.language ?? "";
    this.#dialect = root.querySelector("select.dialect");
    this.#editor = new Editor(this.#part(".editor"), { language: this.#language === "sql" ? sql : python, onEdit: () => this.#edited() });
    this.#editor.watch(() => {
      this.#written = null;
    });
    this.#original = { ...this.written, source: this.#editor.original };
    this.#assistant = new Assistant(root, this.#editor, this.#wanted());
    const scratch = root.matches(".scratch");
    const draftless = root.matches(".scratch, .own");
    this.#draft = draftless ? null : this.#openDraft();
    this.#requests = new Requests(this.#url, (progress) => showJob(this.#part(".progress"), progress));
    this.#rewriter = new Rewriter(
      this.#editor,
      (page) => this.#run({ ...this.#wanted(), page }),
      (message) => this.#notify(message),
    );
    this.#why = new Why(root, this.#requests, this.#rewriter, () => this.#shown);
    const served = this.#part(".results").hasChildNodes();
    this.#shown = served ? { ...this.#original, above: above().map((cell) => cell.#original), engine: "both", all_ranks: false } : null;
    translateOnOpening(root, this.#requests, () => this.#shown);
    downloadOnClick(
      root,
      this.#requests,
      () => this.#shown,
      (message) => this.#notify(message),
    );
    this.#listen();

    // The served result belongs to the lesson's own text, so it must not stand under a restored edit.
    if (this.#draft) this.put(this.#draft.text);
    if (scratch || (served && this.#staleness())) {
      this.#shown = null;
      this.#part(".verdict-slot").replaceChildren();
      this.#part(".results").replaceChildren();
      this.#run(this.#wanted(), { quiet: true });
    }
    this.refresh();
    this.#underlineFault();
    cells.set(root, this);
  }

  /** The run whose result is on the page. */
  get shown() {
    return this.#shown;
  }

  get why() {
    return this.#why;
  }

  get editor() {
    return this.#editor;
  }

  /** @returns {import("./above.js").Written} */
  get written() {
    this.#written = { language: this.#language, dialect: this.#dialect?.value, source: this.#editor.text };
    return this.#written;
  }

  /** Whether no run has started on today's tables. */
  get due() {
    return this.#changes.started !== this.#changes.all;
  }

  /**
   * @param {{quiet?: boolean}} [options]
   * @returns {Promise<boolean>} false if it was stopped, or the server did not answer
   */
  run(options) {
    return this.#run(this.#wanted(), options);
  }

  /** Takes in a change to the notebook's tables. */
  outdate() {
    this.#changes.all++;
    this.#assistant.outdate();
    this.refresh();
  }

  /** Brings the cell's state on the page up to date, after a change in it or above it. */
  refresh() {
    const wanted = this.#wanted();
    this.#assistant.refresh(wanted);
    const staleness = this.#running ? "" : this.#staleness(wanted);
    const stop = this.#part("[data-action=stop]");
    if (!this.#running && document.activeElement === stop) this.#part("[data-action=run]").focus();
    stop.hidden = !this.#running;
    this.#part(".staleness").textContent = staleness;
    this.#part(".results").ariaBusy = String(Boolean(this.#running));
    this.#root.dataset.state = this.#running ? "running" : staleness ? "stale" : "fresh";
    this.#root.dispatchEvent(new Event("changed", { bubbles: true }));
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.#root, selector, HTMLElement);
  }

  #listen() {
    /** @type {Record<string, (control: HTMLElement) => void>} */
    const actions = {
      run: () => this.#run(this.#wanted()),
      stop: () => this.#stop(),
      reset: () => this.#reset(),
      "undo-reset": () => this.#undoReset(),
      page: (control) => this.#turnPage(control),
      count: (control) => this.#turnPage(control, true),
      sample: (control) => this.#sample(control),
      ranks: () => this.#toggleRanks(),
      rewrite: (control) => this.#shown && this.#rewriter.apply(this.#shown, control),
      locate: (control) => this.#editor.select(spanOf(control)),
    };
    this.#root.addEventListener("click", (event) => {
      const control = within(event, "[data-action]");
      if (control && control.ariaDisabled !== "true") actions[control.dataset.action ?? ""](control);
    });
    this.#root.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing || event.defaultPrevented) return;
      event.preventDefault();
      this.#run(this.#wanted());
    });
    this.#engine.addEventListener("change", () => this.#run(this.#wanted()));
    this.#dialect?.addEventListener("change", () => {
      this.#written = null;
      this.#edited();
      this.#run(this.#wanted());
    });
  }

  #openDraft() {
    const place = (/** @type {HTMLElement} */ question) => this.#part(".notice").before(question);
    return new Draft(`${this.#url}#${this.#language}`, this.#original, place, (text) => {
      this.put(text);
      this.#onEdit();
    });
  }

  /** @param {import("./draft.js").Text} text to show, which does not count as an edit */
  put({ source, dialect }) {
    if (source !== this.#editor.text) this.#editor.text = source;
    if (this.#dialect) this.#dialect.value = dialect ?? this.#original.dialect ?? "";
    this.#written = null;
  }

  /** @returns {Run} */
  #wanted() {
    return {
      ...this.written,
      above: [...this.#unseen, ...this.#above().map((cell) => cell.#written ?? cell.written)],
      engine: this.#engine.value,
      all_ranks: this.#allRanks,
    };
  }

  /** Why the result on the page is not the one that Run would give, or "" if it is. */
  #staleness(wanted = this.#wanted()) {
    const shown = this.#shown;
    if (!shown) return "Not run yet";
    if (this.#changes.shown !== this.#changes.all) return "A table changed: run to update the result";
    if (shown.source !== wanted.source) return "Edited: run to update the result";
    if (shown.engine !== wanted.engine) return "Engine changed: run to update the result";
    if (shown.dialect !== wanted.dialect) return "Dialect changed: run to update the result";
    return reaches(this.#language, shown.above, wanted.above) ? "A cell above changed: run to update the result" : "";
  }

  #edited() {
    this.#draft?.save(this.written);
    this.#notify("");
    this.#onEdit();
    this.#underlineFault();
    this.#root.dispatchEvent(new Event("used"));
  }

  /**
   * @param {Run} run
   * @param {{quiet?: boolean}} options quiet keeps a run that nobody asked for from being announced
   */
  async #run(run, { quiet = false } = {}) {
    this.#root.dispatchEvent(new Event("used"));
    this.#changes.started = this.#changes.all;
    const running = this.#start();
    const answer = await this.#requests.run(run, running.signal);
    if (running.signal.aborted) return this.#running !== null; // overtaken by a newer run, or else stopped
    this.#running = null;
    if ("problem" in answer) {
      this.#notify(answer.problem);
    } else {
      this.#changes.shown = this.#changes.started;
      this.#show(run, answer.outcome);
      if (!quiet) announce(this.#part(".spoken").textContent ?? "");
    }
    this.refresh();
    if ("outcome" in answer && !quiet) this.#root.dispatchEvent(new Event("ran", { bubbles: true }));
    return "outcome" in answer;
  }

  /** Begins work that Stop can end, in place of any that is under way. */
  #start() {
    this.#running?.abort();
    const running = new AbortController();
    this.#running = running;
    showJob(this.#part(".progress"));
    this.#notify("");
    this.refresh();
    return running;
  }

  /** @param {HTMLElement} control of the result whose table to take a sample of */
  async #sample({ dataset }) {
    if (!this.#shown) return;
    const { signal } = this.#start();
    const answer = await this.#requests.sample(this.#shown, Number(dataset.result), signal);
    if (signal.aborted) return;
    this.#running = null;
    this.refresh();
    if ("url" in answer) return location.assign(answer.url);
    this.#notify(answer.problem);
    this.#part(".notice").scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Run} run
   * @param {DocumentFragment} outcome
   */
  #show(run, outcome) {
    const focused = this.#root.querySelector(".results :focus");
    const scrolled = [...this.#root.querySelectorAll(".scroller")].map((table) => table.scrollLeft);
    const unfolded = all(this.#root, "[data-fold][open]").map(({ dataset }) => dataset.fold);
    this.#why.across(run, () => {
      for (const slot of [".verdict-slot", ".results"]) {
        this.#part(slot).replaceChildren(...find(outcome, slot, HTMLElement).childNodes);
      }
      for (const fold of all(this.#root, "[data-fold]")) fold.toggleAttribute("open", unfolded.includes(fold.dataset.fold));
    });
    fillIn(this.#root, run, this.#requests).then(() => this.#why.mark());
    // Setting it lays the page out, even to 0.
    for (const [i, table] of this.#root.querySelectorAll(".scroller").entries()) if (scrolled[i]) table.scrollLeft = scrolled[i];
    this.#shown = run;
    this.#allRanks = run.all_ranks;
    this.#underlineFault();
    if (focused instanceof HTMLElement && !focused.isConnected) {
      const twin = this.#root.querySelector(`[data-control="${focused.dataset.control}"]`);
      (twin instanceof HTMLElement ? twin : this.#part("[data-action=run]")).focus({ preventScroll: true });
    }
  }

  /** An error's place means something only in the text that was run. */
  #underlineFault() {
    const place = this.#root.querySelector(".results .fault [data-action=locate]");
    const current = place instanceof HTMLElement && this.#shown?.source === this.#editor.text;
    if (current) this.#editor.underline(spanOf(place));
    else if (this.#root.querySelector(".tok-fault")) this.#editor.underline(null);
  }

  #stop() {
    this.#running?.abort();
    this.#running = null;
    this.#notify("Stopped.");
    this.refresh();
  }

  #reset() {
    const written = this.written;
    this.#engine.value = "both";
    this.#allRanks = false;
    this.#replace(this.#original);
    if (written.source === this.#original.source) return;
    this.#discarded = written;
    this.#notify("The lesson’s text is back.", { undo: true });
  }

  #undoReset() {
    this.#part("[data-action=reset]").focus();
    this.#replace(this.#discarded);
  }

  /** @param {{source: string, dialect?: string}} written */
  #replace(written) {
    this.put(written);
    this.#edited();
    this.#run(this.#wanted());
  }

  /**
   * Pages through the result that is shown, even if the text has been edited since.
   * @param {HTMLElement} control
   * @param {boolean} count has a cluster count its rows too
   */
  #turnPage({ dataset }, count = false) {
    if (!this.#shown) return;
    const page = { result: Number(dataset.result), step: Number(dataset.step ?? 0), offset: Number(dataset.offset), turn: true, count };
    this.#run({ ...this.#shown, page });
  }

  #toggleRanks() {
    if (!this.#shown) return;
    const page = { ...this.#shown.page, turn: false };
    this.#run({ ...this.#shown, page, all_ranks: !this.#shown.all_ranks });
  }

  /**
   * Shows a message under the buttons; "" takes it away. An offer to undo a Reset outlasts the
   * news that the run after it failed.
   * @param {string} message
   * @param {{undo?: boolean}} options
   */
  #notify(message, { undo = false } = {}) {
    const words = this.#part(".notice span");
    if (message && message !== words.textContent) announce(message);
    words.textContent = message;
    this.#part(".notice").hidden = !message;
    if (undo || !message) this.#part("[data-action=undo-reset]").hidden = !undo;
  }
}
