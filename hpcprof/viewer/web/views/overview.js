// The first screen: crashes, findings, the hot path, and how the job spent its time.

/** @type {Record<string, string>} */
const FINDING_KINDS = {
  imbalance: 'Imbalance',
  serial: 'Serial',
  mpi: 'MPI',
  io: 'I/O',
  'hot-loop': 'Hot loop',
  late: 'Late',
  lock: 'Lock',
  system: 'System',
  placement: 'Placement',
  build: 'Build',
};
/** @type {Record<string, string>} */
const ACTIVITY_COLOURS = {
  compute: 'work',
  system: 'system',
  mpi: 'mpi',
  io: 'io',
  openmp_wait: 'wait',
  other_wait: 'runtime',
  core_wait: 'queued',
  blocked: 'blocked',
};

function runCard() {
  const {seconds, ranks, threads, samples, job, notices} = data.overview;
  const memory = job.find(({key}) => key === 'peak_memory');
  const tiles = [
    [seconds === null ? '' : format.seconds(seconds), 'wall time'],
    [ranks > 1 ? format.count(ranks) : '', 'ranks'],
    [format.count(threads), threads === 1 ? 'thread' : 'threads'],
    [samples === null ? '' : format.count(samples), 'samples'],
    [memory ? format.bytes(memory.max) : '', ranks > 1 ? 'peak memory of a rank' : 'peak memory'],
  ].map(
    ([value, label]) => value && make('div', '', make('strong', '', value), make('span', 'faint', label)),
  );
  const activities = job.flatMap(({key, label, share}) =>
    share && share >= 0.0005 ? [{label, share, colour: `var(--${ACTIVITY_COLOURS[key] ?? 'unknown'})`}] : [],
  );
  const shares = make(
    'div',
    'shares',
    make(
      'div',
      'stack',
      activities.map(({share, colour}) => styled(make('span'), {flex: share, background: colour})),
    ),
    legend(activities.map(({label, share, colour}) => [colour, `${label} ${format.share(share)}`])),
  );
  return card(
    '',
    make('div', 'tiles', tiles, activities.length > 0 && shares),
    notices.map((text) => make('p', 'notice', text)),
  );
}

function crashCards() {
  return data.overview.crashes.map(({headline, frames, depth}) => {
    const element = card(
      'The program crashed',
      make('strong', '', headline),
      frames.map(({name, place}) => make('p', 'clip', name, ' ', make('span', 'faint', place))),
      depth > frames.length && make('p', 'faint', `\`prof-report crash\` shows all ${depth} frames.`),
    );
    element.classList.add('crash');
    return element;
  });
}

/** @param {Finding} finding */
function findingElement({kind, node, seconds, observation, advice, path, file, line}) {
  const element = make(
    'div',
    'finding',
    make(
      'div',
      '',
      make('span', 'stake', format.seconds(seconds)),
      make('span', 'kind', FINDING_KINDS[kind] ?? kind),
    ),
    make(
      'div',
      '',
      make('p', 'observation', marked(observation)),
      advice && make('p', '', advice),
      make('p', '', make('code', '', marked(path))),
    ),
  );
  const source = data.source.files.findIndex((each) => each.path === file);
  return pickable(having(element, {'data-node': node}), () =>
    select(node, source === NONE ? {} : {file: source, line}),
  );
}

function findingsCard() {
  const {findings, limitation} = data.overview;
  return card(
    findings.length ? 'Findings, with the wall time at stake' : 'Findings',
    findings.map(findingElement),
    limitation
      ? make('p', 'notice', limitation)
      : !findings.length && make('p', '', 'Nothing stands out from the noise.'),
  );
}

/** Of a long path, the runtime's frames go first, then the outer loops, then the middle. */
function hotPathCard() {
  const MOST = 14;
  const whole = costs().hotPath;
  let path = whole.filter((node, i) => data.tree.activities[node] !== 'r' || i === whole.length - 1);
  const innermost = functionOf(path.at(-1) ?? ROOT);
  if (path.length > MOST) path = path.filter((node) => node > innermost || functionOf(node) === node);
  const skipped = path.splice(3, Math.max(0, path.length - MOST)).length;
  const label = (/** @type {number} */ node) =>
    styled(
      make(
        'span',
        'label',
        skipped > 0 && node === path[3] && make('span', 'tag', `${skipped} more`),
        nodeLabel(node),
      ),
      {'padding-left': `${7 * path.indexOf(node)}px`},
    );
  return (
    path.length > 0 &&
    card(
      `Hot path, by ${data.overview.metrics[state.metric].name}`,
      plainTable(
        path,
        [
          ['', label],
          ['', (node) => costCell(costOf(node))],
        ],
        (row, node) => pickable(having(row, {'data-node': node}), () => select(node)),
      ),
    )
  );
}

function functionsCard() {
  const {exclusive} = constructCosts();
  const matches = matchingConstructs();
  const constructs = constructsOfKind('function')
    .filter((construct) => exclusive[construct] > 0 && matches[construct])
    .sort((a, b) => exclusive[b] - exclusive[a])
    .slice(0, 8);
  return (
    constructs.length > 0 &&
    card(
      'Costliest functions, by themselves',
      plainTable(
        constructs,
        [
          ['', (construct) => constructLabel(construct)],
          ['', (construct) => costCell(exclusive[construct])],
        ],
        (row, id) => pickable(having(row, {'data-construct': id}), () => select(NONE, chooseConstruct(id))),
      ),
    )
  );
}

function efficiencyCard() {
  const factors = data.overview.efficiency;
  return (
    factors.length > 0 &&
    card(
      'Efficiency',
      plainTable(factors, [
        ['', ({label, depth}) => styled(make('span', '', label), {'padding-left': `${14 * depth}px`})],
        ['', ({value}) => (value === null ? make('span', 'faint', 'unknown') : format.share(value))],
      ]),
    )
  );
}

function jobCard() {
  const measures = data.overview.job;
  return (
    data.overview.ranks > 1 &&
    measures.length > 0 &&
    card(
      'Time and memory of a rank',
      plainTable(measures, [
        ['', ({label}) => label],
        ['Min', ({unit, min}) => format[unit](min)],
        ['Mean', ({unit, mean}) => format[unit](mean)],
        ['Max', ({unit, max}) => format[unit](max)],
      ]),
    )
  );
}

function omissionsCard() {
  const omissions = Object.values(data).flatMap((part) =>
    'omitted' in part && part.omitted ? [part.omitted] : [],
  );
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
  return sheetView(() => [
    ...crashCards(),
    runCard(),
    make(
      'div',
      'columns',
      make('div', '', findingsCard(), jobCard(), omissionsCard()),
      make('div', 'summary', efficiencyCard(), hotPathCard(), functionsCard()),
    ),
  ]);
}
