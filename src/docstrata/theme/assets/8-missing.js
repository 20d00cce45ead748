// The 404 page: the versions that have the page that was asked for, and pages like it.

const MOST_SUGGESTIONS = 6;

async function copiesOf(url, asked, versions) {
  const { built, page } = await pagesAt(url, asked);
  const found = versions.shown.map(async (version) => {
    if (built.includes(version.name)) return [version, page?.copyIn(version, url)];
    const there = (await sitemapOf(version))?.find((each) => plain(each) === plain(url));
    return [version, there === undefined ? null : { url: there }];
  });
  return { page, copies: (await Promise.all(found)).filter(([, copy]) => copy && !copy.unlisted) };
}

async function suggestions(url, version, but) {
  const name = plain(url).split("/").pop();
  const found = new Map();
  for (const page of await loadAllPages()) {
    const copy = page.copyIn(version);
    if (!copy || copy.unlisted || copy.url === but) continue;
    const byName = Math.max(likeness(name, plain(copy.url).split("/").pop()), likeness(name, page.title));
    const score = (2 * byName + likeness(plain(url), plain(copy.url))) / 3;
    if (score > 0.45) found.set(copy.url, { score, title: page.title, url: copy.url });
  }
  return [...found.values()].sort((a, b) => b.score - a.score).slice(0, MOST_SUGGESTIONS);
}

async function helpWithMissingPage({ versions }) {
  const place = find(".ds-missing__help");
  if (!place) return;
  const path = pathBelow(docsRoot) ?? pathBelow(siteRoot) ?? decodePath(location.pathname);
  const [folder, rest] = splitVersion(path);
  const asked = versions.named(folder);
  // A version that the site no longer has, or never had, still names a page.
  const url = asked || (/^v?\d/.test(folder) && rest) ? rest : path;
  const near = asked ?? versions.latest;
  const { page, copies } = await copiesOf(url, asked, versions);
  const own = asked && page?.copyIn(asked);
  const shown = element("code", {}, `/${url}`);
  const parts = [
    element(
      "p",
      {},
      phrase(asked ? "Version {1} has no page at {0}" : "There is no page at {0}", shown, asked?.title),
    ),
  ];
  if (own && !own.unlisted) {
    const link = element("a", { href: urlIn(asked, own.url) + location.hash }, page.title);
    parts.push(element("p", {}, phrase("In {0}, it is here: {1}", asked.title, link)));
  }
  if (copies.length) {
    const links = copies.map(([version, copy]) =>
      element(
        "a",
        { href: urlIn(version, copy.url) + location.hash },
        version.title,
        version.isLatest && ` (${say("latest")})`,
      ),
    );
    parts.push(
      element("h2", {}, say("Versions that have “{0}”", page?.title || url)),
      element("p", { class: "ds-chips" }, links),
    );
  }
  const like = near ? await suggestions(url, near, page?.copyIn(near)?.url) : [];
  if (like.length) {
    const items = like.map((each) =>
      element(
        "li",
        {},
        element("a", { href: urlIn(near, each.url) }, each.title),
        " ",
        element("code", {}, `/${each.url}`),
      ),
    );
    parts.push(element("h2", {}, say("Similar pages in {0}", near.title)), element("ul", {}, items));
  }
  place.replaceChildren(...parts);
}
