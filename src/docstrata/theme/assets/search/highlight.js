// Marks the words by which the reader found this page, for Material's feature `search.highlight`.

import { ARTICLE, element, find } from "../dom.js";
import { anyOf, cutAtMatches, wordsIn } from "./words.js";

const MOST_WORDS = 50;

/** @param {string} words */
export function highlight(words) {
  const article = find(ARTICLE);
  if (!article) return;
  const pattern = anyOf(wordsIn(words).slice(0, MOST_WORDS));
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) {
    const pieces = cutAtMatches(text.data, pattern);
    if (
      pieces.length === 1 ||
      text.parentElement?.closest("script, style, svg, textarea, .mermaid, .arithmatex")
    )
      continue;
    const mark = (/** @type {string} */ piece) => element("mark", { "data-md-highlight": "" }, piece);
    text.replaceWith(...pieces.map((piece, index) => (index % 2 ? mark(piece) : piece)));
  }
}
