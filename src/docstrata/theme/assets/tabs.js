// Shows the tab that holds what a link leads to.

import { onPage } from "./dom.js";
import { anchorInUrl, decodePath } from "./urls.js";

/**
 * Selects each hidden tab around an element, and tells whether there was one.
 * @param {Element} target
 * @returns {boolean}
 */
function selectTabsAround(target) {
  const block = target.closest(".tabbed-block");
  const set = block?.closest(".tabbed-set");
  if (!block?.parentElement || !set) return false;
  const wasHidden = selectTabsAround(set);
  const position = [...block.parentElement.children].indexOf(block);
  const input = set.querySelectorAll(":scope > input")[position];
  if (!(input instanceof HTMLInputElement) || input.checked) return wasHidden;
  input.click();
  return true;
}

/** @param {string} anchor */
function showAnchor(anchor = anchorInUrl()) {
  const target = document.getElementById(anchor);
  if (target && selectTabsAround(target)) target.scrollIntoView();
}

/** A click on a link does not always fire `hashchange`: the URL may have that anchor already. */
export function mountTabs() {
  onPage(showAnchor);
  addEventListener("hashchange", () => showAnchor());
  document.addEventListener(
    "click",
    ({ target }) => {
      const link = target instanceof Element && target.closest("a");
      if (link && link.pathname === location.pathname) showAnchor(decodePath(link.hash.slice(1)));
    },
    true,
  );
}
