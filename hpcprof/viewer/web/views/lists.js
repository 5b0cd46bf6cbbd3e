// The views that list functions and loops, whatever their call paths.

/**
 * @param {string} title
 * @param {Construct['kind']} kind
 * @param {() => number} subject The construct of the chosen row.
 * @param {Column<number>[]} more
 * @returns {View}
 */
function constructList(title, kind, subject, more = []) {
  const table = new Table({
    title,
    roots: following(
      () => [costs()],
      () => constructsOfKind(kind),
    ),
    key: (construct) => construct,
    label: (construct) => constructLabel(construct),
    columns: () => [
      costColumn('Exclusive', (/** @type {number} */ construct) => costs().byConstruct().exclusive[construct]),
      costColumn('Inclusive', (/** @type {number} */ construct) => costs().byConstruct().inclusive[construct]),
      ...more,
      ...furtherColumns((of, /** @type {number} */ construct) => of.byConstruct().exclusive[construct]),
    ],
    isMatch: (construct) => found().constructs[construct],
    choose: chooseConstruct,
    chosenPath: () => [subject()],
    emptyText: `No cost of this metric fell in a known ${kind}.`,
  });
  return Object.assign(table, {subject});
}

function flatView() {
  return constructList('Function', 'function', chosenFunction);
}

function loopsView() {
  // For a chosen function, its costliest loop.
  const subject = () => {
    const {node, construct} = choice();
    const nodes = node === NONE ? [] : [node, ...costs().children(node)];
    const loop = nodes.find((each) => constructOf(each).kind === 'loop');
    return data.tree.constructs[loop ?? NONE] ?? (data.constructs.list[construct]?.kind === 'loop' ? construct : NONE);
  };
  const share = (/** @type {number} */ construct) =>
    parseInt(data.constructs.list[construct].vectorised ?? '', 10) || 0;
  return constructList('Loop', 'loop', subject, [{title: 'Vectorised', kind: 'text', cell: vectorCell, weight: share}]);
}
