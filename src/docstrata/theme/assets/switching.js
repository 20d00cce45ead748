// Links to the page and section in view, in another version.

import { element, takeClick, topOf, visibleHeadings } from "./dom.js";
import { counterpartIn, sectionsOf } from "./place.js";
import { anchorInUrl, hashOf } from "./urls.js";
import { urlIn } from "./versions.js";

/** @import { Child } from "./dom.js" */
/** @import { Place } from "./place.js" */
/** @import { Version } from "./versions.js" */

/** The element that the URL names while it is in view, else the heading above what is in view. */
function targetInView() {
  const named = document.getElementById(anchorInUrl());
  if (named && topOf(named) >= 0 && topOf(named) < innerHeight) return named;
  const above = visibleHeadings().findLast((heading) => topOf(heading) < innerHeight / 5);
  return scrollY && !above?.matches("h1") ? above : undefined;
}

/** The anchor in view, followed by those of the sections around it from the inside out. */
function anchorsInView() {
  const target = targetInView();
  if (!target) return [];
  const headings = visibleHeadings();
  const chain = [target];
  for (const heading of headings.slice(0, headings.indexOf(target) + 1).reverse()) {
    if (heading.tagName < chain[chain.length - 1].tagName && !heading.matches("h1")) chain.push(heading);
  }
  return chain.map(({ id }) => id);
}

/**
 * Where a switch leads. Where that is only the nearest page or section, the query lets it say so.
 * @param {Place} here
 * @param {Version} other
 */
async function destination(here, other) {
  const { state, url } = counterpartIn(here, other);
  const anchors = anchorsInView();
  if (!here.version) return urlIn(other);
  if (state === "unknown" || other === here.version) return urlIn(other, url) + hashOf(anchors[0] ?? "");
  const from = `${here.version.name}/${here.url}`;
  // Without the sections' file no anchor is kept, as it may name another section there.
  const sections = await sectionsOf(here);
  let why = "";
  for (const anchor of sections ? anchors : []) {
    const section = sections?.withAnchor(here.version, anchor);
    const place = section && sections?.counterpart(section, other);
    if (place) return urlIn(other, place.url) + why + hashOf(place.anchor);
    if (!section && state !== "missing") return urlIn(other, url) + why + hashOf(anchor);
    why ||= `?${new URLSearchParams({ from, section: anchor })}`;
  }
  if (state !== "missing") return urlIn(other, url) + why;
  const { nearestIn } = await import("./nearest.js");
  return `${urlIn(other, await nearestIn(other, here.url))}?${new URLSearchParams({ from })}`;
}

/**
 * Makes a link to this page in another version. It is aimed anew on each use, as the reader scrolls.
 * @param {Place} here
 * @param {Version} other
 * @param {Record<string, string | false>} attributes
 * @param {...Child} children
 */
export function switchLink(here, other, attributes, ...children) {
  const href = urlIn(other, counterpartIn(here, other).url);
  const link = element("a", { ...attributes, href }, ...children);
  const aim = async () => {
    link.href = await destination(here, other);
  };
  link.addEventListener("focus", aim);
  link.addEventListener("pointerenter", aim);
  link.addEventListener("click", (event) => {
    // A whole page load, as the other version has its own header and search index.
    if (takeClick(event)) aim().finally(() => location.assign(link.href));
  });
  return link;
}
