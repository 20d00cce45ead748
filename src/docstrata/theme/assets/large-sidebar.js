// In a large version, a page holds only part of the sidebar. The rest opens in place, from one file.
(() => {
  const loaded = new Map();

  async function whole(url) {
    const response = await fetch(url);
    const tree = new DOMParser().parseFromString(await response.json(), "text/html");
    const folder = new URL("..", url);
    for (const link of tree.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), folder);
    return tree;
  }

  async function open(entry, sidebar) {
    const url = new URL(sidebar.dataset.sidebar, location).href;
    if (!loaded.has(url)) loaded.set(url, whole(url));
    const last = entry.dataset.last ?? entry.dataset.entry;
    const found = [(await loaded.get(url)).querySelector(`[data-entry="${entry.dataset.entry}"]`)];
    while (found.at(-1).dataset.entry !== last) found.push(found.at(-1).nextElementSibling);
    const copies = found.map((node) => document.importNode(node, true));
    if (!entry.dataset.last) {
      copies[0].querySelector("input").checked = true;
      copies[0].querySelector("nav").setAttribute("aria-expanded", "true");
    }
    for (const copy of copies) {
      // Material gives this key to the labels that a page starts with.
      copy.addEventListener("keydown", (event) => event.key === "Enter" && event.target.closest("label")?.click());
    }
    entry.replaceWith(...copies);
    copies[0].querySelector(".md-nav__link").focus();
  }

  document.addEventListener(
    "click",
    (event) => {
      const link = event.target.closest?.("[data-sidebar] :is(.md-nav__item--pruned, [data-last]) > a");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
      open(link.parentElement, link.closest("[data-sidebar]")).catch(() => location.assign(link.href));
    },
    true,
  );
})();
