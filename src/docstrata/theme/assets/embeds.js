// What stands in an article and needs a script: Mermaid, maths, and tabs that the URL chooses.

import { element, find, findAll } from "./dom.js";
import { config, siteRoot } from "./site.js";

const MATH_URL = "https://cdn.jsdelivr.net/npm/mathjax@3/es5/tex-mml-chtml.js";

/** @param {string} href */
function loadScript(href) {
  const src = /^\/(?!\/)/.test(href) ? new URL(`.${href}`, siteRoot).href : href;
  const script = document.head.appendChild(element("script", { src }));
  return new Promise((resolve) => script.addEventListener("load", resolve));
}

/** Material draws the diagrams, and fetches Mermaid from its own choice of host unless it finds one. */
export function standInForMermaid() {
  const url = config.mermaid;
  if (!url || "mermaid" in globalThis) return;
  /** @type {Promise<unknown>} */
  let ready;
  window.mermaid = {
    initialize(options) {
      ready = loadScript(url).then(() => window.mermaid.initialize(options));
      return ready;
    },
    render: (...diagram) => ready.then(() => window.mermaid.render(...diagram)),
  };
}

/** @type {Promise<unknown> | undefined} */
let mathLoaded;

export function typesetMath() {
  if (!find(".arithmatex")) return;
  if (mathLoaded) {
    mathLoaded.then(() => window.MathJax?.typesetPromise?.());
    return;
  }
  // A site that brings its own MathJax or KaTeX also runs it.
  if (window.MathJax || window.katex || find("script[src*=mathjax i], script[src*=katex i]")) return;
  window.MathJax = { options: { ignoreHtmlClass: ".*|", processHtmlClass: "arithmatex" } };
  mathLoaded = loadScript(config.math || MATH_URL);
}

/** Tabs with `queryString` start at the tab that the URL names, and keep the URL up to date. */
export function linkTabsToQuery() {
  for (const set of findAll(".tabbed-set[data-query]")) {
    const name = set.dataset.query ?? "";
    /** @type {HTMLInputElement[]} */
    const inputs = findAll(":scope > input", set);
    const wanted = new URLSearchParams(location.search).get(name);
    inputs.find((input) => input.value === wanted)?.click();
    for (const input of inputs) {
      input.addEventListener("change", () => {
        const url = new URL(location.href);
        url.searchParams.set(name, input.value);
        history.replaceState(history.state, "", url);
      });
    }
  }
}
