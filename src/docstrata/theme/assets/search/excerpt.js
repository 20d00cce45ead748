// What the list shows of a result: its title and a stretch of its text, cut at the words that were found.

import { WAY } from "./finder.js";
import { anyOf, cutAtMatches, isUnspaced, matchesIn, restOfWord } from "./words.js";

/** @import { Description, Query, Result } from "./types.js" */

const LENGTH = 170;
const LEAD_IN = 50;

/**
 * Gives the text around a position, from the start of a word to the end of one where there are spaces.
 * @param {string} text
 * @param {number} position
 */
function around(text, position) {
  const start = Math.max(0, position - LEAD_IN);
  let stretch = text.slice(start, start + 4 * LENGTH).replace(/\s+/g, " ");
  if (start) stretch = `… ${stretch.replace(/^\S{0,20} /, "")}`;
  const isCut = stretch.length > LENGTH || start + 4 * LENGTH < text.length;
  return isCut ? `${stretch.slice(0, LENGTH).replace(/ \S{0,20}$/, "")} …` : stretch.trim();
}

/**
 * Gives a result as the page shows it.
 * @param {Result} result
 * @param {Query} query
 * @returns {Description}
 */
export function describe({ section, way, terms, missing = [] }, query) {
  const { location, title, page, tags, text = "" } = section;
  const spaced = terms.filter((term) => !isUnspaced(term));
  const words = [...new Set([...query.keywords, ...query.words.filter(isUnspaced), ...spaced])];
  const pattern = anyOf(words);
  const [phrase] = matchesIn(text, query.phrase);
  const [word] = matchesIn(text, pattern);
  const isByHeading = way === WAY.heading || way === WAY.typoInHeading;
  const excerpt = around(text, isByHeading ? 0 : ((phrase ?? word)?.index ?? 0));
  const pieces = { title: cutAtMatches(title, pattern), text: cutAtMatches(excerpt, pattern) };
  return { location, page, tags, missing, words, ...pieces };
}

/**
 * Gives the letters that complete the query's last word in the title of a result.
 * @param {Result} result
 * @param {Query} query
 */
export function completion({ section }, query) {
  const [match] = matchesIn(section.title, query.phrase);
  return match ? restOfWord(section.title, match.index + match[0].length) : "";
}
