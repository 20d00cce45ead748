// What a reader typed, and the forms in which it is put to the index.

import { fold, isUnspaced, pairsOf, partsOf, phraseOf, squash, wordsIn } from "./words.js";

/** @import { Query } from "./types.js" */
/** @import { Expression } from "./vendor/minisearch.js" */

const LONGEST_QUERY = 200;
const MOST_WORDS = 16;
/** A shorter word starts too many others in the text to be taken as a beginning there. */
const SHORTEST_PREFIX = 3;
const SHORTEST_TYPO = 4;
const SHORTEST_STEM = 5;
const LONGEST_ENDING = 3;
/** These words need not be in a result, so that a question finds what its other words find. */
const STOP_WORDS = new Set(
  "a an and are be by can do does for from how i in is it my of on or the to what when where which why with".split(
    " ",
  ),
);

/** @param {Expression[]} queries */
export const allOf = (queries) => ({ combineWith: "AND", queries });
/** @param {Expression[]} queries */
const oneOf = (queries) => ({ combineWith: "OR", queries });

/**
 * Takes a query apart.
 * @param {string} typed
 * @returns {Query}
 */
export function parseQuery(typed) {
  const text = typed.slice(0, LONGEST_QUERY).trim();
  const words = wordsIn(text).filter(fold);
  const pieces = words.flatMap(piecesOf).slice(0, MOST_WORDS);
  const telling = pieces.filter((word) => !STOP_WORDS.has(fold(word)));
  const keywords = telling.length ? telling : pieces;
  return {
    text,
    words,
    keywords,
    terms: keywords.map(fold),
    squashed: squash(text),
    phrase: phraseOf(words),
  };
}

/**
 * Unspaced text is looked up by its pairs of characters.
 * @param {string} word
 */
function piecesOf(word) {
  if (!isUnspaced(word)) return [word];
  const pairs = pairsOf(word);
  return pairs.length > 1 ? pairs.slice(0, -1) : pairs;
}

/**
 * Asks for a term, and for those that start with it.
 * @param {string} term
 */
export function startingWith(term) {
  return { queries: [term], prefix: term.length >= SHORTEST_PREFIX || isUnspaced(term) };
}

/**
 * Asks for a term with one letter wrong, missing or added, or with two neighbours swapped.
 * @param {string} term
 */
export function withTypo(term) {
  if (term.length < SHORTEST_TYPO || !/\p{L}/u.test(term)) return startingWith(term);
  const swaps = [];
  for (let at = 1; at < term.length; at++) {
    swaps.push(term.slice(0, at - 1) + term[at] + term[at - 1] + term.slice(at + 1));
  }
  return oneOf([{ ...startingWith(term), fuzzy: 1 }, ...swaps]);
}

/**
 * Asks for a term with any ending: "configured" finds "configuration".
 * @param {string} term
 */
export function withAnyEnding(term) {
  return startingWith(term.slice(0, Math.max(SHORTEST_STEM, term.length - LONGEST_ENDING)));
}

/**
 * Gives the keywords' parts, so that `clusterId` can find "the cluster's ID".
 * @param {Query} query
 */
export const partsIn = (query) => [...new Set(query.keywords.flatMap(partsOf))].slice(0, MOST_WORDS);

/**
 * Gives the query that the reader meant, given the terms that a search with typos found.
 * @param {Query} query
 * @param {string[]} found
 */
export function corrected(query, found) {
  const words = query.words.map((word) => {
    const term = fold(word);
    if (!query.terms.includes(term) || found.some((other) => other.startsWith(term))) return word;
    return found.reduce((best, other) =>
      sharedLetters(term, other) > sharedLetters(term, best) ? other : best,
    );
  });
  return parseQuery(words.join(" "));
}

/**
 * Counts the letters that two terms share at their starts and at their ends.
 * @param {string} one
 * @param {string} other
 */
function sharedLetters(one, other) {
  const shortest = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && one[start] === other[start]) start++;
  while (start + end < shortest && one.at(-1 - end) === other.at(-1 - end)) end++;
  return start + end;
}
