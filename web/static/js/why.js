// Asking a value why. Every question is about the run that is shown, whatever has been typed since.
// The event "picked" bubbles from the cell whenever another value, or none, may be the one explained.

import { readForm } from "./controls.js";
import { all, announce, within } from "./dom.js";
import { focusValue, identityOf, markPicked, nearest, resultRows, valueIn } from "./grid.js";
import { Panel } from "./panel.js";
import { editedSince } from "./rewrite.js";

/** @typedef {import("./run.js").Run} Run */
/** @typedef {{row: number} | {position: number}} Place a row of the result, or a place in the window's order */

/**
 * The column that is asked about.
 * @typedef {object} Topic
 * @property {Run} run
 * @property {number} result
 * @property {number} column
 * @property {string} name
 * @property {number} call which of the column's windows
 * @property {boolean} chart
 */

const playDelay = 900;

/** @type {Record<string, number>} */
const slides = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @param {Topic} topic */
const stepOf = ({ run, result }) => (run.page?.result === result && run.page.step) || 0;

/** @param {Topic} topic */
const pageOf = ({ run, result }) => (run.page?.result === result ? run.page : { result, turn: true });

export class Why {
  #root;
  #requests;
  #rewriter;
  #shown;
  /** @type {Topic | null} */
  #topic = null;
  /** @type {Panel | null} */
  #panel = null;
  /** @type {Place | null} the newest question that has no answer yet */
  #wanted = null;
  /** @type {Promise<void> | null} */
  #asking = null;
  /** The changes to the window, which are made one after another. */
  #changing = Promise.resolve();
  #changesLeft = 0;
  #heir = "";
  #playing = false;
  #timer = 0;
  /** Which of the result's tables the question came from. */
  #table = 0;

