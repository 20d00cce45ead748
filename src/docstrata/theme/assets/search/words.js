// How text is cut into words and terms, and how the words of a query are found in a text again.

/** The scripts that put no spaces between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[^\p{Z}\p{P}\p{S}\p{C}${UNSPACED}]`;
/** A word keeps its underscores, and an ending such as those of C++ and C#. */
const WORD = new RegExp(`[${UNSPACED}]+|(?:${LETTER}|_)+(?:[+#]+(?!${LETTER}))?`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const ENDS_IN_LETTER = new RegExp(`${LETTER}$`, "u");
const REST_OF_WORD = new RegExp(`^(?:${LETTER}|_)*`, "u");
/** Matches between the parts of snake_case, camelCase and HTTPServer. */
const BETWEEN_PARTS = /[_+#]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** A longer word is a key or a hash, whose parts nobody looks for. */
const LONGEST_NAME = 80;

/** @param {string} word */
export const isUnspaced = (word) => STARTS_UNSPACED.test(word);
/**
 * @param {string} text
 * @returns {string[]}
 */
export const wordsIn = (text) => text.match(WORD) ?? [];
/** @param {string} word */
export const partsOf = (word) => word.split(BETWEEN_PARTS).filter(Boolean);
/**
 * @param {string} text
 * @param {number} index
 */
export const restOfWord = (text, index) => text.slice(index).match(REST_OF_WORD)?.[0] ?? "";

/**
 * Turns a word into a term, which has no capitals, accents or underscores.
 * @param {string} word
 */
export function fold(word) {
  const bare = word.normalize("NFKD").replace(/[\u0300-\u036f_]/g, "");
  return bare.toLowerCase();
}

/**
 * Folds a text and drops all between its words, so that `--cluster-id` equals `clusterId()`.
 * @param {string} text
 */
export const squash = (text) => fold(wordsIn(text).join(""));

/**
 * Gives each character of unspaced text with the next one. The last character stands alone.
 * @param {string} word
 */
export function pairsOf(word) {
  const characters = [...word];
  return characters.map((character, index) => character + (characters[index + 1] ?? ""));
}

/**
 * Makes the function that gives the terms under which a text is indexed.
 * `runAsUser` is indexed as runasuser, asuser, run, as and user. The site's `separator` can cut it further.
 * @param {string} [separator]
 */
export function tokenizer(separator) {
  const ownCuts = separator && new RegExp(separator);
  const known = new Map();

  /** @param {string} word */
  function termsOf(word) {
    if (isUnspaced(word)) return pairsOf(word).map(fold);
    if (word.length > LONGEST_NAME) return [fold(word.slice(0, LONGEST_NAME))];
    const pieces = ownCuts ? word.split(ownCuts).filter(Boolean) : [word];
    const parts = pieces.flatMap(partsOf).map(fold);
    const endings = parts.map((_, index) => parts.slice(index).join(""));
    return [...new Set([fold(word), ...endings, ...parts])].filter(Boolean);
  }

  return (/** @type {string} */ text) => {
    const terms = [];
    for (const word of wordsIn(text)) {
      if (!known.has(word)) known.set(word, termsOf(word));
      for (const term of known.get(word)) terms.push(term);
    }
    return terms;
  };
}

/**
 * Gives the source of a regular expression for a word, with or without underscores between its letters.
 * @param {string} word
 */
function patternOf(word) {
  const letters = [...word.replaceAll("_", "")];
  return letters.map((letter) => (letter === "+" ? "\\+" : letter)).join("_?");
}

/**
 * Makes a regular expression for these words in this order, with only spaces or punctuation between them.
 * @param {string[]} words
 */
export const phraseOf = (words) => new RegExp(words.map(patternOf).join("[^\\p{L}\\p{N}]{0,20}"), "giu");

/**
 * Makes a regular expression for any one of these words.
 * @param {string[]} words
 */
export function anyOf(words) {
  const patterns = words.map(patternOf).filter(Boolean);
  return new RegExp(patterns.sort((a, b) => b.length - a.length).join("|") || "(?!)", "giu");
}

/**
 * Yields the matches that start a word or a part of one: `id` in "clusterId", but not in "valid".
 * @param {string} text
 * @param {RegExp} pattern
 */
export function* matchesIn(text, pattern) {
  for (const match of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, match.index - 2), match.index);
    const startsPart = /^\p{Lu}/u.test(match[0]) || isUnspaced(match[0]);
    if (startsPart || !ENDS_IN_LETTER.test(before)) yield match;
  }
}

/**
 * Cuts a text into pieces, of which every second one matches the pattern.
 * @param {string} text
 * @param {RegExp} pattern
 */
export function cutAtMatches(text, pattern) {
  const pieces = [];
  let end = 0;
  for (const match of matchesIn(text, pattern)) {
    pieces.push(text.slice(end, match.index), match[0]);
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)];
}
