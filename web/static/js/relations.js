// The list of the tables that a cell can use. It is fetched when it is opened, and again when the cells above change.

import { listOnOpening } from "./cluster.js";
import { within } from "./dom.js";
import { element, parse } from "./markup.js";

/** @import {Editor} from "./editor.js" */

/** Listing runs the cells above, so it waits for a real pause in their typing. */
const pause = 1000;

export class Relations {
  #editor;
  #panel;
  #url;
  #setting;
  #timer = 0;
  /** The list on show, as the server drew it. */
  #drawn = "";
  #loading = new AbortController();

  /**
   * @param {Editor} editor
   * @param {HTMLElement} button
   * @param {HTMLElement} panel
   * @param {string} url
   * @param {() => object} setting the cell's language, and the cells above
   */
  constructor(editor, button, panel, url, setting) {
    this.#setting = setting;
    this.#editor = editor;
    this.#panel = panel;
    this.#url = url;
    /** @param {boolean} open */
    const toggle = (open) => {
      panel.hidden = !open;
      button.ariaExpanded = String(open);
      this.#cancel();
      if (!open) return;
      this.#drawn = "";
      panel.replaceChildren(element("p", { class: "guide" }, "Loading…"));
      this.#load();
    };
    button.addEventListener("click", () => toggle(Boolean(panel.hidden)));
    panel.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      button.focus();
      toggle(false);
    });
    panel.addEventListener("click", (event) => {
      const name = within(event, "button.name");
      if (name instanceof HTMLButtonElement) this.#insert(name.value);
    });
    listOnOpening(panel);
    // Until the writer places the caret, a name goes at the end.
    editor.input.setSelectionRange(editor.text.length, editor.text.length);
  }

  /** Takes in a change to the tables above. */
  refresh() {
    if (this.#panel.hidden) return;
    this.#cancel();
    this.#panel.ariaBusy = "true";
    this.#timer = setTimeout(() => this.#load(), pause);
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#loading.abort();
  }

  async #load() {
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.#panel.ariaBusy = "true";
    /** @param {string} words */
    const say = (words) => {
      this.#drawn = "";
      this.#panel.replaceChildren(element("p", { class: "guide", role: "alert" }, words));
    };
    try {
      const response = await fetch(this.#url, { method: "POST", body: JSON.stringify(this.#setting()), signal });
      if (response.ok) this.#show(await response.text());
      else say((await response.json()).error.message);
    } catch {
      if (signal.aborted) return;
      say("The notebook server did not answer. Start it again, then reopen this list.");
    }
    this.#panel.ariaBusy = "false";
  }

  /**
   * Leaves a list that has not changed alone, since drawing it again would take the focus from it.
   * @param {string} html
   */
  #show(html) {
    if (html !== this.#drawn) this.#panel.replaceChildren(parse(html));
    this.#drawn = html;
  }

  /**
   * Puts a name at the caret, apart from the words around it, and hands the writer back the editor.
   * @param {string} name
   */
  #insert(name) {
    const { text, selection, input } = this.#editor;
    /** @param {string | undefined} neighbour */
    const gap = (neighbour = "") => (/[\p{L}\p{N}_"']/u.test(neighbour) ? " " : "");
    this.#editor.replace(selection, gap(text[selection.start - 1]) + name + gap(text[selection.end]));
    if (!matchMedia("(pointer: coarse)").matches) input.focus();
  }
}
