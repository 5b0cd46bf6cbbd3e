// The bottom-up tree. A row is a function, or a chain of its callers with the part of its own cost that they cause.

/**
 * @typedef {object} CallerRow
 * @property {string} key Its constructs, from the function to the outermost caller, with dots between them.
 * @property {number} construct The last of those.
 * @property {(metric: number) => number | undefined} cost
 * @property {() => CallerRow[]} callers
 * @property {() => boolean} leadsToMatch
 */

/**
 * @param {string} above The key of the row that they belong to.
 * @param {{leaf: number, at: number}[]} sources Each node with a cost, and how far up its path the chain has come.
 * @returns {CallerRow[]}
 */
function callerRows(above, sources) {
  const {tree} = now;
  /** @type {Map<number, typeof sources>} */
  const byConstruct = new Map();
  for (const source of sources) {
    if (source.at === ROOT) continue;
    const construct = data.tree.constructs[source.at];
    if (!byConstruct.get(construct)?.push(source)) byConstruct.set(construct, [source]);
  }
  return [...byConstruct].map(([construct, own]) => {
    const key = above ? `${above}.${construct}` : String(construct);
    return {
      key,
      construct,
      cost: remembered((metric) => {
        const {exclusive} = now.costs(metric);
        return own.reduce((total, {leaf}) => total + exclusive[leaf], 0);
      }),
      callers: once(() =>
        callerRows(
          key,
          own.map(({leaf, at}) => ({leaf, at: tree.caller(at)})),
        ),
      ),
      leadsToMatch: () => own.some(({at}) => found().isUnderFunction[tree.caller(at)] === 1),
    };
  });
}

/** The rows that the analysis worked out for a run whose tree is pruned here, by their key. */
const storedCallers = remembered((/** @type {number} */ metric) => {
  const {constructs, depths, costs} = data.whole.callers?.[metric] ?? {constructs: [], depths: [], costs: []};
  /** @type {CallerRow[][]} The children of the latest row at each depth. */
  const open = [[]];
  /** @type {Map<string, number>} */
  const byKey = new Map();
  constructs.forEach((construct, i) => {
    const depth = depths[i];
    const key = depth ? `${open[depth - 1].at(-1)?.key}.${construct}` : String(construct);
    const callers = (open[depth + 1] = /** @type {CallerRow[]} */ ([]));
    byKey.set(key, costs[i]);
    open[depth].push({
      key,
      construct,
      cost: (other) => storedCost(other, key),
      callers: () => callers,
      leadsToMatch: () => callers.some((row) => found().constructs[row.construct] || row.leadsToMatch()),
    });
  });
  return {roots: open[0], byKey};
});

/** @param {number} metric @param {string} key @returns {number | undefined} */
function storedCost(metric, key) {
  return storedCallers(metric).byKey.get(key);
}

/** @param {number} metric */
function findCallerRoots(metric) {
  if (now.selection.isWhole && data.whole.callers) return storedCallers(metric).roots;
  const {tree} = now;
  const all = metrics.map((_, each) => each).filter((each) => each === metric || extraMetrics().includes(each));
  const leaves = tree.nodes.filter((node) => all.some((each) => now.costs(each).exclusive[node] > 0));
  return callerRows(
    '',
    leaves.map((leaf) => ({leaf, at: tree.functions[leaf]})),
  );
}

/**
 * The last caller's node on the costliest path that ends as a chain does.
 * @param {number[]} chain
 */
function nodeOfChain([construct, ...callers]) {
  const {tree} = now;
  let paths = tree.nodesOf[construct].map((node) => ({callee: node, top: node}));
  for (const caller of callers) {
    paths = paths
      .map(({callee, top}) => ({callee, top: tree.caller(top)}))
      .filter(({top}) => data.tree.constructs[top] === caller);
  }
  return heaviest(paths, ({callee}) => costOf(callee))?.top ?? NONE;
}
