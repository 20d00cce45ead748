// Keeps the top bar's links into the docs within the version that is being read.

import { findAll } from "./dom.js";
import { pagesAt } from "./pages.js";
import { config, docsRoot, loadHistory } from "./site.js";
import { pathBelow, plain, splitVersion } from "./urls.js";
import { urlIn } from "./versions.js";

/** @import { Version, Versions } from "./versions.js" */

/** Each link's target as the site has it. Instant navigation keeps the top bar, with its links as they were left. */
const targets = new Map(
  /** @type {HTMLAnchorElement[]} */ (findAll(".ds-menus a[href]")).map((link) => [link, new URL(link.href)]),
);

/**
 * Gives the URL within the latest release that a link leads to. A link that names another version has none.
 * @param {URL} target
 * @param {Versions} versions
 */
async function urlInLatest(target, versions) {
  const path = target.origin === location.origin ? pathBelow(docsRoot, target.pathname) : null;
  if (path === null) return null;
  const [folder, url] = splitVersion(path);
  if (folder === "latest") return url;
  if (versions.named(folder)) return null;
  // With no prefix, the unversioned pages lie among the redirects to the latest release.
  /** @type {[url: string, title: string][]} */
  const unversioned = config.prefix ? [] : ((await loadHistory("unversioned"))?.pages ?? []);
  return unversioned.some(([own]) => plain(own) === plain(path)) ? null : path;
}

/**
 * @param {URL} target
 * @param {Version} version
 * @param {Versions} versions
 */
async function inVersion(target, version, versions) {
  const url = await urlInLatest(target, versions);
  if (url === null) return target.href;
  if (!plain(url)) return urlIn(version);
  const { page } = await pagesAt(url, versions.latest);
  const copy = page?.copyIn(version, url);
  if (copy) return urlIn(version, copy.url) + target.search + target.hash;
  // The version's first page then says that it lacks the page, and links to it.
  return page ? `${urlIn(version)}?${new URLSearchParams({ from: `latest/${url}` })}` : target.href;
}

/**
 * @param {Version | undefined} version
 * @param {Versions} versions
 */
export async function aimTopBar(version, versions) {
  for (const [link, target] of targets) {
    link.href = version && !version.isLatest ? await inVersion(target, version, versions) : target.href;
  }
}
