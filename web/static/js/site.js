// The script of every page.

import { showProgress } from "./progress.js";
import { reloadOnSave } from "./reload.js";

showProgress();
reloadOnSave();
