// Changes drawn elements in place, so that focus, scrolling and a click under way all survive.

/**
 * Makes an element like another, whose nodes it may take.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  // The keyboard's place in a table belongs to the page.
  const synced = (/** @type {string} */ name) => name !== "tabindex" || old.localName !== "td";
  for (const name of old.getAttributeNames().filter(synced)) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (synced(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = isField(fresh) ? fresh.value : "";
  const olds = [...old.childNodes];
  const freshes = [...fresh.childNodes];
  for (const [i, node] of freshes.entries()) {
    const twin = olds[i];
    if (!twin) old.append(node);
    else if (twin.nodeName !== node.nodeName) twin.replaceWith(node);
    else if (twin instanceof Element && node instanceof Element) morph(twin, node);
    else if (twin.nodeValue !== node.nodeValue) twin.nodeValue = node.nodeValue;
  }
  for (const extra of olds.slice(freshes.length)) extra.remove();
  if (isField(old) && old.value !== chosen) old.value = chosen;
}

/** @param {Element} element */
const isField = (element) => element instanceof HTMLSelectElement || element instanceof HTMLInputElement;
