// Where the site lies, its settings, and the files that span its versions.

import { find, findAll } from "./dom.js";
import { encodePath, pathBelow } from "./urls.js";

const configTag = /** @type {HTMLElement} */ (find("#ds-config"));
const ownRoot = new URL(configTag.dataset.root ?? "", location.href);

/**
 * The site's settings, from partials/versions.html. Instant navigation keeps those of the first page.
 * @type {{prefix: string, mermaid?: string, math?: string, published?: boolean}}
 */
export const config = JSON.parse(configTag.textContent ?? "");

export const languages = /** @type {HTMLAnchorElement[]} */ (findAll(".ds-languages a")).map((link) => ({
  link,
  root: new URL(link.dataset.folder ?? "", ownRoot),
}));

// A host has one 404 page, which also stands in for the pages of the translations.
const translation = languages.find(
  ({ root }) => root.href.length > ownRoot.href.length && pathBelow(root) !== null,
);
export const siteRoot = translation?.root ?? ownRoot;
export const docsRoot = new URL(encodePath(config.prefix), siteRoot);

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/**
 * Loads a JSON file below the prefix, once. It gives null where that fails, and tries again when next asked.
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function load(path) {
  if (!loaded.has(path)) {
    const content = fetch(new URL(path, docsRoot)).then((response) => (response.ok ? response.json() : null));
    loaded.set(
      path,
      content.catch(() => null),
    );
  }
  const content = await loaded.get(path);
  if (!content) loaded.delete(path);
  return content;
}

/**
 * Loads a file of `_history/`. A release that stays as published may meet a newer format, and then gets null.
 * @param {string} name
 */
export async function loadHistory(name) {
  const content = await load(`_history/${name}.json`);
  return content?.format === 1 ? content : null;
}
