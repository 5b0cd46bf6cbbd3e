// The first screen: crashes, the run over time, findings, efficiency and the hot path.

/**
 * Each kind of finding, and the views that show why it was made.
 * @type {Partial<Record<string, {title: string, views: string[], metric?: MetricRole}>>}
 */
const FINDING_KINDS = {
  imbalance: {title: 'Imbalance', views: ['ranks', 'timeline']},
  serial: {title: 'Serial', views: ['timeline', 'top-down']},
  mpi: {title: 'MPI', views: ['mpi', 'waits', 'timeline']},
  io: {title: 'I/O', views: ['top-down', 'files', 'timeline']},
  hang: {title: 'The job is stuck', views: ['timeline', 'source']},
  'hot-loop': {title: 'Hot loop', views: ['loops', 'source']},
  late: {title: 'Late', views: ['waits', 'timeline']},
  lock: {title: 'Lock', views: ['waits', 'top-down'], metric: 'lock-blame'},
  system: {title: 'System', views: ['top-down'], metric: 'system-time'},
  placement: {title: 'Placement', views: ['timeline']},
  build: {title: 'Build', views: ['flat', 'source']},
  python: {title: 'Time in Python code', views: ['flat', 'source']},
  import: {title: 'Imports', views: ['top-down', 'timeline']},
  'gpu-idle': {title: 'The GPU is idle', views: ['top-down', 'timeline']},
  gpu: {title: 'Work of the GPU', views: ['top-down', 'timeline']},
  gil: {title: 'Waiting for the GIL', views: ['bottom-up', 'timeline']},
};

/** @type {Partial<Record<string, {meaning: string, view?: string}>>} */
const FACTORS = {
  parallel: {meaning: 'The useful part of all time'},
  load_balance: {meaning: 'Whether all have as much work', view: 'ranks'},
  communication: {meaning: 'What the busiest keeps after waiting', view: 'waits'},
  serialisation: {meaning: 'Whether they need not take turns', view: 'waits'},
  transfer: {meaning: 'What is left after moving data', view: 'mpi'},
};

/** @type {Record<string, string>} */
const USE_COLOURS = {
  compute: 'work',
  system: 'system',
  mpi: 'mpi',
  io: 'io',
  openmp_wait: 'wait',
  other_wait: 'wait',
  core_wait: 'queued',
  blocked: 'blocked',
};

/** @param {Strip | undefined} strip */
function runCard(strip) {
  const {seconds, samples, job, notices, selection} = data.overview;
  const [ranks, threads] = [groups.ranks.length, data.overview.threads];
  const peak = (/** @type {string} */ key, /** @type {string} */ label) => {
    const measure = job.find((each) => each.key === key);
    return /** @type {[string | false, string]} */ ([
      !!measure && format.bytes(measure.max),
      label + (ranks > 1 ? ' of a rank' : ''),
    ]);
  };
  const figures = tiles([
    [seconds !== null && format.seconds(seconds), 'wall time'],
    [ranks > 1 && format.count(ranks), 'ranks'],
    [format.count(threads), threads === 1 ? 'thread' : 'threads'],
    [samples !== null && format.count(samples), 'samples'],
    peak('peak_memory', 'peak memory'),
    peak('peak_heap', 'peak heap'),
  ]);
  const uses = job.flatMap(({key, label, share}) =>
    share && share >= 0.0005 ? [{label, share, colour: `var(--${USE_COLOURS[key] ?? 'unknown'})`}] : [],
  );
  const shares = make(
    'div',
    'shares',
    make(
      'div',
      'stack',
      uses.map(({share, colour}) => styled(make('span'), {flex: share, background: colour})),
    ),
    legend(uses.map(({label, share, colour}) => [colour, `${label} ${format.share(share)}`])),
  );
  const kinds = STRIP_KINDS.filter((_, kind) => strip && stripShares().shares.some((step) => step[kind] > 0));
  return [
    card(
      now.selection.isWhole ? '' : `Of ${EVERYTHING}`,
      make('div', 'tiles', figures, uses.length > 0 && shares),
      [selection, ...notices].map((text) => text && make('p', 'notice', withCode(text))),
    ),
    strip &&
      card(
        '',
        make(
          'div',
          'toolbar',
          make('h2', '', 'Over time'),
          make('span', 'hint', 'Drag to select a stretch.'),
          legend(kinds.map(({colour, label}) => [`var(--${colour})`, label])),
        ),
        strip.element,
      ),
  ];
}

