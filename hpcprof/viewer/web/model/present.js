// What the page shows at present: the selection's tree and costs, the choice within them, and the search's matches.

/** @param {RunSelection} selection @param {ShownTree} tree */
function applySelection(selection, tree) {
  return {
    selection,
    tree,
    costs: remembered((/** @type {number} */ metric) => new MetricCosts(metric, selection, tree)),
  };
}

const wholeRun = applySelection(new RunSelection(WHOLE_RUN), new ShownTree(undefined));
let now = wholeRun;

/** @returns {SelectionTexts} */
function selectionTexts() {
  const {from, until, rank, thread, process, region, focus, hide} = state;
  return {from, until, rank, thread, process, region, focus, hide};
}

/**
 * A function that computes again only when what it depends on has changed.
 * @template Value
 * @param {() => unknown[]} inputs
 * @param {() => Value} compute
 * @returns {() => Value}
 */
function following(inputs, compute) {
  /** @type {{inputs: unknown[], value: Value} | undefined} */
  let last;
  return () => {
    const present = inputs();
    if (!last?.inputs.every((input, i) => input === present[i])) last = {inputs: present, value: compute()};
    return last.value;
  };
}

const followSelection = following(
  () => Object.values(selectionTexts()),
  () => {
    const selection = new RunSelection(selectionTexts());
    const isPlain = selection.isWhole && !Object.keys(selection.problems).length;
    now = isPlain
      ? wholeRun
      : applySelection(selection, selection.hide ? new ShownTree(selection.hide) : wholeRun.tree);
  },
);

/** In the chosen metric. */
function costs() {
  return now.costs(state.metric);
}

/** @param {number} node */
function costOf(node) {
  return costs().inclusive[node];
}

/** Those that have a column beside the chosen one. */
function extraMetrics() {
  return numbersIn(state.columns, metrics.length).filter((metric) => metric !== state.metric);
}

/**
 * Those with a cost. What HPCToolkit charges to an entry point counts as a function's.
 * @param {Construct['kind']} kind
 */
function constructsOfKind(kind) {
  const {inclusive, exclusive} = costs().byConstruct();
  return upTo(data.constructs.list.length).filter((construct) => {
    const own = data.constructs.list[construct].kind;
    return own === kind ? inclusive[construct] > 0 : own === 'entry' && kind === 'function' && exclusive[construct] > 0;
  });
}

/** `node` is the chosen context or, of several, the costliest in the present metric and selection. */
const choice = following(
  () => [now, state.metric, state.node, state.construct, state.callers],
  () => {
    const chain =
      state.construct === NONE ? [] : [state.construct, ...numbersIn(state.callers, data.constructs.list.length)];
    const node = chain.length ? nodeOfChain(chain) : state.node === NONE ? NONE : now.tree.shownAs[state.node];
    const construct = chain.at(-1) ?? data.tree.constructs[node] ?? NONE;
    return {chain, node, construct, isOfAllPaths: chain.length === 1};
  },
);

/** @param {number} node @param {Partial<State>} [more] */
function chooseNode(node, more) {
  update({...NO_CHOICE, node, ...more});
}

/** @param {number} construct On all its call paths. */
function chooseConstruct(construct) {
  update({...NO_CHOICE, construct});
}

/** The construct of the chosen function, or of the one around the chosen loop. */
function chosenFunction() {
  const {node, construct} = choice();
  return node === NONE ? construct : data.tree.constructs[now.tree.functions[node]];
}

/** @param {number} node */
function isChosen(node) {
  const chosen = choice();
  return chosen.isOfAllPaths ? data.tree.constructs[node] === chosen.construct : node === chosen.node;
}

/** Which constructs have what is sought in their name, file or module, and which nodes lie under those. */
const found = following(
  () => [now.tree, state.search],
  () => {
    const constructs = data.constructs.list.map(
      (each) => !isSearching() || [each.name, each.within ?? '', whereIs(each)].some(isMatch),
    );
    const matches = (/** @type {number} */ node) => constructs[data.tree.constructs[node]];
    return {
      constructs,
      isUnder: now.tree.under(matches),
      isUnderFunction: now.tree.under((node) => matches(node) && now.tree.functions[node] === node),
    };
  },
);

/** @param {MetricCosts} some The cost of the matches. One under another counts once. */
function matchedCost({exclusive, pruned, tree}) {
  const matches = found().constructs;
  const isUnder = tree === now.tree ? found().isUnder : tree.under((node) => matches[data.tree.constructs[node]]);
  return tree.nodes.reduce((cost, node) => cost + isUnder[node] * (exclusive[node] + pruned[node]), 0);
}

/**
 * Visits the parts of a row that the selected threads and call paths have.
 * @param {number[]} parts
 * @param {(column: number, amount: number, spot: number, group: number) => void} visit
 */
function forEachSelectedPart(parts, visit) {
  const {groups: hasGroup, nodes: hasNode} = now.selection;
  for (let i = 0; i < parts.length; i += 4) {
    if (hasGroup[parts[i]] && hasNode[data.spots.nodes[parts[i + 1]]])
      visit(parts[i + 2], parts[i + 3], parts[i + 1], parts[i]);
  }
}

/**
 * The rows that have some amount in the selection, and for their title, what they do not follow.
 * @template {Amounts} Row
 * @param {Row[]} all
 */
function selectedAmounts(all) {
  const follows = !now.selection.isWhole && all.every(({parts}) => parts);
  const rows = all.map((row) => {
    const amounts = follows ? row.totals.map(() => 0) : row.totals;
    if (follows) forEachSelectedPart(row.parts ?? [], (column, amount) => (amounts[column] += amount));
    return {...row, amounts};
  });
  const scope = !follows ? ofWholeRun() : now.selection.window ? ', at all times' : '';
  return {rows: rows.filter(({amounts}) => amounts.some(Boolean)), scope};
}
