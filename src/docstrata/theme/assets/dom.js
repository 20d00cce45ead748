// Finding and making elements.

/** The page's content, in Material and in MkDocs' built-in themes. */
export const ARTICLE =
  ":is(.md-main article, [role=main] > .section, [role=main]:not(:has(.md-content, > .section)))";
export const HEADING = ":is(h1, h2, h3, h4, h5, h6)";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T | null}
 */
export const find = (selector, within = document) => within.querySelector(selector);

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export const findAll = (selector, within = document) =>
  /** @type {T[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Makes an element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | false | undefined>} attributes
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

/**
 * Runs the action for the first page, and for each that Material's instant navigation loads.
 * @param {() => void} action
 */
export function onPage(action) {
  if (window.document$) window.document$.subscribe(() => action());
  else action();
}

/**
 * Keeps a plain click from the browser and from Material. With a key held it is theirs, for a new tab.
 * @param {MouseEvent} event
 */
export function takeClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}

/** @param {Element} node */
export const topOf = (node) => node.getBoundingClientRect().top;

/** The article's headings that have an anchor and are not hidden. */
export const visibleHeadings = () => findAll(`${ARTICLE} ${HEADING}[id]`).filter((node) => node.offsetParent);
