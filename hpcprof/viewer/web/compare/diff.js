// The page of `prof-report diff`.

/**
 * @typedef {object} Compared What the pages of diff and scaling both have.
 * @property {string} command
 * @property {string} metric
 * @property {Unit} unit
 * @property {'' | 'strong' | 'weak'} scaling
 * @property {string} selection
 */
/**
 * A path's mark is 's' if its exclusive change is significant, and 'p' if its inclusive one is, though no one callee
 * explains that. The first path is the whole run.
 * @typedef {object} DiffData
 * @property {{databases: string[], wall: number | null}} before
 * @property {{databases: string[], wall: number | null}} after
 * @property {number} factor By which a cost is expected to grow.
 * @property {boolean} hasTotalChanged
 * @property {{list: [parent: number, name: string, place: string, before: number, after: number, ownBefore: number,
 *                    ownAfter: number, mark: string][], omitted: string}} paths
 * @property {{name: string, before: number, after: number}[]} functions Changes that are spread over callers.
 */
/** @typedef {{before: number, after: number}} Change */

const diff = /** @type {Compared & DiffData} */ (readPart('diff'));
const diffPaths = diff.paths.list.map(([parent, name, place, before, after, ownBefore, ownAfter, mark]) => ({
  parent,
  name,
  place,
  mark,
  inclusive: {before, after},
  exclusive: {before: ownBefore, after: ownAfter},
  children: /** @type {number[]} */ ([]),
  hasChanged: mark !== '-', // It, or something that it calls.
}));
for (let node = diffPaths.length; --node > ROOT;) {
  const parent = diffPaths[diffPaths[node].parent];
  parent.children.push(node);
  parent.hasChanged ||= diffPaths[node].hasChanged;
}
const diffTotal = diffPaths[ROOT].inclusive;
const diffText = format[diff.unit];

/** @param {number} node */
function diffPathTo(node) {
  const path = [];
  for (; node > ROOT; node = diffPaths[node].parent) path.push(node);
  return path.reverse();
}

/** @param {Change} change Beyond what was expected. */
function differenceOf({before, after}) {
  return after - diff.factor * before;
}

/** @param {Change} change */
function relativeText(change) {
  if (!change.before || !change.after) return change.after ? 'new' : change.before ? 'gone' : '';
  return signed(differenceOf(change) / (diff.factor * change.before), format.share);
}

/** @param {Change} change @param {boolean} isSignificant */
function changeCell(change, isSignificant) {
  const tone = !isSignificant ? 'faint' : differenceOf(change) > 0 ? 'worse' : 'good';
  return make('span', tone, signed(differenceOf(change), diffText));
}

/**
 * @template Item
 * @param {(item: Item) => Change} change
 * @param {(item: Item) => boolean} isSignificant
 * @returns {Column<Item>[]}
 */
function changeColumns(change, isSignificant) {
  return [
    numberColumn('Before', (item) => change(item).before, diffText),
    numberColumn('After', (item) => change(item).after, diffText),
    {
      title: diff.scaling ? 'Excess' : 'Change',
      cell: (item) => changeCell(change(item), isSignificant(item)),
      weight: (item) => (diff.scaling ? differenceOf(change(item)) : Math.abs(differenceOf(change(item)))),
      isOrder: true,
    },
    {title: 'Relative', cell: (item) => make('span', 'faint', relativeText(change(item)))},
  ];
}

/** @param {string} title @param {number[]} nodes @param {'inclusive' | 'exclusive'} kind */
function changesCard(title, nodes, kind) {
  const sought = nodes.filter(
    (node) => diffPathTo(node).some((step) => isMatch(diffPaths[step].name)) || !isSearching(),
  );
  const label = (/** @type {number} */ node) => {
    const callers = diffPathTo(diffPaths[node].parent)
      .slice(-3)
      .map((step) => tightName(diffPaths[step].name));
    return make('div', '', marked(diffPaths[node].name), make('div', 'path faint', marked(callers.join(' > '))));
  };
  const columns = [
    textColumn('Call path', (/** @type {number} */ node) => diffPaths[node].name, label),
    ...changeColumns(
      (/** @type {number} */ node) => diffPaths[node][kind],
      (node) => diffPaths[node].mark !== '-',
    ),
  ];
  const size = (/** @type {number} */ node) => Math.abs(differenceOf(diffPaths[node][kind]));
  const colour = (/** @type {number} */ node) =>
    diffPaths[node].mark === '-' ? 'runtime' : differenceOf(diffPaths[node][kind]) > 0 ? 'alarm' : 'good';
  const bar = (/** @type {number} */ node) =>
    meter(size(node) / Math.max(diffTotal.before, diffTotal.after), `var(--${colour(node)})`);
  columns.push({title: 'Of the total', kind: 'bars', cell: bar});
  const choose = (/** @type {number} */ node) => update({node});
  return (
    sought.length > 0 &&
    card(title, listTable(sought, columns, {name: title, choose, isChosen: (node) => node === state.node}))
  );
}

