// How well a section answers a query, by its heading or by its text.

import { matchesIn, partsOf, squash } from "./words.js";

/** @import { Names, Query, Section } from "./types.js" */

/** How a heading can hold the words of a query. The numbers are weights, which a page's boost multiplies. */
export const FIT = { whole: 8, lastPart: 6, phrase: 3, startOfPhrase: 2, scattered: 1 };
const IN_ORDER = 4;
const OPENS_LINE = 12;

/**
 * Gives an anchor such as `store.Client.get`, where API references put the full name of what they define.
 * @param {Section} section
 */
export function dottedAnchor({ location }) {
  return location.match(/#(\w+(?:\.\w+)+)$/)?.[1] ?? "";
}

/**
 * Tells whether a text is one name in a program, such as `--out`, `a.b` or `maxSize`.
 * @param {string} text
 */
const isName = (text) => !/\s/.test(text) && (/^-|\.\w|::/.test(text) || partsOf(text).length > 1);

/**
 * Gives a name and what follows each of its dots, squashed.
 * @param {string} name
 */
function endingsOf(name) {
  const parts = name.split(/\.|::/).map(squash).filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join(""));
}

/**
 * Works out what a heading defines. That of `--out string` or of `get(path)` is its first word.
 * @param {Section} section
 * @returns {Names}
 */
export function namesOf(section) {
  const title = squash(section.title);
  const [, first = "", next] = section.title.match(/^\s*([^\s(=[]*)(.?)/su) ?? [];
  const isCode = next === "(" || isName(first);
  const endings = endingsOf(isCode ? first : "");
  return { title, name: endings[0], endings: [...endings, ...endingsOf(dottedAnchor(section))] };
}

/**
 * Tells how a heading holds a query, given its names and the terms by which the index found it.
 * @param {Names} names
 * @param {Query} query
 * @param {string[]} found
 */
export function fitOf({ title, name, endings }, query, found) {
  if (query.squashed === title || query.squashed === name) return FIT.whole;
  if (endings.includes(query.squashed)) return FIT.lastPart;
  if (!title.includes(query.squashed)) return FIT.scattered;
  return query.terms.every((term) => found.includes(term)) ? FIT.phrase : FIT.startOfPhrase;
}

/**
 * Among headings that fit equally, prefers a short one, one spelt as typed, and a page's title.
 * @param {Section} section
 * @param {Names} names
 * @param {Query} query
 * @param {number} fit
 */
export function headingScore(section, names, query, fit) {
  const share = Math.min(1, query.squashed.length / names.title.length);
  // Capitals and underscores are typed on purpose: they tell the class `RetryConfig` from the field `retry_config`.
  const forSpelling = /[\p{Lu}_]/u.test(query.text) ? 0.5 : 0.08;
  const spelling = section.title.includes(query.text) ? forSpelling : 0;
  return fit * (1 + 0.15 * share + spelling + (section.page ? 0 : 0.2));
}

/**
 * Gives the factor by which a text is better than its words alone make it. It is better if it has them in the
 * order typed. A name that opens a line is probably defined there, in a table's row or a list of options.
 * @param {string} text
 * @param {Query} query
 */
export function phraseFactor(text, query) {
  const asksForName = isName(query.text);
  let factor = 1;
  for (const { index } of matchesIn(text, query.phrase)) {
    if (!asksForName) return IN_ORDER;
    const before = text.slice(Math.max(0, index - 20), index);
    if (/\n[^\p{L}]*$/u.test(before)) return OPENS_LINE;
    factor = IN_ORDER;
  }
  return factor;
}
