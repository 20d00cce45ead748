// Paths and queries. Paths are kept decoded, and encoded when they become part of a URL.

import { findAll } from "./dom.js";

/** @param {string} path */
export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/** @param {string} path */
export function decodePath(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * A page's URL without `.html` and a closing slash, which hosts differ in showing.
 * @param {string} url
 */
export const plain = (url) => url.replace(/(^|\/)index\.html$|\.html$/, "").replace(/\/+$/, "");

/** @param {string} anchor */
export const hashOf = (anchor) => anchor && `#${encodeURIComponent(anchor)}`;

export const anchorInUrl = () => decodePath(location.hash.slice(1));

/**
 * The path below a folder of the site, or null.
 * @param {URL} folder
 */
export function pathBelow(folder, pathname = location.pathname) {
  const [start, path] = [folder.pathname, pathname].map(decodePath);
  return (path + "/").startsWith(start) ? path.slice(start.length) : null;
}

/**
 * Splits a path below the prefix into a version's folder and the URL within it.
 * @param {string} path
 */
export function splitVersion(path) {
  const [folder, ...rest] = path.split("/");
  return [folder, rest.join("/")];
}

/** @param {string} name */
export const query = (name) => new URLSearchParams(location.search).get(name) ?? "";

/**
 * Sets parameters of the page's URL in place. An empty value removes its parameter.
 * @param {Record<string, string>} values
 */
export function setQuery(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(history.state, "", url);
  // Instant navigation makes "#anchor" a full URL, with the query that the page had when it was loaded.
  for (const link of /** @type {HTMLAnchorElement[]} */ (
    findAll("a[href*='#']:not([href^='#'], [data-chrome])")
  )) {
    if (link.origin === url.origin && link.pathname === url.pathname) link.search = url.search;
  }
}