function diffSummary() {
  const {before, after} = diff;
  const nodes = upTo(diffPaths.length);
  const markedAs = (/** @type {string} */ mark) => nodes.filter((node) => diffPaths[node].mark === mark);
  const size = (/** @type {number} */ node) => Math.abs(differenceOf(diffPaths[node].exclusive));
  const noise = markedAs('-')
    .filter(size)
    .sort((a, b) => size(b) - size(a))
    .slice(0, 10);
  const walls = before.wall !== null && after.wall !== null && {before: before.wall, after: after.wall};
  const side = (/** @type {string} */ label, /** @type {string[]} */ databases) =>
    make(
      'p',
      'small',
      make('span', 'faint', `${label}${databases.length > 1 ? ', as a mean' : ''}: `),
      make('code', '', databases.join(', ')),
    );
  return sheetView('Summary', () => {
    const functions = diff.functions.filter(({name}) => isMatch(name));
    const figures = tiles([
      [diffText(diffTotal.before), `${diff.metric} before`],
      [diffText(diffTotal.after), 'after'],
      [
        relativeText(diffTotal),
        diff.scaling ? `beyond ${diff.scaling} scaling` : diff.hasTotalChanged ? 'more than noise' : 'within noise',
      ],
      [walls && format.seconds(walls.before), 'wall time before'],
      [walls && format.seconds(walls.after), 'after'],
    ]);
    if (diff.hasTotalChanged && figures[2]) figures[2].classList.add(differenceOf(diffTotal) > 0 ? 'worse' : 'good');
    const isQuiet = !diffPaths[ROOT].hasChanged && !diff.functions.length;
    return [
      card(
        '',
        make('div', 'tiles', figures),
        make('div', 'sides', side('Before', before.databases), side('After', after.databases)),
        diff.selection && make('p', 'notice', diff.selection),
        isQuiet && make('p', 'notice', 'No call path changed by more than noise.'),
      ),
      changesCard('Changes in exclusive cost', markedAs('s'), 'exclusive'),
      changesCard('Changes in inclusive cost, spread over callees', markedAs('p'), 'inclusive'),
      functions.length > 0 &&
        card(
          'Changes in exclusive cost, spread over callers',
          listTable(
            functions,
            [
              textColumn('Function', ({name}) => name),
              ...changeColumns(
                (/** @type {Change} */ each) => each,
                () => true,
              ),
            ],
            {name: 'Functions'},
          ),
        ),
      changesCard('The largest changes within noise', noise, 'exclusive'),
    ];
  });
}

function diffTree() {
  const matchesBelow = remembered((/** @type {string} */ _search) => {
    const flags = new Uint8Array(diffPaths.length);
    for (let node = diffPaths.length; --node > ROOT;)
      flags[diffPaths[node].parent] |= flags[node] | +isMatch(diffPaths[node].name);
    return flags;
  });
  const label = (/** @type {number} */ node) =>
    make(
      'span',
      'label',
      make('span', 'name clip', marked(diffPaths[node].name)),
      make('span', 'place clip', diffPaths[node].place),
    );
  const own = {
    title: 'Exclusive',
    cell: (/** @type {number} */ node) =>
      differenceOf(diffPaths[node].exclusive) !== 0 &&
      changeCell(diffPaths[node].exclusive, diffPaths[node].mark === 's'),
  };
  return new Table({
    title: 'Call path, with its inclusive cost',
    roots: () => diffPaths[ROOT].children,
    children: (node) => diffPaths[node].children,
    key: (node) => node,
    label,
    columns: () => [
      ...changeColumns(
        (/** @type {number} */ node) => diffPaths[node].inclusive,
        (node) => diffPaths[node].hasChanged,
      ),
      own,
    ],
    isMatch: (node) => isMatch(diffPaths[node].name),
    leadsToMatch: (node) => matchesBelow(state.search)[node] === 1,
    choose: (node) => update({node}),
    chosenPath: () => diffPathTo(state.node),
    openPath: once(() =>
      upTo(diffPaths.length).filter((node) => diffPaths[node].children.some((child) => diffPaths[child].hasChanged)),
    ),
  });
}

