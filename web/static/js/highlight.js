// Draws source text as one element per line, with a span for each coloured or marked stretch.

import { tokenAfter } from "./language.js";

/** @import {Span, Token} from "./language.js" */

/** @param {string} source */
function lineStarts(source) {
  const starts = [0];
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/**
 * Cuts a line into pieces. A piece's classes are the kinds of the token and marks over it.
 * @param {Span} line
 * @param {Token[]} tokens those that reach into the line
 * @param {Token[]} marks a few, which may overlap anything
 */
function* cut(line, tokens, marks) {
  const edges = new Set([line.start, line.end]);
  for (const { start, end } of [...tokens, ...marks]) edges.add(Math.max(start, line.start)).add(Math.min(end, line.end));
  const offsets = [...edges].sort((a, b) => a - b);
  let next = 0;
  for (let i = 1; i < offsets.length; i++) {
    const from = offsets[i - 1];
    while (next < tokens.length && tokens[next].end <= from) next++;
    const over = [...tokens.slice(next, next + 1), ...marks].filter(({ start, end }) => start <= from && from < end);
    yield { start: from, end: offsets[i], classes: over.map(({ kind }) => `tok-${kind}`).join(" ") };
  }
}

/** What decides the look of a text. */
class Picture {
  /**
   * @param {string} source
   * @param {Token[]} tokens
   * @param {Token[]} marks
   */
  constructor(source, tokens, marks) {
    this.source = source;
    this.tokens = tokens;
    this.marks = marks;
    this.starts = lineStarts(source);
  }

  /** @param {number} index */
  #line(index) {
    const start = this.starts[index];
    const end = (this.starts[index + 1] ?? this.source.length + 1) - 1;
    const first = tokenAfter(this.tokens, start);
    let last = first;
    while (last < this.tokens.length && this.tokens[last].start < end) last++;
    const marks = this.marks.filter((mark) => mark.start < end && start < mark.end);
    return { start, end, tokens: this.tokens.slice(first, last), marks };
  }

  /**
   * Whether a line looks the same as one of another picture.
   * @param {number} index
   * @param {Picture} other
   * @param {number} otherIndex
   */
  same(index, other, otherIndex) {
    const [a, b] = [this.#line(index), other.#line(otherIndex)];
    /** @type {(ours: Token[], theirs: Token[]) => boolean} */
    const alike = (ours, theirs) =>
      ours.length === theirs.length &&
      ours.every(
        ({ kind, start, end }, i) =>
          kind === theirs[i].kind &&
          Math.max(start - a.start, 0) === Math.max(theirs[i].start - b.start, 0) &&
          Math.max(a.end - end, 0) === Math.max(b.end - theirs[i].end, 0),
      );
    return this.source.slice(a.start, a.end) === other.source.slice(b.start, b.end) && alike(a.tokens, b.tokens) && alike(a.marks, b.marks);
  }

  /** @param {number} index */
  draw(index) {
    const line = this.#line(index);
    const element = document.createElement("div");
    const coloured = line.tokens.filter(({ kind }) => kind !== "symbol");
    for (const { start, end, classes } of cut(line, coloured, line.marks)) {
      const holder = classes ? element.appendChild(document.createElement("span")) : element;
      if (classes) holder.className = classes;
      holder.append(this.source.slice(start, end));
    }
    return element;
  }
}

/** The coloured copy of the text that shows through the textarea. */
export class Layer {
  #element;
  #drawn = new Picture("", [], []);

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.replaceChildren(this.#drawn.draw(0));
  }

  /**
   * Redraws only the lines that changed, so that typing stays quick in a long script.
   * @param {string} source
   * @param {Token[]} tokens
   * @param {Token[]} marks
   */
  paint(source, tokens, marks) {
    const [drawn, wanted] = [this.#drawn, new Picture(source, tokens, marks)];
    const lines = [...this.#element.children];
    const growth = wanted.starts.length - lines.length;
    // The lines that were added or removed are taken to follow the last line that starts where it did.
    let split = 0;
    while (split < lines.length && drawn.starts[split] === wanted.starts[split]) split++;
    for (const line of lines.slice(split, split + Math.max(-growth, 0))) line.remove();
    const added = document.createDocumentFragment();
    for (let i = split; i < split + growth; i++) added.append(wanted.draw(i));
    lines[split - 1].after(added);
    for (let i = 0; i < wanted.starts.length; i++) {
      const old = i < split ? i : i - growth;
      if ((i < split || old >= split) && !wanted.same(i, drawn, old)) lines[old].replaceChildren(...wanted.draw(i).childNodes);
    }
    this.#drawn = wanted;
  }

  /**
   * Where on the screen an offset of the text lies.
   * @param {number} offset
   */
  rectAt(offset) {
    const index = this.#drawn.starts.findLastIndex((start) => start <= offset);
    const line = this.#element.children[index];
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    let left = offset - this.#drawn.starts[index];
    for (let text = texts.nextNode(); text instanceof Text; text = texts.nextNode()) {
      if (left <= text.length) {
        const place = new Range();
        place.setStart(text, left);
        place.collapse(true);
        return place.getBoundingClientRect();
      }
      left -= text.length;
    }
    return line.getBoundingClientRect();
  }
}
