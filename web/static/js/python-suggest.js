// What may be written at the caret of a PySpark program. Types are guessed from how an expression starts.

import { tokenAfter } from "./language.js";
import { members } from "./python-words.js";

/** @import {Span, Suggestion, Writing} from "./language.js" */
/** @typedef {keyof typeof members} Type */

/** How far a variable, or brackets within brackets, are followed. */
const deepest = 20;

/** @type {Partial<Record<Type, Type>>} what a chain of calls on each type gives, where that is another type */
const chained = { functions: "Column", Window: "WindowSpec", SparkSession: "DataFrame", GroupedData: "DataFrame" };

class Program {
  /** @param {Writing} writing */
  constructor({ source, tokens, caret, tables, above }) {
    this.words = tokens.filter(({ kind }) => kind !== "comment").map((token) => ({ ...token, text: source.slice(token.start, token.end) }));
    this.tables = tables;
    /** All the Python that comes before the caret. */
    this.text = [...above.filter(({ language }) => language === "pyspark").map((cell) => cell.source), source.slice(0, caret)].join("\n");
    /** @type {Map<string, string>} each variable, and the name that its value starts with */
    this.variables = new Map();
    for (const [, name, first = ""] of this.text.matchAll(/^[ \t]*([\p{L}_][\p{L}\p{N}_]*) *=(?!=)[\s(]*([\p{L}_][\p{L}\p{N}_]*)?/gmu)) {
      if (name !== first) this.variables.set(name, first);
    }
    /** @type {Map<string, Type>} */
    this.imports = new Map([["F", "functions"], ["functions", "functions"], ["Window", "Window"], ["spark", "SparkSession"]]);
    for (const [, name, alias] of this.text.matchAll(/\b(functions|Window) +as +(\w+)/g)) this.imports.set(alias, name === "Window" ? name : "functions");
  }

  /**
   * @param {string} name
   * @returns {Type | undefined}
   */
  typeOfName(name, depth = 0) {
    const first = this.variables.get(name);
    if (first === undefined || name === "spark") return this.imports.get(name) ?? (this.tables.some(({ code }) => code === name) ? "DataFrame" : undefined);
    const type = depth < deepest ? this.typeOfName(first, depth + 1) : undefined;
    return type ? (chained[type] ?? type) : Object.hasOwn(members.functions, first) ? "Column" : undefined;
  }

  /** @param {number} index of a closing bracket */
  #opener(index) {
    let depth = 0;
    do depth += Number(/^[)\]}]$/.test(this.words[index].text)) - Number(/^[([{]$/.test(this.words[index].text));
    while (depth > 0 && index-- > 0);
    return index;
  }

  /**
   * The type of the expression that ends in a word.
   * @param {number} index
   * @returns {Type | undefined}
   */
  typeAt(index) {
    /** @type {string[]} the attributes after the start of the chain, last first; a call has its brackets */
    const links = [];
    /** @type {Type | undefined} */
    let type;
    for (let depth = 0; this.words[index] && depth < deepest; ) {
      const { text } = this.words[index];
      const at = text === ")" || text === "]" ? this.#opener(index) - 1 : index;
      if (text === "]") return "Column";
      if (text === ")" && this.words[at]?.kind !== "function") {
        [index, depth] = [index - 1, depth + 1]; // brackets that only group
        if (this.words[index]?.kind === "number") return "Column";
      } else if (this.words[at - 1]?.text === ".") {
        links.push(this.words[at].text + (text === ")" ? "()" : ""));
        index = at - 2;
      } else {
        type = text === ")" && Object.hasOwn(members.functions, this.words[at].text) ? "Column" : this.typeOfName(this.words[at].text);
        break;
      }
    }
    for (const link of links.reverse()) {
      if (type === "DataFrame" && !link.endsWith("()")) type = this.columns().some(({ label }) => label === link) ? "Column" : undefined;
      else if (type === "DataFrame" && /^(group[bB]y|rollup|cube)\(/.test(link)) type = "GroupedData";
      else if (type === "GroupedData" && link === "pivot()") continue;
      else type = type && (chained[type] ?? type);
    }
    return type;
  }

  /** The columns of the tables, the last one mentioned first, then those that the program has made. */
  columns() {
    const made = [...this.text.matchAll(/\b(?:withColumn|alias)\(\s*["']([^"'\n]+)["']/g)].map(([, label]) => ({ label, detail: "new column" }));
    const tables = this.tables.toSorted((a, b) => this.text.lastIndexOf(b.name) - this.text.lastIndexOf(a.name));
    const given = tables.flatMap((table) => (table.columns ?? []).map(({ name, type }) => ({ label: name, detail: `${type} · ${table.name}` })));
    return [...given, ...made.reverse()];
  }

  names() {
    const tables = this.tables.map(({ code, columns = [] }) => ({ label: code, detail: "DataFrame", doc: `Columns: ${columns.map(({ name }) => name).join(", ")}` }));
    const others = [...this.variables.keys(), ...this.imports.keys()].filter((name) => name !== "functions");
    return [...tables, ...others.map((label) => ({ label, detail: this.typeOfName(label) ?? "variable" }))];
  }
}

/**
 * @param {Type} type
 * @param {boolean} called whether a bracket already follows
 */
function membersOf(type, called) {
  return Object.entries(members[type]).map(([label, [parameters, doc]]) => {
    const bare = called || parameters === null;
    const usage = parameters === null ? label : `${label}(${parameters})`;
    return { label, detail: type, usage, doc, text: bare ? label : `${label}()`, back: bare || !parameters ? 0 : 1 };
  });
}

/**
 * @param {Writing} writing
 * @param {Span} span the word at the caret
 * @returns {(Partial<Suggestion> & {label: string, detail: string})[]}
 */
function gather(writing, span) {
  const { source, tokens, caret, asked } = writing;
  const touched = tokens[tokenAfter(tokens, caret - 1)];
  const kind = touched?.start < caret ? touched.kind : "";
  if (kind === "comment" || kind === "number") return [];
  const program = new Program(writing);
  const at = tokenAfter(program.words, kind === "string" ? touched.start : span.start);
  const wanted = asked || span.start < caret;
  if (kind === "string") {
    const closed = caret === touched.end && touched.end - touched.start > 1 && /["']/.test(source[caret - 1]);
    const namesOwn = /^(?:withColumn|alias|print|lit|appName)$/.test(program.words[at - 2]?.text ?? "");
    return closed || !wanted || (namesOwn && !asked) ? [] : program.columns();
  }
  const called = source[span.end] === "(";
  if (program.words[at - 1]?.text === ".") {
    const type = program.typeAt(at - 2);
    const columns = type === "DataFrame" ? program.columns().filter(({ label }) => /^\w+$/.test(label)) : [];
    return type ? [...membersOf(type, called), ...columns] : [];
  }
  if (!wanted || /^(?:def|as|for|lambda|import|from)$/.test(program.words[at - 1]?.text ?? "") || (kind === "keyword" && !asked)) return [];
  const imported = [...program.text.matchAll(/pyspark\.sql\.functions +import +(\([^)]*\)|.*)/g)].flatMap(([, list]) => list.match(/\w+|\*/g) ?? []);
  return [...program.names(), ...membersOf("functions", called).filter(({ label }) => imported.includes(label) || imported.includes("*"))];
}

/**
 * @param {Writing} writing
 * @returns {Suggestion[]}
 */
export function suggest(writing) {
  const { source, caret, asked } = writing;
  const inWord = (/** @type {string | undefined} */ character) => /[\p{L}\p{N}_]/u.test(character ?? "");
  const span = { start: caret, end: caret };
  while (inWord(source[span.start - 1])) span.start--;
  while (inWord(source[span.end])) span.end++;
  if (!asked && span.end > caret) return [];

  const typed = source.slice(span.start, caret);
  const offers = gather(writing, span);
  // A word that is complete needs no help, and Tab must not turn it into a longer one.
  if (!asked && offers.some(({ label }) => label === typed)) return [];
  const place = (/** @type {{label: string}} */ { label }) => label.toLowerCase().indexOf(typed.toLowerCase());
  const fitting = [...offers.filter((offer) => place(offer) === 0), ...offers.filter((offer) => place(offer) > 0 && typed.length > 2)];
  const seen = new Set();
  return fitting.filter(({ label }) => !seen.has(label) && seen.add(label)).map((offer) => ({ text: offer.label, ...offer, span }));
}
