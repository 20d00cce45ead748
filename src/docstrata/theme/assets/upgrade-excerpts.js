// The changed words of one item of the upgrade page, cut from the two built pages.

import { articleAt, compared } from "./articles.js";
import { element, find, findAll, HEADING } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{href: string, anchors?: string[]}} Excerpt Some sections of a page, or without anchors all of it. */

/** @type {Map<string, Promise<HTMLElement>>} */
const articles = new Map();

/**
 * A copy of a heading with what follows up to the next heading. The empty anchor is the page's top.
 * @param {HTMLElement} article
 * @param {string} anchor
 */
function sectionOf(article, anchor) {
  const headings = findAll(HEADING, article).filter((heading, index) => index || !heading.matches("h1"));
  const at = anchor ? headings.findIndex(({ id }) => id === anchor) : -1;
  const range = new Range();
  range.selectNodeContents(article);
  if (headings[at]) range.setStartBefore(headings[at]);
  if (headings[at + 1]) range.setEndBefore(headings[at + 1]);
  return range.cloneContents();
}

/** @param {Excerpt | undefined} excerpt */
async function contentOf(excerpt) {
  if (!excerpt) return element("div", {});
  const { href, anchors } = excerpt;
  const loading = articles.get(href) ?? articleAt(href);
  articles.set(href, loading);
  loading.catch(() => articles.delete(href));
  const article = await loading;
  const nodes = anchors?.map((anchor) => sectionOf(article, anchor)) ?? [
    ...article.cloneNode(true).childNodes,
  ];
  const content = element("div", {}, nodes);
  for (const node of findAll("[id]", content)) node.removeAttribute("id");
  for (const link of findAll("a[href^='#']", content))
    link.setAttribute("href", href + link.getAttribute("href"));
  return content;
}

/**
 * Compares two excerpts, of which a removed or new item has only one. It fails where a page cannot be had.
 * @param {Excerpt | undefined} old
 * @param {Excerpt | undefined} now
 */
export async function changedWords(old, now) {
  const [before, after] = await Promise.all([old, now].map(contentOf));
  const body = compared(before, after);
  return find("ins, del", body) ? body : element("p", {}, say("The words are the same."));
}
