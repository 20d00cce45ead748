// The 404 page: what is wrong with the URL, the versions that have the page, and pages like it.

import { element, find } from "./dom.js";
import { likeness } from "./likeness.js";
import { loadAllPages, pagesAt } from "./pages.js";
import { docsRoot, loadHistory, siteRoot } from "./site.js";
import { decodePath, encodePath, pathBelow, plain, splitVersion } from "./urls.js";
import { urlIn } from "./versions.js";
import { phrase, say } from "./words.js";

/** @import { Page } from "./pages.js" */
/** @import { Version, Versions } from "./versions.js" */
/** @typedef {{title: string, url: string, href: string}} Suggestion */

const MOST_SUGGESTIONS = 6;
const MOST_IN_FOLDER = 30;

/** @param {string} url */
const lastPart = (url) => plain(url).split("/").pop() ?? "";

/** @param {string} url */
const shownUrl = (url) => element("code", {}, `/${url}`);

/**
 * The version whose name is closest to one that the site lacks: of the same series, else the next newer one.
 * @param {string} name
 * @param {Versions} versions
 */
function closestVersion(name, versions) {
  /** @param {string} text */
  const numbers = (text) => text.match(/\d+/g) ?? [];
  /** @param {string} text */
  const series = (text) => numbers(text).slice(0, 2).join(".");
  const releases = versions.shown.filter((version) => !version.unreleased);
  const wanted = numbers(name).join(".");
  const isNewer = (/** @type {Version} */ { name }) =>
    numbers(name).join(".").localeCompare(wanted, "en", { numeric: true }) > 0;
  return (
    releases.find((version) => series(version.name) === series(name)) ??
    releases.findLast(isNewer) ??
    versions.latest
  );
}

/**
 * Works out which version and page the address bar asks for.
 * @param {Versions} versions
 */
function request(versions) {
  const path = pathBelow(docsRoot) ?? pathBelow(siteRoot) ?? decodePath(location.pathname);
  const [folder, rest] = splitVersion(path);
  const inDocs = pathBelow(docsRoot) !== null;
  const version = inDocs ? versions.named(folder) : undefined;
  const unknownVersion = inDocs && !version && /^v?\d/.test(folder) ? folder : "";
  return { version, unknownVersion, url: version || unknownVersion ? rest : path };
}

/**
 * The listed pages of a version.
 * @param {Version} version
 * @returns {Promise<Suggestion[]>}
 */
async function pagesOf(version) {
  const found = new Map();
  for (const page of await loadAllPages()) {
    const copy = page.copyIn(version);
    if (copy && !copy.unlisted)
      found.set(copy.url, { title: page.title, url: copy.url, href: urlIn(version, copy.url) });
  }
  return [...found.values()];
}

/** @returns {Promise<Suggestion[]>} */
async function unversionedPages() {
  /** @type {[string, string][]} */
  const pages = (await loadHistory("unversioned"))?.pages ?? [];
  return pages.map(([url, title]) => ({ title, url, href: new URL(`./${encodePath(url)}`, siteRoot).href }));
}

/**
 * @param {string} url
 * @param {Suggestion[]} pages
 */
function similarTo(url, pages) {
  const scored = pages.map((page) => {
    const byName = Math.max(likeness(lastPart(url), lastPart(page.url)), likeness(lastPart(url), page.title));
    return { page, score: (2 * byName + likeness(plain(url), plain(page.url))) / 3 };
  });
  const good = scored.filter(({ score }) => score > 0.45).sort((a, b) => b.score - a.score);
  return good.slice(0, MOST_SUGGESTIONS).map(({ page }) => page);
}

/**
 * @param {string} heading
 * @param {Suggestion[]} pages
 */
function listOf(heading, pages) {
  const items = pages.map(({ title, url, href }) =>
    element("li", {}, element("a", { href }, title), " ", shownUrl(url)),
  );
  return items.length ? [element("h2", {}, heading), element("ul", {}, items)] : [];
}

/**
 * @param {Page} page
 * @param {string} url
 * @param {Versions} versions
 */
function versionsHaving(page, url, versions) {
  const links = versions.shown.flatMap((version) => {
    const copy = page.copyIn(version, url);
    if (!copy || copy.unlisted) return [];
    const href = urlIn(version, copy.url) + location.hash;
    return [element("a", { href }, version.title, version.isLatest && ` (${say("latest")})`)];
  });
  const heading = element("h2", {}, say("Versions that have “{0}”", page.title || url));
  return links.length ? [heading, element("p", { class: "ds-chips" }, links)] : [];
}

/** @param {Versions} versions */
export async function helpWithMissingPage(versions) {
  const { version, unknownVersion, url } = request(versions);
  const near = version ?? (unknownVersion ? closestVersion(unknownVersion, versions) : versions.latest);
  const [{ page }, inVersion, unversioned] = await Promise.all([
    pagesAt(url, near),
    near ? pagesOf(near) : [],
    unversionedPages(),
  ]);
  const copy = near && page?.copyIn(near, url);

  let fault = phrase("There is no page at {0}", shownUrl(url));
  if (version) fault = phrase("Version {1} has no page at {0}", shownUrl(url), version.title);
  if (unknownVersion) fault = phrase("This site has no version {0}.", element("strong", {}, unknownVersion));
  /** @type {HTMLElement[]} */
  const parts = [element("p", {}, fault)];

  if (near && page && copy && !copy.unlisted) {
    const link = element("a", { href: urlIn(near, copy.url) + location.hash }, page.title);
    parts.push(element("p", {}, phrase("In {0}, it is here: {1}", near.title, link)));
  } else if (near && unknownVersion) {
    const link = element("a", { href: urlIn(near) }, near.title);
    parts.push(element("p", {}, phrase("The closest version is {0}.", link)));
  }
  if (page) parts.push(...versionsHaving(page, url, versions));

  // A URL that names a section of the site is a folder with no page of its own.
  const folder = `${plain(url)}/`;
  const others = [...inVersion.filter((each) => each.url !== copy?.url), ...unversioned];
  const inside = others
    .filter((each) => each.url.startsWith(folder))
    .sort((a, b) => a.url.localeCompare(b.url));
  if (inside.length)
    parts.push(...listOf(say("Pages in {0}", `/${folder}`), inside.slice(0, MOST_IN_FOLDER)));
  else parts.push(...listOf(say("Similar pages"), similarTo(url, others)));
  find(".ds-missing__help")?.replaceChildren(...parts);
}
