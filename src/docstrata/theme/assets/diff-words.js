// Marks in a newer block of text the words that differ from an older one.

import { differences } from "./differences.js";
import { element } from "./dom.js";

/** @import { Stretch } from "./differences.js" */

/**
 * @typedef {object} Content An element's text, in which each image is one character.
 * @property {string} text
 * @property {{node: Text | HTMLImageElement, start: number}[]} leaves The nodes that the text comes from.
 * @property {Map<number, HTMLImageElement>} images By their offset in the text.
 *
 * @typedef {{key: string, start: number, end: number}} Token
 */

// A number such as 1.10 is one token. Scripts that are written without spaces are compared by the character.
export const TOKEN =
  /v?\d+(?:\.\d+)+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_])+|[^\S\n]+|[^]/gu;
const LINE = /[^\n]*\n|[^\n]+/g;
const IMAGE = "\ufffc";

/** @param {Node} parent */
export function contentOf(parent) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  /** @type {Content} */
  const content = { text: "", leaves: [], images: new Map() };
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const start = content.text.length;
    if (node instanceof HTMLImageElement) {
      content.images.set(start, node);
      content.leaves.push({ node, start });
      content.text += IMAGE;
    } else if (node instanceof Text && node.data) {
      content.leaves.push({ node, start });
      content.text += node.data;
    }
  }
  return content;
}

/** @param {HTMLImageElement} image */
export const imageName = (image) => image.getAttribute("src")?.split("/").pop() ?? "";

/**
 * @param {Content} content
 * @param {RegExp} pattern
 * @returns {Token[]}
 */
function tokensOf({ text, images }, pattern, from = 0, to = text.length) {
  return [...text.slice(from, to).matchAll(pattern)].map((match) => {
    const start = from + match.index;
    const image = match[0] === IMAGE && images.get(start);
    return { key: image ? imageName(image) : match[0], start, end: start + match[0].length };
  });
}

/**
 * The offsets in the text of some tokens. An empty list of tokens stands at `origin`.
 * @param {Token[]} tokens
 * @param {number} from
 * @param {number} to
 * @param {number} origin
 * @returns {[number, number]}
 */
function offsets(tokens, from, to, origin) {
  const start = tokens[from]?.start ?? tokens.at(-1)?.end ?? origin;
  return [start, to > from ? tokens[to - 1].end : start];
}

/**
 * Where two lists of tokens differ, as offsets in their texts.
 * @param {Token[]} old
 * @param {Token[]} now
 * @returns {Stretch[]}
 */
function editsBetween(old, now, oldOrigin = 0, origin = 0) {
  const [oldKeys, keys] = [old, now].map((tokens) => tokens.map((token) => token.key));
  return differences(oldKeys, keys).map(([oldFrom, oldTo, from, to]) => [
    ...offsets(old, oldFrom, oldTo, oldOrigin),
    ...offsets(now, from, to, origin),
  ]);
}

/**
 * @param {Content} old
 * @param {Content} now
 */
function editsInProse(old, now) {
  const [oldWords, words] = [old, now].map((content) =>
    tokensOf(content, TOKEN).filter(({ key }) => key.trim()),
  );
  return editsBetween(oldWords, words);
}

/**
 * Compares lines first, so that a new line is not pieced together from the brackets of its neighbours.
 * @param {Content} old
 * @param {Content} now
 */
function editsInCode(old, now) {
  /** @param {Stretch} stretch */
  const sizeOf = ([oldFrom, oldTo, from, to]) => oldTo - oldFrom + to - from;
  return editsBetween(tokensOf(old, LINE), tokensOf(now, LINE)).flatMap((lines) => {
    const [oldFrom, oldTo, from, to] = lines;
    const words = editsBetween(
      tokensOf(old, TOKEN, oldFrom, oldTo),
      tokensOf(now, TOKEN, from, to),
      oldFrom,
      from,
    );
    const changed = words.reduce((sum, edit) => sum + sizeOf(edit), 0);
    return changed > 0.6 * sizeOf(lines) ? [lines] : words;
  });
}

/**
 * @param {ChildNode} node
 * @param {"ins" | "del"} tag
 */
export function wrap(node, tag) {
  const mark = element(tag, {});
  node.replaceWith(mark);
  mark.append(node);
  return mark;
}

/**
 * Marks the part of a leaf between two offsets as inserted, and puts `removed` where that part starts.
 * @param {Content["leaves"][number]} leaf
 * @param {number} from
 * @param {number} to
 * @param {Node[]} removed
 */
function markLeaf({ node, start }, from, to, removed) {
  const length = node instanceof Text ? node.length : 1;
  const [first, last] = [from, to].map((offset) => Math.min(Math.max(offset - start, 0), length));
  if (node instanceof Text) {
    if (first < last) node.splitText(last);
    const rest = node.splitText(first);
    if (first < last) wrap(rest, "ins");
    node.after(...removed);
  } else if (first) {
    node.after(...removed);
  } else {
    (last ? wrap(node, "ins") : node).before(...removed);
  }
}

/**
 * @param {Element} oldBlock
 * @param {Element} newBlock
 */
export function markWords(oldBlock, newBlock) {
  if (!contentOf(newBlock).text) newBlock.append(" ");
  const [old, now] = [oldBlock, newBlock].map(contentOf);
  const isCode = newBlock.matches("pre");
  const edits = isCode ? editsInCode(old, now) : editsInProse(old, now);
  let at = now.leaves.length - 1;
  // The edits are made from the end, as cutting a text node leaves its start in place.
  for (const [oldFrom, oldTo, from, to] of edits.reverse()) {
    const tokens = tokensOf(old, /[^\ufffc]+|\ufffc/g, oldFrom, oldTo);
    const pieces = tokens.map(({ key, start }) => old.images.get(start) ?? key);
    const removed = pieces.length ? [element("del", { class: !isCode && "ds-words" }, pieces)] : [];
    for (; now.leaves[at].start > from; at--) markLeaf(now.leaves[at], from, to, []);
    markLeaf(now.leaves[at], from, to, removed);
  }
}
