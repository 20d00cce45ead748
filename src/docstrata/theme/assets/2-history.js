// The site's versions and each page's copies in them, as site/history.py writes them.

const SHARDS = 16;
const loaded = new Map();

/** A file below the prefix, asked for once. Null where it cannot be had. */
function load(path, read = (response) => response.json()) {
  if (!loaded.has(path)) {
    const response = fetch(new URL(path, docsRoot));
    loaded.set(
      path,
      response.then((got) => (got.ok ? read(got) : null)).catch(() => null),
    );
  }
  return loaded.get(path);
}

async function loadVersions() {
  const entries = (await load("versions.json")) ?? [];
  const versions = entries.map(({ version, title, aliases, properties }, index) => {
    const isLatest = [version, ...aliases].includes("latest");
    const folder = isLatest ? "latest" : version;
    return { ...properties, name: version, title, aliases, index, isLatest, folder };
  });
  return {
    all: versions,
    shown: versions.filter((version) => !version.hidden),
    latest: versions.find((version) => version.isLatest),
    named: (name) => versions.find((version) => version.name === name || version.aliases.includes(name)),
  };
}

const urlIn = (version, url = "") => new URL(`./${encodePath(`${version.folder}/${url}`)}`, docsRoot).href;

async function loadShard(number) {
  const shard = await load(`_history/pages-${number}.json`);
  if (shard?.format !== 1) return { built: [], pages: [] };
  shard.parsed ??= shard.pages.map(([title, urls, runs]) => ({
    title,
    urls: urls.map(plain),
    /** Of two copies in one version, the one at `near`. */
    copyIn(version, near = "") {
      const index = shard.versions.indexOf(version.name);
      const copies = runs
        .filter(([newest, oldest]) => newest <= index && index <= oldest)
        .map(([, , url, mark, unlisted]) => ({ url: urls[url], mark, unlisted }));
      return copies.find((copy) => plain(copy.url) === plain(near)) ?? copies[0];
    },
  }));
  return { built: shard.versions, pages: shard.parsed };
}

async function loadAllPages() {
  const shards = await Promise.all(Array.from({ length: SHARDS }, (_, number) => loadShard(number)));
  return shards.flatMap((shard) => shard.pages);
}

/** The pages that have had this URL, the one that has it in `version` first. */
async function pagesAt(url, version) {
  const bytes = new TextEncoder().encode(plain(url).split("/").pop());
  const { built, pages } = await loadShard(bytes.reduce((sum, byte) => sum + byte, 0) % SHARDS);
  const found = pages.filter((page) => page.urls.includes(plain(url)));
  const own = version && found.find((page) => plain(page.copyIn(version, url)?.url ?? "\0") === plain(url));
  return { built, own, page: own ?? found[0] };
}

/** The URLs of a version that only the published branch has. Null where its sitemap does not tell. */
async function sitemapOf(version) {
  const text = await load(`${encodePath(version.name)}/sitemap.xml`, (response) => response.text());
  const entries = text ? findAll("loc", new DOMParser().parseFromString(text, "text/xml")) : [];
  const folders = [version.name, ...version.aliases].map((name) => `/${name}/`);
  const urls = entries.flatMap(({ textContent }) => {
    const path = decodePath(textContent.trim());
    const folder = folders.find((name) => path.includes(name));
    return folder ? [path.slice(path.indexOf(folder) + folder.length)] : [];
  });
  return urls.length ? urls : null;
}

/** All that is known of the page in view. On a page of no version, `version` is undefined. */
async function whereAmI() {
  const [, url] = splitVersion(pathBelow(docsRoot) ?? "");
  const inVersion = config.version && !find(".ds-missing");
  const [versions] = await Promise.all([loadVersions(), inVersion && pagesAt(url)]);
  const version = inVersion ? versions.named(config.version) : undefined;
  // A release that is kept as published is in no history, but its URL may tell which page it is.
  const { built, own: page, page: namesake } = version ? await pagesAt(url, version) : {};
  const isBuilt = (other) => built.includes(other.name);

  /** `state` is same, differs, missing or, where nobody can tell, empty. With no `url`, see `nearestIn`. */
  async function counterpartIn(other) {
    if (!version) return { url: "", state: "" };
    if (plain(url) === "_changes") return { url: isBuilt(other) ? url : "", state: "" };
    if ((page || (namesake && !isBuilt(version))) && isBuilt(other)) {
      const [copy, own] = [other, version].map((each) => namesake.copyIn(each, url));
      if (!copy) return { state: "missing" };
      return { url: copy.url, state: !own ? "" : copy.mark === own.mark ? "same" : "differs" };
    }
    const urls = await sitemapOf(other);
    const names = page ? [plain(url), ...page.urls.toReversed()] : [plain(url)];
    const found = names
      .map((name) => urls?.find((each) => plain(each) === name))
      .find((u) => u !== undefined);
    return found === undefined && urls ? { state: "missing" } : { url: found ?? "", state: "" };
  }

  /** The first page of the closest section of the sidebar that the other version has, else of the folder. */
  async function nearestIn(other) {
    const pages = isBuilt(other) ? await loadAllPages() : [];
    const pairs = isBuilt(other)
      ? pages.flatMap((each) => {
          const copy = each.copyIn(other);
          return copy && !copy.unlisted ? each.urls.map((name) => [name, copy.url]) : [];
        })
      : ((await sitemapOf(other)) ?? []).map((each) => [plain(each), each]);
    const there = new Map(pairs);
    let section = find(".md-nav--primary a.md-nav__link--active");
    while ((section = section?.parentElement.closest(".md-nav__item--nested"))) {
      for (const { pathname, hash } of findAll("a[href]", section)) {
        const name = plain(splitVersion(pathBelow(docsRoot, pathname) ?? "/\0")[1]);
        if (!hash && there.has(name)) return there.get(name);
      }
    }
    const urls = [...there.values()].sort();
    for (const folders = plain(url).split("/"); folders.length; folders.pop()) {
      const inside = urls.find((each) => each.startsWith(`${folders.join("/")}/`));
      if (inside) return inside;
    }
    return "";
  }

  /** The link for a reader who switches. A page of ours that is only the nearest says why it is shown. */
  async function linkTo(other) {
    const { url: same, state } = await counterpartIn(other);
    if (state !== "missing") return { state, href: urlIn(other, same), keepsHeading: state || same };
    const why = isBuilt(other) ? `?${new URLSearchParams({ from: `${version.name}/${url}` })}` : "";
    return { state, href: urlIn(other, await nearestIn(other)) + why };
  }

  return { versions, version, url, page, isBuilt, counterpartIn, linkTo };
}
