// Brings the current page into view in the drawer, and opens in place what a large version's sidebar leaves out.

import { find, findAll, takeClick, topOf } from "./dom.js";

/** Below this width, Material shows the sidebar as a drawer with one list at a time. */
const DRAWER = matchMedia("(max-width: 76.234375em)");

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
 * Copies from the whole sidebar what a closed section, or the stand-in for a run of entries, leaves out.
 * @param {HTMLElement} entry
 */
async function copiesFor(entry) {
  const file = entry.closest("[data-sidebar]")?.getAttribute("data-sidebar") ?? "";
  const url = new URL(file, location.href).href;
  if (!sidebars.has(url)) sidebars.set(url, wholeSidebar(url));
  const { entry: first, last = first } = entry.dataset;
  const copies = [];
  /** @type {Element | null} */
  let node = find(`[data-entry="${first}"]`, await sidebars.get(url));
  while (node) {
    copies.push(/** @type {HTMLElement} */ (document.importNode(node, true)));
    node = node.getAttribute("data-entry") === last ? null : node.nextElementSibling;
  }
  return copies;
}

/**
 * Finds the element that scrolls an entry: its own list in Material's drawer, and otherwise the whole sidebar.
 * @param {Element} entry
 */
function scrollerOf(entry) {
  const list = entry.closest(".md-nav__list");
  return list && getComputedStyle(list).overflowY === "auto" ? list : entry.closest(".md-sidebar__scrollwrap");
}

/**
 * Opens or closes a section, and tells screen readers. Material does that only for the page's own sections.
 * @param {Element | null} toggle
 * @param {boolean} isOpen
 */
function setOpen(toggle, isOpen) {
  if (!(toggle instanceof HTMLInputElement)) return;
  toggle.checked = isOpen;
  toggle.classList.remove("md-toggle--indeterminate");
  toggle.parentElement?.querySelector(":scope > nav")?.setAttribute("aria-expanded", String(isOpen));
}

/**
 * @param {HTMLElement} entry
 * @param {boolean} byKeyboard
 */
async function openEntry(entry, byKeyboard) {
  const copies = await copiesFor(entry);
  for (const copy of copies) {
    // These start open beside the page. In the drawer, an open section would cover the others.
    for (const toggle of findAll(".md-toggle--indeterminate", copy)) setOpen(toggle, !DRAWER.matches);
    copy.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) setOpen(target, target.checked);
    });
  }
  if (!entry.dataset.last) setOpen(find("input", copies[0]), true);

  // The entry next to those that were there takes the stand-in's place on the screen.
  const nearest = entry.previousElementSibling ? copies[0] : copies[copies.length - 1];
  const scroller = scrollerOf(entry);
  const top = topOf(entry);
  entry.replaceWith(...copies);
  if (scroller) scroller.scrollTop += topOf(nearest) - top;
  // A link with the focus has a colour like that of the current page, so only the keyboard moves the focus.
  if (byKeyboard) find("a, label", nearest)?.focus({ preventScroll: true });
}

/** @param {MouseEvent} event */
function onSidebarClick(event) {
  if (!(event.target instanceof Element)) return;
  const link = event.target.closest("[data-sidebar] :is(.md-nav__item--pruned, [data-last]) > a");
  if (link instanceof HTMLAnchorElement && link.parentElement && takeClick(event)) {
    openEntry(link.parentElement, event.detail === 0).catch(() => location.assign(link.href));
  }
}

/** Scrolls each of the drawer's lists to the entry that leads to the current page. */
function centreCurrentPage() {
  for (const entry of findAll(".md-nav--primary .md-nav__item--active")) {
    const list = /** @type {HTMLElement} */ (scrollerOf(entry));
    list.scrollTop += topOf(entry) - topOf(list) - (list.clientHeight - entry.clientHeight) / 2;
  }
}

export function mountSidebar() {
  const drawer = /** @type {HTMLInputElement | null} */ (find("#__drawer"));
  drawer?.addEventListener("change", () => {
    if (drawer.checked) centreCurrentPage();
  });
  document.addEventListener("click", onSidebarClick, true);
}
