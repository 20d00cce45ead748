// The upgrade page's lists: what is removed, changed and new, and the state machines' changes.

import { element } from "./dom.js";
import { hashOf } from "./urls.js";
import { urlIn } from "./versions.js";
import { say } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Copy, PageChanges, Part, Upgrade } from "./upgrade-changes.js" */
/** @import { Excerpt } from "./upgrade-excerpts.js" */
/** @import { Version } from "./versions.js" */
/** @typedef {"removed" | "changed" | "added"} Kind */
/** @typedef {{upgrade: Upgrade, old: Version, now: Version}} View */

const GROUPS = { removed: "Removed", changed: "Changed", added: "New" };
/** @type {Record<string, string>} */
const FACTS = {
  state: "State {0}",
  nested: "Nested state {0}",
  transition: "Transition {0}",
  initial: "Initial state {0}",
  final: "Final state {0}",
};

/**
 * An item that loads its changed words when it is opened.
 * @param {Child[]} label
 * @param {string} href The comparison on the page itself.
 * @param {Excerpt} [old]
 * @param {Excerpt} [now]
 */
function item(label, href, old, now) {
  const content = element("div", { class: "ds-upgrade__words", "aria-live": "polite" });
  const fold = element("details", {}, element("summary", {}, label), content);
  fold.addEventListener("toggle", async () => {
    if (!fold.open) return;
    const words = await import("./upgrade-excerpts.js")
      .then(({ changedWords }) => changedWords(old, now))
      .catch(() => element("p", {}, say("The page could not be loaded.")));
    content.replaceChildren(words, element("p", {}, element("a", { href }, say("Show in the page"))));
  });
  return element("li", { "data-text": fold.textContent ?? "" }, fold);
}

/**
 * A section, with those that belong to it and that the other version lacks too.
 * @param {Part} top
 * @param {Map<number, Part>} other
 */
function anchorsBelow(top, other) {
  const lives = new Set([top.life]);
  const anchors = [top.anchor];
  for (const { life, owner, anchor, mark } of top.copy.parts) {
    if (owner === null || !lives.has(owner) || mark === null || other.has(life)) continue;
    lives.add(life);
    anchors.push(anchor);
  }
  return anchors;
}

/**
 * Says where a changed section was, if that is another page or a larger section, or how it was called.
 * @param {Part} part
 * @param {Part} origin
 */
function originNote(part, origin) {
  if (origin.life !== part.life) return say("was part of “{0}”", origin.title || origin.copy.title);
  if (origin.copy.life !== part.copy.life) return say("moved from “{0}”", origin.copy.title);
  return origin.title && origin.title !== part.title && say("was “{0}”", origin.title);
}

/**
 * @param {View} view
 * @param {Kind} kind
 * @param {Copy} copy
 */
function comparisonUrl({ old, now }, kind, copy) {
  const [own, other] = kind === "removed" ? [old, now] : [now, old];
  return `${urlIn(own, copy.url)}?${new URLSearchParams({ compare: other.name })}`;
}

/**
 * @param {View} view
 * @param {Kind} kind
 * @param {Part} part
 */
function partItem(view, kind, part) {
  const { upgrade, old, now } = view;
  /** @type {(version: Version, part?: Part, anchors?: string[]) => Excerpt | undefined} */
  const excerpt = (version, part, anchors) =>
    part && { href: urlIn(version, part.copy.url), anchors: anchors ?? [part.anchor] };
  const href = comparisonUrl(view, kind, part.copy) + hashOf(part.anchor);
  const title = part.owner === null ? say("Top of the page") : part.title;
  const label = [
    part.context && element("span", { class: "ds-upgrade__context" }, `${part.context} › `),
    title,
  ];
  const origin = kind === "changed" && upgrade.originOf(part);
  if (origin) {
    const note = originNote(part, origin);
    const earlier = origin.life === part.life ? excerpt(old, origin) : undefined;
    return item([...label, " ", note && element("small", {}, note)], href, earlier, excerpt(now, part));
  }
  if (part.mark === null) {
    // An entry is shown among the other changes of its section.
    const [before, after] = [upgrade.before, upgrade.after].map((side) => side.parts.get(part.owner ?? -1));
    return item(label, href, excerpt(old, before), excerpt(now, after));
  }
  if (kind === "removed")
    return item(label, href, excerpt(old, part, anchorsBelow(part, upgrade.after.parts)));
  return item(label, href, undefined, excerpt(now, part, anchorsBelow(part, upgrade.before.parts)));
}

/**
 * The one item of a page that is removed or new, or whose sections only changed places.
 * @param {View} view
 * @param {Kind} kind
 * @param {Copy} copy
 */
function wholePageItem(view, kind, copy) {
  const [before, after] = [view.upgrade.before, view.upgrade.after].map(
    (side) => side.parts.get(copy.life)?.copy,
  );
  const old = before && { href: urlIn(view.old, before.url) };
  const now = after && { href: urlIn(view.now, after.url) };
  const href = kind === "changed" ? comparisonUrl(view, kind, copy) : (old ?? now)?.href;
  const whole = item([say("The whole page")], href ?? "", old, now);
  whole.dataset.text = copy.parts.map(({ title }) => title).join("\n");
  return whole;
}

/**
 * @param {string} text What the filter looks at, besides the items.
 * @param {Child[]} heading
 * @param {HTMLElement[]} items
 */
function block(text, heading, items) {
  const attributes = { class: "ds-upgrade__page", "data-text": text };
  return element("div", attributes, element("h3", {}, heading), element("ul", {}, items));
}

/**
 * @param {View} view
 * @param {Kind} kind
 * @param {PageChanges} changes
 */
function pageBlock(view, kind, { copy, parts }) {
  const href = urlIn(kind === "removed" ? view.old : view.now, copy.url);
  const heading = [element("a", { href }, copy.title || copy.url), " ", element("code", {}, `/${copy.url}`)];
  const items = parts.length
    ? parts.map((part) => partItem(view, kind, part))
    : [wholePageItem(view, kind, copy)];
  return block(`${copy.title}\n${copy.url}`, heading, items);
}

/** @param {Upgrade["machines"][number]} machine */
function machineBlock({ title, removed, added }) {
  /** @type {(tag: "ins" | "del", word: string, facts: typeof added) => HTMLElement[]} */
  const items = (tag, word, facts) =>
    facts.map(([kind, text]) => {
      const fact = say(FACTS[kind], text);
      return element("li", { "data-text": fact }, element(tag, {}, word), " ", fact);
    });
  return block(
    title,
    [title],
    [...items("del", say("removed"), removed), ...items("ins", say("new"), added)],
  );
}

/**
 * The groups that hold anything, in the order in which they matter to a reader who upgrades.
 * @param {View} view
 */
export function groupsOf(view) {
  const kinds = /** @type {Kind[]} */ (Object.keys(GROUPS));
  const groups = kinds.map((kind) => ({
    id: `upgrade-${kind}`,
    title: say(GROUPS[kind]),
    blocks: view.upgrade[kind].map((changes) => pageBlock(view, kind, changes)),
  }));
  groups.push({
    id: "upgrade-machines",
    title: say("State machines"),
    blocks: view.upgrade.machines.map(machineBlock),
  });
  return groups.filter(({ blocks }) => blocks.length);
}
