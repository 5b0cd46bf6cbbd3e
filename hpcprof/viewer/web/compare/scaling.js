// The page of `prof-report scaling`.

/**
 * @typedef {object} ScalingRun
 * @property {string} database
 * @property {number} ranks
 * @property {number} threads
 * @property {number} cost
 * @property {number | null} wall
 * @property {number | null} speedUp
 * @property {number | null} efficiency
 * @property {number | null} computation
 * @property {(number | null)[]} factors
 */
/** @typedef {{path: string[], costs: number[], loss: number}} ScalingRow */

const study = /** @type {Compared & {factors: string[], runs: ScalingRun[], rows: ScalingRow[], omitted: string}} */ (
  readPart('scaling')
);
const [narrowest] = study.runs;
const widths = [...new Set(study.runs.map(({threads}) => threads))];
const PLOTTED_PATHS = 6;

/** @type {PlotAxis} Widths mostly double, so the axis is logarithmic. */
const widthAxis = {
  title: study.runs.every(({ranks, threads}) => ranks === threads) ? 'Ranks' : 'Threads',
  text: format.count,
  ticks: widths,
  place: Math.log,
};

/** @param {number} share */
function wholePercent(share) {
  return `${Number((100 * share).toFixed(1))}%`;
}

/**
 * @param {string} name @param {number} colour A place in SERIES_COLOURS.
 * @param {(run: ScalingRun, i: number) => number | null} value
 * @returns {Series}
 */
function seriesOf(name, colour, value) {
  const points = study.runs.flatMap((run, i) => {
    const known = value(run, i);
    return known === null ? [] : [/** @type {[number, number]} */ ([run.threads, known])];
  });
  return {name, colour: SERIES_COLOURS[colour % SERIES_COLOURS.length], points, style: 'marked'};
}

/** @param {ScalingRow} row @param {number} i What it costs too much in a run, as a share of that run. */
function lossIn({costs}, i) {
  const run = study.runs[i];
  return (costs[i] - costs[0] * (study.scaling === 'weak' ? run.threads / narrowest.threads : 1)) / (run.cost || 1);
}

/** @param {ScalingRow} row */
function rowName({path}, frames = 1) {
  return path.slice(-frames).map(tightName).join(' > ') || 'whole run';
}

function scalingPlots() {
  const ideal = seriesOf('Ideal', 7, ({threads}) => threads / narrowest.threads);
  const speedUp = seriesOf('Measured', 0, (run) => run.speedUp);
  const all = [...ideal.points, ...speedUp.points].map(([, value]) => value);
  const [low, high] = [Math.floor(Math.log2(Math.min(...all))), Math.ceil(Math.log2(Math.max(...all, 2)))];
  const ticks = upTo(high - low + 1).map((i) => 2 ** (low + i));
  const factors = [
    seriesOf('Overall', 0, (run) => run.efficiency),
    seriesOf('Computation', 1, (run) => run.computation),
    ...study.factors.slice(1).map((name, i) => seriesOf(name, i + 2, (run) => run.factors[i + 1])),
  ].filter(({points}) => points.length > 0);
  const losing = study.rows.filter(({loss}) => loss > 0).slice(0, PLOTTED_PATHS);
  const losses = losing.map((row, i) => seriesOf(rowName(row, 2), i, (_, run) => lossIn(row, run)));
  return make(
    'div',
    'columns plots',
    card(
      `Speed-up, ${study.scaling} scaling`,
      linePlot([{...ideal, style: 'dashed'}, speedUp], widthAxis, {
        title: 'Speed-up',
        text: (value) => `${Number(value.toFixed(2))}×`,
        ticks,
        place: Math.log,
      }),
    ),
    card('Efficiency and its factors', linePlot(factors, widthAxis, {title: 'Efficiency', text: wholePercent})),
    card(
      'Loss, as a share of each run',
      losses.length
        ? linePlot(losses, widthAxis, {title: 'Loss', text: wholePercent})
        : make('p', 'faint', 'No call path loses anything.'),
    ),
  );
}

function scalingRunsCard() {
  /** @type {Column<ScalingRun>[]} */
  const columns = [
    textColumn('Database', ({database}) => database),
    numberColumn('Ranks', ({ranks}) => ranks, format.count),
    {...numberColumn('Threads', ({threads}) => threads, format.count), isOrder: true, rises: true},
    numberColumn('Wall time', ({wall}) => wall, format.seconds),
    numberColumn('Speed-up', ({speedUp}) => speedUp, format.ratio),
    numberColumn('Efficiency', ({efficiency}) => efficiency, format.share),
    numberColumn(study.metric, ({cost}) => cost, format[study.unit]),
    numberColumn('Computation', ({computation}) => computation, format.share),
    ...study.factors.flatMap((name, i) =>
      i > 0 && study.runs.some(({factors}) => factors[i] !== null)
        ? [numberColumn(name, (/** @type {ScalingRun} */ {factors}) => factors[i], format.share)]
        : [],
    ),
  ];
  return card(
    'Runs',
    listTable(study.runs, columns, {name: 'Runs'}),
    study.selection && make('p', 'notice', study.selection),
  );
}

function scalingLossCard() {
  const rows = upTo(study.rows.length).filter((row) => !isSearching() || study.rows[row].path.some(isMatch));
  const label = (/** @type {number} */ row) => {
    const {path} = study.rows[row];
    return make(
      'div',
      '',
      marked(rowName(study.rows[row])),
      make('div', 'path faint', marked(path.slice(-4, -1).map(tightName).join(' > '))),
    );
  };
  /** @type {Column<number>[]} */
  const columns = [
    textColumn('Call path', (row) => rowName(study.rows[row]), label),
    ...study.runs.map(({threads}, i) =>
      numberColumn(`On ${threads}`, (/** @type {number} */ row) => study.rows[row].costs[i], format[study.unit]),
    ),
    {...numberColumn('Loss', (row) => study.rows[row].loss, format.share), isOrder: true},
  ];
  return card(
    `Where scaling is lost: exclusive ${study.metric} of all threads`,
    listTable(rows, columns, {name: 'Paths', choose: (node) => update({node}), isChosen: (row) => row === state.node}),
  );
}

function refreshScalingPane() {
  const row = study.rows[state.node];
  byId('inspector').hidden = !row;
  if (!row) return;
  const costs = linePlot([seriesOf(study.metric, 0, (_, i) => row.costs[i])], widthAxis, {
    title: study.metric,
    text: format[study.unit],
  });
  fill(byId('inspector'), [
    make(
      'section',
      '',
      paneTitle(row.path.at(-1) ?? 'whole run'),
      pair('Loss', make('span', '', format.share(row.loss))),
    ),
    paneSection('Exclusive, of all threads', costs),
    paneSection(
      'Call path, innermost first',
      [...row.path].reverse().map((name) => make('div', 'step', make('span', 'clip', name))),
    ),
  ]);
}

byId('omitted').textContent = study.omitted;
new Shell({
  title: `Scaling of ${baseName(study.command.replace(/^'| .*/gs, ''))}`,
  command: study.command,
  metrics: [study.metric],
  views: [
    {
      key: 'overview',
      title: 'Scaling',
      open: () => sheetView('Scaling', () => [scalingPlots(), scalingRunsCard(), scalingLossCard()]),
    },
  ],
  limits: {node: study.rows.length},
  help: [],
  commands: {},
  refresh: refreshScalingPane,
  findMatch: () => update({node: study.rows.findIndex(({path}) => path.some(isMatch))}),
});
