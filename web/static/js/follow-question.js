// A prediction that the instructor has put to the room. Its values come only with the result.

import { all, find } from "./dom.js";
import { enlivenBlanks, judge } from "./prediction.js";
import { post } from "./run.js";

/**
 * Brings to life a question that has just been drawn. The tab remembers what was sent, across a reload.
 * @param {HTMLElement} cell the instructor's
 */
export function enlivenQuestion(cell) {
  const question = all(cell, "[data-question]")[0];
  if (!question) return;
  const key = `guesses:${question.dataset.question}`;
  /** @type {Record<string, string> | null} */
  const sent = JSON.parse(sessionStorage.getItem(key) ?? "null");
  if (!(question instanceof HTMLFormElement)) {
    if (sent) judge(cell, sent);
    return;
  }
  const status = find(question, ".try span", HTMLElement);
  const counted = "Counted. You can change it until the result is shown.";
  for (const field of question.querySelectorAll("input")) field.value = sent?.[field.name] ?? "";
  if (sent) status.textContent = counted;
  question.addEventListener("input", () => status.replaceChildren());
  enlivenBlanks(question, async (guesses) => {
    if (!Object.values(guesses).some(Boolean)) return status.replaceChildren("Fill in a blank first.");
    const answer = await post("/api/class/guess", { question: question.dataset.question, guesses });
    status.textContent = "problem" in answer ? answer.problem : counted;
    if ("outcome" in answer) sessionStorage.setItem(key, JSON.stringify(guesses));
  });
}
