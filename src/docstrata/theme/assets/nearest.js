// Where a reader is sent when the other version lacks the page.

import { find, findAll } from "./dom.js";
import { loadAllPages } from "./pages.js";
import { docsRoot } from "./site.js";
import { pathBelow, plain, splitVersion } from "./urls.js";

/** @import { Version } from "./versions.js" */

/**
 * The first page that the other version has in the closest section of the sidebar, else in the closest folder.
 * @param {Version} other
 * @param {string} url The URL of the page in view.
 */
export async function nearestIn(other, url) {
  /** @type {Map<string, string>} From any URL that a page has had to its URL in the other version. */
  const there = new Map();
  for (const page of await loadAllPages()) {
    const copy = page.copyIn(other);
    if (copy && !copy.unlisted) page.urls.forEach((each) => there.set(plain(each), copy.url));
  }
  /** @param {Element | null | undefined} entry */
  const parentOf = (entry) => entry?.parentElement?.closest(".md-nav__item--nested");
  const active = find(".md-nav--primary a.md-nav__link--active");
  for (let section = parentOf(active); section; section = parentOf(section)) {
    for (const link of /** @type {HTMLAnchorElement[]} */ (findAll("a[href]", section))) {
      const path = link.hash ? null : pathBelow(docsRoot, link.pathname);
      const found = path === null ? undefined : there.get(plain(splitVersion(path)[1]));
      if (found !== undefined) return found;
    }
  }
  const urls = [...there.values()].sort();
  for (const folders = plain(url).split("/"); folders.length; folders.pop()) {
    const inside = urls.find((each) => each.startsWith(`${folders.join("/")}/`));
    if (inside) return inside;
  }
  return "";
}
