// When a search finds nothing in this version, the titles and headings of the others.

import { element, find } from "./dom.js";
import { wordsOf } from "./likeness.js";
import { loadHistory } from "./site.js";
import { hashOf } from "./urls.js";
import { loadVersions, urlIn } from "./versions.js";
import { say } from "./words.js";

/** @import { Version } from "./versions.js" */
/** @typedef {{url: string, title: string, id: string, heading: string, having: Version[]}} Hit */
/** @typedef {[id: string, text: string, runs: [number, number][]]} Heading */

const MOST_HITS = 10;

/** @param {string} query */
async function hitsElsewhere(query) {
  /** @type {{versions: string[], pages: [string, string, Heading[]][]} | null} */
  const index = await loadHistory("headings");
  const versions = await loadVersions();
  const terms = wordsOf(query);
  if (!index || !terms.length) return [];
  const own = versions.current() ?? versions.latest;
  const others = versions.shown.filter((version) => version !== own);
  /** @type {Hit[]} */
  const hits = [];
  for (const [url, title, headings] of index.pages) {
    for (const [id, heading, runs] of headings) {
      const [text, all] = [heading || title, `${title} ${heading}`].map((words) => words.toLowerCase());
      if (!terms.every((term) => all.includes(term)) || !terms.some((term) => text.includes(term))) continue;
      const having = others.filter((version) => {
        const at = index.versions.indexOf(version.name);
        return runs.some(([from, to]) => from <= at && at <= to);
      });
      if (having.length) hits.push({ url, title, id, heading, having });
    }
  }
  return hits.sort((a, b) => Number(!b.heading) - Number(!a.heading)).slice(0, MOST_HITS);
}

/**
 * Shows a hit in Material's markup, so that its styles and its arrow keys apply.
 * @param {Hit} hit
 */
function hitItem({ url, title, id, heading, having }) {
  const best = having.find((version) => !version.unreleased) ?? having[0];
  const titles = having.map((version) => version.title);
  const names = titles.slice(0, 6).join(", ") + (titles.length > 6 ? ", …" : "");
  const text = element(
    "article",
    { class: "md-search-result__article md-typeset", "data-md-score": "1" },
    element("div", { class: "md-search-result__icon md-icon" }),
    element("h1", {}, heading ? `${title} › ${heading}` : title),
    element("p", {}, say("In {0}", names)),
  );
  const href = urlIn(best, url) + hashOf(id);
  const link = element("a", { class: "md-search-result__link", href, tabindex: "-1" }, text);
  return element("li", { class: "md-search-result__item ds-elsewhere" }, link);
}

export function mountSearch() {
  const status = find(".md-search-result__meta");
  const input = /** @type {HTMLInputElement | null} */ (find(".md-search__input"));
  if (!status || !input) return;
  const material = JSON.parse(find("#__config")?.textContent ?? "");
  const isEmpty = () => status.textContent === material.translations["search.result.none"];
  const offerOthers = async () => {
    const query = input.value;
    const hits = isEmpty() ? await hitsElsewhere(query) : [];
    if (!hits.length || query !== input.value || !isEmpty()) return;
    status.textContent = say("Nothing in this version. Other versions have:");
    find(".md-search-result__list")?.replaceChildren(...hits.map(hitItem));
  };
  new MutationObserver(offerOthers).observe(status, { childList: true });
  offerOthers();
}
