// All that the reader has chosen. The page's address holds what differs from the defaults.

const DEFAULTS = {
  view: 'overview',
  metric: 0,
  search: '',
  theme: '', // 'light', 'dark', or as the system has it.
  node: NONE,
  construct: NONE, // Set if all contexts of a function or loop are selected; `node` is then the costliest.
  file: NONE, // The source line, unless it follows the selection.
  line: 0,
  zoom: ROOT, // The flame graph's widest frame.
  depth: 0, // The timeline's, unless it chooses one itself.
  from: 0, // Its window, in microseconds and lanes. An end of 0 is that of all.
  to: 0,
  top: 0,
  bottom: 0,
  lane: 0, // The one whose stack it shows.
};

/** @typedef {typeof DEFAULTS} State */

/** @type {Partial<Record<string, number>>} */
const INDEX_LIMITS = {
  metric: data.overview.metrics.length,
  node: parents.length,
  zoom: parents.length,
  construct: data.constructs.list.length,
  file: data.source.files.length,
  lane: data.timeline.lanes.length,
};

/**
 * What does not fit this run, as in a link made for another, is ignored.
 * @returns {State}
 */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(DEFAULTS).map(([key, fallback]) => {
    const text = given.get(key);
    if (text === null || typeof fallback === 'string') return [key, text ?? fallback];
    return [
      key,
      /^\d{1,15}$/.test(text) && Number(text) < (INDEX_LIMITS[key] ?? Infinity) ? Number(text) : fallback,
    ];
  });
  return Object.fromEntries(entries);
}

const state = readAddress();

/** @param {Partial<State>} changes */
function addressWith(changes) {
  const differing = Object.entries({...state, ...changes}).filter(
    ([key, value]) => value !== DEFAULTS[/** @type {keyof State} */ (key)],
  );
  return `#${new URLSearchParams(differing.map(([key, value]) => [key, String(value)]))}`;
}

let addressTimer = 0;

/**
 * @param {Partial<State>} changes
 * @param {boolean} isGesture One of many in a row. Browsers limit how often the address may change.
 */
function update(changes, isGesture = false) {
  clearTimeout(addressTimer);
  if (changes.view && changes.view !== state.view) history.pushState(null, '', addressWith(changes));
  Object.assign(state, changes);
  const record = () => history.replaceState(null, '', addressWith({}));
  if (isGesture) addressTimer = setTimeout(record, 250);
  dispatchEvent(new Event('statechange'));
  if (!isGesture) record();
}

addEventListener('hashchange', () => {
  clearTimeout(addressTimer);
  Object.assign(state, readAddress());
  dispatchEvent(new Event('statechange'));
});

/** @param {number} node @param {Partial<State>} [more] */
function select(node, more) {
  update({node, construct: NONE, file: NONE, line: 0, ...more});
}

function selectedConstruct() {
  return state.construct !== NONE || state.node === NONE ? state.construct : data.tree.constructs[state.node];
}

/** The construct of the selected function, or of the one around the selected loop. */
function selectedFunction() {
  return state.node === NONE ? state.construct : data.tree.constructs[functionOf(state.node)];
}

/** @param {number} node */
function isSelected(node) {
  return state.construct === NONE ? node === state.node : data.tree.constructs[node] === state.construct;
}

// The chosen metric.

function costs() {
  return data.tree.costs[state.metric];
}

function constructCosts() {
  return data.constructs.costs[state.metric];
}

/** @param {number} node */
function costOf(node) {
  return costs().inclusive[node];
}

/** @param {number} cost */
function shareOf(cost) {
  return cost / (costOf(ROOT) || 1);
}

/** @param {number} cost */
function costText(cost) {
  return format[data.overview.metrics[state.metric].unit](cost);
}

/**
 * Those with a cost, the costliest first.
 * @param {number} node
 */
function costlyChildren(node) {
  return childrenOf[node].filter((child) => costOf(child) > 0).sort((a, b) => costOf(b) - costOf(a));
}

/** @param {number} construct @returns {Choice} */
function chooseConstruct(construct) {
  return {construct, node: heaviest(nodesOfConstruct[construct], costOf) ?? NONE};
}

/**
 * Those with a cost. What HPCToolkit charges to an entry point counts as a function's.
 * @param {Construct['kind']} kind
 */
function constructsOfKind(kind) {
  const {inclusive, exclusive} = constructCosts();
  return [...data.constructs.list.keys()].filter((construct) => {
    const own = data.constructs.list[construct].kind;
    return own === kind
      ? inclusive[construct] > 0
      : own === 'entry' && kind === 'function' && exclusive[construct] > 0;
  });
}

// The search, which ignores letter case.

/** @param {string} text */
function isMatch(text) {
  return text.toLowerCase().includes(state.search.toLowerCase());
}

/** For each construct, whether its name, file or module has what is sought. */
function matchingConstructs() {
  return data.constructs.list.map((each) => [each.name, each.within ?? '', whereIs(each)].some(isMatch));
}

/** @param {string} text @returns {Child[]} */
function marked(text) {
  const at = state.search ? text.toLowerCase().indexOf(state.search.toLowerCase()) : NONE;
  const end = at + state.search.length;
  return at === NONE ? [text] : [text.slice(0, at), make('mark', '', text.slice(at, end)), text.slice(end)];
}
