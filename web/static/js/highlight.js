// Draws source text as one element per line, with a span for each coloured or marked stretch.

/** @typedef {import("./sql.js").Token} Token */
/** @typedef {{text: string, classes: string}} Piece */

/**
 * Cuts a text into lines of pieces. A piece's classes are the kinds of the token and marks over it.
 * @param {string} source
 * @param {Token[]} tokens in order, never overlapping
 * @param {Token[]} marks a few, which may overlap anything
 * @returns {Piece[][]}
 */
function cut(source, tokens, marks) {
  const edges = new Set([0, source.length]);
  for (const { start, end } of [...tokens, ...marks]) edges.add(start).add(end);
  const offsets = [...edges].sort((a, b) => a - b);

  /** @type {Piece[][]} */
  const lines = [[]];
  let next = 0;
  for (let i = 1; i < offsets.length; i++) {
    const from = offsets[i - 1];
    while (next < tokens.length && tokens[next].end <= from) next++;
    const classes = [...tokens.slice(next, next + 1), ...marks]
      .filter(({ start, end }) => start <= from && from < end)
      .map(({ kind }) => `tok-${kind}`)
      .join(" ");
    for (const [n, text] of source.slice(from, offsets[i]).split("\n").entries()) {
      if (n > 0) lines.push([]);
      if (text) lines[lines.length - 1].push({ text, classes });
    }
  }
  return lines;
}

/** @param {Piece[]} pieces */
function drawLine(pieces) {
  const line = document.createElement("div");
  for (const { text, classes } of pieces) {
    const holder = classes ? line.appendChild(document.createElement("span")) : line;
    if (classes) holder.className = classes;
    holder.append(text);
  }
  return line;
}

/** The coloured copy of the text that shows through the textarea. */
export class Layer {
  #element;
  /** @type {string[]} what each line now shows */
  #drawn = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * Redraws only the lines that changed, so that typing stays quick in a long script.
   * @param {string} source
   * @param {Token[]} tokens
   * @param {Token[]} marks
   */
  paint(source, tokens, marks) {
    const lines = cut(source, tokens, marks);
    const wanted = lines.map((line) => JSON.stringify(line));
    const drawn = this.#drawn;
    const shared = Math.min(wanted.length, drawn.length);
    let head = 0;
    while (head < shared && wanted[head] === drawn[head]) head++;
    let tail = 0;
    while (head + tail < shared && wanted.at(-1 - tail) === drawn.at(-1 - tail)) tail++;

    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(head, lines.length - tail)) fresh.append(drawLine(line));
    const changed = new Range();
    changed.setStart(this.#element, head);
    changed.setEnd(this.#element, drawn.length - tail);
    changed.deleteContents();
    changed.insertNode(fresh);
    this.#drawn = wanted;
  }
}
