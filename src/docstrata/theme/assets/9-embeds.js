// Mermaid and maths, whose scripts only the pages that use them load.

const MATH_URL = "https://cdn.jsdelivr.net/npm/mathjax@3/es5/tex-mml-chtml.js";

function loadScript(href) {
  const src = /^\/(?!\/)/.test(href) ? new URL(`.${href}`, siteRoot) : href;
  return new Promise((onload) => document.head.append(element("script", { src, onload })));
}

/** Material draws the diagrams, and fetches Mermaid from its own choice of host unless it finds one. */
function standInForMermaid() {
  if (!config.mermaid || window.mermaid?.render) return;
  let ready;
  window.mermaid = {
    initialize: (options) =>
      (ready = loadScript(config.mermaid).then(() => window.mermaid.initialize(options))),
    render: (...diagram) => ready.then(() => window.mermaid.render(...diagram)),
  };
}

let mathLoaded;

function typesetMath() {
  if (!find(".arithmatex")) return;
  if (mathLoaded) return mathLoaded.then(() => window.MathJax.typesetPromise?.());
  // A site that brings its own MathJax or KaTeX also runs it.
  if (window.MathJax || window.katex || find("script[src*=mathjax i], script[src*=katex i]")) return;
  window.MathJax = { options: { ignoreHtmlClass: ".*|", processHtmlClass: "arithmatex" } };
  mathLoaded = loadScript(config.math || MATH_URL);
}
