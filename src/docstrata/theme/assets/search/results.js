// Puts the reader's query to the worker, and shows its answers in Material's markup, so that its styles apply.

import { element, find } from "../dom.js";
import { docsRoot } from "../site.js";
import { pathBelow, splitVersion } from "../urls.js";
import { loadVersions } from "../versions.js";
import { say } from "../words.js";
import { elsewhereLine } from "./elsewhere-line.js";

/** @import { Version } from "../versions.js" */
/** @import { Answer, Description, Setup } from "./types.js" */

const PAGE_SIZE = 20;
/** @type {{features: string[], translations: Record<string, string>}} */
const material = JSON.parse(find("#__config")?.textContent ?? "");

/** @param {string[]} pieces */
const marked = (pieces) => pieces.map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));

/**
 * @param {Description} result
 * @param {URL} folder
 */
function resultItem({ location, page, title, text, tags, missing, words }, folder) {
  const url = new URL(location, folder);
  if (material.features.includes("search.highlight")) url.searchParams.set("h", words.join(" "));
  const lacking = missing.flatMap((word) => [" ", element("del", {}, word)]);
  const label = material.translations["search.result.term.missing"];
  const content = element(
    "div",
    { class: "md-search-result__article md-typeset" },
    !page && element("div", { class: "md-search-result__icon md-icon" }),
    element("p", { class: "ds-result__title" }, marked(title)),
    (page || tags) && element("p", { class: "ds-result__page" }, page || tags),
    text.join("") && element("p", {}, marked(text)),
    missing.length > 0 && element("p", { class: "md-search-result__terms" }, `${label}:`, lacking),
  );
  const link = element("a", { class: "md-search-result__link", href: url.href }, content);
  return element("li", { class: "md-search-result__item" }, link);
}

/**
 * Says how much was found. It says that nothing matches only once all the text has been searched.
 * @param {Answer} answer
 */
function statusOf({ state, results, hasMore }) {
  if (state === "loading") return say("Searching the text…");
  if (state === "failed") return say("The text could not be loaded, so only headings were searched.");
  const key = ["none", "one"][results.length] ?? "other";
  return material.translations[`search.result.${key}`].replace("#", `${results.length}${hasMore ? "+" : ""}`);
}

export class Results {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  #status;
  #line = element("div", { "aria-live": "polite" });
  #list;
  #more = element("button", { type: "button", class: "ds-result__more" }, say("More results"));
  #suggestion;
  #share;
  #input;
  #folder;
  #limit = PAGE_SIZE;
  #opensFirst = false;
  /** @type {Version[]} */
  #versions = [];

  /**
   * @param {HTMLElement} box
   * @param {HTMLInputElement} input
   * @param {URL} indexUrl
   */
  constructor(box, input, indexUrl) {
    this.#input = input;
    this.#folder = new URL("..", indexUrl);
    this.#status = /** @type {HTMLElement} */ (find(".md-search-result__meta", box));
    this.#list = /** @type {HTMLElement} */ (find(".md-search-result__list", box));
    this.#suggestion = find(".md-search__suggest", box);
    this.#share = find("[data-md-component=search-share]", box);
    this.#status.setAttribute("role", "status");
    this.#status.after(this.#line);
    this.#list.removeAttribute("role");

    this.#worker.addEventListener("message", ({ data }) => this.#show(data));
    this.#worker.addEventListener("error", () =>
      this.#status.replaceChildren(say("Search could not be loaded.")),
    );
    input.addEventListener("input", () => this.#ask(PAGE_SIZE));
    input.addEventListener("keydown", ({ key }) => {
      if (key === "ArrowRight") this.#takeSuggestion();
    });
    input.form?.addEventListener("reset", () => {
      input.value = "";
      input.focus();
      this.#ask(PAGE_SIZE);
    });
    this.#more.addEventListener("click", () => this.#ask(this.#limit + PAGE_SIZE));
    this.#share?.addEventListener("click", (event) => event.preventDefault());
    this.#setUp(indexUrl);
    this.#ask(PAGE_SIZE);
  }

  /** Follows the first result of what has been typed, as soon as that is certain. */
  openFirst() {
    this.#ask(this.#limit);
    this.#opensFirst = true;
  }

  /** @param {URL} indexUrl */
  async #setUp(indexUrl) {
    const { shown, latest, named } = await loadVersions();
    const own = named(splitVersion(pathBelow(docsRoot, this.#folder.pathname) ?? "")[0]);
    // The index of the unversioned pages has the latest release too.
    const folders = new Map([[own?.name ?? "", ""]]);
    if (!own && latest) folders.set(latest.name, new URL("latest/", docsRoot).href);
    this.#versions = shown;
    /** @type {Setup} */
    const setup = {
      headingsUrl: new URL("_history/headings.json", docsRoot).href,
      textUrl: indexUrl.href,
      folders,
      others: shown.map(({ name }) => name),
    };
    this.#worker.postMessage(setup);
  }

  /** @param {number} limit */
  #ask(limit) {
    const text = this.#input.value;
    this.#limit = limit;
    this.#opensFirst = false;
    this.#suggestion?.replaceChildren();
    const shared = new URL(`?${new URLSearchParams({ q: text })}`, location.href).href;
    this.#share?.setAttribute("href", shared);
    this.#share?.setAttribute("data-clipboard-text", shared);
    if (text.trim()) return this.#worker.postMessage({ text, limit });
    this.#status.textContent = material.translations["search.result.placeholder"];
    this.#line.replaceChildren();
    this.#list.replaceChildren();
    this.#more.remove();
  }

  /** @param {Answer} answer */
  #show(answer) {
    if (answer.text !== this.#input.value) return;
    const links = () => [...this.#list.querySelectorAll("a")];
    const focused = links().find((link) => link === document.activeElement);
    const firstNew = document.activeElement === this.#more ? links().length : -1;

    this.#status.textContent = statusOf(answer);
    this.#line.replaceChildren(answer.elsewhere ? elsewhereLine(answer.elsewhere, this.#versions) : "");
    this.#list.replaceChildren(...answer.results.map((result) => resultItem(result, this.#folder)));
    this.#suggestion?.replaceChildren(answer.completion && answer.text + answer.completion);
    // Putting the button in its place again would take the focus from it.
    if (!answer.hasMore) this.#more.remove();
    else if (!this.#more.isConnected) this.#list.after(this.#more);

    // The text can arrive while the reader moves through the results of the headings.
    if (focused) (links().find(({ href }) => href === focused.href) ?? this.#input).focus();
    else if (firstNew >= 0) links()[firstNew]?.focus();
    else if (answer.limit === PAGE_SIZE) this.#list.closest(".md-search__scrollwrap")?.scrollTo(0, 0);
    if (this.#opensFirst && answer.isFirstCertain) {
      this.#opensFirst = false;
      if (this.#list.contains(document.activeElement) || document.activeElement === this.#input)
        links()[0]?.click();
    }
  }

  #takeSuggestion() {
    const suggested = this.#suggestion?.textContent;
    if (!suggested || this.#input.selectionStart !== this.#input.value.length) return;
    this.#input.value = suggested;
    this.#ask(PAGE_SIZE);
  }
}
