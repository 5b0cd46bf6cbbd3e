// Selecting a stretch of time by mouse and by keyboard, in the strip and in the timeline alike.

const LEAST_DRAG = 5; // In pixels.

/** The selected stretch, within the run. */
function currentWindow() {
  const {from, until} = now.selection.window ?? ALL_TIME;
  return {from: Math.max(from, ALL_TIME.from), until: Math.min(until, ALL_TIME.until)};
}

/** @param {TimeWindow} start @param {number} widths */
function panWindow({from, until}, widths) {
  update(windowState(from + widths * (until - from), until + widths * (until - from)), true);
}

/** @param {number} factor @param {number} anchor The share of the width that stays in place. */
function zoomWindow(factor, anchor) {
  const {from, until} = currentWindow();
  const growth = (factor - 1) * (until - from);
  update(windowState(from - anchor * growth, until + (1 - anchor) * growth), true);
}

/** @param {string} key Returns whether it meant something. */
function pressForWindow(key) {
  const factor = {'+': 0.5, '=': 0.5, '-': 2}[key];
  const widths = {ArrowLeft: -0.2, ArrowRight: 0.2}[key];
  if (factor) zoomWindow(factor, 0.5);
  else if (widths) panWindow(currentWindow(), widths);
  else if (key === 'Escape' && now.selection.window) update({from: '', until: ''});
  else return false;
  return true;
}

/**
 * Follows a drag that has just begun. Places are in pixels from the element's corner.
 * @param {HTMLElement} element
 * @param {PointerEvent} start
 * @param {(x: number, y: number) => void} move
 * @param {(x: number, y: number) => void} end
 */
function followDrag(element, start, move, end) {
  const place = (/** @type {PointerEvent} */ event) =>
    /** @type {[number, number]} */ ([
      start.offsetX + event.clientX - start.clientX,
      start.offsetY + event.clientY - start.clientY,
    ]);
  element.setPointerCapture(start.pointerId);
  element.onpointermove = (event) => move(...place(event));
  element.onpointerup = element.onpointercancel = (event) => {
    element.onpointermove = element.onpointerup = element.onpointercancel = null;
    if (event.type === 'pointerup') end(...place(event));
    else dispatchEvent(new Event('statechange'));
  };
}

/**
 * Round times, with their texts.
 * @param {TimeWindow} window
 * @param {number} width In pixels.
 */
function timeTicks({from, until}, width) {
  const step = Math.max(1, roundStep(until - from, width / 80));
  const decimals = Math.max(0, 6 - Math.floor(Math.log10(step)));
  const ticks = [];
  for (let time = Math.ceil(from / step) * step; time <= until; time += step)
    ticks.push({time, text: `${(time / 1e6).toFixed(decimals)} s`});
  return ticks;
}