  /**
   * @param {HTMLElement} root a cell
   * @param {import("./run.js").Requests} requests
   * @param {import("./rewrite.js").Rewriter} rewriter
   * @param {() => Run | null} shown
   */
  constructor(root, requests, rewriter, shown) {
    this.#root = root;
    this.#requests = requests;
    this.#rewriter = rewriter;
    this.#shown = shown;
    root.addEventListener("click", (event) => this.#clicked(event));
    root.addEventListener("keydown", (event) => this.#pressed(event));
    root.addEventListener("change", (event) => this.#change(within(event, ".controls [name]")));
    root.addEventListener("focusin", (event) => within(event, ".controls, .editor") && this.#play(false));
  }

  /**
   * Carries an open panel over to a new outcome, and to the same row if the page has it.
   * @param {Run} run
   * @param {() => void} replace puts the outcome on the page
   */
  across(run, replace) {
    const topic = this.#topic;
    const panel = this.#panel;
    if (!topic || !panel) {
      this.close();
      replace();
      return;
    }
    const row = panel.number("row");
    const former = this.#rows().find(({ dataset }) => Number(dataset.row) === row);
    const identity = former && identityOf(former);
    this.#play(false);
    panel.steady(() => {
      replace();
      this.#result()?.querySelector(".why-slot")?.append(panel.element);
    });

    const values = all(this.#result() ?? panel.element, "td[data-column]").filter(({ dataset }) => dataset.name === topic.name);
    const value = values.find(({ dataset }) => Number(dataset.column) === topic.column) ?? values[0];
    const next = { ...topic, run, column: Number(value?.dataset.column) };
    if (!value && this.#changesLeft > 0 && panel.element.isConnected) {
      this.#topic = { ...topic }; // answers on their way no longer count
      panel.complain("With this window there is no value to explain. Change it further, or go back.", { undo: true });
    } else if (!value || stepOf(next) !== stepOf(topic)) {
      this.close();
    } else {
      const sameInput = run.page?.turn || this.#changesLeft > 0;
      const twins = this.#rows().filter((other) => !run.page?.turn && other.dataset.row && identityOf(other) === identity);
      const twin = twins.find(({ dataset }) => Number(dataset.row) === row) ?? twins[0] ?? (sameInput ? null : value.parentElement);
      this.#topic = { ...next, call: sameInput ? topic.call : 0 };
      this.#ask(twin ? { row: Number(twin.dataset.row) } : { position: panel.number("position") });
    }
  }

  /** Marks the picked value and its frame in the result. */
  mark() {
    const current = this.#topic?.run === this.#shown();
    markPicked(this.#root, current && this.#topic && this.#panel ? { ...this.#topic, panel: this.#panel.element } : null);
    this.#root.dispatchEvent(new Event("picked", { bubbles: true }));
  }

  /** What the open panel answers, as a request would ask it. */
  get question() {
    if (!this.#topic || !this.#panel) return null;
    const { column, call, chart } = this.#topic;
    const row = this.#panel.number("row");
    return { column, call, chart, ...(row < 0 ? { position: this.#panel.number("position") } : { row }) };
  }

  /** The rows that the question is about. */
  get page() {
    return this.#topic && pageOf(this.#topic);
  }

  /**
   * Moves to a neighbouring row of the window's order, and reports whether there is one.
   * @param {number} rows
   * @param {{withinPartition?: boolean}} options
   */
  slide(rows, { withinPartition = false } = {}) {
    const panel = this.#panel;
    if (!panel || this.#topic?.run !== this.#shown()) return false;
    const position = this.#position() + rows;
    const [first, last] = withinPartition ? [panel.number("first"), panel.number("last")] : [0, panel.number("positions") - 1];
    if (position < first || position > last) return false;
    this.#goTo(position);
    return true;
  }

  /** The result that is asked about or, if an error ended the cell before it, the last. */
  #result() {
    return nearest(all(this.#root, ".result[data-result]"), this.#topic?.result ?? 0);
  }

  /** The rows of the result's first table, which is the native engine's. */
  #rows() {
    const table = this.#result()?.querySelector(".tables table");
    return table ? all(table, "tbody tr") : [];
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    if (within(event, "button.long")) return;
    const value = within(event, "td[data-column]");
    const control = within(event, "[data-why]");
    const place = within(event, ".why-body [data-position], .chart [data-position]");
    if (value) this.open(value, this.#topic?.chart ?? false);
    else if (place) this.#goTo(Number(place.dataset.position));
    else if (control instanceof HTMLButtonElement && control.ariaDisabled !== "true") this.#act(control);
  }

  /** @param {HTMLButtonElement} button */
  #act(button) {
    /** @type {Record<string, () => void>} */
    const actions = {
      previous: () => this.#goTo(this.#position() - 1),
      next: () => this.#goTo(this.#position() + 1),
      play: () => this.#play(!this.#playing),
      chart: () => this.#vary({ chart: !this.#topic?.chart }),
      call: () => this.#vary({ call: Number(button.value) }),
      close: () => this.#leave(),
      remove: () => this.#change(button),
      undo: () => this.#enqueue((topic) => this.#rewriter.restore(topic.run)),
      "open-chart": () => {
        const column = all(button.closest(".result") ?? this.#root, `${resultRows} [data-column="${button.value}"]`);
        const values = column.filter((value) => value.checkVisibility());
        const fromWindow = values.find(({ dataset }) => dataset.position !== "-1"); // an outer join may have added rows
        const value = values.find(({ ariaSelected }) => ariaSelected === "true") ?? fromWindow ?? values[0];
        if (value) this.open(value, true);
      },
    };
    actions[button.dataset.why ?? ""]();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    if (!this.#panel || !within(event, ".results") || event.ctrlKey || event.metaKey || event.altKey) return;
    const slide = within(event, ".why") && !within(event, ".controls") ? slides[event.key] : 0;
    const plot = within(event, ".plot");
    if (event.key === "Escape") {
      this.#leave();
    } else if (plot && (slide || event.key === "Enter")) {
      const points = all(plot, ".target").map(({ dataset }) => Number(dataset.position));
      const at = points.indexOf(this.#position());
      this.#goTo(nearest(points, at < 0 && Math.abs(slide) !== Infinity ? 0 : at + (slide || 0)));
    } else if (slide) {
      this.#goTo(Number.isFinite(slide) ? this.#position() + slide : this.#panel.number(slide < 0 ? "first" : "last"));
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {HTMLElement} value
   * @param {boolean} chart
   */
  async open(value, chart) {
    const run = this.#shown();
    const result = value.closest(".result");
    if (!run || !(result instanceof HTMLElement)) return;
    const { column, name = "" } = value.dataset;
    const topic = { run, result: Number(result.dataset.result), column: Number(column), name, call: 0, chart };
    if (this.#topic?.run === run && this.#topic.result === topic.result && this.#topic.column === topic.column) topic.call = this.#topic.call;
    this.#play(false);
    this.#topic = topic;
    this.#table = all(result, ".tables table").findIndex((table) => table.contains(value));
    const first = !this.#panel;
    const focused = document.activeElement;
    result.classList.add("asking");
    await this.#ask({ row: Number(value.parentElement?.dataset.row) });
    result.classList.remove("asking");
    if (this.#topic !== topic || !this.#panel || document.activeElement !== focused) return;
    const { element } = this.#panel;
    element.focus({ preventScroll: true });
    const sight = (focused?.matches("[data-why]") && element.querySelector(".chart")) || this.#panel.part(first ? ".why-body" : ".why-head");
    sight.scrollIntoView({ block: "nearest" });
  }

  /** @param {Partial<Topic>} change */
  #vary(change) {
    if (!this.#topic || !this.#panel) return;
    const row = this.#panel.number("row");
    this.#topic = { ...this.#topic, ...change };
    this.#ask(row < 0 ? { position: this.#position() } : { row });
  }

  /** The position that is shown, or is about to be. */
  #position() {
    return this.#wanted && "position" in this.#wanted ? this.#wanted.position : (this.#panel?.number("position") ?? 0);
  }

  /** @param {number} position */
  #goTo(position) {
    this.#play(false);
    if (this.#topic?.run !== this.#shown()) return; // a change failed, and only the controls are left
    if (position >= 0 && position < (this.#panel?.number("positions") ?? 0)) this.#ask({ position });
  }

  /**
   * Slides to the end of the partition, from its start if it is there already.
   * @param {boolean} playing
   */
  #play(playing) {
    clearTimeout(this.#timer);
    this.#playing = playing;
    const panel = this.#panel;
    if (!panel) return;
    panel.part(".play").ariaPressed = String(playing);
    if (!playing) return;
    const position = this.#position() < panel.number("last") ? this.#position() + 1 : panel.number("first");
    this.#ask({ position }).then(() => {
      if (!this.#playing || panel.number("position") !== position || position === panel.number("last")) return this.#play(false);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#play(true), playDelay);
    });
  }

  /**
   * Asks about a place. Of the questions that come while one is being answered, only the last is sent.
   * @param {Place} place
   */
  #ask(place) {
    this.#wanted = place;
    this.#asking ??= this.#answerAll().finally(() => {
      this.#asking = null;
    });
    return this.#asking;
  }

  async #answerAll() {
    while (this.#wanted && this.#topic) {
      const topic = this.#topic;
      const place = this.#wanted;
      const answer = await this.#send(topic, place);
      if (this.#wanted === place) this.#wanted = null;
      if (topic !== this.#topic || answer === null) continue;
      if (typeof answer === "string") this.#complain(answer);
      else this.#draw(answer);
    }
  }

  /**
   * @param {Topic} topic
   * @param {Place | {form: import("./controls.js").Form}} question
   * @returns {Promise<HTMLElement | string | null>} the answer, why there is none, or null if a new run overtook it
   */
  async #send(topic, question) {
    const { run, column, call, chart } = topic;
    const answer = await this.#requests.again({ ...run, page: pageOf(topic), ask: { column, call, chart, ...question } });
    if (!answer || "problem" in answer) return answer?.problem ?? null;
    const drawn = all(answer.outcome, ".why, .edit, .refusal")[0];
    return drawn.matches(".refusal") ? drawn.textContent : drawn;
  }

  /** @param {HTMLElement} fresh */
  #draw(fresh) {
    if (this.#changesLeft > 1) return; // the controls are ahead of this answer
    if (this.#panel) this.#panel.update(fresh, this.#heir);
    else this.#panel = new Panel(fresh);
    this.#heir = "";
    const { element } = this.#panel;
    const slot = this.#result().querySelector(".why-slot");
    if (element.parentElement !== slot) slot?.replaceChildren(element);
    this.#panel.part(".play").ariaPressed = String(this.#playing);
    this.mark();
    this.#panel.showCurrentRow();
    if (!this.#playing) announce(this.#panel.spoken);
  }

  /** @param {string} message */
  #complain(message) {
    announce(message);
    if (this.#panel) return this.#panel.complain(message);
    const words = Object.assign(document.createElement("p"), { className: "trouble", textContent: message });
    this.#result()?.querySelector(".why-slot")?.replaceChildren(words);
  }

  /** @param {HTMLElement | null} used one of the controls */
  #change(used) {
    if (!used || !this.#panel) return;
    const form = readForm(this.#panel.part(".controls"), used);
    this.#heir = used.dataset.heir ?? "";
    this.#enqueue(async (topic) => {
      if (!this.#rewriter.holds(topic.run)) {
        this.#vary({}); // puts the controls back
        await this.#asking;
        return this.#complain(editedSince);
      }
      const edit = await this.#send(topic, { form });
      if (typeof edit === "string") this.#complain(edit);
      else if (edit) await this.#rewriter.apply(topic.run, edit);
    });
  }

  /** @param {(topic: Topic) => Promise<void>} change rewrites the cell and runs it */
  #enqueue(change) {
    this.#changesLeft++;
    this.#changing = this.#changing.then(async () => {
      if (this.#topic) await change(this.#topic);
      await this.#asking;
      this.#changesLeft--;
    });
  }

  /** Closes the panel, and gives the focus back to the value that it explained. */
  #leave() {
    const tables = all(this.#result(), ".tables table");
    const table = [tables[this.#table], ...tables].find((table) => table?.checkVisibility());
    const row = table && all(table, `tr[data-row="${this.#panel?.number("row")}"]`)[0];
    const value = (row && valueIn(row, this.#topic?.column)) ?? (table && all(table, "td[tabindex]")[0]);
    this.close();
    if (value) focusValue(value);
    else all(this.#root, "[data-action=run]")[0].focus();
  }

  close() {
    this.#play(false);
    this.#panel?.element.remove();
    this.#panel = this.#topic = this.#wanted = null;
    this.mark();
  }
}
