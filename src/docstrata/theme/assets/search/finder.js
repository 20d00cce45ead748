// An index of sections. It looks for a query in ever looser ways, until it has enough results.

import { allOf, corrected, partsIn, startingWith, withAnyEnding, withTypo } from "./query.js";
import { dottedAnchor, fitOf, headingScore, namesOf, phraseFactor } from "./ranking.js";
import MiniSearch from "./vendor/minisearch.js";
import { fold, matchesIn, tokenizer } from "./words.js";

/** @import { Match, Names, Query, Result, SearchIndex, Section } from "./types.js" */
/** @import { Expression, Hit } from "./vendor/minisearch.js" */
/** @typedef {{id: number, section: Section, hits: Hit[], score: number}} Candidate */

/** The ways in which a section can match, the best first. All results of one way come before those of the next. */
export const WAY = { heading: 0, text: 1, typoInHeading: 2, typoInText: 3, otherEnding: 4, someWords: 5 };
/** With this many results, the reader is spared the guesses. */
const ENOUGH = 3;
/** This many of the texts that the library ranks best are read for the order of their words. */
const MOST_READ = 150;
/** A word that this many sections have is spelt right. */
const COMMON = 10;
const MOST_REMEMBERED = 40;
const WEIGHTS = { heading: 4, page: 2, text: 1 };

/**
 * @param {Pick<Match, "score" | "section">} a
 * @param {Pick<Match, "score" | "section">} b
 */
const byScore = (a, b) => b.score - a.score || (a.section.location < b.section.location ? -1 : 1);

/**
 * @param {Candidate} a
 * @param {Candidate} b
 */
const byWordsAndScore = (a, b) => b.hits.length - a.hits.length || byScore(a, b);

/**
 * The title of a section's page can supply some of the words, but not all.
 * @param {Hit} hit
 */
const isOnlyInPageTitle = ({ match }) =>
  Object.values(match)
    .flat()
    .every((field) => field === "page");

export class Finder {
  /** @type {Section[]} */
  #sections = [];
  /** @type {Names[]} */
  #names = [];
  /** @type {Map<string, Map<number, Hit>>} */
  #remembered = new Map();
  #index;
  #stems;

  /**
   * @param {SearchIndex["config"]} config
   */
  constructor(config = {}) {
    this.#stems = config.pipeline?.includes("stemmer");
    this.#index = new MiniSearch({
      fields: Object.keys(WEIGHTS),
      tokenize: tokenizer(config.separator),
      processTerm: (term) => term,
      searchOptions: { tokenize: (term) => [term], boost: WEIGHTS },
    });
  }

  /** @param {Section} section */
  add(section) {
    const names = namesOf(section);
    const heading = [section.title, dottedAnchor(section), section.tags, ...names.endings].join(" ");
    this.#index.add({ id: this.#sections.length, heading, page: section.page, text: section.text });
    this.#sections.push(section);
    this.#names.push(names);
  }

  /**
   * Gives at most `limit` results, the best first.
   * @param {Query} query
   * @param {number} limit
   * @returns {Result[]}
   */
  find(query, limit) {
    /** Only a rare word is taken for a mistake. */
    const loosely = (/** @type {(term: string) => Expression} */ form) =>
      query.terms.map((term) => (this.#having(startingWith(term)).size < COMMON ? form : startingWith)(term));
    const endings = () => (this.#stems ? query.terms.map(withAnyEnding) : loosely(withAnyEnding));
    const parts = partsIn(query);
    /** @type {[way: number, enough: number, look: () => Match[]][]} */
    const ways = [
      [WAY.heading, limit, () => this.#inHeadings(query, { ...allOf(query.terms), prefix: true })],
      [WAY.text, limit, () => this.#inTexts(query, query.terms.map(startingWith))],
      [WAY.typoInHeading, ENOUGH, () => this.#inHeadings(query, allOf(loosely(withTypo)), corrected)],
      [WAY.typoInText, ENOUGH, () => this.#inTexts(query, loosely(withTypo))],
      [WAY.otherEnding, this.#stems ? limit : ENOUGH, () => this.#inTexts(query, endings())],
      [WAY.someWords, ENOUGH, () => this.#inTexts(query, parts.map(fold).map(startingWith), parts)],
    ];
    const results = new Map();
    for (const [way, enough, look] of ways) {
      if (results.size >= enough || !query.terms.length) continue;
      for (const result of look()) {
        if (results.size === limit) break;
        if (!results.has(result.section)) results.set(result.section, { ...result, way });
      }
    }
    return [...results.values()];
  }

  /**
   * Tells whether some text has the words of a query in their order.
   * @param {Query} query
   */
  mentions(query) {
    const lists = query.terms.map((term) => this.#having(startingWith(term)));
    // The last word may be too short to be looked up as a beginning.
    const certain = lists.length > 1 ? lists.slice(0, -1) : lists;
    const ids = [...certain[0].keys()].filter((id) => certain.every((list) => list.has(id)));
    return ids.some((id) => !matchesIn(this.#sections[id].text ?? "", query.phrase).next().done);
  }

  /**
   * @param {Query} typed
   * @param {Expression} request
   * @param {typeof corrected} [correct]
   */
  #inHeadings(typed, request, correct) {
    const hits = this.#index.search(request, { fields: ["heading"] });
    const results = (correct ? hits.slice(0, MOST_READ) : hits).map(({ id, terms }) => {
      const [section, names] = [this.#sections[id], this.#names[id]];
      const query = correct ? correct(typed, terms) : typed;
      const fit = fitOf(names, query, terms);
      return { section, terms, fit, score: headingScore(section, names, query, fit) * (section.boost ?? 1) };
    });
    return results.sort(byScore);
  }

  /**
   * Gives the sections that have one word, in any field. A reader who types on asks for the same words again.
   * @param {Expression} word
   * @returns {Map<number, Hit>}
   */
  #having(word) {
    const key = JSON.stringify(word);
    const hits = this.#remembered.get(key) ?? new Map(this.#index.search(word).map((hit) => [hit.id, hit]));
    this.#remembered.delete(key);
    this.#remembered.set(key, hits);
    const [oldest] = this.#remembered.keys();
    if (this.#remembered.size > MOST_REMEMBERED) this.#remembered.delete(oldest);
    return hits;
  }

  /**
   * Ranks the sections that have all the words, or with `names` for the words, those that have any.
   * @param {Query} query
   * @param {Expression[]} words
   * @param {string[]} [names]
   * @returns {Match[]}
   */
  #inTexts(query, words, names) {
    const lists = words.map((word) => this.#having(word));
    const shortest = lists.reduce((one, other) => (other.size < one.size ? other : one));
    const ids = names ? new Set(lists.flatMap((list) => [...list.keys()])) : shortest.keys();
    const candidates = [];
    for (const id of ids) {
      const hits = lists.map((list) => list.get(id)).filter((hit) => hit !== undefined);
      if (hits.length < lists.length && !names) continue;
      const section = this.#sections[id];
      const score = hits.reduce((sum, hit) => sum + hit.score, 0) * (section.boost ?? 1);
      candidates.push({ id, section, hits, score });
    }
    const best = candidates
      .sort(byWordsAndScore)
      .slice(0, MOST_READ)
      .filter(({ hits }) => !hits.every(isOnlyInPageTitle));
    for (const each of best) each.score *= phraseFactor(each.section.text ?? "", query);
    return best.sort(byWordsAndScore).map(({ id, section, hits, score }) => ({
      section,
      score,
      terms: hits.flatMap((hit) => hit.terms),
      missing: names?.filter((_, index) => !lists[index].has(id)),
    }));
  }
}