/** A frame is as wide as the cost on one side. It is red if it grew and blue if it shrank, the deeper the more. */
function diffFlame() {
  const width = (/** @type {number} */ node) => diffPaths[node].inclusive[state.side === 'before' ? 'before' : 'after'];
  const colour = (/** @type {number} */ node) => {
    const {inclusive, hasChanged} = diffPaths[node];
    const part = differenceOf(inclusive) / Math.max(diff.factor * inclusive.before, inclusive.after);
    return hasChanged && part
      ? `hsl(${part > 0 ? 6 : 212} 88% ${88 - 24 * Math.sqrt(Math.abs(part))}%)`
      : 'hsl(220 10% 80%)';
  };
  const sides = make('div', 'links');
  const graph = new FlameGraph({
    path: diffPathTo,
    children: (node) => diffPaths[node].children.filter(width).sort((a, b) => width(b) - width(a)),
    width,
    name: (node) => diffPaths[node].name,
    colour,
    describe(node) {
      const {name, inclusive, hasChanged} = diffPaths[node];
      return [
        name,
        `${diffText(inclusive.before)} before, ${diffText(inclusive.after)} after`,
        hasChanged ? relativeText(inclusive) : 'within noise',
      ];
    },
    isMatch: (node) => isMatch(diffPaths[node].name),
    isChosen: (node) => node === state.node,
    chosen: () => state.node,
    hint: () =>
      state.side === 'before' ? 'Code that is new shows only after.' : 'Code that is gone shows only before.',
    legend: make(
      'div',
      'links',
      legend([
        ['hsl(6 88% 70%)', 'Grew'],
        ['hsl(212 88% 70%)', 'Shrank'],
        ['hsl(220 10% 80%)', 'Within noise'],
      ]),
      sides,
    ),
  });
  const refresh = () => {
    const sideButton = (/** @type {string} */ side) =>
      having(
        button(`Widths ${side}`, () => update({side})),
        {'aria-pressed': state.side === side},
      );
    fill(sides, ['before', 'after'].map(sideButton));
    graph.refresh();
  };
  return {parts: graph.parts, refresh, press: (/** @type {string} */ key) => graph.press(key)};
}

function refreshDiffPane() {
  const pane = byId('inspector');
  pane.hidden = state.node === NONE;
  if (pane.hidden) return;
  const {name, place, inclusive, exclusive, mark, hasChanged} = diffPaths[state.node];
  const figures = (/** @type {string} */ title, /** @type {Change} */ change, /** @type {boolean} */ isSignificant) =>
    paneSection(
      title,
      pair('Before', make('span', '', diffText(change.before))),
      pair('After', make('span', '', diffText(change.after))),
      pair(
        'Change',
        make(
          'span',
          '',
          changeCell(change, isSignificant),
          make('span', 'faint', ` ${isSignificant ? relativeText(change) : 'within noise'}`),
        ),
      ),
    );
  const step = (/** @type {number} */ node) =>
    pickable(
      make(
        'div',
        'step',
        make('span', 'clip', diffPaths[node].name),
        changeCell(diffPaths[node].inclusive, diffPaths[node].hasChanged),
      ),
      () => update({node}),
    );
  const views = DIFF_VIEWS.filter(({key}) => key !== state.view).map(({key, title}) => linkTo(title, {view: key}));
  fill(pane, [
    make('section', '', paneTitle(name), place && make('code', 'detail', place), make('div', 'links', views)),
    figures('Inclusive', inclusive, hasChanged),
    figures('Exclusive', exclusive, mark === 's'),
    state.node > ROOT &&
      paneSection('Call path, innermost first', diffPathTo(state.node).reverse().slice(0, LONGEST_PATH).map(step)),
  ]);
}

const DIFF_VIEWS = [
  {key: 'overview', title: 'Summary', open: diffSummary},
  {key: 'top-down', title: 'Top-down', open: diffTree},
  {key: 'flame', title: 'Flame graph', open: diffFlame},
];

byId('omitted').textContent = diff.paths.omitted;
new Shell({
  title: `${baseName(diff.before.databases[0])} against ${baseName(diff.after.databases[0])}`,
  command: diff.command,
  metrics: [diff.metric],
  views: DIFF_VIEWS,
  limits: {node: diffPaths.length, zoom: diffPaths.length},
  help: [],
  commands: {},
  refresh: refreshDiffPane,
  findMatch() {
    const matches = upTo(diffPaths.length).filter((node) => isMatch(diffPaths[node].name));
    update({node: heaviest(matches, (node) => Math.abs(differenceOf(diffPaths[node].inclusive))) ?? NONE});
  },
});
