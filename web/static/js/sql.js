// Just enough of SQL's lexical rules to colour half-typed text. The engines do the real parsing.

import { suggest } from "./sql-suggest.js";

/** @import {Language, Token} from "./language.js" */

/** @param {string} text */
const wordSet = (text) => new Set(text.split(/\s+/));

const changingWords = wordSet("alter create delete drop insert merge truncate update");

const mentionsChange = new RegExp([...changingWords].join("|"), "i");

const keywords = wordSet(`all and anti any as asc asof between by case cast cross current desc distinct
  else end escape except exclude exists false filter first following from full group groups having if
  ignore ilike in inner intersect interval into is join last lateral left like limit natural no not
  null nulls offset on or order others outer over partition preceding qualify range recursive replace
  respect right row rows select semi set then ties true try_cast unbounded union using values when
  where window with within`);

// Keywords that are also functions, as in range(10).
const alsoFunctions = wordSet("first if last left range replace right");

// Keywords after CREATE and its kin, but ordinary names elsewhere.
const objectWords = wordSet("table temp temporary view");

// An unclosed comment or quote runs to the end of the text, as it does for the engines.
const lexemes = Object.entries({
  comment: /--[^\n]*|\/\*.*?(?:\*\/|$)/s,
  string: /[eE]'(?:[^'\\]|\\.)*'?|'[^']*'?|\$(?<tag>[A-Za-z_]*)\$.*?(?:\$\k<tag>\$|$)/s,
  name: /(?:"[^"]*"?)+|`[^`\n]*`/,
  number: /(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/,
  word: /[\p{L}_][\p{L}\p{M}\p{N}_$]*/u,
  symbol: /[()[\]{},;.*]/,
});
const patterns = lexemes.map(([kind, { source }]) => ({ kind, pattern: new RegExp(source, "suy") }));

/**
 * Lists the tokens of a text in order. Spaces and operators are left out.
 * @param {string} source
 * @returns {Generator<Token>}
 */
function* scan(source) {
  let changing = false;
  for (let start = 0; start < source.length; ) {
    let [kind, end] = ["", start + 1];
    // test allocates nothing, which matters since every keystroke comes through here.
    for (let i = 0; source[start] > " " && !kind && i < patterns.length; i++) {
      const { pattern } = patterns[i];
      pattern.lastIndex = start;
      if (pattern.test(source)) [kind, end] = [patterns[i].kind, pattern.lastIndex];
    }
    if (kind === "word") {
      const word = source.slice(start, end).toLowerCase();
      changing ||= changingWords.has(word);
      const reserved = keywords.has(word) || changingWords.has(word) || (changing && objectWords.has(word));
      const called = source[end] === "(";
      if (source[start - 1] === ".") kind = "name";
      else if (reserved && !(called && alsoFunctions.has(word))) kind = "keyword";
      else kind = called ? "function" : "name";
    }
    if (kind) yield { kind, start, end };
    start = end > start + 1 || (source.codePointAt(start) ?? 0) <= 0xffff ? end : start + 2; // never into a surrogate pair
  }
}

/** @param {string} source */
const tokenize = (source) => [...scan(source)];

/**
 * Whether a text may create or change a table, and so affect the cells below it.
 * @param {string} source
 */
export function changesTables(source) {
  if (!mentionsChange.test(source)) return false;
  for (const { kind, start, end } of scan(source)) {
    if (kind === "keyword" && changingWords.has(source.slice(start, end).toLowerCase())) return true;
  }
  return false;
}

/** @type {Language} */
export const sql = {
  tokenize,
  comment: "--",
  indent: "  ",
  opensBlock: (text) => /^(?:[([{]|select|case)$/i.test(text),
  suggest: (writing) => suggest(writing, tokenize),
};
