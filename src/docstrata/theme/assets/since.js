// The marks that say since when a heading, table row or definition exists, and which release drops it.

import { element, find, findAll, HEADING, takeClick } from "./dom.js";
import { sectionsOf } from "./place.js";
import { hashOf } from "./urls.js";
import { urlIn } from "./versions.js";
import { say } from "./words.js";

/** @import { VersionedPlace } from "./place.js" */
/** @import { Section, Sections } from "./sections.js" */

/**
 * The elements that can have a mark, by their section's anchor and, for an entry, its name.
 * @param {Element} article
 */
function markable(article) {
  /** @type {Map<string, Element>} */
  const found = new Map();
  let anchor = "";
  for (const node of findAll(`${HEADING}, tr > :first-child, dt`, article)) {
    let name = "";
    if (node.matches(HEADING)) {
      anchor = node === find(HEADING, article) && node.matches("h1") ? "" : node.id;
    } else {
      const permalink = find(".headerlink", node)?.textContent ?? "";
      name = (node.textContent ?? "").replace(permalink, "").replace(/\s+/g, " ").trim();
    }
    if (!found.has(`${anchor}\n${name}`)) found.set(`${anchor}\n${name}`, node);
  }
  return found;
}

/**
 * Makes a mark. It links to the comparison of the named version with the one before, on the side that has
 * the section. An author's correction may name a version that has no such comparison.
 * @param {VersionedPlace} here
 * @param {Sections} sections
 * @param {Section} section
 * @param {"since" | "removed"} kind
 */
function mark({ versions, version: own, recorded }, sections, section, kind) {
  const name = section[kind] ?? "";
  const version = versions.named(name);
  const words = kind === "removed" ? "Removed in {0}" : version === own ? "New in {0}" : "Since {0}";
  const label = say(words, version?.title ?? name);
  const attributes = { class: `ds-mark ds-mark--${kind}`, "data-chrome": "" };
  const before = versions.shown.find(
    (each) => version && each.index > version.index && recorded.includes(each.name),
  );
  if (!version || !before) return element("span", attributes, label);
  const [having, lacking] = kind === "since" ? [version, before] : [before, version];
  const place = sections.placeIn(section.at, having);
  if (!place || sections.placeIn(section.at, lacking)) return element("span", attributes, label);
  const query = new URLSearchParams({ compare: lacking.name });
  const href = `${urlIn(having, place.url)}?${query}${hashOf(place.anchor)}`;
  const title = say("From {0} to {1}", before.title, version.title);
  const link = element("a", { ...attributes, href, title }, label);
  // Instant navigation would take a link to this very page for a jump within it.
  link.addEventListener("click", (event) => {
    if (takeClick(event)) location.assign(href);
  });
  return link;
}

/**
 * @param {VersionedPlace} here
 * @param {Element} article
 */
export async function showMarks(here, article) {
  // They are gathered first, as a comparison may take their place while the file loads.
  const elements = markable(article);
  const sections = await sectionsOf(here);
  if (!sections) return;
  for (const section of sections.all) {
    const place = sections.placeIn(section.at, here.version);
    const node = place?.url === sections.url && elements.get(`${place.anchor}\n${place.entry}`);
    if (!node || !(place.anchor || place.entry)) continue;
    for (const kind of /** @type {const} */ (["since", "removed"])) {
      if (!section[kind]) continue;
      node.insertBefore(mark(here, sections, section, kind), find(":scope > .headerlink", node));
    }
  }
}
