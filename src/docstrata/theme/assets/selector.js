// The version selector.

import { element, find } from "./dom.js";
import { counterpartIn } from "./place.js";
import { switchLink } from "./switching.js";
import { say } from "./words.js";

/** @import { Place } from "./place.js" */
/** @import { Version } from "./versions.js" */
/** @typedef {{version: Version, link: HTMLAnchorElement}} Row */

const FILTER_FROM = 12;
const STATES = { same: "same", differs: "differs", missing: "not in this version", unknown: "" };
const GROUPS = {
  unreleased: "Unreleased",
  supported: "Supported",
  "": "Other releases",
  ended: "End of life",
};

/**
 * @param {Place} here
 * @param {Version} version
 * @returns {Row}
 */
function rowOf(here, version) {
  const isOwn = version === here.version;
  const state = isOwn ? "unknown" : counterpartIn(here, version).state;
  const tag = version.isLatest ? say("latest") : version.unreleased ? say("unreleased") : version.aliases[0];
  const link = switchLink(
    here,
    version,
    { class: "ds-row", "aria-current": isOwn && "true", "data-state": state },
    element("span", { class: "ds-row__title" }, version.title),
    tag && element("span", { class: "ds-tag" }, tag),
    STATES[state] && element("span", { class: "ds-row__state" }, say(STATES[state])),
  );
  return { version, link };
}

/** @param {Version} version */
const groupOf = (version) =>
  version.unreleased ? "unreleased" : version.support || (version.isLatest ? "supported" : "");

/**
 * The rows, under a label for each status if any version has one.
 * @param {Row[]} rows
 */
function grouped(rows) {
  if (!rows.some(({ version }) => version.support)) return rows.map(({ link }) => link);
  return Object.entries(GROUPS).map(([group, name]) => {
    const links = rows.filter(({ version }) => groupOf(version) === group).map(({ link }) => link);
    const label = element("div", { class: "ds-group__label", "aria-hidden": "true" }, say(name));
    return (
      links.length > 0 &&
      element("div", { class: "ds-group", role: "group", "aria-label": say(name) }, label, links)
    );
  });
}

/**
 * Makes the box that narrows the rows, and the line that says when none is left.
 * @param {Row[]} rows
 */
function filterFor(rows) {
  const label = say("Find a version");
  const box = element("input", { type: "search", placeholder: label, "aria-label": label });
  const status = element("p", { class: "ds-versions__none", role: "status" });
  /** @param {Row} row */
  const namesOf = ({ version }) =>
    [version.title, version.name, ...version.aliases].map((name) => name.toLowerCase());
  const wanted = () => box.value.trim().toLowerCase();
  box.addEventListener("input", () => {
    for (const row of rows) row.link.hidden = !namesOf(row).some((name) => name.includes(wanted()));
    status.textContent = rows.every(({ link }) => link.hidden) ? say("No version matches.") : "";
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !wanted()) return;
    // "1.1" means that version, although 1.10 is listed above it.
    const best = rows.find((row) => namesOf(row).includes(wanted())) ?? rows.find(({ link }) => !link.hidden);
    best?.link.click();
  });
  return [box, status];
}

/** @param {Place} here */
export function mountSelector(here) {
  const menu = /** @type {HTMLDetailsElement | null} */ (find(".ds-versions"));
  const { all, latest } = here.versions;
  if (!menu || !all.length) return;
  const current = here.version ?? latest;
  if (current) find("summary span", menu)?.replaceChildren(current.title);
  const rows = all.filter((each) => !each.hidden || each === here.version).map((each) => rowOf(here, each));
  const list = element("div", { class: "ds-versions__list" }, grouped(rows));
  find(".ds-panel", menu)?.replaceChildren(...(rows.length >= FILTER_FROM ? filterFor(rows) : []), list);
  // The header outlives a page during instant navigation, so this replaces the last page's handler.
  // oxlint-disable-next-line unicorn/prefer-add-event-listener
  menu.ontoggle = () => {
    if (!menu.open) return;
    const own = find("[aria-current]", list);
    if (own) list.scrollTop = own.offsetTop - list.offsetTop - list.clientHeight / 2;
    find("input", menu)?.focus({ preventScroll: true });
  };
}
