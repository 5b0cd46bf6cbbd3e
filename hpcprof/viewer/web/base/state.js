// All that the reader has chosen. The page's address holds what differs from the defaults.

/** The part of the run that the page shows. These are prof-report's options, with their values as text. */
const WHOLE_RUN = {from: '', until: '', rank: '', thread: '', process: '', region: '', focus: '', hide: ''};

/** What the reader points at within that part. */
const NO_CHOICE = {
  node: NONE,
  construct: NONE, // In place of a node: a function or loop on all its call paths.
  callers: '', // A chain of that function's callers, as constructs with dots between them.
  file: NONE, // The source line, unless it follows from the above.
  line: 0,
};

const DEFAULTS = {
  view: 'overview',
  metric: 0,
  columns: '', // More metrics, with dots between them.
  sort: '', // A column's title, after a minus if its order is reversed.
  search: '',
  theme: '', // 'light', 'dark', or as the system has it.
  ...WHOLE_RUN,
  ...NO_CHOICE,
  zoom: ROOT, // The flame graph's widest frame.
  depth: 0, // The timeline's, unless it chooses one itself.
  lane: 0, // The one whose stack it shows.
  critical: 0, // 1 if it shows the critical path.
  matrix: 'bytes', // Or 'messages'.
  assembly: '', // 'yes', 'no', or as there is room.
  side: 'after', // Or 'before': that of a diff whose costs are the flame graph's widths.
};

/** @typedef {typeof DEFAULTS} State */

/** Back undoes a change of these. */
const STEPS = /** @type {(keyof State)[]} */ (['view', 'zoom', ...Object.keys(WHOLE_RUN)]);

const state = {...DEFAULTS};

/** @param {string} text Numbers with dots between them. @param {number} limit */
function numbersIn(text, limit) {
  return text.split('.').flatMap((word) => (/^\d+$/.test(word) && +word < limit ? [+word] : []));
}

/**
 * What does not fit this run, as in a link made for another, is ignored.
 * @param {Partial<Record<string, number>>} limits Of the numbers that are places in a list.
 * @returns {State}
 */
function readAddress(limits) {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(DEFAULTS).map(([key, fallback]) => {
    const text = given.get(key);
    if (text === null || typeof fallback === 'string') return [key, text ?? fallback];
    return [key, /^\d{1,15}$/.test(text) && +text < (limits[key] ?? Infinity) ? +text : fallback];
  });
  return Object.fromEntries(entries);
}

/** @param {Partial<State>} changes Each view has its own order, so a new one starts without any. */
function stateWith(changes) {
  return {...state, ...(changes.view && changes.view !== state.view && {sort: ''}), ...changes};
}

/** @param {Partial<State>} changes */
function addressWith(changes) {
  const differing = Object.entries(stateWith(changes)).filter(
    ([key, value]) => value !== DEFAULTS[/** @type {keyof State} */ (key)],
  );
  return `#${new URLSearchParams(differing.map(([key, value]) => [key, String(value)]))}`;
}

/** @param {Child} text @param {Partial<State>} changes */
function linkTo(text, changes) {
  const link = having(make('a', '', text), {href: addressWith(changes)});
  link.onclick = (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    update(changes);
  };
  return link;
}

let gestureTimer = 0;

function recordAddress() {
  clearTimeout(gestureTimer);
  gestureTimer = 0;
  history.replaceState(null, '', addressWith({}));
}

/**
 * @param {Partial<State>} changes
 * @param {boolean} isGesture One of many in a row, which are one step for Back. Browsers also limit how often
 *     the address may change.
 */
function update(changes, isGesture = false) {
  const isStep = STEPS.some((key) => key in changes && changes[key] !== state[key]);
  if (isStep && !(isGesture && gestureTimer)) {
    recordAddress();
    history.pushState(null, '', addressWith(changes));
  }
  Object.assign(state, stateWith(changes));
  dispatchEvent(new Event('statechange'));
  if (!isGesture) return recordAddress();
  clearTimeout(gestureTimer);
  gestureTimer = setTimeout(recordAddress, 400);
}

/** @param {Partial<Record<string, number>>} limits As for readAddress. */
function followAddress(limits) {
  Object.assign(state, readAddress(limits));
  addEventListener('popstate', () => {
    Object.assign(state, readAddress(limits), {theme: state.theme});
    dispatchEvent(new Event('statechange'));
    recordAddress();
  });
}
