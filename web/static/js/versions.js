// Two versions of one notebook, after it was changed in two places.

import { newID } from "./entries.js";
import { tableName } from "./intake.js";

/** @typedef {{title: string, cells: import("./entry.js").StoredCell[], tables: import("./intake.js").StoredTable[]}} Notebook */

/**
 * The other version's cells whose text this one lacks.
 * @param {Notebook} mine
 * @param {Notebook} other
 */
function onlyIn(other, mine) {
  const sources = new Set(["", ...mine.cells.map(({ source }) => source)]);
  return new Set(other.cells.filter(({ source }) => !sources.has(source)));
}

/**
 * @param {Notebook} other
 * @param {Notebook} mine
 */
export function describe(other, mine) {
  const cells = [...onlyIn(other, mine)].map((cell) => `Cell ${other.cells.indexOf(cell) + 1}:\n${cell.source}`);
  const tables = other.tables.map(({ name }) => name).join(", ") || "none";
  return [`${other.title}\nCells: ${other.cells.length}. Tables: ${tables}.`, ...cells].join("\n\n");
}

/**
 * This version, with every text and file that only the other has. Two versions of a cell stand one under the other.
 * @param {Notebook} mine
 * @param {Notebook} other
 * @returns {Notebook}
 */
export function merge(mine, other) {
  const [cells, tables, lacking] = [[...mine.cells], [...mine.tables], onlyIn(other, mine)];
  let place = 0;
  for (const cell of other.cells) {
    const twin = cells.findIndex(({ id }) => id === cell.id);
    if (twin >= 0) place = twin + 1;
    if (lacking.has(cell)) cells.splice(place++, 0, { ...cell, id: newID() });
  }
  for (const table of other.tables) {
    if (mine.tables.some(({ digest }) => digest === table.digest)) continue;
    const taken = tables.some(({ name }) => name.toLowerCase() === table.name.toLowerCase());
    tables.push({ ...table, name: taken ? tableName(table.name, tables) : table.name });
  }
  return { title: mine.title, cells, tables };
}
