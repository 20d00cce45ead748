// Each page's copies in the site's versions, from `_history/pages-N.json`.

import { loadHistory } from "./site.js";
import { plain } from "./urls.js";

/** @import { Version } from "./versions.js" */

/**
 * @typedef {{url: string, mark: number, unlisted: boolean}} Copy Copies with the same content have the same mark.
 * @typedef {[newest: number, oldest: number, url: number, mark: number, unlisted?: number]} Run
 */

const SHARDS = 16;

/** A page through all its moves. */
export class Page {
  /**
   * @param {[title: string, urls: string[], runs: Run[]]} entry
   * @param {string[]} versions The names that the runs count in.
   */
  constructor([title, urls, runs], versions) {
    this.title = title;
    this.urls = urls;
    this.runs = runs;
    this.versions = versions;
  }

  /**
   * The page in a version. Of two copies in one version, it is the one at `near`.
   * @param {Version} version
   * @returns {Copy | undefined}
   */
  copyIn(version, near = "") {
    const index = this.versions.indexOf(version.name);
    const copies = this.runs
      .filter(([newest, oldest]) => newest <= index && index <= oldest)
      .map(([, , url, mark, unlisted]) => ({ url: this.urls[url], mark, unlisted: Boolean(unlisted) }));
    return copies.find((copy) => plain(copy.url) === plain(near)) ?? copies[0];
  }
}

/**
 * The number of the file that describes a URL. It goes by the last part, which most moves keep.
 * @param {string} url
 */
export function shardOf(url) {
  const bytes = new TextEncoder().encode(plain(url).split("/").pop());
  return bytes.reduce((sum, byte) => sum + byte, 0) % SHARDS;
}

/** @param {number} number */
async function loadShard(number) {
  /** @type {{versions?: string[], changes?: string[], pages?: [string, string[], Run[]][]}} */
  const { versions = [], changes = [], pages = [] } = (await loadHistory(`pages-${number}`)) ?? {};
  return { recorded: versions, withChanges: changes, pages: pages.map((entry) => new Page(entry, versions)) };
}

export async function loadAllPages() {
  const shards = await Promise.all(Array.from({ length: SHARDS }, (_, number) => loadShard(number)));
  return shards.flatMap((shard) => shard.pages);
}

/**
 * Looks up a URL. `own` is the page that has it in `version`, and `page` any that has had it.
 * `recorded` names the versions that the history covers, and is empty if the file did not load.
 * @param {string} url
 * @param {Version} [version]
 */
export async function pagesAt(url, version) {
  const { recorded, withChanges, pages } = await loadShard(shardOf(url));
  const found = pages.filter((page) => page.urls.some((each) => plain(each) === plain(url)));
  const own = found.find((page) => {
    const copy = version && page.copyIn(version, url);
    return copy && plain(copy.url) === plain(url);
  });
  return { recorded, withChanges, own, page: own ?? found.at(0) };
}
