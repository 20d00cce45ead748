// How alike two texts are.

/**
 * @param {string} text
 * @returns {string[]}
 */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The share of their members that two sets have in common.
 * @param {Set<string>} one
 * @param {Set<string>} other
 */
export function overlap(one, other) {
  let shared = 0;
  for (const member of one) if (other.has(member)) shared++;
  return (2 * shared) / (one.size + other.size || 1);
}

/** @param {string} text */
function letterPairs(text) {
  return new Set(wordsOf(text).flatMap((word) => [...word].map((_, at) => ` ${word}`.slice(at, at + 2))));
}

/**
 * The likeness from 0 to 1, by pairs of letters, so that a typo costs little.
 * @param {string} one
 * @param {string} other
 */
export const likeness = (one, other) => overlap(letterPairs(one), letterPairs(other));
