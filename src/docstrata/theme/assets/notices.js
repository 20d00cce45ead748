// What stands above an article: the version's banner, and why a switch led here.

import { ARTICLE, element, find } from "./dom.js";
import { pagesAt } from "./pages.js";
import { counterpartIn } from "./place.js";
import { switchLink } from "./switching.js";
import { query, setQuery, splitVersion } from "./urls.js";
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

/** @param {VersionedPlace} here */
export function showBanner(here) {
  const { latest } = here.versions;
  const [kind, sentence] = (latest && standing(here.version, latest)) ?? [];
  if (!latest || !kind || find(".ds-changes")) return;
  const theirs = find("[data-md-component=outdated]");
  // The site's own warning stands in for ours, but cannot tell the state of support.
  if (theirs?.childElementCount) {
    theirs.hidden = kind === "supported" || here.version === latest;
    if (kind === "old" || kind === "unreleased") return;
  }
  const isGone = counterpartIn(here, latest).state === "missing";
  const label = say(isGone ? "Go to the nearest section" : "Read this page in {0}", latest.title);
  const onward = [
    " ",
    isGone && `${say("The latest release, {0}, does not have this page.", latest.title)} `,
    switchLink(here, latest, {}, label),
  ];
  find(ARTICLE)?.prepend(notice(kind, sentence, here.version !== latest && onward));
}

/**
 * Says why a switch led to this page, where `?from=VERSION/URL` names one that this version lacks.
 * @param {VersionedPlace} here
 */
export async function explainArrival({ versions, version }) {
  if (!query("from").includes("/")) return;
  const [folder, url] = splitVersion(query("from"));
  const origin = versions.named(folder);
  setQuery({ from: "" });
  const { own: page } = await pagesAt(url, origin);
  if (!origin || !page || page.copyIn(version)) return;
  const back = element("a", { href: urlIn(origin, url) }, say("Back to {0}", origin.title));
  const title = element("strong", {}, page.title || url);
  const sentence = phrase("{0} is not in {1}. This is the nearest section.", title, version.title);
  find(ARTICLE)?.prepend(notice("moved", sentence, " ", back));
}
