// The page of one run: its views and its keys.

/**
 * `terminal` is the view of prof-report with the same numbers.
 * @type {{key: string, title: string, open: () => View, omitted: string[], terminal?: string, hasPane?: boolean,
 *         hasColumns?: boolean, isAbsent?: boolean}[]}
 */
const VIEWS = [
  {key: 'overview', title: 'Overview', open: overviewView, omitted: [], terminal: 'summary'},
  {
    key: 'top-down',
    title: 'Top-down',
    open: topDownView,
    omitted: [data.tree.omitted],
    hasPane: true,
    hasColumns: true,
  },
  {
    key: 'bottom-up',
    title: 'Bottom-up',
    open: bottomUpView,
    omitted: [data.whole.omitted],
    terminal: 'bottom-up',
    hasPane: true,
    hasColumns: true,
  },
  {
    key: 'flat',
    title: 'Flat',
    open: flatView,
    omitted: [data.constructs.omitted],
    terminal: 'flat',
    hasPane: true,
    hasColumns: true,
  },
  {
    key: 'loops',
    title: 'Loops',
    open: loopsView,
    omitted: [data.constructs.omitted],
    terminal: 'loops',
    hasPane: true,
    hasColumns: true,
  },
  {key: 'flame', title: 'Flame graph', open: flameView, omitted: [data.tree.omitted], hasPane: true},
  {
    key: 'source',
    title: 'Source',
    open: () => new SourceListing(),
    omitted: [data.source.omitted, data.assembly.omitted],
    terminal: 'source',
    hasPane: true,
  },
  {
    key: 'ranks',
    title: 'Ranks',
    open: ranksView,
    omitted: [data.tree.omitted, data.cells.omitted, data.spread.omitted],
    terminal: 'ranks',
    hasPane: true,
  },
  {key: 'mpi', title: 'MPI', open: mpiView, omitted: [data.mpi.omitted], terminal: 'mpi', hasPane: true},
  {
    key: 'timeline',
    title: 'Timeline',
    open: timelineView,
    omitted: [data.timeline.omitted, data.tree.omitted],
    hasPane: true,
  },
  {
    key: 'waits',
    title: 'Waits',
    open: waitsView,
    omitted: [data.tree.omitted],
    terminal: 'waits',
    hasPane: true,
    isAbsent: !hasWaits(),
  },
  {
    key: 'regions',
    title: 'Regions',
    open: regionsView,
    omitted: [data.regions.omitted],
    terminal: 'regions',
    isAbsent: !data.regions.lists.some((list) => list.length),
  },
  {key: 'memory', title: 'Memory', open: memoryView, omitted: [], isAbsent: !data.heap.sum.length},
  {
    key: 'files',
    title: 'Files',
    open: filesView,
    omitted: [data.files.omitted],
    terminal: 'files',
    isAbsent: !data.files.list.length,
  },
  {
    key: 'processes',
    title: 'Processes',
    open: processesView,
    omitted: [data.processes.omitted],
    terminal: 'processes',
    isAbsent: data.processes.list.length < 2,
  },
].filter(({isAbsent}) => !isAbsent);

function chooseCostliestMatch() {
  const {inclusive} = costs().byConstruct();
  const matches = upTo(inclusive.length).filter((id) => found().constructs[id] && inclusive[id] > 0);
  const byName = matches.filter((id) => isMatch(data.constructs.list[id].name));
  const best = heaviest(byName.length ? byName : matches, (id) => inclusive[id]);
  if (best !== undefined) chooseConstruct(best);
}

function followHotPath() {
  let node = Math.max(choice().node, ROOT);
  for (let next; (next = costs().children(node)[0]) && costOf(next) >= costOf(node) / 4;) node = next;
  chooseNode(node);
}

/** @param {View} view */
function refreshFrame(view) {
  const {omitted, hasColumns} = VIEWS.find(({key}) => key === state.view) ?? VIEWS[0];
  byId('omitted').textContent = omitted.join(' ').trim();
  byId('columns').hidden = !hasColumns || metrics.length < 2;
  refreshSelectionBar();
  refreshNotices();
  refreshInspector(view);
  drawBarStrip(); // Last, since it needs the layout.
}

byId('columns').onclick = showColumnsForm;
new Shell({
  title: baseName(data.overview.command.replace(/^'| .*/gs, '')),
  command: data.overview.command,
  metrics: metrics.map(({name}) => name),
  views: VIEWS,
  limits: {
    node: NODES,
    zoom: NODES,
    construct: data.constructs.list.length,
    file: data.source.files.length,
    lane: LANES,
    critical: criticalPath().length ? 2 : 1,
  },
  help: [
    ['s', 'Select a stretch of time, ranks, a region or functions'],
    ['f x', 'Focus on the chosen function, or hide it'],
    ['a', 'Select all of the run again'],
    ['h', 'Follow the hot path down from the choice'],
    ['m', 'The next metric'],
    ['+ -', 'In the timeline or the strip, zoom. The arrows then pan'],
    ['[ ] c', "The timeline's depth, and its critical path"],
  ],
  commands: {s: showSelectionForm, f: focusOnChoice, x: hideChoice, a: clearSelection, h: followHotPath},
  prepare: followSelection,
  refresh: refreshFrame,
  findMatch: chooseCostliestMatch,
});
setTimeout(prepareWindows, 100);
