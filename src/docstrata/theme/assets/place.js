// The page in view: its version, and its counterparts in the others.

import { find } from "./dom.js";
import { pagesAt } from "./pages.js";
import { loadSections } from "./sections.js";
import { docsRoot } from "./site.js";
import { pathBelow, plain, splitVersion } from "./urls.js";
import { loadVersions } from "./versions.js";

/** @import { Page } from "./pages.js" */
/** @import { Version, Versions } from "./versions.js" */

/**
 * @typedef {object} Place
 * @property {Versions} versions
 * @property {Version} [version] An unversioned page has none, and nor has the 404 page.
 * @property {string} url The page's URL within its version.
 * @property {Page} [page] The page's history, where it is known.
 * @property {string[]} recorded The versions that the history covers.
 * @property {string[]} withChanges The versions that have a list of changes.
 *
 * @typedef {Place & {version: Version}} VersionedPlace
 * @typedef {"same" | "differs" | "missing" | "unknown"} State
 */

/** @returns {Promise<Place>} */
export async function whereAmI() {
  const path = pathBelow(docsRoot);
  const [, url] = splitVersion(path ?? "");
  // The page's history is asked for at once, so that it does not wait for the versions.
  const [versions] = await Promise.all([loadVersions(), path && pagesAt(url)]);
  const version = find(".ds-missing") ? undefined : versions.current();
  if (!version) return { versions, url, recorded: [], withChanges: [] };
  const { recorded, withChanges, own } = await pagesAt(url, version);
  return { versions, version, url, page: own, recorded, withChanges };
}

/**
 * The page in another version. Where the history does not tell, the same URL is the best guess.
 * @param {Place} here
 * @param {Version} other
 * @returns {{state: State, url: string}}
 */
export function counterpartIn({ version, url, page, recorded, withChanges }, other) {
  if (!version) return { state: "unknown", url: "" };
  if (plain(url) === "_changes")
    return { state: "unknown", url: withChanges.includes(other.name) ? url : "" };
  if (!page || !recorded.includes(other.name)) return { state: "unknown", url };
  const copy = page.copyIn(other, url);
  if (!copy) return { state: "missing", url: "" };
  return { state: copy.mark === page.copyIn(version, url)?.mark ? "same" : "differs", url: copy.url };
}

/**
 * The sections of the page in view, or null. A site with one version has no file for them.
 * @param {Place} here
 */
export async function sectionsOf({ version, url, page, recorded }) {
  const copy = version && page?.copyIn(version, url);
  return copy && recorded.length > 1 ? loadSections(copy.url) : null;
}
