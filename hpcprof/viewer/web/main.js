// Joins the state to the frame and the views, and handles the keys that work everywhere.

/** @type {{key: string, title: string, open: () => View, omitted: string[]}[]} */
const VIEWS = [
  {key: 'overview', title: 'Overview', open: overviewView, omitted: []},
  {key: 'top-down', title: 'Top-down', open: topDownView, omitted: [data.tree.omitted]},
  {key: 'bottom-up', title: 'Bottom-up', open: bottomUpView, omitted: [data.callers.omitted]},
  {key: 'flat', title: 'Flat', open: flatView, omitted: [data.constructs.omitted]},
  {key: 'loops', title: 'Loops', open: loopsView, omitted: [data.constructs.omitted]},
  {key: 'flame', title: 'Flame graph', open: flameView, omitted: [data.tree.omitted]},
  {key: 'source', title: 'Source', open: sourceView, omitted: [data.source.omitted]},
  {key: 'ranks', title: 'Ranks', open: ranksView, omitted: [data.tree.omitted, data.spread.omitted]},
  {key: 'mpi', title: 'MPI', open: mpiView, omitted: [data.mpi.omitted]},
  {
    key: 'timeline',
    title: 'Timeline',
    open: timelineView,
    omitted: [data.timeline.omitted, data.tree.omitted],
  },
  ...(data.regions.lists.some((list) => list.length)
    ? [{key: 'regions', title: 'Regions', open: regionsView, omitted: [data.regions.omitted]}]
    : []),
];

const searchBox = /** @type {HTMLInputElement} */ (byId('search'));
const metricChooser = /** @type {HTMLSelectElement} */ (byId('metric'));
const keysDialog = /** @type {HTMLDialogElement} */ (byId('keys'));
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const tabs = VIEWS.map(({title}) => make('a', '', title));

/** @type {{name: string, view: View}} */
let current = {name: '', view: {parts: []}};

function isDark() {
  return state.theme ? state.theme === 'dark' : prefersDark.matches;
}

function render() {
  const chosen = VIEWS.find(({key}) => key === state.view) ?? VIEWS[0];
  state.view = chosen.key;
  document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
  if (searchBox.value !== state.search) searchBox.value = state.search;
  metricChooser.selectedIndex = state.metric;
  VIEWS.forEach(({key}, i) =>
    having(tabs[i], {href: addressWith({view: key}), 'aria-current': key === chosen.key && 'page'}),
  );
  byId('omitted').textContent = chosen.omitted.join(' ').trim();
  refreshInspector();

  const name = `${chosen.key} ${state.metric}`;
  if (name !== current.name) {
    current = {name, view: chosen.open()};
    byId('tip').hidden = true;
    fill(byId('view'), current.view.parts);
    if (document.activeElement !== metricChooser && document.activeElement !== searchBox) focusView();
  }
  current.view.refresh?.();
}

function focusView() {
  searchBox.blur();
  /** @type {HTMLElement | null} */ (document.querySelector('#view .scroller'))?.focus();
}

function selectCostliestMatch() {
  const matches = matchingConstructs();
  const {inclusive} = constructCosts();
  const byName = (/** @type {number} */ construct) => isMatch(data.constructs.list[construct].name);
  const found = [...matches.keys()].filter((id) => matches[id]);
  const best = heaviest(found.some(byName) ? found.filter(byName) : found, (id) => inclusive[id]);
  if (best !== undefined) select(NONE, chooseConstruct(best));
  focusView();
}

function followHotPath() {
  let node = Math.max(state.node, ROOT);
  for (let next; (next = costlyChildren(node)[0]) && costOf(next) >= costOf(node) / 4;) node = next;
  select(node);
}

/** @type {Partial<Record<string, () => void>>} */
const COMMANDS = {
  '/': () => searchBox.select(),
  '?': () => keysDialog.showModal(),
  m: () => update({metric: (state.metric + 1) % data.overview.metrics.length}),
  t: () => update({theme: isDark() ? 'light' : 'dark'}),
  h: followHotPath,
  Escape: () => select(NONE),
  ...Object.fromEntries(VIEWS.slice(0, 10).map(({key}, i) => [(i + 1) % 10, () => update({view: key})])),
};

/**
 * Returns whether the key meant something.
 * @param {string} key
 * @param {EventTarget | null} target
 */
function press(key, target) {
  if (key === 'Escape' && (state.search || target === searchBox)) {
    update({search: ''});
    focusView();
    return true;
  }
  if (target === searchBox) {
    if (key === 'Enter' && state.search) selectCostliestMatch();
    if (key === 'ArrowDown') focusView();
    return key === 'Enter' || key === 'ArrowDown';
  }
  const isControl =
    target instanceof Element &&
    target.matches(key === 'Enter' ? 'a, button, select, .pick' : 'select, input');
  if (isControl && key.length > 1 && key !== 'Escape') return false;
  if (current.view.press?.(key)) return true;
  COMMANDS[key]?.();
  return key in COMMANDS;
}

document.title = `${baseName(data.overview.command.replace(/^'| .*/gs, ''))} · Plumbline`;
having(byId('command'), {title: data.overview.command}).textContent = data.overview.command;
fill(byId('tabs'), tabs);
fill(
  metricChooser,
  data.overview.metrics.map(({name}) => make('option', '', name)),
);
metricChooser.onchange = () => update({metric: metricChooser.selectedIndex});
searchBox.oninput = () => update({search: searchBox.value});
byId('theme').onclick = () => COMMANDS.t?.();
byId('help').onclick = () => keysDialog.showModal();
addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || keysDialog.open) return;
  if (press(event.key, event.target)) event.preventDefault();
});
for (const name of ['statechange', 'resize']) addEventListener(name, render);
prefersDark.onchange = render;
render();
