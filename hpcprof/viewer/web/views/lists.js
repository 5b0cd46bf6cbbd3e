// The views that list functions, loops and regions, whatever their call paths.

/**
 * @param {string} title
 * @param {number[]} constructs
 * @param {Column[]} columns
 * @param {() => number} selected
 */
function constructList(title, constructs, columns, selected) {
  const rows = constructs.map((construct) => makeRow(construct));
  return new Table({
    title,
    rows,
    label: (construct) => constructLabel(construct),
    columns: [...columns, ...ratioColumns(data.constructs.costs.map(({exclusive}) => exclusive))],
    matcher() {
      const matches = matchingConstructs();
      return (row) => matches[row.id];
    },
    choose: (row) => chooseConstruct(row.id),
    find: () => rows.find((row) => row.id === selected()),
  });
}

function flatView() {
  const {inclusive, exclusive} = constructCosts();
  return constructList(
    'Function',
    constructsOfKind('function'),
    [costColumn('Exclusive', exclusive), costColumn('Inclusive', inclusive)],
    selectedFunction,
  );
}

function loopsView() {
  const loops = constructsOfKind('loop');
  if (!loops.length) return emptyView('No cost of this metric fell in a known loop.');
  const {inclusive, exclusive} = constructCosts();
  // For a selected function, its costliest loop.
  const selected = () => {
    const nodes = state.node === NONE ? [] : [state.node, ...costlyChildren(state.node)];
    const loop = nodes.find((node) => constructOf(node).kind === 'loop');
    return data.tree.constructs[loop ?? NONE] ?? state.construct;
  };
  return constructList(
    'Loop',
    loops,
    [
      costColumn('Exclusive', exclusive),
      costColumn('Inclusive', inclusive),
      {title: 'Vectorised', width: 100, cell: vectorCell},
    ],
    selected,
  );
}

function regionsView() {
  const regions = data.regions.lists[state.metric];
  const rows = rowsFromDepths(regions.map(({depth}) => depth));
  for (const row of rows) row.isOpen = true;
  return new Table({
    title: 'Region',
    rows,
    label: (id) => make('span', 'name clip', marked(regions[id].name)),
    columns: [
      costColumn(
        'Inclusive',
        regions.map(({inclusive}) => inclusive),
      ),
      numberColumn('Exclusive', (id) => regions[id].exclusive),
      ...(data.overview.ranks > 1
        ? [
            numberColumn('Rank min', (id) => regions[id].min),
            numberColumn('Mean', (id) => regions[id].mean),
            numberColumn('Max', (id) => regions[id].max),
          ]
        : []),
    ],
    matcher: () => (row) => isMatch(regions[row.id].name),
  });
}
