// The views that are trees of calls: top-down, bottom-up, and the spread over ranks.

/**
 * The call tree, open along the hot path.
 * @param {() => Column<number>[]} columns
 */
function callTree(columns) {
  const chosenPath = following(
    () => [choice()],
    () => now.tree.path(choice().node),
  );
  // The chosen context shows even without a cost, as that of a crash may be.
  const hasRow = (/** @type {number} */ node) =>
    costOf(node) > 0 ||
    extraMetrics().some((metric) => now.costs(metric).inclusive[node] > 0) ||
    chosenPath().includes(node);
  const children = (/** @type {number} */ node) => now.tree.children[node].filter(hasRow);
  const matchesBelow = following(
    () => [found(), costs()],
    () => {
      const counts = new Float64Array(NODES);
      for (const node of now.tree.nodes) {
        if (found().constructs[data.tree.constructs[node]] && costOf(node) > 0) counts[now.tree.parents[node]] = 1;
      }
      return now.tree.accumulate(counts);
    },
  );
  return new Table({
    title: 'Calling context',
    roots: () => children(ROOT),
    children,
    key: (node) => node,
    label(node) {
      const label = nodeLabel(node);
      const pruned = costs().pruned[node];
      if (pruned > 0) label.append(make('span', 'tag', `${costs().text(pruned)} in smaller contexts`));
      return label;
    },
    columns,
    isMatch: (node) => found().constructs[data.tree.constructs[node]],
    leadsToMatch: (node) => matchesBelow()[node] > 0,
    choose: (node) => chooseNode(node),
    chosenPath,
    openPath: () => costs().hotPath().slice(0, -1),
  });
}

function topDownView() {
  return callTree(() => [
    costColumn('Inclusive', costOf),
    costColumn('Exclusive', (/** @type {number} */ node) => costs().exclusive[node]),
    ...furtherColumns((of, /** @type {number} */ node) => of.inclusive[node]),
  ]);
}

/** @param {Axis} axis @returns {Column<number>[]} */
function spreadColumns(axis) {
  const spread = remembered((/** @type {number} */ node) => axis.of([node]));
  const text = (/** @type {number} */ cost) => costs().text(cost);
  const excess = (/** @type {number} */ node) => (spread(node)?.[2] ?? NaN) - (spread(node)?.[1] ?? NaN);
  const bars = (/** @type {number} */ node) => {
    const own = spread(node);
    return own && sparkline(own);
  };
  const mean = numberColumn(
    'Mean',
    (/** @type {number} */ node) => spread(node)?.[1] ?? costOf(node) / axis.count,
    text,
  );
  return [
    {title: counted(axis.count, axis.noun), kind: 'bars', cell: bars},
    {...mean, weight: costOf},
    numberColumn('Min', (node) => spread(node)?.[0], text),
    numberColumn('Max', (node) => spread(node)?.[2], text),
    {
      title: 'Most on',
      kind: 'text',
      cell: (node) => excess(node) > 0 && spread(node)?.[3].replace(groups.ranks.length > 1 ? '' : /^rank \d+ /, ''),
    },
    numberColumn('Max − mean', excess, text),
  ];
}

function ranksView() {
  const hint = make('span', 'hint');
  const columns = following(
    () => [costs()],
    () => (costs().axes().length ? spreadColumns(costs().axes()[0]) : [costColumn('Inclusive', costOf)]),
  );
  const table = callTree(columns);
  const refresh = () => {
    const [axis] = costs().axes();
    const spread = axis?.of([Math.max(ROOT, choice().node)]);
    const subject = choice().node > ROOT ? tightName(constructOf(choice().node).name) : 'All of the cost';
    const [, mean = 0, max = 0, holder = ''] = spread ?? [];
    const most = mean > 0 ? `${subject}. ${whoHasMost(max, mean, holder)}` : '';
    hint.textContent = axis ? most + axis.remark : 'Only one thread has a cost here, so there is no spread.';
    table.refresh();
  };
  return {
    parts: [make('div', 'toolbar', hint), ...table.parts],
    refresh,
    press: (/** @type {string} */ key) => table.press(key),
  };
}

/** @returns {View} */
function bottomUpView() {
  const roots = following(
    () => [now, state.columns],
    () => findCallerRoots(state.metric),
  );
  const withCost = (/** @type {CallerRow[]} */ rows) =>
    rows.filter((row) => [state.metric, ...extraMetrics()].some((metric) => row.cost(metric)));
  /** The rows from a function down to the chosen caller. */
  const chosenRows = () => {
    const path = [];
    let rows = roots();
    for (const construct of choice().chain.length > 1 ? choice().chain : [chosenFunction()]) {
      const row = rows.find((each) => each.construct === construct);
      if (!row) break;
      path.push(row);
      rows = row.callers();
    }
    return path;
  };
  const table = new Table({
    title: 'Function, and below it its callers',
    roots: () => withCost(roots()),
    children: (row) => withCost(row.callers()),
    key: (row) => row.key,
    label: (row) => constructLabel(row.construct),
    columns: () => [
      costColumn('Exclusive', (/** @type {CallerRow} */ row) => row.cost(state.metric)),
      ...furtherColumns((of, /** @type {CallerRow} */ row) => row.cost(of.metric), false),
    ],
    isMatch: (row) => found().constructs[row.construct],
    leadsToMatch: (row) => !found().constructs[row.construct] && row.leadsToMatch(),
    choose(row) {
      const [construct, ...callers] = row.key.split('.');
      update({...NO_CHOICE, construct: +construct, callers: callers.join('.')});
    },
    chosenPath: () => chosenRows().map(({key}) => key),
    openPath: () => [heaviest(roots(), (row) => row.cost(state.metric) ?? 0)?.key ?? ''],
  });
  const describe = () => {
    const rows = chosenRows();
    const name = tightName(data.constructs.list[rows[0]?.construct ?? 0].name);
    return (
      rows.length > 1 &&
      paneSection(`Of ${name}, through this caller`, costPair('Exclusive', rows.at(-1)?.cost(state.metric) ?? 0))
    );
  };
  return Object.assign(table, {describe, subject: () => (choice().chain.length > 1 ? NONE : chosenFunction())});
}
