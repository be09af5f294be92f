// When an edit to one cell reaches the cells below it.

import { changesTables } from "./sql.js";

/**
 * A cell's text, and what it is written in.
 * @typedef {{language: string, dialect?: string, source: string}} Written
 */

/** @param {Written} cell */
const makesTables = ({ language, source }) => language === "pyspark" && /TempView|TempTable|saveAsTable|insertInto|\.sql\b/.test(source);

/**
 * Whether a cell may have another result, now that the cells above it have been edited, added, moved or deleted.
 * @param {string} language the cell's own
 * @param {Written[]} before
 * @param {Written[]} after
 */
export function reaches(language, before, after) {
  /** @type {(a?: Written, b?: Written) => boolean} */
  const same = (a, b) => a === b || (a?.source === b?.source && a?.dialect === b?.dialect && a?.language === b?.language);
  // Only the stretch that differs is read, since this is asked of every cell at every key.
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && same(before[head], after[head])) head++;
  while (head + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  /**
   * Any program may set a variable, but SQL sees only those that go into a table.
   * @param {Written} cell
   */
  const matters = ({ language: own, source }) =>
    own === "sql" ? changesTables(source) : source !== "" && (language === "pyspark" || [...before, ...after].some(makesTables));
  const [was, now] = [before, after].map((cells) => cells.slice(head, cells.length - tail).filter(matters));
  return was.length !== now.length || was.some((cell, i) => !same(cell, now[i]));
}
