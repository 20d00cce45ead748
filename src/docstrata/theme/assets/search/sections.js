// Reads the two files that search loads into sections.

/** @import { Headings, SearchIndex, Section } from "./types.js" */

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const LAST_CODE_POINT = 0x10ffff;

/**
 * @param {string} entity
 * @param {string} name
 * @param {string} number
 */
function decodeEntity(entity, name, number) {
  if (name) return ENTITIES[name];
  const code = Number(`0${number}`);
  return code <= LAST_CODE_POINT ? String.fromCodePoint(code) : entity;
}

/**
 * Turns the HTML of an index entry into text with a line for each block. A worker has no HTML parser.
 * The index drops the tags of tables and definition lists, so code outside any block starts a line too.
 * @param {unknown} html
 */
function plainText(html) {
  return String(html ?? "")
    .replace(/<(p|pre|li)>.*?(?:<\/\1>|$)|<code>/gs, (found, block) => (block ? found : "\n"))
    .replace(/<\/?(?:p|pre|li|ol|ul)>/g, "\n")
    .replace(/<\/?[a-z][^<>]*>|\u200b/g, "")
    .replace(/&(?:(amp|lt|gt|quot|apos|nbsp)|#(\d+|x[\da-fA-F]+));/g, decodeEntity);
}

/**
 * Gives the sections of a version's search_index.json, with their text.
 * @param {SearchIndex} index
 * @returns {Section[]}
 */
export function sectionsWithText({ docs }) {
  const pageTitles = new Map();
  return docs.map(({ location, title, text, boost, tags }) => {
    const [url] = location.split("#");
    const section = { location, title: plainText(title), boost, text: plainText(text) };
    if (pageTitles.has(url)) return { ...section, page: pageTitles.get(url) };
    pageTitles.set(url, section.title);
    return { ...section, page: "", tags: tags?.join(", ") };
  });
}

/**
 * Gives the sections of _history/headings.json, each with the names of the versions that have it.
 * @param {Headings} headings
 * @returns {Section[]}
 */
export function sectionsOfAllVersions({ versions, pages }) {
  return pages.flatMap(([url, pageTitle, headings, boost]) => {
    const path = url.split("/").map(encodeURIComponent).join("/");
    return headings.map(([anchor, heading, runs]) => ({
      location: anchor ? `${path}#${encodeURIComponent(anchor)}` : path,
      title: heading || pageTitle,
      page: heading && pageTitle,
      boost,
      versions: runs.flatMap(([first, last]) => versions.slice(first, last + 1)),
    }));
  });
}
