// When an edit to one cell reaches the cells below it.

import { changesTables } from "./sql.js";

/**
 * A cell's text, and what it is written in.
 * @typedef {{language: string, dialect?: string, source: string}} Written
 */

/** @param {Written} cell */
const makesTables = ({ language, source }) => language === "pyspark" && /TempView|TempTable|saveAsTable|insertInto|\.sql\b/.test(source);

/**
 * Whether a cell may have another result, now that the cells above it have been edited.
 * @param {string} language the cell's own
 * @param {Written[]} before
 * @param {Written[]} after
 */
export function reaches(language, before, after) {
  return after.some((now, i) => {
    const was = before[i];
    if (now.source === was.source && now.dialect === was.dialect) return false;
    if (now.language === "sql") return changesTables(now.source) || changesTables(was.source);
    // Any program may set a variable, but SQL sees only those that go into a table.
    return language === "pyspark" || [...before, ...after].some(makesTables);
  });
}
