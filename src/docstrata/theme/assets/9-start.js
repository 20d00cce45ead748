// The menus' keys, the announcement's button, and the start of everything else.

function closeMenus(but) {
  for (const menu of findAll(".ds-menu[open]")) if (!menu.contains(but)) menu.open = false;
}

function onMenuKey(event) {
  const menu = event.target.closest?.(".ds-menu");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (menu?.open && event.key === "Escape") {
    menu.open = false;
    find("summary", menu).focus();
  } else if (menu && step) {
    menu.open = true;
    const stops = findAll("summary, input, a:not([hidden])", menu);
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else return;
  event.preventDefault();
}

/** Material remembers a dismissal by the bar's HTML, whose relative links differ from page to page. */
function mountAnnouncement() {
  const key = find(".ds-announcement")?.dataset.key;
  const bar = find("[data-md-component=announce]");
  if (!key) return;
  if (__md_get("__announcement") === key) bar.hidden = true;
  find(".md-banner__button", bar)?.addEventListener("click", () => __md_set("__announcement", key));
}

document.addEventListener("click", onSidebarClick, true);
addEventListener("keydown", onMenuKey);
addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keyup", (event) => event.key === "Tab" && closeMenus(event.target));
standInForMermaid();
mountSearch();
mountLanguages();

onPage(async () => {
  closeMenus();
  find(".ds-menus")?.togglePopover?.(false);
  mountAnnouncement();
  typesetMath();
  const article = find(ARTICLE);
  const here = await whereAmI();
  if (article !== find(ARTICLE)) return;
  mountSelector(here);
  if (!article) return;
  showHistory(here);
  showBanner(here);
  followHeading(here);
  await Promise.all([explainMissingPage(here), helpWithMissingPage(here)]);
  article.dataset.ready = "";
});
