// The regions that the program named. Those of an older database are not in the call tree, and have only totals.

function regionsView() {
  return sheetView('Regions', () => {
    const all = data.regions.lists[state.metric];
    const followsSelection = data.regions.areInTree;
    const [axis] = costs().axes();
    const rows = all
      .filter(({name}) => isMatch(name))
      .map((region) => {
        if (!followsSelection || now.selection.isWhole) return region;
        const nodes = distinct(region.nodes.map((node) => now.tree.shownAs[node]));
        const inclusive = sum(nodes.map(costOf));
        const inner = nodes
          .flatMap((node) => now.tree.children[node])
          .filter((child) => constructOf(child).kind === 'region');
        const [min, mean, max] = (axis?.noun === 'rank' && axis.of(nodes)) || [inclusive, inclusive, inclusive];
        return {...region, inclusive, exclusive: inclusive - sum(inner.map(costOf)), min, mean, max};
      })
      .filter(({inclusive}) => inclusive > 0 || now.selection.isWhole || !followsSelection);
    // These are known only of whole regions, on all ranks.
    const hasVisits =
      now.selection.options.every(([key]) => key === 'region' || key === 'hide') && all.some(({visits}) => visits);
    const of = followsSelection ? costs() : wholeRun.costs(state.metric);
    const text = (/** @type {number} */ cost) => of.text(cost);
    const nodeOf = (/** @type {Region} */ {nodes}) => heaviest(nodes, costOf) ?? NONE;
    const name = (/** @type {Region} */ region) =>
      styled(make('span', '', marked(region.name)), {'padding-left': `${14 * region.depth}px`});
    const lead = (/** @type {Region} */ region) =>
      region.nodes.length > 0 && linkTo('Top-down', {view: 'top-down', region: region.name, ...NO_CHOICE});
    /** @type {(false | Column<Region>)[]} */
    const columns = [
      {title: 'Region', kind: 'text', cell: name},
      costColumn('Inclusive', ({inclusive}) => inclusive, of),
      numberColumn('Exclusive', ({exclusive}) => exclusive, text),
      ...(groups.ranks.length > 1 ? /** @type {const} */ (['min', 'mean', 'max']) : []).map((key) =>
        numberColumn(`Rank ${key}`, (/** @type {Region} */ region) => region[key], text),
      ),
      hasVisits && numberColumn('Visits', ({visits}) => visits, format.count),
      hasVisits && numberColumn('Wall time', ({wall}) => wall, format.seconds),
      hasVisits && all.some(({mpiShare}) => mpiShare) && numberColumn('In MPI', ({mpiShare}) => mpiShare, format.share),
      followsSelection && {title: 'Look inside', cell: lead},
    ];
    // The order of the rows shows their nesting.
    const unsorted = columns.flatMap((column) => (column ? [{...column, weight: undefined}] : []));
    const choosing = {
      choose: (/** @type {Region} */ region) => chooseNode(nodeOf(region)),
      isChosen: (/** @type {Region} */ {nodes}) => nodes.some(isChosen),
    };
    return [
      card(
        `Regions${followsSelection ? '' : ofWholeRun()}`,
        listTable(rows, unsorted, {name: 'Regions', ...(followsSelection && choosing)}),
      ),
    ];
  });
}
