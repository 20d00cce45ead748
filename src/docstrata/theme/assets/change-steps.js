// Stepping from change to change in a comparison.

import { BLOCK } from "./diff.js";
import { find, findAll, topOf } from "./dom.js";

/** @typedef {{block: Element, mark: Element}} Change The block is outlined, and the mark is brought into view. */

const WHOLE = ".ds-added, .ds-removed";

/**
 * The changes in a comparison that is on screen. Whole blocks in a row are one change, and marks far apart
 * in one long block are several.
 * @param {Element} body
 */
export function changesIn(body) {
  /** @type {Change[]} */
  const changes = [];
  for (const mark of findAll("ins, del", body)) {
    const whole = mark.closest(WHOLE);
    if (whole?.previousElementSibling?.matches(WHOLE) && changes.length) continue;
    if (!mark.getClientRects().length) continue;
    const block = whole ?? mark.closest("tr") ?? mark.closest(BLOCK) ?? mark;
    const last = changes.at(-1);
    const continuesLast =
      last?.block === block && (whole || topOf(mark) - topOf(last.mark) < innerHeight / 2);
    if (!continuesLast) changes.push({ block, mark });
  }
  return changes;
}

/**
 * Makes the function that goes to the next (1) or previous (-1) change from where the reader is.
 * @param {Change[]} changes
 * @param {Element} bar What is behind or above it is out of view.
 */
export function stepperFor(changes, bar) {
  let current = -1;
  /** @param {1 | -1} direction */
  return (direction) => {
    const edge = bar.getBoundingClientRect().bottom;
    const tops = changes.map(({ mark }) => topOf(mark));
    if (tops[current] >= edge && tops[current] < innerHeight) {
      current += direction;
    } else {
      const above = tops.filter((top) => top < edge).length;
      current = direction > 0 ? above : above - 1;
    }
    current = (current + changes.length) % changes.length;
    const { block, mark } = changes[current];
    find(".ds-current")?.classList.remove("ds-current");
    block.classList.add("ds-current");
    // The first call scrolls a wide table or code block sideways. The second puts a long mark's start in view.
    mark.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    scrollBy({ top: topOf(mark) - Math.max(innerHeight / 3, edge), behavior: "instant" });
  };
}
