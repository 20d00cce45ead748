// Where a page's sections are in the other versions, from `_history/sections-N.json`.

import { shardOf } from "./pages.js";
import { loadHistory } from "./site.js";

/** @import { Version } from "./versions.js" */

/**
 * @typedef {[first: number, last: number, anchor: string, url?: string | null, entry?: string]} Run
 *
 * @typedef {object} Section A section, or an entry: a table row or a definition.
 * @property {string} title
 * @property {Run[]} at
 * @property {Run[]} [also] The sections that it was split from or merged into.
 * @property {string} [since] The version that its mark names.
 * @property {string} [removed]
 *
 * @typedef {NonNullable<Awaited<ReturnType<typeof loadSections>>>} Sections
 */

/**
 * Loads the sections of the page at a URL, or gives null. One that is not listed has the same anchor in
 * all copies of its page, and no mark.
 * @param {string} url As the page's history spells it.
 */
export async function loadSections(url) {
  let file = await loadHistory(`sections-${shardOf(url)}`);
  if (typeof file?.pages[url] === "string") file = await loadHistory(file.pages[url]);
  if (!file) return null;
  /** @type {Section[]} */
  const all = Object.hasOwn(file.pages, url) ? file.pages[url] : [];
  /** @type {Map<string, Section[]>} The sections that have had an anchor in any version. */
  const byAnchor = new Map();
  for (const section of all) {
    for (const [, , anchor, , entry] of section.at) {
      if (!entry) byAnchor.set(anchor, [...(byAnchor.get(anchor) ?? []), section]);
    }
  }

  /**
   * @param {Run[]} runs
   * @param {Version} version
   */
  function placeIn(runs, version) {
    const position = file.versions.indexOf(version.name);
    const run = runs.find(([first, last]) => first <= position && position <= last);
    return run && { anchor: run[2], url: run[3] ?? url, entry: run[4] ?? "" };
  }

  /**
   * The section that has an anchor on a page in a version.
   * @param {Version} version
   * @param {string} anchor
   */
  function withAnchor(version, anchor, page = url) {
    return byAnchor.get(anchor)?.find((section) => {
      const place = placeIn(section.at, version);
      return place?.url === page && place.anchor === anchor;
    });
  }

  /**
   * Where a version has a section, or else the one that holds its content there.
   * @param {Section} section
   * @param {Version} version
   */
  const counterpart = (section, version) => placeIn([...section.at, ...(section.also ?? [])], version);

  return { url, all, placeIn, withAnchor, counterpart };
}
