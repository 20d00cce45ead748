// Loads the articles of built pages, and marks how two of them differ.

import { markDifferences } from "./diff.js";
import { ARTICLE, element, find, findAll } from "./dom.js";
import { docsRoot } from "./site.js";
import { decodePath } from "./urls.js";

// Of a diagram's furniture, the table of transitions stays: it tells in words what the pictures differ in.
const NOT_COMPARED =
  "[data-chrome]:not(.diagram-facts), .diagram-facts > :not(:first-child), .diagram-facts p, .headerlink," +
  ".md-content__button, .md-source-file, .md-source-date, .md-feedback, .md-tags, .linenos, script, style";

/**
 * Shows all tabs one below the other, so that no change hides in one that is not chosen.
 * @param {Element} article
 */
function unfoldTabs(article) {
  for (const set of findAll(".tabbed-alternate", article).reverse()) {
    const labels = findAll(":scope > .tabbed-labels > label", set);
    const tabs = findAll(":scope > .tabbed-content > .tabbed-block", set).map((tab, index) => {
      const label = element("p", {}, element("strong", {}, labels[index]?.textContent));
      return element("div", { class: "ds-tab" }, label, [...tab.childNodes]);
    });
    set.replaceWith(element("div", {}, tabs));
  }
}

/**
 * Loads a page's article, without what the theme adds. It fails where the page cannot be had.
 * @param {string} href
 */
export async function articleAt(href) {
  const response = await fetch(href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const article = find(ARTICLE, page);
  if (!response.ok || !article) throw new Error(`${href} has no article`);
  for (const node of findAll(NOT_COMPARED, article)) node.remove();
  for (const name of ["href", "src"]) {
    for (const node of findAll(`[${name}]:not([${name}^="#"])`, article)) {
      const link = node.getAttribute(name) ?? "";
      if (URL.canParse(link, response.url)) node.setAttribute(name, new URL(link, response.url).href);
    }
  }
  // The author's own marks would pass for changes.
  for (const node of findAll("ins, del", article)) {
    node.replaceWith(element(node.matches("ins") ? "u" : "s", {}, [...node.childNodes]));
  }
  for (const node of findAll(".mermaid, .arithmatex", article)) node.className = "";
  // MkDocs' built-in themes leave out the element that Material has around code.
  for (const code of findAll("pre:not(div.highlight *, .codehilite *)", article)) {
    const frame = element("div", { class: "highlight" });
    code.replaceWith(frame);
    frame.append(code);
  }
  unfoldTabs(article);
  return article;
}

/**
 * The links of an article. A target in the docs is given without its version.
 * @param {Element} article
 */
function linksIn(article) {
  return findAll("a[href]", article).map((link) => {
    const href = link.getAttribute("href") ?? "";
    const target = href.startsWith(docsRoot.href)
      ? href.slice(docsRoot.href.length).replace(/^[^/]*/, "")
      : href;
    return { link, words: link.textContent ?? "", target };
  });
}

/**
 * Where a link has kept its words but leads elsewhere, both targets are written out, and so compared.
 * @param {Element[]} articles
 */
function showRetargetedLinks(articles) {
  const sides = articles.map(linksIn);
  const known = sides.map(
    (links) => new Set(links.flatMap(({ words, target }) => [words, `${words}\n${target}`])),
  );
  sides.forEach((links, side) => {
    const other = known[1 - side];
    for (const { link, words, target } of links) {
      if (words.trim() && other.has(words) && !other.has(`${words}\n${target}`)) {
        link.after(element("small", {}, ` (${decodePath(target)})`));
      }
    }
  });
}

/**
 * The newer content with the changes marked. Both elements are used up.
 * @param {Element} old
 * @param {Element} now
 */
export function compared(old, now) {
  showRetargetedLinks([old, now]);
  markDifferences(old, now);
  for (const fold of findAll("details:has(ins, del)", now)) fold.setAttribute("open", "");
  // Material frames only the tables that a page starts with.
  for (const table of findAll("table:not([class]), table.ds-added, table.ds-removed", now)) {
    const frame = element("div", { class: `md-typeset__scrollwrap ${table.className}`, tabindex: "0" });
    table.removeAttribute("class");
    table.replaceWith(frame);
    frame.append(element("div", { class: "md-typeset__table" }, table));
  }
  return element("div", { class: "ds-comparison" }, [...now.childNodes]);
}
