// Links to the page and section in view, in another version.

import { element, takeClick, topOf, visibleHeadings } from "./dom.js";
import { counterpartIn } from "./place.js";
import { anchorInUrl, hashOf } from "./urls.js";
import { urlIn } from "./versions.js";

/** @import { Child } from "./dom.js" */
/** @import { Place } from "./place.js" */
/** @import { Version } from "./versions.js" */

/** The anchor that the URL names while it is in view, else that of the heading above what is in view. */
function anchorInView() {
  const named = document.getElementById(anchorInUrl());
  if (named && topOf(named) >= 0 && topOf(named) < innerHeight) return named.id;
  const above = visibleHeadings().findLast((heading) => topOf(heading) < innerHeight / 5);
  return above && scrollY && !above.matches("h1") ? above.id : "";
}

/**
 * Where a switch leads. Where that is only the nearest page, `from` lets it say why it is shown.
 * @param {Place} here
 * @param {Version} other
 */
async function destination(here, other) {
  const { state, url } = counterpartIn(here, other);
  if (!here.version) return urlIn(other);
  if (state !== "missing") return urlIn(other, url) + hashOf(anchorInView());
  const { nearestIn } = await import("./nearest.js");
  const why = new URLSearchParams({ from: `${here.version.name}/${here.url}` });
  return `${urlIn(other, await nearestIn(other, here.url))}?${why}`;
}

/**
 * Makes a link to this page in another version. It is aimed anew on each use, as the reader scrolls.
 * @param {Place} here
 * @param {Version} other
 * @param {Record<string, string | false>} attributes
 * @param {...Child} children
 */
export function switchLink(here, other, attributes, ...children) {
  const link = element(
    "a",
    { ...attributes, href: urlIn(other, counterpartIn(here, other).url) },
    ...children,
  );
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
