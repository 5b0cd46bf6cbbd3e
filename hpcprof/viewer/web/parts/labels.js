// How a construct and a cost look, wherever they appear.

const WAITING = {label: 'Waiting', colour: 'var(--wait)', hue: 168, saturation: 44};
const RUNTIME = {label: 'Runtime', colour: 'var(--runtime)', hue: 220, saturation: 10};
/** @type {Record<string, typeof WAITING>} */
const ACTIVITIES = {
  w: {label: 'Program', colour: 'var(--work)', hue: 28, saturation: 88},
  r: RUNTIME,
  m: {label: 'MPI', colour: 'var(--mpi)', hue: 213, saturation: 82},
  i: {label: 'I/O', colour: 'var(--io)', hue: 268, saturation: 66},
  o: WAITING, // For OpenMP's other threads.
  z: WAITING,
  b: RUNTIME, // What MPI does unasked.
  u: RUNTIME, // No sample stands for it.
};

const crashedNodes = new Set(data.overview.crashes.flatMap(({frames}) => frames.slice(0, 1).map(({node}) => node)));

/** @param {number} node */
function activityOf(node) {
  return ACTIVITIES[data.tree.activities[node] ?? 'w'];
}

/**
 * @param {number} construct
 * @param {number} node If it is NONE, the label stands for all of the construct's.
 * @param {boolean} hasPlace
 */
function constructLabel(construct, node = NONE, hasPlace = true) {
  const {kind, name, fullName, within} = data.constructs.list[construct];
  const nodes = node === NONE ? wholeRun.tree.nodesOf[construct] : [node];
  // Away from its call path, a loop is best known by its function.
  const [title, place] = !within
    ? [name, whereIs(data.constructs.list[construct])]
    : node === NONE
      ? [within, name]
      : [name, ''];
  const scope = title.slice(0, title.length - tightName(title).length);
  return make(
    'span',
    'label',
    dot(kind === 'region' ? 'var(--good)' : activityOf(nodes[0]).colour, kind),
    having(
      make(
        'span',
        'name clip',
        isSearching() || !scope ? marked(title) : [make('span', 'scope', scope), tightName(title)],
      ),
      {title: fullName ?? title},
    ),
    data.tree.flags[node] === 'i' && make('span', 'tag', 'inlined'),
    kind === 'region' && make('span', 'tag', 'region'),
    crashedNodes.size > 0 && nodes.some((each) => crashedNodes.has(each)) && make('span', 'tag alarm', 'crashed'),
    hasPlace && !title.startsWith(place) && make('span', 'place clip', marked(place)),
  );
}

/** @param {number} node @param {boolean} [hasPlace] */
function nodeLabel(node, hasPlace) {
  return constructLabel(data.tree.constructs[node], node, hasPlace);
}

/** @param {number} node The last few functions of its path, such as "step > solve". */
function shortPath(node, most = 3) {
  const names = now.tree.path(node).filter((each) => constructOf(each).kind === 'function');
  return (
    (names.length > most ? '… > ' : '') +
    names
      .slice(-most)
      .map((each) => tightName(constructOf(each).name))
      .join(' > ')
  );
}

/** @param {number | undefined} cost With its share of the selection. @param {MetricCosts} [of] */
function costCell(cost = 0, of = costs()) {
  const share = of.share(cost);
  return make(
    'span',
    'cost',
    cost > 0 && [make('span', 'number', of.text(cost)), make('span', 'number', format.share(share)), meter(share)],
  );
}

/**
 * @template Item
 * @param {string} title
 * @param {(item: Item) => number | undefined} value
 * @param {MetricCosts} [of]
 * @returns {Column<Item>}
 */
function costColumn(title, value, of = costs()) {
  return {title, kind: 'cost', cell: (item) => costCell(value(item), of), weight: (item) => value(item) ?? 0};
}

/**
 * The other metrics that the reader asked for, and ratios such as instructions per cycle.
 * @template Item
 * @param {(of: MetricCosts, item: Item) => number | undefined} value
 * @returns {Column<Item>[]}
 */
function furtherColumns(value, hasRatios = true) {
  const known = (/** @type {number} */ metric, /** @type {Item} */ item) => value(now.costs(metric), item) ?? NaN;
  const others = extraMetrics().map((metric) => {
    const of = now.costs(metric);
    const column = costColumn(metrics[metric].name, (/** @type {Item} */ item) => value(of, item), of);
    return of.isKnown ? column : {...column, cell: () => make('span', 'faint', 'unknown')};
  });
  const ratios = (hasRatios ? data.overview.ratios : []).map(({label, unit, above, below}) =>
    numberColumn(label, (/** @type {Item} */ item) => known(above, item) / known(below, item), format[unit]),
  );
  return [...others, ...ratios];
}

/** @param {number} construct */
function vectorCell(construct) {
  const text = data.constructs.list[construct].vectorised ?? '';
  return make('span', parseInt(text, 10) >= 50 ? 'good' : 'faint', text);
}

/** For the title of what does not follow the selection. */
function ofWholeRun() {
  return now.selection.isWhole ? '' : `, of ${EVERYTHING}`;
}
