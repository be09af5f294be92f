// Applies the server's edits to a cell. An edit's place means something only in the text that was run.

/** @typedef {import("./run.js").Run} Run */

export const editedSince = "The cell has been edited since it ran. Run it first, so that the right text is changed.";

export class Rewriter {
  #editor;
  #run;
  #refuse;
  /** The last rewrite. If it failed, the next starts from the same text. */
  #last = { from: "", to: "" };

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {(page: Run["page"]) => Promise<unknown>} run runs the cell's text
   * @param {(message: string) => void} refuse
   */
  constructor(editor, run, refuse) {
    this.#editor = editor;
    this.#run = run;
    this.#refuse = refuse;
  }

  /**
   * Whether the cell holds a run's text, or what a rewrite made of it: nothing typed would be lost.
   * @param {Run} run
   */
  holds({ source }) {
    const { text } = this.#editor;
    return text === source || (source === this.#last.from && text === this.#last.to);
  }

  /**
   * @param {Run} run
   * @param {HTMLElement} edit carries the place in the run's text, and the text to put there
   */
  apply(run, { dataset: { start, end, text } }) {
    return this.#write(run, run.source.slice(0, Number(start)) + text + run.source.slice(Number(end)));
  }

  /** @param {Run} run */
  restore(run) {
    return this.#write(run, run.source);
  }

  /**
   * @param {Run} run
   * @param {string} text
   */
  async #write(run, text) {
    if (!this.holds(run)) return this.#refuse(editedSince);
    const old = this.#editor.text;
    let start = old.lastIndexOf("\n") + 1; // only the lines from the first change on are replaced
    while (start > 0 && !text.startsWith(old.slice(0, start))) start = old.slice(0, start - 1).lastIndexOf("\n") + 1;
    this.#editor.replace({ start, end: old.length }, text.slice(start));
    this.#last = { from: run.source, to: this.#editor.text };
    await this.#run(run.page && { ...run.page, turn: false });
  }
}
