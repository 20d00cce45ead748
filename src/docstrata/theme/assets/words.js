// The theme's words in the site's language. Each is known by its English text, as in theme/words.py.

import { find } from "./dom.js";

/** @type {Record<string, string>} */
const translations = JSON.parse(find("#ds-words")?.textContent ?? "{}");

/**
 * The translation as children of an element, with the values in the places of {0} and {1}.
 * @param {string} english
 * @param {...(string | Node)} values
 */
export function phrase(english, ...values) {
  const pieces = (translations[english] ?? english).split(/\{(\d)\}/);
  return pieces.map((piece, index) => (index % 2 ? values[Number(piece)] : piece));
}

/**
 * The translation as text.
 * @param {string} english
 * @param {...string} values
 */
export const say = (english, ...values) => phrase(english, ...values).join("");
