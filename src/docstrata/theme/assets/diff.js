// Marks in a newer article what differs from an older one: blocks are paired first, then their words.

import { contentOf, imageName, markWords, TOKEN, wrap } from "./diff-words.js";
import { differences } from "./differences.js";
import { element, find, findAll } from "./dom.js";
import { overlap } from "./likeness.js";

/** @typedef {{node: Element, kind: string, text: string, key: string}} Block Equal blocks have equal keys. */

const MOST_PAIRS = 120;
export const BLOCK =
  "p,h1,h2,h3,h4,h5,h6,pre,div,ul,ol,li,dl,dt,dd,table,thead,tbody,tfoot,tr,td,th,caption,blockquote," +
  "details,summary,figure,figcaption,section,aside,hr,center";
const HOLDS_WORDS = "p,h1,h2,h3,h4,h5,h6,pre,summary,dt,.ds-run";

/**
 * Marks a block that only one side has.
 * @param {Element} block
 * @param {"ins" | "del"} tag
 */
function markWhole(block, tag) {
  block.classList.add(tag === "ins" ? "ds-added" : "ds-removed");
  for (const { node } of contentOf(block).leaves) {
    if (!(node instanceof Text) || node.data.trim()) wrap(node, tag);
  }
  if (tag === "del") for (const part of [block, ...findAll("[id]", block)]) part.removeAttribute("id");
  return block;
}

/**
 * Gathers the loose text between an element's blocks into blocks of its own.
 * @param {Element} parent
 */
function wrapLooseText(parent) {
  /** @type {Element | null} */
  let run = null;
  // The loop moves nodes, so it runs over a copy of the live list.
  for (const node of Array.from(parent.childNodes)) {
    if (node instanceof Element && node.matches(BLOCK)) {
      run = null;
    } else if (run || node instanceof Element || (node instanceof Text && node.data.trim())) {
      run ??= parent.insertBefore(element("span", { class: "ds-run" }), node);
      run.append(node);
    }
  }
}

/**
 * @param {Element} parent
 * @returns {Block[]}
 */
function blocksOf(parent) {
  wrapLooseText(parent);
  return [...parent.children].map((node) => {
    const tag = node.matches("p, .ds-run") ? "P" : node.tagName.replace(/\d/, "");
    const kind = tag + (node.getAttribute("data-section") ?? "");
    const content = contentOf(node);
    const text = content.text + [...content.images.values()].map(imageName);
    const keepsSpaces = node.matches("pre") || find("pre", node);
    return { node, kind, text, key: kind + (keepsSpaces ? text : text.replace(/\s+/g, " ").trim()) };
  });
}

/** @param {Block} block */
function wordsIn({ text }) {
  const tokens = text.toLowerCase().match(TOKEN) ?? [];
  return new Set(tokens.filter((token) => /[\p{L}\p{N}]/u.test(token)));
}

/**
 * The blocks of two lists in reading order, with those that are alike side by side.
 * @param {Block[]} olds
 * @param {Block[]} news
 * @returns {{before?: Block, after?: Block}[]}
 */
function pairBlocks(olds, news) {
  if (olds.length > MOST_PAIRS || news.length > MOST_PAIRS) {
    const [a, b] = [olds.length >> 1, news.length >> 1];
    return [...pairBlocks(olds.slice(0, a), news.slice(0, b)), ...pairBlocks(olds.slice(a), news.slice(b))];
  }
  const bonus = olds.length === 1 && news.length === 1 ? 1 : 0;
  const [oldWords, newWords] = [olds, news].map((blocks) => blocks.map(wordsIn));
  // best[i][j] is the highest sum of likenesses that the blocks from i and j on can reach.
  const best = Array.from({ length: olds.length + 1 }, () => new Float64Array(news.length + 1));
  for (let i = olds.length - 1; i >= 0; i--) {
    for (let j = news.length - 1; j >= 0; j--) {
      const score = olds[i].kind === news[j].kind ? overlap(oldWords[i], newWords[j]) + bonus : 0;
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], score > 0.3 ? score + best[i + 1][j + 1] : 0);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < olds.length || j < news.length;) {
    if (best[i + 1]?.[j] === best[i][j]) pairs.push({ before: olds[i++] });
    else if (best[i][j + 1] === best[i][j]) pairs.push({ after: news[j++] });
    else pairs.push({ before: olds[i++], after: news[j++] });
  }
  return pairs;
}

/**
 * Adds `ins` and `del` elements to `now`. What was removed is moved over from `old`.
 * Blocks are paired only if they agree in `data-section`.
 * @param {Element} old
 * @param {Element} now
 */
export function markDifferences(old, now) {
  if (now.matches(HOLDS_WORDS)) {
    markWords(old, now);
    return;
  }
  const [olds, news] = [old, now].map(blocksOf);
  if (now.matches("tr") && olds.length === news.length) {
    olds.forEach((cell, index) => markDifferences(cell.node, news[index].node));
    return;
  }
  const [oldKeys, newKeys] = [olds, news].map((blocks) => blocks.map(({ key }) => key));
  for (const [oldFrom, oldTo, from, to] of differences(oldKeys, newKeys)) {
    let next = from;
    for (const { before, after } of pairBlocks(olds.slice(oldFrom, oldTo), news.slice(from, to))) {
      if (before && after) markDifferences(before.node, after.node);
      else if (after) markWhole(after.node, "ins");
      else if (before) now.insertBefore(markWhole(before.node, "del"), news[next]?.node ?? null);
      if (after) next++;
    }
  }
}
