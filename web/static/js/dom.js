/**
 * Finds an element that the server's markup promises.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * Every element that matches a selector. Those of a drawing have all that is used of an HTMLElement.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The nearest element around an event's target that matches a selector.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function within(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Has a screen reader say something. A new node is spoken even when the words repeat.
 * @param {string} words
 */
export function announce(words) {
  const sentence = document.createElement("p");
  sentence.textContent = words;
  find(document, "#announcer", HTMLElement).replaceChildren(sentence);
}

/**
 * A new copy of the element in one of the page's templates.
 * @param {string} selector
 */
export function stamp(selector) {
  return find(document.importNode(find(document, selector, HTMLTemplateElement).content, true), "*", HTMLElement);
}
