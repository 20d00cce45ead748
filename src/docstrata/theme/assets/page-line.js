// The line above a page: when it was added and last changed, and the versions to compare it with.

import { element, find, takeClick } from "./dom.js";
import { counterpartIn } from "./place.js";
import { query } from "./urls.js";
import { say } from "./words.js";

/** @import { VersionedPlace } from "./place.js" */
/** @typedef {(name: string) => Promise<void>} Compare Shows the comparison with a version, or with "" the page. */

/**
 * The release that added the page, and the one that last changed it, which opens that comparison.
 * @param {VersionedPlace} here
 * @param {Compare} compare
 */
function milestones({ version, versions, page, url, recorded }, compare) {
  const earlier = versions.shown.filter(
    (other) => other.index > version.index && recorded.includes(other.name),
  );
  const older = [version, ...earlier];
  const marks = older.map((other) => page?.copyIn(other, url)?.mark);
  const facts = [];
  // Of a page that the oldest version has, nobody knows when it was added.
  const first = marks.findLastIndex((mark) => mark !== undefined);
  if (first >= 0 && first < older.length - 1)
    facts.push(element("span", {}, say("Added in {0}", older[first].title)));
  const before = marks.findIndex((mark) => mark !== undefined && mark !== marks[0]);
  if (before > 0) {
    const changed = older[marks.slice(0, before).lastIndexOf(marks[0])];
    const href = `?${new URLSearchParams({ compare: older[before].name })}`;
    const link = element("a", { href }, say("Last changed in {0}", changed.title));
    link.addEventListener("click", (event) => {
      if (takeClick(event)) compare(older[before].name);
    });
    facts.push(link);
  }
  return facts;
}

/** @param {VersionedPlace} here */
function comparisonPicker(here) {
  const label = say("Compare with…");
  const picker = element("select", { "aria-label": label }, new Option(label, ""));
  for (const other of here.versions.shown) {
    const { state } = counterpartIn(here, other);
    if (other === here.version || state === "missing") continue;
    const text = say("Compare with {0}", other.title);
    picker.append(new Option(state === "same" ? `${text} (${say("same")})` : text, other.name));
  }
  return picker;
}

/** @param {VersionedPlace} here */
export async function mountPageLine(here) {
  const line = find(".ds-line");
  if (!line) return;
  const changes = find(".ds-line__changes", line);
  if (here.versions.all.length === 1) changes?.remove();
  else changes?.replaceChildren(say("What changed in {0}", here.version.title));

  const picker = comparisonPicker(here);
  /** @type {Promise<Compare> | undefined} */
  let comparer;
  /** @type {Compare} */
  const compare = async (name) => {
    if (!name && !comparer) return;
    comparer ??= import("./comparison.js").then((module) => module.comparerFor(here, line, picker));
    await (
      await comparer
    )(name);
  };
  picker.addEventListener("change", () => compare(picker.value));
  line.prepend(...milestones(here, compare), ...(picker.length > 1 ? [picker] : []));
  const { pathname } = location;
  addEventListener("popstate", function followUrl() {
    if (!line.isConnected) removeEventListener("popstate", followUrl);
    else if (location.pathname === pathname) compare(query("compare"));
  });
  await compare(query("compare"));
}
