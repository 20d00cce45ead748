// Turns the picture of a state machine into a viewer, in which a state shows only its own transitions.

import { element, find, findAll } from "./dom.js";
import { panAndZoom } from "./pan-zoom.js";
import { say } from "./words.js";

/** At this scale, the smallest labels are 12 pixels high. */
const READABLE = 0.9;
/** A picture that fits at this scale is shown whole, since that is worth slightly smaller labels. */
const NEARLY_READABLE = 0.8;

export function mountDiagrams() {
  for (const frame of findAll(".diagram[data-diagram]")) {
    // A picture in a closed section or tab has no size yet, and is not loaded until it gets one.
    const observer = new ResizeObserver(() => {
      if (!frame.clientWidth || frame.closest("details:not([open])")) return;
      observer.disconnect();
      mountViewer(frame);
    });
    observer.observe(frame);
  }
}

/** @param {HTMLElement} frame */
async function mountViewer(frame) {
  const image = /** @type {HTMLImageElement | null} */ (find("img", frame));
  const svg = image && (await loadPicture(image));
  if (!image || !svg || !image.isConnected) return;

  const status = element("span", { role: "status" });
  const viewport = element("span", { class: "diagram-viewport" }, svg);
  const bar = element("span", { class: "diagram-bar", "data-chrome": "" }, status);
  frame.replaceChildren(bar, viewport);
  frame.classList.add("diagram-viewer");

  const view = panAndZoom(viewport, svg, Number(image.getAttribute("width")));
  const showAll = mountChoice(svg, tableOf(frame), status);
  bar.append(
    showAll,
    button("−", () => view.zoomBy(1 / 1.4), say("Zoom out")),
    button("+", () => view.zoomBy(1.4), say("Zoom in")),
    button(say("Fit"), view.fit),
  );
  if (document.fullscreenEnabled) {
    const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : frame.requestFullscreen());
    bar.append(button("⤢", toggle, say("Full screen")));
  }

  const start = () => {
    const fitting = view.fittingWidth();
    if ("overview" in frame.dataset) view.fit();
    else view.show(fitting < NEARLY_READABLE ? READABLE : fitting, find(".state.s0", svg));
  };
  frame.addEventListener("fullscreenchange", start);
  start();
}

/**
 * Loads the image's SVG as an element. Where that fails, the image stays as it is.
 * @param {HTMLImageElement} image
 */
async function loadPicture(image) {
  const response = await fetch(image.src).catch(() => null);
  const text = response?.ok ? await response.text() : "";
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  if (!(svg instanceof SVGSVGElement)) return null;
  find("title", svg)?.remove();
  svg.removeAttribute("height");
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", image.alt);
  if (image.id) svg.id = image.id;
  return svg;
}

/**
 * Finds the section with this picture's table, which follows its paragraph.
 * @param {HTMLElement} frame
 */
function tableOf(frame) {
  const facts = findAll(".diagram-facts").find(
    (other) =>
      other.dataset.diagram === frame.dataset.diagram &&
      frame.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return facts?.querySelector("details") ?? null;
}

/**
 * Lets the reader pick a state by hovering, tapping or focusing it. Returns the button that undoes that.
 * @param {SVGSVGElement} svg
 * @param {HTMLDetailsElement | null} table
 * @param {HTMLElement} status
 */
function mountChoice(svg, table, status) {
  /** @type {Element | null} */
  let chosen = null;
  const states = findAll(".state", svg);
  const showAll = button(say("Show all"), () => choose(null));

  /** @param {Element | null} state */
  function choose(state) {
    chosen = state;
    for (const each of states) each.setAttribute("aria-pressed", String(each === state));
    showAll.hidden = !state;
    if (table) table.style.minHeight = "";
    if (table && state) table.open = true;
    showOnly(state, svg, table, status);
  }

  /** @param {Element | null} state */
  function preview(state) {
    if (chosen) return;
    // If the page got shorter, it might scroll, and take the state away from under the pointer.
    if (table) table.style.minHeight = state ? `${table.offsetHeight}px` : "";
    showOnly(state, svg, table, status);
  }

  for (const state of states) {
    state.setAttribute("tabindex", "0");
    state.setAttribute("role", "button");
    state.addEventListener("pointerenter", (event) => {
      if (event.pointerType === "mouse") preview(state);
    });
    state.addEventListener("pointerleave", () => preview(null));
    state.addEventListener("focus", () => {
      if (state.matches(":focus-visible")) choose(state);
    });
    state.addEventListener("keydown", (event) => {
      if (event.key === "Escape") choose(null);
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(state === chosen ? null : state);
    });
  }
  svg.addEventListener("click", (event) => {
    const state = /** @type {Element} */ (event.target).closest(".state");
    choose(state === chosen ? null : state);
  });
  choose(null);
  return showAll;
}

/**
 * Hides the arrows and rows that do not concern a state, and fades the states that they lead to.
 * @param {Element | null} state
 * @param {SVGSVGElement} svg
 * @param {HTMLElement | null} table
 * @param {HTMLElement} status
 */
function showOnly(state, svg, table, status) {
  const id = state ? idsOf(state)[0] : "";
  const near = new Set([id]);
  for (const arrow of findAll(".arrow", svg)) {
    const ends = idsOf(arrow);
    arrow.classList.toggle("diagram-hidden", Boolean(state) && !ends.includes(id));
    // Where arrows join, the shared part names all their sources, which need not concern this state.
    if (ends.includes(id) && !arrow.classList.contains("shared")) ends.forEach((end) => near.add(end));
  }
  for (const other of findAll(".state", svg)) {
    other.classList.toggle("diagram-faded", Boolean(state) && !near.has(idsOf(other)[0]));
  }
  const rows = table ? findAll("tr[data-states]", table) : [];
  for (const row of rows) row.hidden = Boolean(state) && !row.dataset.states?.split(" ").includes(id);
  const name = state ? (find("text", state)?.textContent?.trim() ?? "") : "";
  const count = `${rows.filter((row) => !row.hidden).length}/${rows.length}`;
  if (!state) status.textContent = say("Select a state");
  else status.textContent = rows.length ? say("{0}: {1} transitions", name, count) : name;
}

/**
 * Returns the ids of the states that a part of the picture concerns. They are among its classes.
 * @param {Element} part
 */
const idsOf = (part) => [...part.classList].filter((name) => /^s\d+$/.test(name));

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {string} [label] The button's name, if its text is only a sign.
 */
function button(text, action, label) {
  const node = element("button", { type: "button", title: label, "aria-label": label }, text);
  node.addEventListener("click", action);
  return node;
}
