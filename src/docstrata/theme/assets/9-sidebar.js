// In a large version, a page holds only part of the sidebar. The rest opens in place, from one file.

const sidebars = new Map();

async function wholeSidebar(url) {
  const response = await fetch(url);
  const tree = new DOMParser().parseFromString(await response.json(), "text/html");
  const folder = new URL("..", url);
  for (const link of findAll("a[href]", tree)) link.href = new URL(link.getAttribute("href"), folder);
  return tree;
}

async function openEntry(entry) {
  const url = new URL(entry.closest("[data-sidebar]").dataset.sidebar, location).href;
  if (!sidebars.has(url)) sidebars.set(url, wholeSidebar(url));
  const last = entry.dataset.last ?? entry.dataset.entry;
  const found = [find(`[data-entry="${entry.dataset.entry}"]`, await sidebars.get(url))];
  while (found.at(-1).dataset.entry !== last) found.push(found.at(-1).nextElementSibling);
  const copies = found.map((node) => document.importNode(node, true));
  if (!entry.dataset.last) {
    find("input", copies[0]).checked = true;
    find("nav", copies[0]).setAttribute("aria-expanded", "true");
  }
  for (const copy of copies) {
    // Material gives this key to the labels that a page starts with.
    copy.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.closest("label")?.click());
  }
  entry.replaceWith(...copies);
  find(".md-nav__link", copies[0]).focus();
}

function onSidebarClick(event) {
  const link = event.target.closest?.("[data-sidebar] :is(.md-nav__item--pruned, [data-last]) > a");
  if (link && takeClick(event)) openEntry(link.parentElement).catch(() => location.assign(link.href));
}
