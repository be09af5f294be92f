// What may be written at the caret of a SQL text, likeliest first.

import { tokenAfter } from "./language.js";
import { lookUp, Scope, unquote } from "./sql-scope.js";
import { otherWords, windowWords } from "./sql-words.js";

/** @import {Language, Named, Span, Suggestion, Writing} from "./language.js" */

/** @type {(word: {kind: string}) => boolean} */
const isWord = ({ kind }) => kind === "name" || kind === "keyword" || kind === "function";

/**
 * Whether a text ends inside a quoted name.
 * @param {Writing} writing
 */
function endsInQuote({ source, tokens }) {
  const last = source.slice(tokens.at(-1)?.start);
  return last[0] === '"' && last.split('"').length % 2 === 0;
}

/** Makes the suggestions that fit what has been typed of a word. */
class Offers {
  #source;
  #scope;
  #at;

  /**
   * @param {Writing} writing
   * @param {Scope} scope
   * @param {number} at the index that the word has, or would have
   * @param {Span} span
   */
  constructor({ source, caret }, scope, at, span) {
    this.#source = source;
    this.#scope = scope;
    this.#at = at;
    this.span = span;
    this.typed = unquote(source.slice(span.start, caret)).toLowerCase();
  }

  /**
   * A name fits by its start, or by the start of a later part: "rank" finds dense_rank.
   * @template {{name: string}} T
   * @param {T[]} list
   */
  #fitting(list) {
    const places = list.map(({ name }) => `_${name.toLowerCase()}`.replaceAll(" ", "_").indexOf(`_${this.typed.replaceAll(" ", "_")}`));
    return [...list.filter((_, i) => places[i] === 0), ...list.filter((_, i) => places[i] > 0 && this.typed.length > 2)];
  }

  /**
   * @param {Named[]} list
   * @param {string} owner
   * @returns {Suggestion[]}
   */
  names(list, owner = "") {
    return this.#fitting(list.filter(({ name }) => name)).map(({ name, code, type, columns }) => ({
      label: name,
      detail: owner ? `${type} · ${owner}` : type,
      span: this.span,
      text: code,
      doc: columns?.length ? `Columns: ${columns.map((column) => column.name).join(", ")}` : undefined,
    }));
  }

  /** @param {Named[]} tables */
  columns(tables) {
    return tables.flatMap(({ name, columns }) => this.names(columns ?? [], name));
  }

  /**
   * @param {Writing["functions"]} functions
   * @returns {Suggestion[]}
   */
  functions(functions) {
    const aliases = this.typed ? functions.flatMap((f) => (f.aliases ?? []).map((name) => ({ ...f, name }))) : [];
    return this.#fitting([...functions, ...aliases]).map(({ name, kind, usage, doc }) => {
      const bare = this.#source[this.span.end] === "(" || !usage.includes("(");
      const back = bare || /^\w+\(\)/.test(usage) ? 0 : 1;
      return { label: name, detail: kind, span: this.span, text: bare ? name : `${name}()`, back, usage, doc };
    });
  }

  /**
   * Phrases whose first words are already written, and that the present word may carry on.
   * @param {Record<string, string>} docs
   */
  continuations(docs) {
    return [2, 1].flatMap((written) => this.phrases(docs, written));
  }

  /**
   * @param {Record<string, string>} docs
   * @param {number} written how many of a phrase's words come before the present one
   * @returns {Suggestion[]}
   */
  phrases(docs, written = 0) {
    const lower = /[a-z]/.test(this.#scope.words.find(({ kind }) => kind === "keyword")?.text ?? ""); // as the statement began
    return Object.entries(docs).flatMap(([label, doc]) => {
      const parts = label.toLowerCase().split(" ");
      const fits = parts[written]?.startsWith(this.typed) && parts.slice(0, written).every((part, i) => part === this.#scope.key(this.#at - written + i));
      const rest = parts.slice(written).join(" ");
      return fits ? [{ label, detail: "keyword", span: this.span, text: lower ? rest : rest.toUpperCase(), doc }] : [];
    });
  }
}

/**
 * @param {Writing} writing
 * @param {Scope} scope
 * @param {number} at
 * @param {Offers} offers
 * @returns {Suggestion[]}
 */
function gather({ source, tables, functions, asked }, scope, at, offers) {
  const around = scope.around(at);
  const sources = [...around, -1].flatMap((opener) => scope.sources(opener + 1));
  const before = scope.words[at - 1];
  if (before?.key === ".") {
    const owner = lookUp([...sources, ...scope.ctes, ...tables], scope.key(at - 2));
    return owner ? offers.columns([owner]) : [];
  }
  if (!asked && (!offers.typed || before?.key === "as")) return []; // after AS comes a name of the writer's own
  if (scope.wantsTable(at)) return offers.names([...scope.ctes, ...tables]);
  if (before?.key === "over") return offers.names(scope.windows);

  const inWindow = around.length > 0 && scope.opensWindow(around[0]);
  const words = inWindow ? windowWords : {};
  const quoted = source[offers.span.start] === '"';
  const keywords = quoted ? [] : [...offers.phrases(words), ...offers.phrases(otherWords)];
  const carriedOn = quoted ? [] : [...offers.continuations(words), ...offers.continuations(otherWords)];
  // Straight after a value, or at the start, only a keyword can follow.
  const afterValue = before && (["name", "number", "string"].includes(before.kind) || before.key === ")");
  if (!before || (afterValue && !source.slice(before.end, offers.span.start).trim())) return [...carriedOn, ...keywords];

  const aliases = [...around, -1].flatMap((opener) => scope.outputs(opener + 1)).filter(({ type, name }) => type === "alias" && name.toLowerCase() !== scope.key(at));
  const names = [...offers.columns(sources), ...offers.names([...aliases, ...sources])];
  const others = sources.length > 0 ? [] : offers.columns([...scope.ctes, ...tables]);
  const calls = quoted ? [] : offers.functions(functions);
  const startsClause = inWindow && !["by", ","].includes(before.key);
  const ranked = startsClause || before.key === "*" ? [keywords, names, offers.names(inWindow ? scope.windows : []), others, calls] : [names, others, calls, keywords];
  return [carriedOn, ...ranked].flat();
}

/**
 * @param {Writing} writing
 * @param {Language["tokenize"]} tokenize
 * @returns {Suggestion[]}
 */
export function suggest(writing, tokenize) {
  const { source, tokens, caret, asked } = writing;
  const touched = tokens[tokenAfter(tokens, caret - 1)];
  const token = touched?.start < caret ? touched : undefined;
  if (token && !isWord(token) && token.kind !== "symbol") return [];
  let span = token && isWord(token) ? { start: token.start, end: token.end } : { start: caret, end: caret };
  if (source[span.start] === '"' && span.start < caret && endsInQuote(writing)) {
    span = { start: span.start, end: caret }; // the quote that was just opened upsets the rest, which must be read without it
    const rest = tokenize(source.slice(caret)).map(({ kind, start, end }) => ({ kind, start: start + caret, end: end + caret }));
    writing = { ...writing, tokens: [...tokens.slice(0, tokenAfter(tokens, span.start)), { kind: "name", ...span }, ...rest] };
  }
  if (!asked && span.end > caret) return [];

  const scope = new Scope(writing);
  const at = tokenAfter(scope.words, span.start);
  const offers = new Offers(writing, scope, at, span);
  /** @type {Map<string, Suggestion>} */
  const distinct = new Map();
  for (const suggestion of gather(writing, scope, at, offers)) {
    const key = `${suggestion.usage ? "()" : ""}${suggestion.text.toLowerCase()}`;
    if (!distinct.has(key)) distinct.set(key, suggestion);
  }
  // A word that is complete needs no help, and Tab must not turn it into a longer one.
  const whole = source.slice(span.start, span.end).toLowerCase();
  return !asked && distinct.has(whole) ? [] : [...distinct.values()];
}
