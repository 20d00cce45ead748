// Opens and closes the search box, and gives it its keys. All that searches is loaded when the box is first used.

import { find, findAll, onPage } from "./dom.js";
import { query, setQuery } from "./urls.js";

/** @import { Results } from "./search/results.js" */

const OPENING_KEYS = ["/", "s", "f"];
const TAKES_TEXT = "input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]";

/**
 * On a phone, Material pins the page behind the open box, and scrolls it back a moment after the box closes.
 * That would undo the jump to a section of the same page, so the page is let go before the link is followed.
 */
function unpinPage() {
  if (!document.body.hasAttribute("data-md-scrolllock")) return;
  const top = -parseInt(document.body.style.top);
  document.body.removeAttribute("data-md-scrolllock");
  document.body.style.top = "";
  scrollTo(0, top);
}

/**
 * Runs an action when a result is followed, before any other script can take the click.
 * @param {() => void} action
 */
function onResultClick(action) {
  const onClick = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest(".md-search-result a")) action();
  };
  addEventListener("click", onClick, true);
}

/**
 * Moves the focus among the field and the results. Typing anywhere in the box goes on in the field.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} box
 * @param {HTMLInputElement} input
 */
function moveFocus(event, box, input) {
  const isTyping = (event.key.length === 1 && event.key !== " ") || event.key === "Backspace";
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const stops = [input, ...findAll(".md-search-result :is(a, button)", box)];
    const at = stops.findIndex((stop) => stop === event.target);
    stops.at((at + (event.key === "ArrowDown" ? 1 : -1)) % stops.length)?.focus();
    event.preventDefault();
  } else if (isTyping && !event.ctrlKey && !event.metaKey) {
    input.focus();
  }
}

/** @param {KeyboardEvent} event */
function opensSearch(event) {
  const [target] = event.composedPath();
  const isTyping = target instanceof Element && target.closest(TAKES_TEXT);
  return OPENING_KEYS.includes(event.key) && !event.ctrlKey && !event.metaKey && !isTyping;
}

/** @param {HTMLElement} box */
function mountBox(box) {
  const input = /** @type {HTMLInputElement} */ (find(".md-search__input", box));
  const form = /** @type {HTMLFormElement} */ (input.form);
  const toggle = /** @type {HTMLInputElement} */ (find("#__search"));
  // Instant navigation keeps this element, but changes the address that its URL is relative to.
  const indexUrl = new URL(box.dataset.index ?? "", location.href);
  /** @type {Promise<Results> | undefined} */
  let results;
  /** @type {Element | null} */
  let focusedBefore = null;

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    if (toggle.checked !== isOpen) toggle.click();
  }

  function open() {
    setOpen(true);
    results ??= import("./search/results.js").then(({ Results }) => new Results(box, input, indexUrl));
  }

  input.addEventListener("focus", open);
  input.addEventListener("input", open);
  toggle.addEventListener("change", () => {
    if (toggle.checked) return input.focus();
    find(":focus", box)?.blur();
    if (query("q")) setQuery({ q: "" });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    results?.then((loaded) => loaded.openFirst());
  });
  onResultClick(() => setOpen(false));
  box.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof Element && !box.contains(relatedTarget)) setOpen(false);
  });
  document.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (toggle.checked && event.key === "Escape") {
      setOpen(false);
      if (focusedBefore instanceof HTMLElement) focusedBefore.focus({ preventScroll: true });
      focusedBefore = null;
    } else if (toggle.checked) {
      moveFocus(event, box, input);
    } else if (opensSearch(event)) {
      event.preventDefault();
      focusedBefore = document.activeElement;
      input.focus();
      input.select();
    }
  });

  // Material's script has run, and its analytics will look for the form by this name.
  form.name = "search";
  // The field is `required` only for its styles, and the links in the list make the list's own tab stop needless.
  form.noValidate = true;
  find(".md-search__scrollwrap", box)?.removeAttribute("tabindex");
  if (query("q")) input.value = query("q");
  if (query("q") || document.activeElement === input) open();
}

/** A site's own `partials/search.html` has no `data-index`, and Material runs it. */
export function mountSearch() {
  const box = find(".md-search");
  onResultClick(unpinPage);
  if (!box?.dataset.index) return;
  mountBox(box);
  onPage(() => {
    if (query("h")) import("./search/highlight.js").then(({ highlight }) => highlight(query("h")));
  });
}
