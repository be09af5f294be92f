// Guesses, from tokens alone, which names a half-typed statement has at hand.

import { tokenAfter } from "./language.js";

/** @import {Named, Token, Writing} from "./language.js" */
/** @typedef {Token & {text: string, key: string, close: number}} Word key is the text in lower case; close indexes a "("'s partner */

/** How deep `*` is followed through subqueries. */
const maxDepth = 20;

const endsFrom = new Set("select where group having qualify window order limit union intersect except set".split(" "));

/** @param {string} text */
export const unquote = (text) => (text[0] === '"' ? text.replace(/^"|"$/g, "").replaceAll('""', '"') : text);

/** @type {(text: string, type: string, columns?: Named[]) => Named} */
const named = (text, type, columns) => ({ name: unquote(text), code: text, type, columns });

/** @type {(list: Named[], text: string) => Named | undefined} */
export const lookUp = (list, text) => list.find(({ name }) => name.toLowerCase() === unquote(text).toLowerCase());

/** The statement around the caret. */
export class Scope {
  /** @type {Word[]} without comments */
  words = [];
  /** @type {Named[]} */
  ctes = [];
  /** @type {Named[]} */
  windows = [];
  #tables;

  /** @param {Writing} writing */
  constructor({ source, tokens, caret, tables }) {
    this.#tables = tables;
    /** @param {number} i */
    const inside = (i) => tokens[i] && source[tokens[i].start] !== ";";
    let i = tokenAfter(tokens, caret);
    while (inside(i - 1)) i--;
    /** @type {Word[]} */
    const open = [];
    for (; inside(i); i++) {
      const { kind, start, end } = tokens[i];
      if (kind === "comment") continue;
      const text = source.slice(start, end);
      const word = { kind, start, end, text, key: text.toLowerCase(), close: Infinity };
      if (text === "(") open.push(word);
      const opener = text === ")" && open.pop();
      if (opener) opener.close = this.words.length;
      this.words.push(word);
    }
    for (const word of open) word.close = this.words.length;
    this.#findDefinitions();
  }

  /** @param {number} i */
  key(i) {
    return this.words[i]?.key ?? "";
  }

  /**
   * A name before "(" is coloured as a function, even where it names a table.
   * @param {number} i
   */
  #isName(i) {
    return this.words[i]?.kind === "name" || this.words[i]?.kind === "function";
  }

  /**
   * The indexes of the words from one on that are in no deeper parentheses.
   * @param {number} from
   */
  *#level(from) {
    for (let i = from; i < this.words.length && this.key(i) !== ")"; i = this.#after(i)) yield i;
  }

  /** @param {number} i */
  #after(i) {
    return (this.key(i) === "(" ? this.words[i].close : i) + 1;
  }

  /**
   * The "(" around a word, innermost first.
   * @param {number} at
   */
  around(at) {
    return [...this.words.keys()].filter((i) => i < at && this.key(i) === "(" && at <= this.words[i].close).reverse();
  }

  /**
   * Whether a "(" opens a window's definition.
   * @param {number} i
   */
  opensWindow(i) {
    return this.key(i - 1) === "over" || (this.key(i - 1) === "as" && Boolean(lookUp(this.windows, this.key(i - 2))));
  }

  /** Finds each `name [(columns)] AS (…)`. */
  #findDefinitions() {
    let clause = "";
    for (const [i, { key, text }] of this.words.entries()) {
      if (key === "with" || key === "window") clause = key;
      if (!this.#isName(i) || !["with", "recursive", "window", ","].includes(this.key(i - 1))) continue;
      const as = this.key(i + 1) === "(" ? this.#after(i + 1) : i + 1;
      if (this.key(as) !== "as" || this.key(as + 1) !== "(") continue;
      const isQuery = ["select", "from", "with", "values"].includes(this.key(as + 2));
      if (clause === "window" && !isQuery) this.windows.push(named(text, "window"));
      else this.ctes.push(named(text, "CTE", this.#renamed(i + 1, this.outputs(as + 2))));
    }
  }

  /**
   * @param {number} i where a list of column names may open
   * @param {Named[]} columns
   */
  #renamed(i, columns) {
    if (this.key(i) !== "(") return columns;
    const names = [...this.#level(i + 1)].filter((at) => this.key(at) !== ",");
    return [...names.map((at, n) => named(this.words[at].text, columns[n]?.type ?? "column")), ...columns.slice(names.length)];
  }

  /**
   * What the FROM of a query reads, each under its alias if it has one.
   * @param {number} from the query's first word
   * @param {number} depth
   * @returns {Named[]}
   */
  sources(from, depth = 0) {
    const sources = [];
    for (const i of this.#tablePlaces(from)) {
      const known = lookUp(this.ctes, this.key(i)) ?? lookUp(this.#tables, this.key(i));
      const columns = this.key(i) === "(" ? this.outputs(i + 1, depth + 1) : (known?.columns ?? []);
      let alias = this.words[i]?.kind === "function" ? this.#after(i + 1) : this.#after(i);
      if (this.key(alias) === "as") alias++;
      if (this.#isName(alias)) sources.push(named(this.words[alias].text, known?.name ?? "alias", this.#renamed(alias + 1, columns)));
      else if (known || columns.length > 0) sources.push(known ?? named("", "subquery", columns));
    }
    return sources;
  }

  /**
   * The indexes at which a query's tables stand, or would.
   * @param {number} from
   */
  *#tablePlaces(from) {
    let inFrom = false;
    for (const i of this.#level(from)) {
      const key = this.key(i);
      if (key === "from" && this.key(i - 1) !== "distinct") inFrom = true;
      else if (endsFrom.has(key)) inFrom = false;
      if (inFrom && (key === "from" || key === "join" || key === ",")) yield i + 1;
    }
  }

  /**
   * Whether a table's name belongs at a word.
   * @param {number} at
   */
  wantsTable(at) {
    const opener = this.around(at)[0] ?? -1;
    if (this.words[opener - 1]?.kind === "function") return false; // as in extract(year FROM day)
    return ["into", "update", "table"].includes(this.key(at - 1)) || [...this.#tablePlaces(opener + 1)].includes(at);
  }

  /**
   * The columns that a query gives, as far as they have names.
   * @param {number} from the query's first word
   * @param {number} depth
   * @returns {Named[]}
   */
  outputs(from, depth = 0) {
    if (depth > maxDepth) return [];
    const sources = this.sources(from, depth);
    const inputs = [...new Set(sources.flatMap(({ columns }) => columns ?? []))];
    const level = [...this.#level(from)];
    const select = level.findIndex((i) => this.key(i) === "select");
    if (select < 0) return inputs;
    /** @type {Map<string, Named>} */
    const outputs = new Map();
    for (const i of level.slice(select + 1)) {
      const [key, next] = [this.key(i), this.key(i + 1)];
      if (key === "from" || endsFrom.has(key)) break;
      /** @type {Named[]} */
      let found = [];
      if (key === "*" && this.key(i - 1) === ".") found = lookUp(sources, this.key(i - 2))?.columns ?? [];
      else if (key === "*" && ["select", "distinct", ","].includes(this.key(i - 1))) found = inputs;
      else if (this.words[i].kind === "name" && this.key(i - 1) !== "over" && (["", ",", ")", "from"].includes(next) || endsFrom.has(next))) {
        found = [(this.key(i - 1) !== "as" && lookUp(inputs, key)) || named(this.words[i].text, "alias")];
      }
      for (const column of found) outputs.set(column.name, column);
    }
    return [...outputs.values()];
  }
}
