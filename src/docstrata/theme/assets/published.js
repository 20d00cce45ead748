// Gives a page that mike published the elements that our own templates have, for the other scripts to fill.

import { element, find } from "./dom.js";
import { say } from "./words.js";

/** Our styles are in `rem` at Material's size. */
const MATERIAL_FONT_SIZE = 20;

function bar() {
  const label = element("span", {}, say("Versions"));
  const summary = element("summary", { class: "ds-bar__item", title: say("Choose a version") }, label);
  const menu = element(
    "details",
    { class: "ds-menu ds-versions" },
    summary,
    element("div", { class: "ds-panel" }),
  );
  return element("div", { class: "ds-bar", "data-chrome": "" }, menu);
}

/** @param {Element} article */
export function adoptPage(article) {
  document.body.classList.add("ds-published");
  if (!find(".ds-line", article)) article.prepend(element("div", { class: "ds-line", "data-chrome": "" }));
  if (find(".ds-bar")) return;
  const title = find(".md-header__title");
  if (title) {
    title.before(bar());
    return;
  }
  find(".ds-line", article)?.append(bar());
  if (article.matches(".md-typeset")) return;
  article.classList.add("md-typeset");
  document.body.classList.add("ds-other-theme");
  const fontSize = parseFloat(getComputedStyle(document.documentElement).fontSize);
  document.body.style.setProperty("--ds-zoom", `${MATERIAL_FONT_SIZE / fontSize}`);
}
