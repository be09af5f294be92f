// The script of a lesson's page.

import { Cell } from "./cell.js";
import { all } from "./dom.js";
import { enlivenSwitch, formIn } from "./forms.js";
import { enlivenGrids } from "./grid.js";
import { openLongValues, scrollTogether } from "./tables.js";

/** @type {Map<HTMLElement, Cell>} */
const cells = new Map();

function refreshAll() {
  for (const cell of cells.values()) cell.refresh();
}

const places = all(document, ".forms");
for (const [i, forms] of places.entries()) {
  for (const root of all(forms, ".cell")) {
    const above = places.slice(0, i).flatMap((earlier) => cells.get(formIn(earlier, root.dataset.language)) ?? []);
    cells.set(root, new Cell(root, above, refreshAll));
  }
}
enlivenSwitch();
scrollTogether();
enlivenGrids();
openLongValues();
