// The site's versions, from versions.json.

import { docsRoot, load } from "./site.js";
import { encodePath, pathBelow, splitVersion } from "./urls.js";

/**
 * @typedef {object} Version
 * @property {string} name
 * @property {string} title
 * @property {string[]} aliases
 * @property {number} index Its place in the list, where 0 is the newest.
 * @property {string} folder The folder that links lead to.
 * @property {boolean} isLatest
 * @property {boolean} hidden
 * @property {boolean} unreleased
 * @property {"supported" | "ended" | ""} support
 * @property {string} until The last day of support as YYYY-MM-DD, or nothing.
 *
 * @typedef {Awaited<ReturnType<typeof loadVersions>>} Versions
 *
 * @typedef {{hidden?: boolean, unreleased?: boolean, status?: string, until?: string}} Properties
 * @typedef {{version: string, title: string, aliases: string[], properties?: Properties}} Entry
 */

/**
 * The date is compared here, so that a build is the same on any day.
 * @param {Properties} properties
 * @returns {Version["support"]}
 */
function supportToday({ status, until }) {
  if (status === "ended" || (until && new Date(`${until}T24:00`) <= new Date())) return "ended";
  return status === "supported" || until ? "supported" : "";
}

export async function loadVersions() {
  /** @type {Entry[]} */
  const entries = (await load("versions.json")) ?? [];
  /** @type {Version[]} */
  const all = entries.map(({ version: name, title, aliases, properties = {} }, index) => {
    const isLatest = [name, ...aliases].includes("latest");
    const { hidden = false, unreleased = false, until = "" } = properties;
    const folder = isLatest ? "latest" : name;
    return {
      name,
      title,
      aliases,
      index,
      folder,
      isLatest,
      hidden,
      unreleased,
      until,
      support: supportToday(properties),
    };
  });
  /** @param {string} name */
  const named = (name) => all.find((version) => version.name === name || version.aliases.includes(name));
  return {
    all,
    shown: all.filter((version) => !version.hidden),
    latest: all.find((version) => version.isLatest),
    named,
    /** The version that the address bar names. An unversioned page has none. */
    current: () => named(splitVersion(pathBelow(docsRoot) ?? "")[0]),
  };
}

/**
 * The full URL of a page of a version.
 * @param {Version} version
 */
export const urlIn = (version, url = "") =>
  new URL(`./${encodePath(`${version.folder}/${url}`)}`, docsRoot).href;
