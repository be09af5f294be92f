import { tokenAfter } from "./language.js";

/** @import {Token} from "./language.js" */

/** @type {Record<string, string>} */
const partners = { "(": ")", "[": "]", "{": "}", ")": "(", "]": "[", "}": "{" };

/**
 * Marks the bracket beside the caret and its partner. Those in text and comments are no tokens, so they never count.
 * @param {string} source
 * @param {Token[]} tokens
 * @param {number} caret
 * @returns {Token[]} none if it has no partner
 */
export function matchBrackets(source, tokens, caret) {
  /** @param {number} index */
  const symbol = (index) => (tokens[index]?.kind === "symbol" ? source[tokens[index].start] : "");
  const after = tokenAfter(tokens, caret);
  const at = [after - 1, after].find((i) => partners[symbol(i)] && tokens[i].start <= caret && caret <= tokens[i].end);
  if (at === undefined) return [];
  const own = symbol(at);
  const step = "([{".includes(own) ? 1 : -1;
  for (let i = at, depth = 0; tokens[i]; i += step) {
    if (symbol(i) === own) depth++;
    else if (symbol(i) === partners[own] && --depth === 0) return [at, i].map((end) => ({ ...tokens[end], kind: "bracket" }));
  }
  return [];
}
