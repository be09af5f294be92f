/** A cell's edited text, or other work of the learner's, kept in the browser so that it survives a reload. */
export class Draft {
  #key;

  /**
   * @param {string} cell what names the cell among all lessons
   * @param {string} kind
   */
  constructor(cell, kind = "draft") {
    this.#key = `${kind}:${cell}`;
  }

  /** @returns {string | null} null if the cell has no edit */
  load() {
    try {
      return localStorage.getItem(this.#key);
    } catch {
      return null; // storage is switched off, which save reports
    }
  }

  /**
   * @param {string | null} text null forgets the edit
   * @returns {boolean} whether the browser accepted it
   */
  save(text) {
    try {
      if (text === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, text);
      return true;
    } catch {
      return false;
    }
  }

  /**
   * Follows edits made in another tab, or while this page lay in the history,
   * so that typing in an old page does not overwrite newer work.
   * @param {(text: string | null) => void} onChange
   */
  watch(onChange) {
    /** @type {string | null} */
    let whenLeft = null;
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key === this.#key) onChange(newValue);
    });
    window.addEventListener("pagehide", () => {
      whenLeft = this.load();
    });
    window.addEventListener("pageshow", ({ persisted }) => {
      if (persisted && this.load() !== whenLeft) onChange(this.load());
    });
  }
}

/** Stands in for the draft of a cell whose edits are not kept. */
export const noDraft = { load: () => null, save: () => true, watch() {} };
