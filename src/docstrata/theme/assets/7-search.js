// When a search finds nothing in this version, the titles and headings of the others.

const MOST_HITS = 10;

async function hitsElsewhere(query) {
  const [index, versions] = await Promise.all([load("_history/headings.json"), loadVersions()]);
  const terms = wordsOf(query);
  if (index?.format !== 1 || !terms.length) return [];
  const own = versions.named(config.version || "latest");
  const others = versions.shown.filter((v) => v !== own).map((v) => [v, index.versions.indexOf(v.name)]);
  const hits = [];
  for (const [url, title, headings] of index.pages) {
    for (const [id, heading, runs] of headings) {
      const [text, all] = [heading || title, `${title} ${heading}`].map((words) => words.toLowerCase());
      if (!terms.every((term) => all.includes(term)) || !terms.some((term) => text.includes(term))) continue;
      const having = others
        .filter(([, at]) => runs.some(([from, to]) => from <= at && at <= to))
        .map(([v]) => v);
      if (having.length) hits.push({ url, title, id, heading, having });
    }
  }
  return hits.sort((a, b) => !b.heading - !a.heading).slice(0, MOST_HITS);
}

/** In Material's markup, so that its styles and its arrow keys apply. */
function hitItem({ url, title, id, heading, having }) {
  const best = having.find((version) => !version.unreleased) ?? having[0];
  const names =
    having
      .slice(0, 6)
      .map((version) => version.title)
      .join(", ") + (having.length > 6 ? ", …" : "");
  const text = element(
    "article",
    { class: "md-search-result__article md-typeset", "data-md-score": "1" },
    element("div", { class: "md-search-result__icon md-icon" }),
    element("h1", {}, heading ? `${title} › ${heading}` : title),
    element("p", {}, say("In {0}", names)),
  );
  const href = urlIn(best, url) + (id && `#${encodeURIComponent(id)}`);
  const link = element("a", { class: "md-search-result__link", href, tabindex: "-1" }, text);
  return element("li", { class: "md-search-result__item ds-elsewhere" }, link);
}

function mountSearch() {
  const [status, input] = [find(".md-search-result__meta"), find(".md-search__input")];
  if (!status || !input) return;
  const isEmpty = () => status.textContent === material.translations["search.result.none"];
  new MutationObserver(async () => {
    const query = input.value;
    const hits = isEmpty() ? await hitsElsewhere(query) : [];
    if (!hits.length || query !== input.value || !isEmpty()) return;
    status.textContent = say("Nothing in this version. Other versions have:");
    find(".md-search-result__list").replaceChildren(...hits.map(hitItem));
  }).observe(status, { childList: true });
}
