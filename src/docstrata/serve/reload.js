// Reloads the page after a save, at the place where the reader was, and shows errors in other pages.
(() => {
  const { state, api, broken } = document.currentScript.dataset;
  const slot = () => `docstrata-scroll:${location.pathname}`;
  const ask = async (what, query, signal) =>
    (await fetch(`${api}${what}?${new URLSearchParams(query)}`, { signal, cache: "no-store" })).text();

  // The browser would restore the place too, but forgets it on the short page that shows an error.
  const saved = broken ? null : sessionStorage.getItem(slot());
  if (saved) {
    sessionStorage.removeItem(slot());
    // Banners and images arrive late and push the text about, so hold the place until the reader takes over.
    const restore = () => scrollTo({ top: Number(saved), behavior: "instant" });
    const layout = new ResizeObserver(restore);
    layout.observe(document.body);
    restore();
    const release = () => layout.disconnect();
    for (const type of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(type, release);
    addEventListener("load", () => setTimeout(release, 1500));
  }

  let watching;
  async function watch() {
    const { signal } = (watching = new AbortController());
    if (!broken) ask("errors", { path: location.pathname }, signal).then(showErrors, () => {});
    while (!signal.aborted) {
      try {
        if ((await ask("wait", { state }, signal)) === state) continue;
        if (!broken) sessionStorage.setItem(slot(), scrollY);
        return location.reload();
      } catch {
        await new Promise((resume) => setTimeout(resume, 500));
      }
    }
  }

  function showErrors(html) {
    document.getElementById("docstrata-errors")?.remove();
    document.body.insertAdjacentHTML("beforeend", html);
  }

  // A browser opens few connections to one host, so tabs in the background give theirs up.
  document.addEventListener("visibilitychange", () => (document.hidden ? watching?.abort() : watch()));
  if (!document.hidden) watch();
})();
