// Shows in the place of a page its comparison with another version.

import { articleAt, compared } from "./articles.js";
import { changesIn, stepperFor } from "./change-steps.js";
import { element, find, findAll, HEADING, topOf, visibleHeadings } from "./dom.js";
import { counterpartIn, sectionsOf } from "./place.js";
import { anchorInUrl, query, setQuery } from "./urls.js";
import { urlIn } from "./versions.js";
import { phrase, say } from "./words.js";

/** @import { Compare } from "./page-line.js" */
/** @import { VersionedPlace } from "./place.js" */
/** @import { Sections } from "./sections.js" */
/** @import { Version } from "./versions.js" */
/** @typedef {{body: HTMLElement, titles: HTMLElement[]} | {problem: string}} Result */

/**
 * Notes on each of an article's blocks the section that it stands in.
 * @param {Element} article
 * @param {(anchor: string) => string} nameOf
 */
function labelBlocks(article, nameOf) {
  let name = "";
  for (const block of article.children) {
    if (block.matches(HEADING) && block !== find("h1", article)) name = nameOf(block.id);
    block.setAttribute("data-section", name);
  }
}

/**
 * Gives the same sections of two articles the same label, so that none is compared with another one that
 * only follows the same pattern. The label is the anchor in the other version.
 * @param {Sections} sections
 * @param {{version: Version, url: string, article: Element}[]} sides The page in view comes first.
 */
function labelSections(sections, [own, other]) {
  /** @param {string} anchor */
  const ownLabel = (anchor) => {
    const section = sections.withAnchor(own.version, anchor);
    if (!section) return anchor;
    const place = sections.counterpart(section, other.version);
    return place?.url === other.url ? place.anchor : `only ${anchor}`;
  };
  labelBlocks(own.article, ownLabel);
  labelBlocks(other.article, (anchor) => {
    // A section that only the other version has may be part of one of ours.
    const section = sections.withAnchor(other.version, anchor, other.url);
    const place = section && sections.counterpart(section, own.version);
    return place?.url === sections.url ? ownLabel(place.anchor) : anchor;
  });
}

/**
 * Compares the older with the newer page. The headings get the anchors of the page in view, which its
 * contents and its URL name.
 * @param {VersionedPlace} here
 * @param {Version} other
 * @returns {Promise<Result>}
 */
async function comparisonWith(here, other) {
  const { state, url } = counterpartIn(here, other);
  if (state === "missing") return { problem: say("This page is not in {0}.", other.title) };
  const loading = [urlIn(here.version, here.url), urlIn(other, url)].map(articleAt);
  const [own, theirs] = await Promise.all(loading).catch(() => []);
  if (!own) return { problem: say("The page of {0} could not be loaded.", other.title) };
  const sections = state !== "unknown" && (await sectionsOf(here));
  if (sections) {
    labelSections(sections, [
      { version: here.version, url: here.url, article: own },
      { version: other, url, article: theirs },
    ]);
  }
  const anchors = findAll(HEADING, own).map((heading) => heading.id);
  const isOlder = here.version.index > other.index;
  const body = isOlder ? compared(own, theirs) : compared(theirs, own);
  for (const heading of findAll(HEADING, body)) {
    const anchor = heading.closest(isOlder ? ".ds-added" : ".ds-removed") ? "" : anchors.shift();
    if (anchor) heading.id = anchor;
    else heading.removeAttribute("id");
  }
  const [old, now] = isOlder ? [here.version, other] : [other, here.version];
  const titles = [
    element("span", { class: "ds-old" }, old.title),
    element("span", { class: "ds-new" }, now.title),
  ];
  return { body, titles };
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action, sign = label) {
  const node = element("button", { type: "button", "aria-label": label, title: label }, sign);
  node.addEventListener("click", action);
  return node;
}

/**
 * Says what the comparison on screen holds, and adds the buttons that step through it.
 * @param {HTMLElement} status The bar's text.
 * @param {HTMLElement} body
 * @param {HTMLElement[]} titles
 */
function describe(status, body, titles) {
  const changes = changesIn(body);
  if (!changes.length) {
    status.append(...phrase("The text is the same in {0} and {1}.", ...titles));
    return;
  }
  const count = say(changes.length === 1 ? "1 change" : "{0} changes", `${changes.length}`);
  status.append(...phrase("From {0} to {1}", ...titles), ` · ${count}`);
  const step = stepperFor(changes, status.parentElement ?? status);
  status.after(
    button(say("Previous change"), () => step(-1), "↑"),
    button(say("Next change"), () => step(1), "↓"),
  );
}

/** Notes the section in view, and gives the function that returns to it once the content is replaced. */
function rememberPosition() {
  const heading = visibleHeadings().findLast((each) => topOf(each) < innerHeight / 2);
  if (!heading || !scrollY) return () => {};
  const top = topOf(heading);
  return () => {
    const headings = visibleHeadings();
    const at = headings.findIndex(({ id }) => id === heading.id);
    if (at < 0) return;
    // The section may be shorter now, and must still reach the middle of the window.
    const furthest = headings[at + 1] ? topOf(headings[at + 1]) - innerHeight / 2 : Infinity;
    scrollBy({ top: Math.min(topOf(headings[at]) - top, furthest), behavior: "instant" });
  };
}

/**
 * @param {VersionedPlace} here
 * @param {HTMLElement} line The page's content is all that follows this element.
 * @param {HTMLSelectElement} picker
 * @returns {Compare}
 */
export function comparerFor(here, line, picker) {
  const following = () => {
    const siblings = [...(line.parentElement?.childNodes ?? [])];
    return siblings.slice(siblings.indexOf(line) + 1);
  };
  const original = following();
  let shown = "";

  /** @param {Node[]} nodes */
  function show(...nodes) {
    const returnToPosition = rememberPosition();
    for (const node of following()) node.remove();
    line.after(...nodes);
    returnToPosition();
  }

  async function close() {
    await compare("");
    picker.focus({ preventScroll: true });
  }

  /** @type {Compare} */
  async function compare(name) {
    if (name === shown) return;
    const isFromUrl = name === query("compare");
    const other = here.versions.named(name);
    shown = name;
    picker.value = other?.name ?? "";
    setQuery({ compare: name });
    if (!name) return show(...original);
    const result = other
      ? await comparisonWith(here, other)
      : { problem: say("This site has no version {0}.", name) };
    if (name !== shown || !line.isConnected) return;
    const status = element("p", { role: "status" }, "problem" in result && result.problem);
    const bar = element(
      "div",
      { class: "ds-comparison-bar", "data-chrome": "" },
      status,
      button(say("Close"), close),
    );
    show(bar, ...("body" in result ? [result.body] : original));
    if ("body" in result) describe(status, result.body, result.titles);
    if (isFromUrl) document.getElementById(anchorInUrl())?.scrollIntoView({ behavior: "instant" });
  }
  return compare;
}
