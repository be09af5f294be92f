// What the editor must know of a language. Nothing else in the editor is particular to one.

/** @typedef {{start: number, end: number}} Span Offsets count UTF-16 units. */

/**
 * A stretch of source. Each bracket is a token of kind "symbol"; any other kind is drawn with the class tok-KIND.
 * @typedef {Span & {kind: string}} Token
 */

/**
 * A table, a view or a column.
 * @typedef {object} Named
 * @property {string} name
 * @property {string} code the name as it must be typed
 * @property {string} type
 * @property {Named[]} [columns]
 */

/** @typedef {{name: string, aliases?: string[], kind: string, usage: string, doc: string}} Callable */

/**
 * @typedef {object} Suggestion
 * @property {string} label
 * @property {string} detail a few words beside the label
 * @property {Span} span what it replaces
 * @property {string} text what it is replaced with
 * @property {number} [back] how far before the end of the text the caret lands
 * @property {string} [usage]
 * @property {string} [doc] code in it stands between backquotes
 */

/**
 * @typedef {object} Writing
 * @property {string} source
 * @property {Token[]} tokens
 * @property {number} caret
 * @property {boolean} asked the user asked for suggestions, and is not merely typing
 * @property {Named[]} tables
 * @property {Callable[]} functions SQL's
 * @property {import("./above.js").Written[]} above
 */

/**
 * @typedef {object} Language
 * @property {(source: string) => Token[]} tokenize in order, never overlapping
 * @property {string} comment what starts a line comment
 * @property {string} indent one level
 * @property {(text: string) => boolean} opensBlock whether the line after one that ends in this token goes a level deeper
 * @property {(writing: Writing) => Suggestion[]} suggest best first
 */

/**
 * The index of the first token that ends after an offset.
 * @param {Span[]} tokens
 * @param {number} offset
 */
export function tokenAfter(tokens, offset) {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tokens[middle].end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
