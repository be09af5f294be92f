// Brings a lesson's cells and exercises to life, on its page or on the projector.

import { Cell } from "./cell.js";
import { all } from "./dom.js";
import { Exercise } from "./exercise.js";
import { enlivenSwitch, formIn } from "./forms.js";
import { enlivenGrids } from "./grid.js";
import { askForPredictions } from "./prediction.js";
import { openLongValues, scrollTogether } from "./tables.js";

/** @param {HTMLElement[]} places the forms of each cell, top first */
export function enlivenLesson(places) {
  /** @type {Map<HTMLElement, Cell>} */
  const cells = new Map();
  const refreshAll = () => {
    for (const cell of cells.values()) cell.refresh();
  };
  for (const [i, forms] of places.entries()) {
    askForPredictions(forms); // first, to hear of a restored edit
    for (const root of all(forms, ".cell")) {
      const above = places.slice(0, i).flatMap((earlier) => cells.get(formIn(earlier, root.dataset.language)) ?? []);
      cells.set(root, new Cell(root, () => above, refreshAll));
    }
  }
  for (const root of all(document, ".exercise")) new Exercise(root);
  enlivenSwitch();
  scrollTogether();
  enlivenGrids();
  openLongValues();
}
