// The stretches in which two lists differ, by Myers' algorithm.

/** @typedef {[oldFrom: number, oldTo: number, from: number, to: number]} Stretch */

const MOST_EDITS = 2000;

/**
 * How far into the old list a path got on a diagonal. A row holds the diagonals of one number of edits.
 * @param {Int32Array} row
 * @param {number} diagonal
 */
const reach = (row, diagonal) => row[(diagonal + row.length - 1) / 2] ?? -1;

/**
 * Whether the best path onto a diagonal comes by an insertion, rather than by a deletion.
 * @param {Int32Array} row
 * @param {number} diagonal
 */
const comesByInsertion = (row, diagonal) => reach(row, diagonal - 1) < reach(row, diagonal + 1);

/**
 * Follows the path back from its end, and joins the edits that touch.
 * @param {Int32Array[]} rows
 * @param {number} diagonal
 */
function stretchesOf(rows, diagonal) {
  /** @type {Stretch[]} */
  const found = [];
  for (const row of rows.toReversed()) {
    const isInsertion = comesByInsertion(row, diagonal);
    diagonal += isInsertion ? 1 : -1;
    const oldFrom = reach(row, diagonal);
    const from = oldFrom - diagonal;
    const [oldTo, to] = isInsertion ? [oldFrom, from + 1] : [oldFrom + 1, from];
    const next = found.at(-1);
    if (next?.[0] === oldTo && next[2] === to) [next[0], next[2]] = [oldFrom, from];
    else found.push([oldFrom, oldTo, from, to]);
  }
  return found.reverse();
}

/**
 * Lists that need more than `MOST_EDITS` edits count as differing throughout.
 * @param {string[]} old
 * @param {string[]} now
 * @returns {Stretch[]}
 */
export function differences(old, now) {
  /** @type {Int32Array[]} */
  const rows = [];
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    const last = rows[edits - 1];
    const row = new Int32Array(edits + 1);
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let x = 0;
      if (last)
        x = comesByInsertion(last, diagonal) ? reach(last, diagonal + 1) : reach(last, diagonal - 1) + 1;
      while (x < old.length && x - diagonal < now.length && old[x] === now[x - diagonal]) x++;
      if (x >= old.length && x - diagonal >= now.length) return stretchesOf(rows, diagonal);
      row[(diagonal + edits) / 2] = x;
    }
    rows.push(row);
  }
  return [[0, old.length, 0, now.length]];
}
