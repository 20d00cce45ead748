// The one script that a page loads. What few pages need is imported when they do.

import { ARTICLE, find, onPage } from "./dom.js";
import { linkTabsToQuery, standInForMermaid, typesetMath } from "./embeds.js";
import { mountMenus } from "./menus.js";
import { explainArrival, showBanner } from "./notices.js";
import { mountPageLine } from "./page-line.js";
import { whereAmI } from "./place.js";
import { mountSearch } from "./search.js";
import { mountSelector } from "./selector.js";
import { mountSidebar } from "./sidebar.js";
import { showMarks } from "./since.js";
import { config } from "./site.js";
import { mountTabs } from "./tabs.js";
import { aimTopBar } from "./top-bar.js";

/** @import { VersionedPlace } from "./place.js" */

/**
 * @param {VersionedPlace} here
 * @param {HTMLElement} article
 */
async function mountVersionedPage(here, article) {
  const changes = find(".ds-changes");
  if (changes) {
    const { mountUpgrade } = await import("./upgrade.js");
    await mountUpgrade(here, changes);
  } else {
    showBanner(here);
    await Promise.all([showMarks(here, article), explainArrival(here), mountPageLine(here)]);
  }
}

async function mountVersionFeatures() {
  const article = find(ARTICLE);
  const [here, published] = await Promise.all([whereAmI(), config.published && import("./published.js")]);
  // Instant navigation may have moved on in the meantime.
  if (article !== find(ARTICLE)) return;
  if (published && article && here.version) published.adoptPage(article);
  mountSelector(here);
  aimTopBar(here.version, here.versions);
  if (!article) return;
  if (here.version) {
    await mountVersionedPage({ ...here, version: here.version }, article);
  } else if (find(".ds-missing__help")) {
    const { helpWithMissingPage } = await import("./missing.js");
    await helpWithMissingPage(here.versions);
  }
  article.dataset.ready = "";
}

standInForMermaid();
mountMenus();
mountSearch();
mountSidebar();
mountTabs();

onPage(() => {
  typesetMath();
  linkTabsToQuery();
  if (find(".diagram[data-diagram]")) import("./diagrams.js").then((module) => module.mountDiagrams());
  mountVersionFeatures();
});
