import { element } from "./markup.js";

/**
 * A question between two versions of a text, one of which it shows. It removes itself when answered.
 * @param {string} words
 * @param {string} text
 * @param {Record<string, () => void>} answers by their buttons' labels
 */
export function choice(words, text, answers) {
  const buttons = Object.entries(answers).map(([label, answer]) => {
    const button = element("button", { type: "button" }, label);
    button.addEventListener("click", () => {
      const editor = question.parentElement?.querySelector("textarea");
      question.remove();
      answer();
      editor?.focus({ preventScroll: true });
    });
    return button;
  });
  const question = element("div", { class: "choice", role: "group", "aria-label": "Choose a version", tabindex: "-1" });
  const actions = element("p", { class: "actions" });
  actions.append(...buttons);
  question.append(element("p", { role: "alert" }, words), element("pre", { tabindex: "0" }, text), actions);
  return question;
}
