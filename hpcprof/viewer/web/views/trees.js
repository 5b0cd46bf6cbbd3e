// The views that are trees of calls: top-down, bottom-up, and the spread over ranks.

/**
 * What the page has left out under a node.
 * @param {number} node
 */
function prunedCost(node) {
  const rest = costOf(node) - costs().exclusive[node] - sum(childrenOf[node].map(costOf));
  return data.tree.omitted && rest > 1e-4 * costOf(node) ? rest : 0;
}

/**
 * The call tree, open along the hot path.
 * @param {Column[]} columns
 */
function callTree(columns) {
  /** @type {Map<number, Row>} */
  const rows = new Map();
  for (let node = ROOT + 1; node < parents.length; ++node) {
    if (costOf(node) > 0) rows.set(node, makeRow(node, rows.get(parents[node])));
  }
  reveal(rows.get(costs().hotPath.at(-1) ?? ROOT));
  return new Table({
    title: 'Calling context',
    rows: [...rows.values()],
    label(node) {
      const label = nodeLabel(node);
      const pruned = prunedCost(node);
      if (pruned > 0) label.append(make('span', 'tag', `${costText(pruned)} in smaller contexts`));
      return label;
    },
    columns,
    matcher() {
      const matches = matchingConstructs();
      return (row) => matches[data.tree.constructs[row.id]];
    },
    choose: (row) => ({node: row.id, construct: NONE}),
    find: () => rows.get(state.node),
  });
}

function topDownView() {
  return callTree([
    costColumn('Inclusive', costs().inclusive),
    costColumn('Exclusive', costs().exclusive),
    ...ratioColumns(data.tree.costs.map(({inclusive}) => inclusive)),
  ]);
}

function ranksView() {
  const [axis] = spreadAxes();
  if (!axis) return emptyView('Only one thread has a cost in this metric, so there is no spread.');
  const part = (/** @type {0 | 1 | 2} */ i) => (/** @type {number} */ node) => axis.spreads[node]?.[i];
  const imbalance = (/** @type {number} */ node) => {
    const spread = axis.spreads[node];
    return spread && spread[2] - spread[1];
  };
  const bars = (/** @type {number} */ node) => {
    const spread = axis.spreads[node];
    return spread && sparkline(spread);
  };
  return callTree([
    {title: counted(axis.count, axis.noun), width: clamp(15 * axis.labels.length, 64, 192), cell: bars},
    numberColumn('Mean', (node) => part(1)(node) ?? costOf(node) / axis.count),
    numberColumn('Min', part(0)),
    numberColumn('Max', part(2)),
    {...numberColumn('Max − mean', imbalance), width: 88},
  ]);
}

function bottomUpView() {
  const callers = data.callers.trees[state.metric];
  const rows = rowsFromDepths(callers.depths);
  if (rows.length) rows[0].isOpen = true;

  /**
   * The caller's node on the costliest path that ends as the row's chain of calls does.
   * @param {Row} row
   */
  const findCaller = (row) => {
    const chain = [];
    for (let /** @type {Row | null} */ step = row; step; step = step.parent)
      chain.push(callers.constructs[step.id]);
    let paths = nodesOfConstruct[chain.pop() ?? NONE].map((node) => ({callee: node, top: node}));
    for (const construct of chain.reverse()) {
      paths = paths
        .map(({callee, top}) => ({callee, top: functionOf(parents[top])}))
        .filter(({top}) => data.tree.constructs[top] === construct);
    }
    return heaviest(paths, ({callee}) => costOf(callee))?.top;
  };
  return new Table({
    title: 'Function, and below it its callers',
    rows,
    label: (id) => constructLabel(callers.constructs[id]),
    columns: [costColumn('Exclusive', callers.costs)],
    matcher() {
      const matches = matchingConstructs();
      return (row) => !row.parent && matches[callers.constructs[row.id]];
    },
    choose(row) {
      const node = row.parent ? findCaller(row) : undefined;
      return node === undefined ? chooseConstruct(callers.constructs[row.id]) : {node, construct: NONE};
    },
    find() {
      const own = rows.filter((row) => callers.constructs[row.id] === selectedFunction());
      return own.find((row) => !row.parent) ?? heaviest(own, (row) => callers.costs[row.id]);
    },
  });
}
