// In a large version, a page holds only part of the sidebar. The rest opens in place, from one file.

import { find, findAll, takeClick } from "./dom.js";

/** @type {Map<string, Promise<Document>>} */
const sidebars = new Map();

/** @param {string} url */
async function wholeSidebar(url) {
  const response = await fetch(url);
  const tree = new DOMParser().parseFromString(await response.json(), "text/html");
  const folder = new URL("..", url);
  for (const link of findAll("a[href]", tree)) {
    link.setAttribute("href", new URL(link.getAttribute("href") ?? "", folder).href);
  }
  return tree;
}

/**
 * Replaces a closed section, or the stand-in for a run of entries, with what the whole sidebar has there.
 * @param {HTMLElement} entry
 */
async function openEntry(entry) {
  const url = new URL(entry.closest("[data-sidebar]")?.getAttribute("data-sidebar") ?? "", location.href)
    .href;
  if (!sidebars.has(url)) sidebars.set(url, wholeSidebar(url));
  const { entry: first, last = first } = entry.dataset;
  const copies = [];
  /** @type {Element | null} */
  let node = find(`[data-entry="${first}"]`, await sidebars.get(url));
  while (node) {
    copies.push(/** @type {HTMLElement} */ (document.importNode(node, true)));
    node = node.getAttribute("data-entry") === last ? null : node.nextElementSibling;
  }
  if (!entry.dataset.last) {
    find("input", copies[0])?.setAttribute("checked", "");
    find("nav", copies[0])?.setAttribute("aria-expanded", "true");
  }
  for (const copy of copies) {
    // Material gives this key to the labels that a page starts with.
    copy.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target instanceof Element) target.closest("label")?.click();
    });
  }
  entry.replaceWith(...copies);
  find(".md-nav__link", copies[0])?.focus();
}

/** @param {MouseEvent} event */
function onSidebarClick(event) {
  if (!(event.target instanceof Element)) return;
  const link = event.target.closest("[data-sidebar] :is(.md-nav__item--pruned, [data-last]) > a");
  if (link instanceof HTMLAnchorElement && link.parentElement && takeClick(event)) {
    openEntry(link.parentElement).catch(() => location.assign(link.href));
  }
}

/** Calling this again, as each page does, adds no second listener. */
export function mountSidebar() {
  document.addEventListener("click", onSidebarClick, true);
}
