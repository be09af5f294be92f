// The speaker's window. It follows the projector's page that last spoke, and sends its keys there.

import { all, find } from "./dom.js";
import { showLanguage } from "./forms.js";
import { onCommand } from "./present-keys.js";

/** @typedef {{step: string, language: string, veiled: boolean, ended: boolean, blank: boolean}} State */

const { lesson } = document.body.dataset;
const channel = new BroadcastChannel("presenter");
const answerTime = 500;
/** These need the keyboard or the pointer in the projector's own window. */
const local = ["edit", "steps", "keys", "notes", "present", "fullScreen"];
/** @type {number | undefined} */
let stage;

/** @param {State | null} state null while no window presents */
function show(state) {
  find(document, "#alone", HTMLElement).hidden = state !== null;
  for (const button of all(document, "[data-do]")) button.ariaDisabled = String(!state);
  const words = state?.blank ? "The screen is blank." : state?.ended ? "The lesson has ended." : state?.veiled ? "The result is hidden." : "";
  const status = find(document, "#projector", HTMLElement);
  if (status.textContent !== words) status.textContent = words;
  if (!state) return;
  document.body.classList.remove("read-through");
  for (const cue of all(document, ".cue")) {
    if (cue.hidden && cue.dataset.step === state.step) scrollTo(0, 0);
    cue.hidden = cue.dataset.step !== state.step;
  }
  find(document, "[data-do=blank]", HTMLElement).ariaPressed = String(state.blank);
  showLanguage(state.language);
}

/** With no projector, the window shows every step, to prepare from. */
function readThrough() {
  if (stage) return;
  document.body.classList.add("read-through");
  for (const cue of all(document, ".cue")) cue.hidden = false;
}

/** The timer is kept for the window, so it runs on from one lesson to the next. */
function startClocks() {
  const elapsed = find(document, "#elapsed", HTMLElement);
  const tick = () => {
    const seconds = Math.floor((Date.now() - Number(sessionStorage.getItem("talk-began"))) / 1000);
    elapsed.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    find(document, "#clock", HTMLElement).textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  };
  const restart = () => {
    sessionStorage.setItem("talk-began", String(Date.now()));
    tick();
  };
  elapsed.addEventListener("click", restart);
  if (sessionStorage.getItem("talk-began")) tick();
  else restart();
  setInterval(tick, 1000);
}

channel.addEventListener("message", ({ data }) => {
  if (!data.stage || (!data.state && data.stage !== stage)) return;
  if (data.lesson !== lesson) return location.replace(`/present/${encodeURIComponent(data.lesson)}/notes`);
  stage = data.stage;
  show(data.state);
});
onCommand((command) => local.includes(command) || channel.postMessage({ to: stage, command }));
show(null);
startClocks();
channel.postMessage({ seeks: lesson });
setTimeout(readThrough, answerTime);
