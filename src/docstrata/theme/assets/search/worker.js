// Loads and searches the indexes, away from the page's thread.
// It answers the page's latest request, and answers it again whenever more has been loaded.

import { matchElsewhere } from "./elsewhere.js";
import { completion, describe } from "./excerpt.js";
import { Finder, WAY } from "./finder.js";
import { parseQuery } from "./query.js";
import { sectionsOfAllVersions, sectionsWithText } from "./sections.js";

/** @import { Answer, Request, SearchIndex, Section, Setup } from "./types.js" */

/** The milliseconds for which indexing may keep a query waiting. */
const SLICE = 8;

let ownHeadings = new Finder();
let otherHeadings = new Finder();
/** @type {Finder | undefined} */
let ownText;
/** @type {Answer["state"]} */
let state = "loading";
/** @type {Request | undefined} */
let request;
let isAnswerDue = false;
/** @type {(value?: unknown) => void} */
let onFirstQuery;
const firstQuery = new Promise((resolve) => {
  onFirstQuery = resolve;
});

/** Lets waiting messages in. Unlike a timer, this has no least delay. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  const message = new Promise((resolve) => port1.addEventListener("message", resolve));
  port1.start();
  return message.then(() => port1.close());
}

/**
 * @param {Section[]} sections
 * @param {SearchIndex["config"]} [config]
 */
async function finderOf(sections, config) {
  const finder = new Finder(config);
  let since = performance.now();
  for (const section of sections) {
    finder.add(section);
    if (performance.now() - since > SLICE) {
      await pause();
      since = performance.now();
    }
  }
  return finder;
}

/** @param {string} url */
async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

/** @param {Setup} setup */
async function loadHeadings({ headingsUrl, folders, others }) {
  // The text has all the version's headings too, so search works without this file.
  const headings = await fetchJson(headingsUrl).catch(() => null);
  const sections = headings?.format === 1 ? sectionsOfAllVersions(headings) : [];
  const ownSections = [...folders].flatMap(([name, folder]) =>
    sections
      .filter(({ versions }) => versions?.includes(name))
      .map((section) => ({ ...section, location: folder + section.location })),
  );
  ownHeadings = await finderOf(ownSections);
  answerSoon();

  const isElsewhere = (/** @type {Section} */ { versions = [] }) =>
    !versions.some((name) => folders.has(name)) && versions.some((name) => others.includes(name));
  otherHeadings = await finderOf(sections.filter(isElsewhere));
  answerSoon();
}

/**
 * Waits for a query, as the Tab key also passes through the box.
 * @param {Setup} setup
 */
async function loadText({ textUrl }) {
  await firstQuery;
  try {
    const index = await fetchJson(textUrl);
    ownText = await finderOf(sectionsWithText(index), index.config);
    state = "complete";
  } catch (error) {
    console.error(error);
    state = "failed";
  }
  answerSoon();
}

/** Answers once the waiting messages are in, so that keys typed meanwhile cost one search. */
async function answerSoon() {
  if (!request || isAnswerDue) return;
  isAnswerDue = true;
  await pause();
  isAnswerDue = false;
  const query = parseQuery(request.text);
  const results = (ownText ?? ownHeadings).find(query, request.limit + 1);
  /** @type {Answer} */
  const answer = {
    ...request,
    state,
    results: results.slice(0, request.limit).map((result) => describe(result, query)),
    hasMore: results.length > request.limit,
    isFirstCertain: state !== "loading" || results[0]?.way === WAY.heading,
    completion: results.length ? completion(results[0], query) : "",
    elsewhere: ownText ? matchElsewhere(query, ownText, results, otherHeadings) : null,
  };
  postMessage(answer);
}

addEventListener("message", ({ data }) => {
  if (data.textUrl) {
    loadHeadings(data);
    loadText(data);
  } else {
    request = data;
    onFirstQuery();
    answerSoon();
  }
});