/** @param {string} path @param {number} line The change of the state that chooses it, if the page has that file. */
function placeState(path, line) {
  const file = data.source.files.findIndex((each) => each.path === path);
  return file === NONE ? {} : {file, line};
}

/** @param {CrashFrame} frame @returns {Partial<State>} */
function frameState({node, file, line}) {
  const place = placeState(file, line);
  return {...NO_CHOICE, node, ...place, view: data.source.files[place.file ?? NONE]?.length ? 'source' : 'top-down'};
}

function crashCards() {
  const label = (/** @type {CrashFrame} */ {name, file, line}) =>
    make('span', 'label', make('span', 'name clip', marked(name)), make('span', 'place clip', placeText(file, line)));
  return data.overview.crashes.map(({headline, frames, depth}) => {
    const element = card(
      'The program crashed',
      make('strong', '', headline),
      listTable(frames, [{title: '', kind: 'text', cell: label}], {choose: (frame) => update(frameState(frame))}),
      depth > frames.length && make('p', 'faint', make('code', '', 'prof-report crash'), ` shows all ${depth} frames.`),
    );
    element.classList.add('crash');
    return element;
  });
}

/**
 * Links to those of the views that this page has. What they are evidence for is of the whole run.
 * @param {string[]} views @param {Partial<State>} changes
 */
function evidenceLinks(views, changes) {
  return views.flatMap((view) =>
    VIEWS.filter(({key}) => key === view).map(({title}) => linkTo(title, {...WHOLE_RUN, search: '', ...changes, view})),
  );
}

/** @param {number} top The change of the state that chooses its costliest MPI call. */
function costliestCallUnder(top) {
  const {tree} = wholeRun;
  const {activities} = data.tree;
  const [clock = 0] = metricsWith(['mpi-time', 'wall-time', 'cpu-time']);
  const isInside = tree.under((node) => node === top);
  const calls = tree.nodes.filter(
    (node) => isInside[node] && activities[node] === 'm' && activities[tree.parents[node]] !== 'm',
  );
  const call = heaviest(calls, (node) => wholeRun.costs(clock).inclusive[node]) ?? top;
  return call === top ? {} : {...NO_CHOICE, node: call};
}

/** @param {Finding} finding */
function findingElement({kind, node, seconds, observation, advice, path, file, line}) {
  const {title, views, metric: role} = FINDING_KINDS[kind] ?? {title: kind, views: ['top-down']};
  const [metric = state.metric] = metricsWith([...(role ? [role] : []), 'cpu-time', 'wall-time']);
  const chosen = {...NO_CHOICE, node, ...placeState(file, line)};
  const text = pickable(make('div', 'observation', marked(observation)), () => update(chosen));
  const element = make(
    'div',
    'finding',
    make('div', '', make('span', 'stake', format.seconds(seconds)), make('span', 'kind', title)),
    make(
      'div',
      '',
      having(text, {'aria-current': isChosen(node)}),
      advice && make('p', '', withCode(advice)),
      make('p', '', make('code', '', marked(path))),
      make(
        'p',
        'links',
        make('span', 'faint', 'Evidence:'),
        evidenceLinks(views, {...chosen, metric, ...(kind === 'mpi' && costliestCallUnder(node))}),
      ),
    ),
  );
  element.onclick = ({target}) => text.contains(/** @type {Node} */ (target)) || update(chosen);
  return element;
}

function findingsCard() {
  const {findings, limitation} = data.overview;
  const {isWhole} = now.selection;
  return card(
    `Findings${ofWholeRun() || (findings.length ? ', with the wall time at stake' : '')}`,
    findings.map(findingElement),
    limitation
      ? make('p', 'notice', withCode(limitation))
      : !findings.length && make('p', '', 'Nothing stands out from the noise.'),
    !isWhole &&
      make('p', 'small faint', 'For those of the selection: ', make('code', '', now.selection.command('summary'))),
  );
}

/** Of a long path, the runtime's frames go first, then the outer loops, then the middle. */
function hotPathCard() {
  const MOST = 12;
  const whole = costs().hotPath();
  let path = whole.filter((node, i) => data.tree.activities[node] !== 'r' || i === whole.length - 1);
  const innermost = now.tree.functions[path.at(-1) ?? ROOT];
  if (path.length > MOST) path = path.filter((node) => node > innermost || constructOf(node).kind !== 'loop');
  const skipped = path.splice(3, Math.max(0, path.length - MOST)).length;
  const label = (/** @type {number} */ node) =>
    styled(
      make('span', 'label', skipped > 0 && node === path[3] && make('span', 'tag', `${skipped} more`), nodeLabel(node)),
      {
        'padding-left': `${6 * path.indexOf(node)}px`,
      },
    );
  return (
    path.length > 0 &&
    card(
      `Hot path, by ${metrics[state.metric].name}`,
      listTable(path, [{title: '', kind: 'text', cell: label}, costColumn('', costOf)], {choose: chooseNode, isChosen}),
    )
  );
}

