// MPI: who sends how much to whom, message sizes, and calls by site.

const MOST_LABELLED_RANKS = 8;

/** @param {Matrix} matrix @param {'bytes' | 'messages'} measure */
function matrixPicture(matrix, measure) {
  const {firsts} = matrix;
  const size = firsts.length - 1;
  const values = matrix[measure];
  const most = heaviest(values, (value) => value) ?? 0;
  const text = measure === 'bytes' ? format.bytes : format.count;

  const canvas = Object.assign(make('canvas'), {width: size, height: size});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.fillStyle = themeColour('mpi');
  values.forEach((value, cell) => {
    context.globalAlpha = value && 0.12 + (0.68 * value) / most; // The least traffic still differs from none.
    context.fillRect(cell % size, Math.floor(cell / size), 1, 1);
  });
  const group = (/** @type {number} */ bin) =>
    firsts[bin + 1] - firsts[bin] > 1 ? `ranks ${firsts[bin]}-${firsts[bin + 1] - 1}` : `rank ${firsts[bin]}`;
  addTip(canvas, ({offsetX, offsetY}) => {
    const [to, from] = [offsetX, offsetY].map((at) =>
      clamp(Math.floor((size * at) / canvas.clientWidth), 0, size - 1),
    );
    const cell = from * size + to;
    return [
      `From ${group(from)} to ${group(to)}`,
      `${format.bytes(matrix.bytes[cell])} in ${counted(matrix.messages[cell], 'message')}`,
    ];
  });

  const count = Math.min(size, MOST_LABELLED_RANKS);
  const ticks = () =>
    Array.from({length: count}, (_, i) =>
      make('span', '', String(firsts[Math.floor(((i + 0.5) * size) / count)])),
    );
  const figures =
    size <= MOST_LABELLED_RANKS - 2 &&
    styled(
      make(
        'div',
        'values',
        values.map((value) => make('span', '', value > 0 && text(value))),
      ),
      {'grid-template-columns': `repeat(${size}, 1fr)`},
    );
  return make(
    'div',
    'matrix',
    make('span'),
    make('div', 'ticks', ticks()),
    make('div', 'ticks down', ticks()),
    make('div', 'cells', canvas, figures),
    make('div', 'ramp', '0', make('i'), text(most)),
  );
}

/** @param {Matrix} matrix */
function matrixCard(matrix) {
  const holder = make('div');
  /** @type {('bytes' | 'messages')[]} */
  const measures = ['bytes', 'messages'];
  const buttons = ['Bytes', 'Messages'].map((title, i) => button(title, () => show(i)));
  const show = (/** @type {number} */ chosen) => {
    buttons.forEach((each, i) => having(each, {'aria-pressed': i === chosen}));
    fill(holder, [matrixPicture(matrix, measures[chosen])]);
  };
  show(0);
  return card(
    'Who sends to whom',
    make(
      'div',
      'toolbar',
      make('span', 'clip faint', 'Rows send and columns receive, point to point.'),
      buttons,
    ),
    holder,
  );
}

/**
 * Those that the run has.
 * @param {MpiCosts[]} rows
 * @returns {[string, (row: MpiCosts) => Child][]}
 */
function mpiColumns(rows) {
  const most = heaviest(rows, ({seconds}) => seconds ?? 0)?.seconds || 1;
  /** @type {[string, 'calls' | 'bytes' | 'seconds', Unit][]} */
  const columns = [
    ['Calls', 'calls', 'count'],
    ['Sent', 'bytes', 'bytes'],
    ['Time', 'seconds', 'seconds'],
  ];
  /** @type {[string, (row: MpiCosts) => Child][]} */
  const figures = columns
    .filter(([, key]) => rows.some((row) => row[key]))
    .map(([title, key, unit]) => [title, (row) => (row[key] ? format[unit](row[key] ?? 0) : '')]);
  return [...figures, ['', (row) => styled(meter((row.seconds ?? 0) / most, 'var(--mpi)'), {width: '36px'})]];
}

function sitesCard() {
  const sites = data.mpi.sites.filter(({call, caller}) => isMatch(call) || isMatch(caller));
  const label = (/** @type {Mpi['sites'][0]} */ {call, caller, place}) =>
    make(
      'span',
      'label',
      dot('var(--mpi)'),
      make('span', 'name', marked(call)),
      make('span', 'place clip', marked(place || tightName(caller))),
    );
  return card(
    'Calls by site, over all ranks',
    plainTable(sites, [['Call', label], ...mpiColumns(data.mpi.sites)], (row, {node, call, caller}) =>
      pickable(having(row, {'data-node': node, title: `${call} from ${caller}`}), () => select(node)),
    ),
  );
}

function sizesCard() {
  const sizes = data.mpi.sizes.filter(({call}) => isMatch(call));
  return (
    sizes.length > 0 &&
    card(
      'Message sizes, by powers of two',
      plainTable(sizes, [
        ['Call', ({call}) => make('div', 'clip', marked(call))],
        ['From', ({least}) => format.bytes(least).replace(/\.0+/, '')],
        ...mpiColumns(data.mpi.sizes),
      ]),
    )
  );
}

function mpiView() {
  const {sites, matrix} = data.mpi;
  if (!sites.length) return emptyView('The run shows no time in MPI.');
  const hint = 'These times come from samples. Measure with -e MPI for exact calls, bytes, sizes and peers.';
  if (!matrix) return sheetView(() => [card('', hint), sitesCard()]);
  return sheetView(() => [
    make('div', 'columns', make('div', '', matrixCard(matrix), sizesCard()), sitesCard()),
  ]);
}
