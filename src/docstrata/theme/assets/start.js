// The one script that a page loads. What few pages need is imported when they do.

import { ARTICLE, find, onPage } from "./dom.js";
import { standInForMermaid, typesetMath } from "./embeds.js";
import { mountMenus } from "./menus.js";
import { explainArrival, showBanner } from "./notices.js";
import { mountPageLine } from "./page-line.js";
import { whereAmI } from "./place.js";
import { mountSelector } from "./selector.js";

async function mountVersionFeatures() {
  const article = find(ARTICLE);
  const here = await whereAmI();
  // Instant navigation may have moved on in the meantime.
  if (article !== find(ARTICLE)) return;
  mountSelector(here);
  if (!article) return;
  if (here.version) {
    const versioned = { ...here, version: here.version };
    showBanner(versioned);
    await Promise.all([mountPageLine(versioned), explainArrival(versioned)]);
  } else if (find(".ds-missing__help")) {
    const { helpWithMissingPage } = await import("./missing.js");
    await helpWithMissingPage(here.versions);
  }
  article.dataset.ready = "";
}

standInForMermaid();
mountMenus();
find(".md-search")?.addEventListener(
  "focusin",
  () => import("./search.js").then((module) => module.mountSearch()),
  {
    once: true,
  },
);

onPage(() => {
  typesetMath();
  if (find("[data-sidebar]")) import("./sidebar.js").then((module) => module.mountSidebar());
  mountVersionFeatures();
});
