// Decides whether the best match for a query is a section that only other versions have.

import { WAY } from "./finder.js";
import { FIT } from "./ranking.js";
import { matchesIn, restOfWord, squash } from "./words.js";

/** @import { Elsewhere, Query, Result } from "./types.js" */
/** @import { Finder } from "./finder.js" */

const MOST_CANDIDATES = 100;

/** @param {Result} result */
const hasPhrase = ({ way, fit = 0 }) => way === WAY.heading && fit > FIT.scattered;

/**
 * A heading elsewhere must be clearly better, or the reader would conclude that their version lacks the thing.
 * @param {Result} best
 * @param {Result[]} ownResults
 */
function isBetter(best, ownResults) {
  const ownWay = ownResults[0]?.way ?? Infinity;
  if (hasPhrase(best)) return !ownResults.some(hasPhrase);
  if (best.way === WAY.heading) return ownWay > WAY.text;
  return best.way === WAY.typoInHeading && ownWay > WAY.typoInText;
}

/**
 * Gives the words of a heading that the reader typed, with the last one whole, or else the whole heading.
 * @param {string} title
 * @param {Query} query
 */
function subjectOf(title, query) {
  const [match] = matchesIn(title, query.phrase);
  return match ? match[0] + restOfWord(title, match.index + match[0].length) : title;
}

/**
 * Gives what only other versions have for a query, if that is the best match.
 * `own` has the reader's version with its text, and `others` the headings that it lacks.
 * @param {Query} query
 * @param {Finder} own
 * @param {Result[]} ownResults
 * @param {Finder} others
 * @returns {Elsewhere | null}
 */
export function matchElsewhere(query, own, ownResults, others) {
  const results = others.find(query, MOST_CANDIDATES);
  const best = results.find(hasPhrase) ?? results[0];
  if (!best || !isBetter(best, ownResults)) return null;
  const subject = subjectOf(best.section.title, query);
  const places = new Map();
  for (const { section } of results) {
    if (!squash(section.title).includes(squash(subject))) continue;
    for (const name of section.versions ?? []) if (!places.has(name)) places.set(name, section.location);
  }
  return { subject, places, isMentioned: own.mentions(query) };
}
