// The line that says which other versions have what the reader looks for.

import { element } from "../dom.js";
import { urlIn } from "../versions.js";
import { say } from "../words.js";

/** @import { Version } from "../versions.js" */
/** @import { Elsewhere } from "./types.js" */

/**
 * Names some of the versions in few words, such as "1.4 and earlier" or "2.0, 1.1 to 1.3".
 * @param {Version[]} having
 * @param {Version[]} all The newest first.
 */
function inWords(having, all) {
  /** @type {Version[][]} */
  const runs = [];
  all.forEach((version, index) => {
    if (!having.includes(version)) return;
    if (having.includes(all[index - 1])) runs[runs.length - 1].push(version);
    else runs.push([version]);
  });
  const names = runs.map((run) => {
    const [newest, oldest] = [run[0], run[run.length - 1]];
    if (newest === oldest) return newest.title;
    if (oldest === all.at(-1)) return say("{0} and earlier", newest.title);
    if (newest === all[0]) return say("{0} and later", oldest.title);
    return say("{0} to {1}", oldest.title, newest.title);
  });
  return names.join(", ");
}

/**
 * Makes the line, as a link to the newest release that has the subject.
 * @param {Elsewhere} elsewhere
 * @param {Version[]} versions Those that readers can choose, the newest first.
 */
export function elsewhereLine({ subject, places, isMentioned }, versions) {
  const having = versions.filter(({ name }) => places.has(name));
  const best = having.find((version) => !version.unreleased) ?? having[0];
  const href = new URL(places.get(best.name) ?? "", urlIn(best)).href;
  const where = inWords(having, versions);
  const text = isMentioned
    ? say("“{0}” has a section of its own in {1}", subject, where)
    : say("“{0}” is in {1}", subject, where);
  return element("a", { class: "ds-elsewhere", href }, text);
}
