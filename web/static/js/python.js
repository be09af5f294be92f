// Just enough of Python's lexical rules to colour half-typed text.

import { suggest } from "./python-suggest.js";

/** @import {Language, Token} from "./language.js" */

const keywords = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

// An unclosed quote runs to the end of its line, and a triple one to the end of the text.
const lexemes = Object.entries({
  comment: /#[^\n]*/,
  string: /[rbfuRBFU]{0,2}(?:"""(?:[^\\]|\\.?)*?(?:"""|$)|'''(?:[^\\]|\\.?)*?(?:'''|$)|"(?:[^"\\\n]|\\.?)*"?|'(?:[^'\\\n]|\\.?)*'?)/s,
  number: /0[xob][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?/,
  name: /[\p{L}_][\p{L}\p{M}\p{N}_]*/u,
  symbol: /[()[\]{},.:]/,
});
const anyToken = new RegExp(lexemes.map(([, { source }]) => `(${source})`).join("|"), "gsu");

/**
 * Lists the tokens of a text in order. Spaces and operators are left out.
 * @param {string} source
 * @returns {Token[]}
 */
function tokenize(source) {
  return Array.from(source.matchAll(anyToken), (match) => {
    const [start, end] = [match.index, match.index + match[0].length];
    let [kind] = lexemes[match.indexOf(match[0], 1) - 1];
    if (kind === "name" && keywords.has(match[0])) kind = "keyword";
    else if (kind === "name" && source[end] === "(") kind = "function";
    return { kind, start, end };
  });
}

/** @type {Language} */
export const python = {
  tokenize,
  comment: "#",
  indent: "    ",
  opensBlock: (text) => /^[([{:]$/.test(text),
  suggest,
};
