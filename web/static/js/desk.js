// The instructor's desk: it sends the stage to the class, and shows the room's counts.

import { all, find, stamp, within } from "./dom.js";
import { morph } from "./morph.js";
import { get, post } from "./run.js";

const pollDelay = 1000;
/** The least time between two stages, which bounds what fast typing costs a large class. */
const sendDelay = 50;

const desk = find(document, "#desk", HTMLElement);
const dialog = find(document, "#projected", HTMLDialogElement);
const trouble = find(desk, ".desk-trouble", HTMLElement);
/** @type {{lesson: string, step: string} | null} */
let stage = null;
let unsent = false;
/** @type {Promise<void> | null} */
let sending = null;
let moreIsOpen = false;
let polls = 0;
/** Whether the trouble on show is with sending or polling, and so ends by itself. */
let isCutOff = false;

/**
 * @param {string} words
 * @param {boolean} cutOff
 */
function complain(words, cutOff) {
  if (trouble.textContent !== words) trouble.textContent = words;
  isCutOff = cutOff;
}

/** Sends the newest stage, one request at a time so that none overtakes another. */
function send() {
  sending ??= sendAll().finally(() => {
    sending = null;
  });
  return sending;
}

async function sendAll() {
  while (unsent && stage) {
    unsent = false;
    const answer = await post("/api/class/stage", stage, AbortSignal.timeout(5000));
    if ("problem" in answer) {
      unsent = true;
      return complain(`The class does not see this. ${answer.problem}`, true);
    }
    await new Promise((resume) => setTimeout(resume, sendDelay));
  }
}

async function refresh() {
  await send();
  const poll = ++polls;
  const answer = await get("/api/class/desk", AbortSignal.timeout(5000));
  if (poll !== polls) return;
  if ("problem" in answer) {
    unsent = stage !== null; // a server that was killed may have lost the last change
    return complain(`The class does not see this. ${answer.problem}`, true);
  }
  if (isCutOff && !unsent) complain("", false);
  const fresh = find(answer.outcome, ".desk-state", HTMLElement);
  showMore(fresh);
  morph(find(desk, ".desk-state", HTMLElement), fresh);
}

/** @param {HTMLElement} state */
function showMore(state) {
  find(state, "#desk-more", HTMLElement).hidden = !moreIsOpen;
  find(state, "[data-desk=more]", HTMLElement).ariaExpanded = String(moreIsOpen);
}

/** @param {Node} content */
function project(content) {
  find(dialog, ".projected", HTMLElement).replaceChildren(content);
  dialog.showModal();
}

/** @type {Record<string, (button: HTMLButtonElement) => Promise<import("./run.js").Answer> | undefined>} */
const actions = {
  ask: () => post("/api/class/ask", {}),
  withhold: ({ dataset, value, ariaChecked }) => post("/api/class/withhold", { lesson: dataset.lesson, exercise: value, withheld: ariaChecked !== "true" }),
  slip: ({ value }) => get(`/api/class/slips/${value}`),
  join: () => void project(stamp("#invitation")),
  more: () => {
    moreIsOpen = !moreIsOpen;
    return void showMore(desk);
  },
};

desk.addEventListener("click", async (event) => {
  const button = within(event, "[data-desk]");
  if (!(button instanceof HTMLButtonElement)) return;
  const pressed = /** @type {HTMLButtonElement} */ (button.cloneNode()); // a poll may give the button to another slip
  if (pressed.dataset.desk === "ask") await send();
  const answer = await actions[pressed.dataset.desk ?? ""](pressed);
  if (!answer) return;
  complain("problem" in answer ? answer.problem : "", false);
  const slip = "outcome" in answer && all(answer.outcome, ".projected-slip")[0];
  if (slip) project(slip);
  refresh();
});

document.addEventListener("stage", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const moved = detail.step !== stage?.step;
  stage = detail;
  unsent = true;
  if (!moved) return void send();
  dialog.close();
  complain("", false);
  refresh();
});

async function keepUp() {
  await refresh();
  setTimeout(keepUp, pollDelay);
}
keepUp();
