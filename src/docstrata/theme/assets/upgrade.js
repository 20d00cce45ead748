// The upgrade page: `VERSION/_changes/?from=OLD&to=NEW` in the place of that version's list of changes.

import { element, findAll } from "./dom.js";
import { loadHistory } from "./site.js";
import { upgradeBetween } from "./upgrade-changes.js";
import { groupsOf } from "./upgrade-list.js";
import { anchorInUrl, query, setQuery } from "./urls.js";
import { say } from "./words.js";

/** @import { VersionedPlace } from "./place.js" */
/** @import { Version } from "./versions.js" */
/** @typedef {ReturnType<typeof groupsOf>[number]} Group */

/** @param {string} text */
const message = (text) => [element("p", { role: "status" }, text)];

/**
 * Shows the items that have all the words, in their own text or in their page's, and counts them.
 * @param {HTMLElement} block
 * @param {string[]} words
 */
function filterBlock(block, words) {
  const items = findAll(":scope > ul > li", block);
  for (const item of items) {
    const text = `${block.dataset.text}\n${item.dataset.text}`.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
  const shown = items.filter((item) => !item.hidden).length;
  block.hidden = !shown;
  return shown;
}

/**
 * Lays the groups out, below their totals and a box that filters them.
 * @param {Group[]} groups
 */
function listing(groups) {
  const label = say("Filter by page or section");
  const box = element("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value: query("filter"),
  });
  const status = element("p", { role: "status" });
  const views = groups.map(({ id, title, blocks }) => {
    const count = element("strong", {});
    const total = element("a", { href: `#${id}` }, `${title} `, count);
    return { blocks, count, total, section: element("section", {}, element("h2", { id }, title), blocks) };
  });
  function filter() {
    const words = box.value.toLowerCase().split(/\s+/);
    for (const { blocks, count, total, section } of views) {
      const shown = blocks.reduce((sum, block) => sum + filterBlock(block, words), 0);
      count.textContent = `${shown}`;
      section.hidden = !shown;
      total.hidden = !shown;
    }
    status.textContent = views.every(({ section }) => section.hidden) ? say("Nothing matches.") : "";
  }
  box.addEventListener("input", () => {
    filter();
    setQuery({ filter: box.value.trim() });
  });
  filter();
  const totals = element("p", { class: "ds-changes__totals" }, ...views.map(({ total }) => total));
  return [box, totals, status, ...views.map(({ section }) => section)];
}

/**
 * @param {Version} old
 * @param {Version} now
 */
async function contentFor(old, now) {
  const file = await loadHistory("upgrade");
  if (![old, now].every(({ name }) => file?.versions.includes(name))) {
    return message(say("The changes could not be loaded."));
  }
  const groups = groupsOf({ upgrade: upgradeBetween(file, old.name, now.name), old, now });
  return groups.length ? listing(groups) : message(say("Nothing differs from {0}.", old.title));
}

/**
 * @param {string} label
 * @param {Version[]} versions
 */
function picker(label, versions) {
  const options = versions.map(({ name, title }) => new Option(title, name));
  const select = element("select", {}, element("option", { value: "", hidden: "" }, "…"), options);
  return { select, field: element("label", {}, label, " ", select) };
}

/**
 * @param {VersionedPlace} here
 * @param {HTMLElement} page The element that holds the version's own list of changes.
 */
export async function mountUpgrade({ versions, version: own, recorded }, page) {
  const choices = versions.all.filter(
    (each) => recorded.includes(each.name) && (!each.hidden || each === own),
  );
  const heading = page.firstElementChild;
  if (!heading || (choices.length < 2 && !query("from"))) return;
  const [from, to] = [picker(say("Upgrade from"), choices), picker(say("to"), choices)];
  const form = element("div", { class: "ds-upgrade__versions" }, from.field, to.field);
  heading.after(form);
  const body = element("div", { class: "ds-upgrade" });

  async function show() {
    const names = [query("from"), query("to") || own.name];
    const [one, other] = names.map(versions.named);
    from.select.value = one?.name ?? "";
    to.select.value = other?.name ?? "";
    if (!names[0]) return;
    let title = say("What changed");
    let content = /** @type {HTMLElement[]} */ (
      message(say("This site has no version {0}.", names[one ? 1 : 0]))
    );
    if (one && other) {
      const [old, now] = one.index < other.index ? [other, one] : [one, other];
      title = say("From {0} to {1}", old.title, now.title);
      content = await contentFor(old, now);
    }
    if (from.select.value !== (one?.name ?? "") || to.select.value !== (other?.name ?? "")) return;
    heading?.replaceChildren(title);
    document.title = title;
    body.replaceChildren(...content);
    // The form stays in place, so that it keeps the focus.
    while (form.nextSibling) form.nextSibling.remove();
    form.after(body);
  }

  form.addEventListener("change", () => {
    setQuery({ from: from.select.value, to: to.select.value });
    show();
  });
  await show();
  document.getElementById(anchorInUrl())?.scrollIntoView();
}
