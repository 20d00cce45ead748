// What stands above an article: the banner, why a switch led here, and the page's history.

function notice(kind, ...content) {
  const attributes = { class: `ds-notice ds-notice--${kind}`, role: "note", "data-chrome": "" };
  find(ARTICLE).prepend(element("div", attributes, element("p", {}, ...content)));
}

async function showBanner(here) {
  const { version, versions } = here;
  const { latest } = versions;
  if (!version || !latest || version === latest || find(".ds-changes")) return;
  const isAhead = version.unreleased || version.index < latest.index;
  const theirs = find("[data-md-component=outdated]");
  if (theirs?.childElementCount) return void (theirs.hidden = false);
  const name = element("strong", {}, version.title);
  const isGone = here.isBuilt(latest) && here.page && !here.page.copyIn(latest);
  const text = say(isGone ? "Go to the nearest section" : "Read this page in {0}", latest.title);
  const link = switchLink(here, latest, {}, text);
  notice(
    isAhead ? "unreleased" : "old",
    phrase(isAhead ? "These docs are for {0}, which is not released yet." : "These docs are for {0}, an older release.", name),
    " ",
    isGone && `${say("The latest release, {0}, does not have this page.", latest.title)} `,
    link,
  );
  link.resolve();
}

async function explainMissingPage({ versions, version }) {
  const from = new URLSearchParams(location.search).get("from");
  const [folder, url] = splitVersion(from ?? "");
  const origin = versions.named(folder);
  if (!origin || !version) return;
  setQuery("from", "");
  const { own: page } = await pagesAt(url, origin);
  if (!page || page.copyIn(version)) return;
  const back = element("a", { href: urlIn(origin, page.copyIn(origin, url).url) }, say("Back to {0}", origin.title));
  const title = element("strong", {}, page.title || url);
  notice("moved", phrase("{0} is not in {1}. This is the nearest section.", title, version.title), " ", back);
}

/** After a switch, a heading that this version words differently is found by its likeness. */
function followHeading({ version }) {
  const wanted = decodePath(location.hash.slice(1));
  if (!version || !wanted || document.getElementById(wanted) || document.getElementsByName(wanted)[0]) return;
  if (!document.referrer.startsWith(docsRoot.href)) return;
  const headings = findAll(HEADINGS);
  const [score, id] = headings.map(({ id }) => [likeness(id, wanted), id]).sort((a, b) => b[0] - a[0])[0] ?? [];
  if (score >= 0.7) location.replace(`#${encodeURIComponent(id)}`);
  else notice("moved", say("In {0}, this page has no section “{1}”.", version.title, wanted.replace(/[-_]+/g, " ")));
}

function showHistory(here) {
  const { version, versions, page, url, isBuilt } = here;
  const line = find(".ds-line");
  if (!line || !version) return;
  line.firstChild.textContent = say("What changed in {0}", version.title);
  if (!page) return;
  const older = [version, ...versions.shown.filter((other) => other.index > version.index && isBuilt(other))];
  const marks = older.map((other) => page.copyIn(other, url)?.mark);
  const first = marks.findLastIndex((mark) => mark !== undefined);
  const before = marks.findIndex((mark) => mark !== undefined && mark !== marks[0]);
  const isOldest = first === older.length - 1 && versions.shown.some((v) => !isBuilt(v) && v.index > version.index);
  const facts = [element("span", {}, say(isOldest ? "Added in {0} or earlier" : "Added in {0}", older[first].title))];
  const picker = comparisonPicker(here);
  if (before > 0) {
    const changed = older[marks.slice(0, before).lastIndexOf(marks[0])];
    const href = `?${new URLSearchParams({ compare: older[before].name })}`;
    const onclick = (event) => {
      event.preventDefault();
      event.stopPropagation();
      picker.choose(older[before].name);
    };
    facts.push(element("a", { href, onclick }, say("Last changed in {0}", changed.title)));
  }
  line.prepend(...facts, ...(picker.length > 1 ? [picker] : []));
  const asked = new URLSearchParams(location.search).get("compare");
  if (asked) picker.choose(asked);
}