function functionsCard() {
  const {exclusive} = costs().byConstruct();
  const constructs = constructsOfKind('function')
    .filter((construct) => exclusive[construct] > 0 && found().constructs[construct])
    .sort((a, b) => exclusive[b] - exclusive[a])
    .slice(0, 8);
  /** @type {Column<number>[]} */
  const columns = [{title: '', kind: 'text', cell: (id) => constructLabel(id)}, costColumn('', (id) => exclusive[id])];
  return (
    constructs.length > 0 &&
    card(
      'Costliest functions, by themselves',
      listTable(constructs, columns, {choose: chooseConstruct, isChosen: (id) => id === chosenFunction()}),
    )
  );
}

/** @param {number} at A place in the factors. With those that multiply to it. @returns {HTMLElement} */
function factorTree(at) {
  const all = data.overview.efficiency;
  const {key, label, depth, value, ofRanks, ofThreads} = all[at];
  const end = all.findIndex((each, i) => i > at && each.depth <= depth);
  const parts = upTo(end === NONE ? all.length : end).filter((i) => i > at && all[i].depth === depth + 1);
  const [link] = evidenceLinks([FACTORS[key]?.view ?? ''], {});
  if (link) link.textContent = label;
  const split =
    ofRanks !== null &&
    ofThreads !== null &&
    `: of ranks ${format.share(ofRanks)}, of threads ${format.share(ofThreads)}`;
  const colour = value === null || value >= 0.8 ? 'good' : value >= 0.6 ? 'accent' : 'alarm';
  return make(
    'li',
    '',
    make(
      'div',
      'factor',
      make('span', '', link ?? label, make('span', 'small faint', FACTORS[key]?.meaning, split)),
      make('span', value === null ? 'faint number' : 'number', value === null ? 'unknown' : format.share(value)),
      meter(value ?? 0, `var(--${colour})`),
    ),
    parts.length > 0 && make('ul', '', parts.map(factorTree)),
  );
}

function efficiencyCard() {
  const {efficiency, efficiencyLimitation} = data.overview;
  return (
    (efficiency.length > 0 || efficiencyLimitation) &&
    card(
      `Efficiency${ofWholeRun() || (efficiency.length ? ', as a product of factors' : '')}`,
      efficiency.length > 0 && make('ul', 'factors', factorTree(0)),
      efficiencyLimitation && make('p', 'small faint', efficiencyLimitation),
    )
  );
}

function jobCard() {
  /** @typedef {Overview['job'][0]} Measure */
  /** @param {string} title @param {'min' | 'mean' | 'max'} key @returns {Column<Measure>} */
  const column = (title, key) => ({title, cell: (measure) => format[measure.unit](measure[key])});
  /** @type {Column<Measure>[]} */
  const columns = [
    {title: 'Measure', kind: 'text', cell: ({label}) => label},
    column('Min', 'min'),
    column('Mean', 'mean'),
    column('Max', 'max'),
    {title: 'Most on', cell: ({min, max, holder}) => max > 1.001 * min && `rank ${holder}`},
  ];
  return (
    groups.ranks.length > 1 &&
    data.overview.job.length > 0 &&
    card(`Time and memory of a rank${ofWholeRun()}`, listTable(data.overview.job, columns, {name: 'Ranks'}))
  );
}

function omissionsCard() {
  const omissions = Object.values(data).flatMap((part) => ('omitted' in part && part.omitted ? [part.omitted] : []));
  return (
    omissions.length > 0 &&
    card(
      'Left out to keep this page small',
      omissions.map((text) => make('p', '', text)),
      make('p', 'faint', 'The database has everything: see prof-report and its exports.'),
    )
  );
}

function overviewView() {
  const strip = LANES > 0 ? new Strip(true) : undefined;
  const contents = () => [
    ...crashCards(),
    ...runCard(strip),
    make(
      'div',
      'columns',
      make('div', '', findingsCard(), jobCard(), omissionsCard()),
      make('div', 'summary', efficiencyCard(), hotPathCard(), functionsCard()),
    ),
  ];
  return sheetView('Overview', contents, () => strip?.draw());
}
