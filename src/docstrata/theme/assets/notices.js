// What stands above an article: the version's banner, and why a switch led here.

import { ARTICLE, element, find } from "./dom.js";
import { pagesAt } from "./pages.js";
import { counterpartIn } from "./place.js";
import { loadSections } from "./sections.js";
import { config } from "./site.js";
import { switchLink } from "./switching.js";
import { anchorInUrl, hashOf, query, setQuery, splitVersion } from "./urls.js";
import { urlIn } from "./versions.js";
import { phrase, say } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { VersionedPlace } from "./place.js" */
/** @import { Version } from "./versions.js" */

/**
 * @param {string} kind
 * @param {...(Child | Child[])} content
 */
function notice(kind, ...content) {
  const attributes = { class: `ds-notice ds-notice--${kind}`, role: "note", "data-chrome": "" };
  return element("div", attributes, element("p", {}, ...content));
}

/** @param {string} day As YYYY-MM-DD. */
function dateOf(day) {
  const language = document.documentElement.lang.replace("_", "-") || undefined;
  return new Date(`${day}T12:00`).toLocaleDateString(language, { dateStyle: "long" });
}

/**
 * The kind of banner that a version has, and its first sentence. The latest release has none while it is supported.
 * @param {Version} version
 * @param {Version} latest
 * @returns {[string, Child[]] | undefined}
 */
function standing(version, latest) {
  const name = element("strong", {}, version.title);
  const { support, until } = version;
  if (support === "ended") {
    const isPast = until && new Date(until) < new Date();
    if (isPast) return ["ended", phrase("Support for {0} ended on {1}.", name, dateOf(until))];
    return ["ended", phrase("{0} is no longer supported.", name)];
  }
  if (version === latest) return undefined;
  if (version.unreleased || version.index < latest.index) {
    return ["unreleased", phrase("These docs are for {0}, which is not released yet.", name)];
  }
  if (until) return ["supported", phrase("{0} is supported until {1}.", name, dateOf(until))];
  if (support) return ["supported", phrase("{0} is supported.", name)];
  return ["old", phrase("These docs are for {0}, an older release.", name)];
}

/**
 * Whether Material's `extra.version.default` says that a version needs no warning.
 * @param {Version} version
 */
function isDefault({ name, aliases }) {
  const defaults = [JSON.parse(find("#__config")?.textContent ?? "{}").version?.default ?? []].flat();
  return [name, ...aliases].some((each) => defaults.includes(each));
}

/**
 * The link to what an upgrade to the latest release changes. Any list of changes can show that.
 * @param {VersionedPlace} here
 * @param {Version} latest
 */
function upgradeLink({ versions, version, recorded, withChanges }, latest) {
  const host = [latest, ...versions.shown].find(({ name }) => withChanges.includes(name));
  if (!host || version.index <= latest.index) return null;
  if (![version, latest].every(({ name }) => recorded.includes(name))) return null;
  const href = `${urlIn(host, "_changes/")}?${new URLSearchParams({ from: version.name, to: latest.name })}`;
  return element("a", { href }, say("See what an upgrade changes"));
}

/** @param {VersionedPlace} here */
export function showBanner(here) {
  const { latest } = here.versions;
  const [kind, sentence] = (latest && standing(here.version, latest)) ?? [];
  if (!latest || !kind || find(".ds-changes")) return;
  if (kind === "old" && isDefault(here.version)) return;
  const theirs = find("[data-md-component=outdated]");
  // The site's own warning stands in for ours, but cannot tell the state of support.
  if (theirs?.childElementCount && !config.published) {
    theirs.hidden = kind === "supported" || here.version === latest;
    if (kind === "old" || kind === "unreleased") return;
  }
  const isGone = counterpartIn(here, latest).state === "missing";
  const label = say(isGone ? "Go to the nearest section" : "Read this page in {0}", latest.title);
  const upgrade = upgradeLink(here, latest);
  const onward = [
    " ",
    isGone && `${say("The latest release, {0}, does not have this page.", latest.title)} `,
    switchLink(here, latest, {}, label),
    upgrade && " · ",
    upgrade,
  ];
  find(ARTICLE)?.prepend(notice(kind, sentence, here.version !== latest && onward));
}

/**
 * Says why a switch led here: `?from=VERSION/URL` names a page that this version lacks, and with
 * `&section=ANCHOR` a section.
 * @param {VersionedPlace} here
 */
export async function explainArrival({ versions, version }) {
  if (!query("from").includes("/")) return;
  const [[folder, url], anchor] = [splitVersion(query("from")), query("section")];
  const origin = versions.named(folder);
  setQuery({ from: "", section: "" });
  const { own: page } = await pagesAt(url, origin);
  if (!origin || !page) return;
  const back = element("a", { href: urlIn(origin, url) + hashOf(anchor) }, say("Back to {0}", origin.title));
  if (anchor) {
    const sections = await loadSections(page.copyIn(origin, url)?.url ?? url);
    const section = sections?.withAnchor(origin, anchor);
    if (!section || sections?.placeIn(section.at, version)) return;
    const note = notice("moved", say("{0} has no section “{1}”.", version.title, section.title), " ", back);
    const nearest = document.getElementById(anchorInUrl());
    if (nearest) nearest.after(note);
    else find(ARTICLE)?.prepend(note);
  } else if (!page.copyIn(version)) {
    const title = element("strong", {}, page.title || url);
    const sentence = phrase("{0} is not in {1}. This is the nearest section.", title, version.title);
    find(ARTICLE)?.prepend(notice("moved", sentence, " ", back));
  }
}
