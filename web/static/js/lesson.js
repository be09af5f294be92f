// The script of a lesson's page.

import { Cell } from "./cell.js";
import { enlivenGrids } from "./grid.js";
import { openLongValues, scrollTogether } from "./tables.js";

/** @type {Cell[]} */
const cells = [];

function refreshAll() {
  for (const cell of cells) cell.refresh();
}

for (const root of document.querySelectorAll("section.cell")) {
  if (root instanceof HTMLElement) cells.push(new Cell(root, [...cells], refreshAll));
}
scrollTogether();
enlivenGrids();
openLongValues();
