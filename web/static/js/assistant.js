// The help that a cell gets while it is being written: mistakes, suggestions and the list of tables.

import { reaches } from "./above.js";
import { Completion } from "./completion.js";
import { find } from "./dom.js";
import { Mistakes } from "./mistakes.js";
import { Relations } from "./relations.js";

/** @import {Editor} from "./editor.js" */
/** @import {Callable, Named} from "./language.js" */
/** @import {Run} from "./run.js" */

/** How long typing must rest, in milliseconds, before the server is asked. */
const pause = 450;

/**
 * Nobody asked for these answers, so any failure is silent.
 * @param {string} url
 * @param {RequestInit} [request]
 */
async function quietly(url, request) {
  try {
    const response = await fetch(url, request);
    return response.status === 200 ? await response.json() : null;
  } catch {
    return null;
  }
}

/** @param {Run} run */
const onSpark = (run) => run.engine === "spark";

/** The page's cells share one list, which is fetched when the first of them needs it. */
const functions = {
  /** @type {Promise<Callable[] | null> | null} */
  asked: null,
  async load() {
    this.asked ??= quietly("/api/functions");
    const list = await this.asked;
    if (!list) this.asked = null;
    return list ?? [];
  },
};

export class Assistant {
  #editor;
  #url;
  #mistakes;
  #completion;
  #relations;
  /** @type {{tables: Named[], functions: Callable[]}} */
  #known = { tables: [], functions: [] };
  #run;
  /** Counts the changes to this cell and those above; an answer holds for one count only. */
  #version = 0;
  #answered = -1;
  #asking = false;
  #timer = 0;

  /**
   * @param {HTMLElement} root the cell
   * @param {Editor} editor
   * @param {Run} run what the Run button would ask for
   */
  constructor(root, editor, run) {
    this.#run = run;
    this.#editor = editor;
    this.#url = `${root.dataset.url}/inspect`;
    /** @param {string} selector */
    const part = (selector) => find(root, selector, HTMLElement);
    this.#mistakes = new Mistakes(editor, part(".mistake"));
    this.#completion = new Completion(editor, root.id, () => ({ ...this.#known, above: this.#run.above }));
    this.#relations = new Relations(editor, part(".show-relations"), part(".relations"), `${root.dataset.url}/tables`, () => this.#setting());
    editor.watch(() => {
      this.#version++;
      this.#later();
    });
    editor.input.addEventListener("focus", async () => {
      if (this.#known.tables.length === 0) this.#inspect();
      if (this.#known.functions.length > 0 || run.language !== "sql") return;
      this.#known.functions = await functions.load();
      this.#completion.refresh();
    });
    for (const type of ["focus", "blur", "selectionchange"]) {
      editor.input.addEventListener(type, () => (editor.focused || type === "blur") && this.#later());
    }
  }

  /**
   * Takes in a run of this cell, or a change above it.
   * @param {Run} run what the Run button would ask for
   */
  refresh(run) {
    this.#mistakes.draw();
    const changed = run.dialect !== this.#run.dialect || onSpark(run) !== onSpark(this.#run) || reaches(run.language, this.#run.above, run.above);
    this.#run = run;
    if (changed) this.outdate();
  }

  /** Takes in a change to the tables that the cell can use. */
  outdate() {
    this.#version++;
    this.#relations.refresh();
    if (this.#answered >= 0) this.#later();
  }

  /** All but the cell's text that the server's answers depend on. */
  #setting() {
    const { language, dialect, above } = this.#run;
    return { language, dialect, above };
  }

  #later() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#answered === this.#version ? this.#mistakes.review() : this.#inspect()), pause);
  }

  /** Asks one question at a time, and lets it finish: a worker that is stopped may have to be replaced. */
  async #inspect() {
    if (this.#asking) return;
    this.#asking = true;
    const version = this.#version;
    const insight = await quietly(this.#url, { method: "POST", body: JSON.stringify({ ...this.#setting(), source: this.#editor.text }) });
    this.#asking = false;
    if (insight && JSON.stringify(insight.tables) !== JSON.stringify(this.#known.tables)) {
      this.#known.tables = insight.tables;
      this.#completion.refresh();
    }
    if (version !== this.#version) return this.#later();
    if (insight) this.#answered = version;
    // Only a run asks the cluster whether it has a table.
    const isSure = (/** @type {{code: string}} */ { code }) => !onSpark(this.#run) || code !== "TABLE_OR_VIEW_NOT_FOUND";
    this.#mistakes.set(insight?.mistakes.filter(isSure) ?? []);
  }
}
