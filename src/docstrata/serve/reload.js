// Reloads the page after a save, at the place where the reader was, and shows errors in other pages.
(() => {
  const { state, api, broken } = document.currentScript.dataset;
  const slot = () => `docstrata-scroll:${location.pathname}`;
  const ask = async (what, query, signal) =>
    (await fetch(`${api}${what}?${new URLSearchParams(query)}`, { signal, cache: "no-store" })).text();

  // The browser would restore the place too, but forgets it on the short page that shows an error.
  let held = broken ? null : sessionStorage.getItem(slot());
  if (held) {
    sessionStorage.removeItem(slot());
    // Banners and images arrive late and push the text about, so hold the place until the reader moves on.
    let height, place;
    const restore = () => {
      if (!held) return;
      scrollTo({ top: Number(held), behavior: "instant" });
      [height, place] = [document.body.scrollHeight, scrollY];
    };
    restore();
    new ResizeObserver(restore).observe(document.body);
    addEventListener("load", () => {
      restore();
      addEventListener("scroll", () => {
        if (document.body.scrollHeight === height && scrollY !== place) held = null;
      });
    });
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (held = null));
  }

  // After a save, the browser's own restoring would compete with the above.
  let restoration = "auto";
  addEventListener("beforeunload", () => (history.scrollRestoration = restoration));

  let watching;
  async function watch() {
    const { signal } = (watching = new AbortController());
    if (!broken) ask("errors", { path: location.pathname }, signal).then(showErrors, () => {});
    while (!signal.aborted) {
      try {
        if ((await ask("wait", { state }, signal)) === state) continue;
        if (!broken) sessionStorage.setItem(slot(), held ?? scrollY);
        restoration = "manual";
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
