// The script of a page that has cells.

import { all } from "./dom.js";
import { enlivenLesson } from "./lesson-cells.js";
import { offerCopy } from "./lesson-copy.js";

enlivenLesson(all(document, "main > .forms"));
offerCopy();
