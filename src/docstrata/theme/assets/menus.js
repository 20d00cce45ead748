// The top bar's menus and the announcement.

import { find, findAll, onPage } from "./dom.js";
import { languages, siteRoot } from "./site.js";
import { encodePath, pathBelow } from "./urls.js";

/** @param {EventTarget | null} but A menu that holds this element stays open. */
function closeMenus(but) {
  for (const menu of findAll(".ds-menu[open]")) {
    if (!(but instanceof Node && menu.contains(but))) menu.removeAttribute("open");
  }
}

/** @param {KeyboardEvent} event */
function onMenuKey(event) {
  const target = event.target;
  if (!(target instanceof HTMLElement)) return;
  const menu = target.closest("details.ds-menu");
  if (!(menu instanceof HTMLDetailsElement)) return;
  if (menu.open && event.key === "Escape") {
    event.preventDefault();
    menu.open = false;
    find("summary", menu)?.focus();
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    menu.open = true;
    const stops = findAll("summary, input, a:not([hidden])", menu);
    const next = stops.indexOf(target) + (event.key === "ArrowDown" ? 1 : -1);
    stops.at(next % stops.length)?.focus();
  }
}

/** Material remembers a dismissal by the bar's HTML, whose relative links differ from page to page. */
function mountAnnouncement() {
  const key = find(".ds-announcement")?.dataset.key;
  const bar = find("[data-md-component=announce]");
  if (!key || !bar) return;
  if (__md_get("__announcement") === key) bar.hidden = true;
  find(".md-banner__button", bar)?.addEventListener("click", () => __md_set("__announcement", key));
}

/** The header stays during instant navigation, so the languages' links are aimed when they are used. */
function mountLanguages() {
  for (const { link, root } of languages) {
    const aim = () => {
      link.href = new URL(`./${encodePath(pathBelow(siteRoot) ?? "")}${location.hash}`, root).href;
    };
    link.addEventListener("click", aim);
    link.addEventListener("focus", aim);
  }
}

export function mountMenus() {
  addEventListener("keydown", onMenuKey);
  addEventListener("click", (event) => closeMenus(event.target));
  addEventListener("keyup", (event) => {
    if (event.key === "Tab") closeMenus(event.target);
  });
  mountLanguages();
  onPage(() => {
    closeMenus(null);
    find(".ds-menus")?.togglePopover?.(false);
    mountAnnouncement();
  });
}
