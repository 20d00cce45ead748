// Zooms a picture within a box that scrolls. The browser's own scrolling pans it, and so does a drag.

const LARGEST = 3;
/** A mouse that moves further than this, in pixels, drags rather than clicks. */
const DRAG = 4;

/**
 * @param {HTMLElement} viewport
 * @param {SVGSVGElement} svg
 * @param {number} naturalWidth
 */
export function panAndZoom(viewport, svg, naturalWidth) {
  const naturalHeight = (naturalWidth * svg.viewBox.baseVal.height) / svg.viewBox.baseVal.width;
  let scale = 1;

  const fittingWidth = () => Math.min(viewport.clientWidth / naturalWidth, 1);

  function fittingScale() {
    const tallest = parseFloat(getComputedStyle(viewport).maxHeight) || viewport.clientHeight;
    return Math.min(fittingWidth(), (tallest - 2) / naturalHeight);
  }

  /** @param {number} value */
  function setScale(value) {
    scale = Math.max(Math.min(value, LARGEST), fittingScale());
    svg.style.width = `${Math.floor(naturalWidth * scale)}px`;
  }

  /**
   * Zooms so that the given point of the window, or else the box's middle, keeps its place in the picture.
   * @param {number} factor
   * @param {{x: number, y: number}} [point]
   */
  function zoomBy(factor, point = middleOf(viewport)) {
    const before = svg.getBoundingClientRect();
    setScale(scale * factor);
    const after = svg.getBoundingClientRect();
    const growth = after.width / before.width;
    viewport.scrollLeft += after.left + (point.x - before.left) * growth - point.x;
    viewport.scrollTop += after.top + (point.y - before.top) * growth - point.y;
  }

  /**
   * @param {number} value
   * @param {Element | null} part What to bring to the middle.
   */
  function show(value, part) {
    setScale(value);
    if (!part) return;
    const [from, to] = [middleOf(part), middleOf(viewport)];
    viewport.scrollBy(from.x - to.x, from.y - to.y);
  }

  function fit() {
    // The first step may remove the scroll bars, which makes room.
    setScale(0);
    setScale(0);
  }

  // A touchpad's pinch also arrives as the wheel with Ctrl held.
  viewport.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomBy(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 100), event);
    },
    { passive: false },
  );
  viewport.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === "+" || event.key === "=") zoomBy(1.4);
    if (event.key === "-") zoomBy(1 / 1.4);
  });
  zoomByPinch(viewport, zoomBy);
  panByDrag(viewport, svg);
  return { zoomBy, show, fit, fittingWidth };
}

/**
 * @param {HTMLElement} viewport
 * @param {(factor: number, point: {x: number, y: number}) => void} zoomBy
 */
function zoomByPinch(viewport, zoomBy) {
  let lastSpread = 0;
  /** @param {TouchEvent} event */
  function follow(event) {
    const [first, second] = event.touches;
    const spread = second ? Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) : 0;
    if (spread && event.cancelable) event.preventDefault();
    if (spread && lastSpread && event.type === "touchmove") {
      const middle = { x: (first.clientX + second.clientX) / 2, y: (first.clientY + second.clientY) / 2 };
      zoomBy(spread / lastSpread, middle);
    }
    lastSpread = spread;
  }
  viewport.addEventListener("touchstart", follow, { passive: false });
  viewport.addEventListener("touchmove", follow, { passive: false });
}

/**
 * @param {HTMLElement} viewport
 * @param {SVGSVGElement} svg
 */
function panByDrag(viewport, svg) {
  /** @type {{x: number, y: number} | null} */
  let grip = null;
  svg.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" && event.button === 0) grip = { x: event.x, y: event.y };
  });
  viewport.addEventListener("pointermove", (event) => {
    if (!event.buttons) grip = null;
    if (!grip) return;
    const isDragging = viewport.hasPointerCapture(event.pointerId);
    if (!isDragging && Math.hypot(event.x - grip.x, event.y - grip.y) < DRAG) return;
    // With the pointer captured, the click that ends the drag does not reach the picture.
    viewport.setPointerCapture(event.pointerId);
    viewport.scrollBy(grip.x - event.x, grip.y - event.y);
    grip = { x: event.x, y: event.y };
  });
}

/** @param {Element} node */
function middleOf(node) {
  const box = node.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
