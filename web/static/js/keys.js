// The editor's keys for indenting and commenting. Tab is not among them: it moves the focus.

import { tokenAfter } from "./language.js";

/** @import {Editor} from "./editor.js" */
/** @import {Language} from "./language.js" */
/** @typedef {{at: number, remove: number, insert: string}} LineEdit */

/** @param {string} line */
const marginOf = (line) => line.length - line.replace(/^[ \t]+/, "").length;

/** @type {(text: string, offset: number) => number} */
const lineStart = (text, offset) => (offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1);

/**
 * For each key, how it edits a line, given all the lines that it applies to.
 * @type {Record<string, (language: Language, lines: string[]) => (line: string) => LineEdit>}
 */
const commands = {
  "]": ({ indent }) => () => ({ at: 0, remove: 0, insert: indent }),
  "[": ({ indent }) => (line) => ({ at: 0, remove: line[0] === "\t" ? 1 : Math.min(line.search(/[^ ]|$/), indent.length), insert: "" }),
  "/": ({ comment }, lines) => {
    if (lines.every((line) => line.startsWith(comment, marginOf(line)))) {
      return (line) => {
        const at = marginOf(line);
        return { at, remove: comment.length + Number(line[at + comment.length] === " "), insert: "" };
      };
    }
    const at = lines.reduce((least, line) => Math.min(least, marginOf(line)), Infinity);
    return () => ({ at, remove: 0, insert: `${comment} ` });
  },
};

/**
 * Edits the selected lines as one step, and keeps the selection on the same text. Blank lines among others are left alone.
 * @param {Editor} editor
 * @param {(typeof commands)[string]} command
 */
function editLines(editor, command) {
  const { text, input } = editor;
  const { selectionStart, selectionEnd, selectionDirection } = input;
  const start = lineStart(text, selectionStart);
  const end = `${text}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = text.slice(start, end).split("\n");
  /** @param {string} line */
  const applies = (line) => lines.length === 1 || line.trim() !== "";
  const editOf = command(editor.language, lines.filter(applies));

  const kept = [selectionStart, selectionEnd];
  let offset = start;
  const edited = lines.map((line) => {
    const { at, remove, insert } = applies(line) ? editOf(line) : { at: 0, remove: 0, insert: "" };
    for (const [i, edge] of [selectionStart, selectionEnd].entries()) {
      const past = edge - offset - at;
      if (past > 0 || (past === 0 && selectionStart === selectionEnd)) kept[i] += insert.length - Math.min(past, remove);
    }
    offset += line.length + 1;
    return line.slice(0, at) + insert + line.slice(at + remove);
  });
  editor.replace({ start, end }, edited.join("\n"));
  input.setSelectionRange(kept[0], kept[1], selectionDirection);
}

/**
 * The margin of a line that is begun at an offset.
 * @param {Editor} editor
 * @param {number} offset
 */
function newMargin({ text, tokens, language }, offset) {
  const start = lineStart(text, offset);
  const before = text.slice(start, offset);
  let last = tokenAfter(tokens, offset);
  if (tokens[last]?.kind === "string" && tokens[last].start < offset) return ""; // it would become part of the value
  do last--;
  while (tokens[last]?.kind === "comment");
  const opens = tokens[last]?.start >= start && language.opensBlock(text.slice(tokens[last].start, tokens[last].end));
  return before.slice(0, marginOf(before)) + (opens ? language.indent : "");
}

/** @param {Editor} editor */
export function bindKeys(editor) {
  const { input } = editor;
  input.addEventListener("keydown", (event) => {
    // Ctrl with Alt is AltGr, which types these very characters on many keyboards.
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing || !Object.hasOwn(commands, event.key)) return;
    event.preventDefault();
    editLines(editor, commands[event.key]);
  });
  // Unlike keydown, this comes from phones too, and never for the Enter that ends a composition.
  input.addEventListener("beforeinput", (event) => {
    const margin = event.inputType === "insertLineBreak" && event.cancelable && newMargin(editor, input.selectionStart);
    if (!margin) return;
    event.preventDefault();
    editor.replace(editor.selection, `\n${margin}`);
  });
}

/** A line that names the keys, for the foot of an editor. */
export function keysHint() {
  const modifier = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";
  const hint = document.createElement("p");
  hint.className = "keys";
  hint.textContent = `Ctrl+Space suggests · ${modifier}/ comments · ${modifier}] and [ indent · ${modifier}Enter runs`;
  return hint;
}
