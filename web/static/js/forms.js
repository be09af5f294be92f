// The switch between the cells' SQL and PySpark forms. Both are on the page; the server reads the cookie to hide the right one.

import { all } from "./dom.js";

const cookie = "notebook-language";
const aYear = 365 * 24 * 60 * 60;

/**
 * A cell's form in a language. A cell of one form is that form in every language.
 * @param {HTMLElement} forms
 * @param {string | undefined} language
 */
export function formIn(forms, language) {
  const sections = all(forms, ":scope > *");
  return sections.find(({ dataset }) => dataset.language === language) ?? sections[0];
}

/** The language that the reader last picked, if they ever did. */
export const rememberedLanguage = () => document.cookie.match(new RegExp(`(?:^|; )${cookie}=(sql|pyspark)(?:;|$)`))?.[1];

export const chosenLanguage = () => document.querySelector(".languages [aria-pressed=true]")?.getAttribute("value") ?? "sql";

/** Brings forms that have just arrived in line with the switch. */
export function showChosen() {
  showLanguage(chosenLanguage());
}

/** @param {string} language */
export function showLanguage(language) {
  for (const button of all(document, ".languages button")) button.ariaPressed = String(button.getAttribute("value") === language);
  for (const forms of all(document, ".forms")) {
    const shown = formIn(forms, language);
    for (const section of all(forms, ":scope > *")) section.hidden = section !== shown;
  }
}

export function enlivenSwitch() {
  for (const button of all(document, ".languages button")) {
    button.addEventListener("click", () => {
      const language = button.getAttribute("value") ?? "";
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP, as in a classroom
      document.cookie = `${cookie}=${language}; path=/; max-age=${aYear}; samesite=lax`;
      // The forms above change their heights, and the switch must stay under the pointer.
      const { top } = button.getBoundingClientRect();
      showLanguage(language);
      scrollBy(0, button.getBoundingClientRect().top - top);
    });
  }
  // A page that comes back from the history may be older than the choice.
  addEventListener("pageshow", () => {
    const language = rememberedLanguage();
    if (language) showLanguage(language);
  });
}
