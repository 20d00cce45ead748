// Reloads the page after a save, at the place where the reader was, and shows errors in other pages.
(() => {
  const { state = "", api = "", broken } = document.currentScript?.dataset ?? {};
  const storageKey = () => `docstrata-scroll:${location.pathname}`;

  /**
   * Asks the preview server.
   * @param {string} endpoint
   * @param {Record<string, string>} query
   * @param {AbortSignal} signal
   */
  async function ask(endpoint, query, signal) {
    const url = `${api}${endpoint}?${new URLSearchParams(query)}`;
    const response = await fetch(url, { signal, cache: "no-store" });
    return response.text();
  }

  // The browser would restore the place too, but forgets it on the short page that shows an error.
  let held = broken ? null : sessionStorage.getItem(storageKey());
  if (held) {
    sessionStorage.removeItem(storageKey());
    // Banners and images arrive late and push the text about, so hold the place until the reader moves on.
    let height = 0;
    let place = 0;
    const restore = () => {
      if (!held) return;
      scrollTo({ top: Number(held), behavior: "instant" });
      height = document.body.scrollHeight;
      place = scrollY;
    };
    const release = () => {
      held = null;
    };
    restore();
    new ResizeObserver(restore).observe(document.body);
    addEventListener("load", () => {
      restore();
      addEventListener("scroll", () => {
        if (document.body.scrollHeight === height && scrollY !== place) release();
      });
    });
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, release);
  }

  // After a save, the browser's own restoring would compete with the above.
  /** @type {ScrollRestoration} */
  let restoration = "auto";
  addEventListener("beforeunload", () => {
    history.scrollRestoration = restoration;
  });

  /** @type {AbortController | undefined} */
  let watching;
  async function watch() {
    watching = new AbortController();
    const { signal } = watching;
    if (!broken) ask("errors", { path: location.pathname }, signal).then(showErrors, () => {});
    while (!signal.aborted) {
      try {
        if ((await ask("wait", { state }, signal)) === state) continue;
        if (!broken) sessionStorage.setItem(storageKey(), held ?? String(scrollY));
        restoration = "manual";
        return location.reload();
      } catch {
        await new Promise((resume) => setTimeout(resume, 500));
      }
    }
  }

  /** @param {string} html */
  function showErrors(html) {
    document.getElementById("docstrata-errors")?.remove();
    document.body.insertAdjacentHTML("beforeend", html);
  }

  // A browser opens few connections to one host, so tabs in the background give theirs up.
  document.addEventListener("visibilitychange", () => (document.hidden ? watching?.abort() : watch()));
  if (!document.hidden) watch();
})();
