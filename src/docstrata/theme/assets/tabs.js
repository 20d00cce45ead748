// Shows the tab that holds what a link leads to.

import { onPage, takeClick } from "./dom.js";
import { anchorInUrl, decodePath } from "./urls.js";

/**
 * Gives the buttons of the unselected tabs around an element, the outermost first.
 * @param {Element | null} target
 * @returns {HTMLInputElement[]}
 */
function hidingTabs(target) {
  const block = target?.closest(".tabbed-block");
  const set = block?.closest(".tabbed-set");
  if (!block?.parentElement || !set) return [];
  const position = [...block.parentElement.children].indexOf(block);
  const input = set.querySelectorAll(":scope > input")[position];
  return input instanceof HTMLInputElement && !input.checked ? [...hidingTabs(set), input] : hidingTabs(set);
}

function showAnchor() {
  const target = document.getElementById(anchorInUrl());
  const tabs = hidingTabs(target);
  for (const tab of tabs) tab.click();
  if (tabs.length) target?.scrollIntoView();
}

/**
 * Follows a link into a hidden tab of this page. No `hashchange` comes if the URL has that anchor already, or
 * under instant navigation.
 * @param {MouseEvent} event
 */
function onClick(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!(link instanceof HTMLAnchorElement) || link.href.split("#")[0] !== location.href.split("#")[0]) return;
  const target = document.getElementById(decodePath(link.hash.slice(1)));
  if (!hidingTabs(target).length || !takeClick(event)) return;
  location.hash = link.hash;
  showAnchor();
}

export function mountTabs() {
  onPage(showAnchor);
  addEventListener("hashchange", showAnchor);
  document.addEventListener("click", onClick, true);
}
