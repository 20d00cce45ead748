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
    phrase(
      isAhead
        ? "These docs are for {0}, which is not released yet."
        : "These docs are for {0}, an older release.",
      name,
    ),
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
  const back = element(
    "a",
    { href: urlIn(origin, page.copyIn(origin, url).url) },
    say("Back to {0}", origin.title),
  );
  const title = element("strong", {}, page.title || url);
  notice("moved", phrase("{0} is not in {1}. This is the nearest section.", title, version.title), " ", back);
}

/** After a switch, a heading that this version words differently is found by its likeness. */
function followHeading({ versions, version }) {
  const wanted = decodePath(location.hash.slice(1));
  if (!version || !wanted || document.getElementById(wanted) || document.getElementsByName(wanted)[0]) return;
  const from =
    document.referrer.startsWith(docsRoot.href) && pathBelow(docsRoot, new URL(document.referrer).pathname);
  if (!from || (versions.named(splitVersion(from)[0]) ?? version) === version) return;
  const headings = findAll(HEADINGS);
  const [score, id] =
    headings.map(({ id }) => [likeness(id, wanted), id]).sort((a, b) => b[0] - a[0])[0] ?? [];
  if (score >= 0.7) location.replace(`#${encodeURIComponent(id)}`);
  else
    notice(
      "moved",
      say("In {0}, this page has no section “{1}”.", version.title, wanted.replace(/[-_]+/g, " ")),
    );
}

/** The release that added the page and the one that last changed it, which opens that comparison. */
function milestones({ version, versions, page, url, isBuilt }, compare) {
  const earlier = versions.shown.filter((other) => other.index > version.index);
  const older = [version, ...earlier.filter(isBuilt)];
  const marks = older.map((other) => page.copyIn(other, url)?.mark);
  const added = older[marks.findLastIndex((mark) => mark !== undefined)];
  const mayBeOlder = added === older.at(-1) && earlier.some((other) => other.index > added.index);
  const facts = [
    element("span", {}, say(mayBeOlder ? "Added in {0} or earlier" : "Added in {0}", added.title)),
  ];
  const before = marks.findIndex((mark) => mark !== undefined && mark !== marks[0]);
  if (before < 0) return facts;
  const changed = older[marks.slice(0, before).lastIndexOf(marks[0])];
  const href = `?${new URLSearchParams({ compare: older[before].name })}`;
  const onclick = (event) => {
    if (takeClick(event)) compare(older[before].name);
  };
  return [...facts, element("a", { href, onclick }, say("Last changed in {0}", changed.title))];
}

function showHistory(here) {
  const line = find(".ds-line");
  if (!line || !here.version) return;
  if (here.versions.all.length === 1) return line.firstChild.remove();
  line.firstChild.textContent = say("What changed in {0}", here.version.title);
  const picker = comparisonPicker(here);
  line.prepend(...(here.page ? milestones(here, picker.choose) : []), ...(picker.length > 1 ? [picker] : []));
  const asked = new URLSearchParams(location.search).get("compare");
  if (asked) picker.choose(asked);
}
