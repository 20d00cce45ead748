// What an upgrade removes, changes and adds, from `_history/upgrade.json`.
// history/sections/upgrade.py works out the same for `docstrata diff`.

/**
 * @typedef {object} UpgradeFile
 * @property {string[]} versions Oldest first.
 * @property {number[][]} pages For each version, its copies in the order of its sidebar.
 * @property {([life: number] | [life: number, url: string, title: string, mark: number, parts: number[]])[]} copies
 * @property {[number, number | null, string, string, string, number | null][]} parts
 * @property {Record<number, [source: number | null, heir: number | null]>} kin
 * @property {{title: string, facts: [kind: string, text: string, versions: number[]][]}[]} machines
 *
 * @typedef {object} Part A section or an entry, in one version.
 * @property {number} life The same in every version.
 * @property {number | null} owner The life of the section that it belongs to.
 * @property {string} anchor
 * @property {string} title
 * @property {string} context The title of its owner, where its own tells too little.
 * @property {number | null} mark Equal for equal content. An entry has none.
 * @property {Copy} copy
 *
 * @typedef {{life: number, url: string, title: string, mark: number, parts: Part[]}} Copy
 * @typedef {{copy: Copy, isWhole: boolean, parts: Part[]}} PageChanges
 * @typedef {{copies: Copy[], parts: Map<number, Part>}} Side
 * @typedef {ReturnType<typeof upgradeBetween>} Upgrade
 */

const [SOURCE, HEIR] = [0, 1];

/**
 * The pages of two versions, without those that either has unlisted.
 * @param {UpgradeFile} file
 * @param {string[]} names
 * @returns {Side[]}
 */
function sidesOf(file, names) {
  const rows = names.map((name) =>
    file.pages[file.versions.indexOf(name)].map((number) => file.copies[number]),
  );
  const unlisted = new Set(rows.flat().flatMap((row) => (row.length === 1 ? row : [])));
  return rows.map((own) => {
    const copies = own.flatMap((row) => {
      if (row.length === 1 || unlisted.has(row[0])) return [];
      /** @type {Copy} */
      const copy = { life: row[0], url: row[1], title: row[2], mark: row[3], parts: [] };
      copy.parts = row[4].map((number) => {
        const [life, owner, anchor, title, context, mark] = file.parts[number];
        return { life, owner, anchor, title, context, mark, copy };
      });
      return [copy];
    });
    return { copies, parts: new Map(copies.flatMap((copy) => copy.parts.map((part) => [part.life, part]))) };
  });
}

/**
 * The part of the other side that is this life, or that it leads to through splits or merges.
 * @param {UpgradeFile} file
 * @param {number | null} life
 * @param {Side} other
 * @param {number} direction
 */
function follow(file, life, other, direction) {
  while (life !== null && !other.parts.has(life)) life = file.kin[life]?.[direction] ?? null;
  return life === null ? undefined : other.parts.get(life);
}

/**
 * What the other side lacks, but not what belongs to something that it lacks.
 * @param {UpgradeFile} file
 * @param {Side} own
 * @param {Side} other
 * @param {number} direction
 * @returns {PageChanges[]}
 */
function lacking(file, own, other, direction) {
  const pages = own.copies.map((copy) => {
    const gone = copy.parts.filter(({ life }) => !follow(file, life, other, direction));
    const lives = new Set(gone.map(({ life }) => life));
    const isWhole = lives.has(copy.life);
    return { copy, isWhole, parts: isWhole ? [] : gone.filter(({ owner }) => !lives.has(owner ?? -1)) };
  });
  return pages.filter(({ isWhole, parts }) => isWhole || parts.length);
}

/**
 * @param {UpgradeFile} file
 * @param {string[]} names
 */
function machineChanges(file, names) {
  const [old, now] = names.map((name) => file.versions.indexOf(name));
  const machines = file.machines.map(({ title, facts }) => ({
    title,
    removed: facts.filter(([, , at]) => at.includes(old) && !at.includes(now)),
    added: facts.filter(([, , at]) => at.includes(now) && !at.includes(old)),
  }));
  return machines.filter(({ removed, added }) => removed.length || added.length);
}

/**
 * @param {UpgradeFile} file
 * @param {string} oldName The earlier version.
 * @param {string} newName
 */
export function upgradeBetween(file, oldName, newName) {
  const [before, after] = sidesOf(file, [oldName, newName]);
  const removed = lacking(file, before, after, HEIR);
  const added = lacking(file, after, before, SOURCE);
  const listed = new Set([...removed, ...added].map(({ copy }) => copy.life));
  /** @param {Part} part */
  const originOf = (part) => follow(file, part.life, before, SOURCE);
  /** @type {PageChanges[]} */
  const changed = [];
  for (const copy of after.copies) {
    const parts = copy.parts.filter((part) => {
      const old = part.mark === null ? undefined : originOf(part);
      return old && (old.life !== part.life || old.mark !== part.mark || old.copy.life !== copy.life);
    });
    // A page can differ in nothing but the order or the levels of its sections.
    const differs = (before.parts.get(copy.life)?.copy ?? copy).mark !== copy.mark;
    if (parts.length || (differs && !listed.has(copy.life))) changed.push({ copy, isWhole: false, parts });
  }
  return {
    before,
    after,
    removed,
    changed,
    added,
    originOf,
    machines: machineChanges(file, [oldName, newName]),
  };
}
