// MPI: calls by site, message sizes, and who sends how much to whom.

/** @param {number} spot A function's. The line that calls it, or NONE. */
function callingLine(spot) {
  const {parents, nodes, lines} = data.spots;
  let site = parents[spot];
  while (now.tree.isGone[nodes[site]]) site = parents[site];
  // An instruction may lie between the line and what it calls.
  if (lines[site] === NONE && nodes[parents[site]] === nodes[site]) site = parents[site];
  return Math.max(NONE, lines[site]);
}

/** @param {number} line A place in the source's lines, or NONE. */
function lineText(line) {
  return line === NONE
    ? ''
    : placeText(data.source.files[data.source.lineFiles[line]].path, data.source.lineNumbers[line]);
}

/** The timed calls if they are known in the selection, and otherwise the samples. */
function mpiClock() {
  return metricsWith(['mpi-time', 'wall-time', 'cpu-time']).find((metric) => now.costs(metric).isKnown) ?? NONE;
}

/** @type {() => MpiSite[]} */
const mpiSites = following(
  () => [now],
  () => {
    if (now.selection.isWhole && data.mpi.wholeSites) return data.mpi.wholeSites;
    const {parents, nodes, activities, isRest} = data.spots;
    const [seconds, calls, bytes] = [mpiClock(), metricWith('mpi-calls'), metricWith('mpi-bytes')].map((metric) =>
      metric !== NONE && now.costs(metric).isKnown ? now.costs(metric).underSpot() : undefined,
    );
    /** @type {Map<string, MpiSite & {most: number}>} */
    const sites = new Map();
    for (let spot = ROOT + 1; spot < SPOTS; ++spot) {
      if (activities[spot] !== 'm' || activities[parents[spot]] === 'm' || isRest[spot] === '1') continue;
      if (!seconds?.[spot] && !calls?.[spot]) continue;
      const node = nodes[spot];
      const call = constructOf(node).call ?? constructOf(node).name;
      const caller = data.tree.constructs[now.tree.functions[now.tree.shownAs[data.tree.parents[node]]]];
      const line = callingLine(spot);
      const key = `${call} ${caller} ${line}`;
      const site = sites.get(key) ?? {
        call,
        caller,
        line,
        nodes: [],
        most: NONE,
        seconds: null,
        calls: null,
        bytes: null,
      };
      sites.set(key, site);
      if (seconds) site.seconds = (site.seconds ?? 0) + seconds[spot];
      if (calls) site.calls = (site.calls ?? 0) + calls[spot];
      if (bytes) site.bytes = (site.bytes ?? 0) + bytes[spot];
      site.nodes[(seconds?.[spot] ?? 0) > site.most ? 'unshift' : 'push'](node);
      site.most = Math.max(site.most, seconds?.[spot] ?? 0);
    }
    return [...sites.values()];
  },
);

/** @param {number} line A place in the source's lines, or NONE. The change of the state that chooses it. */
function lineState(line) {
  return line === NONE ? {} : {file: data.source.lineFiles[line], line: data.source.lineNumbers[line]};
}

/** The costliest site of the chosen call, unless a line tells which. */
function chosenSite() {
  const hasCall = (/** @type {MpiSite} */ {nodes}) => nodes.some((node) => now.tree.shownAs[node] === choice().node);
  const isOnLine = (/** @type {MpiSite} */ {line}) =>
    lineState(line).file === state.file && lineState(line).line === state.line;
  const sites = mpiSites().filter(hasCall);
  return sites.find(isOnLine) ?? heaviest(sites, ({seconds}) => seconds ?? 0);
}

/**
 * Those that the rows have.
 * @template {MpiCosts} Row
 * @param {Row[]} rows
 * @returns {Column<Row>[]}
 */
function mpiColumns(rows) {
  const most = greatest(rows.map(({seconds}) => seconds ?? 0)) || 1;
  /** @type {[string, 'calls' | 'bytes' | 'seconds', Unit][]} */
  const columns = [
    ['Calls', 'calls', 'count'],
    ['Sent', 'bytes', 'bytes'],
    ['Time', 'seconds', 'seconds'],
  ];
  return columns
    .filter(([, key]) => rows.some((row) => row[key]))
    .map(([title, key, unit]) => {
      const column = numberColumn(title, (/** @type {Row} */ row) => row[key] || undefined, format[unit]);
      const cell = (/** @type {Row} */ row) =>
        make(
          'span',
          'cost plain',
          make('span', 'number', column.cell(row)),
          meter((row.seconds ?? 0) / most, 'var(--mpi)'),
        );
      return key === 'seconds' ? {...column, cell, kind: 'cost', isOrder: true} : column;
    });
}

function sitesCard() {
  const caller = (/** @type {MpiSite} */ site) => data.constructs.list[site.caller].name;
  const file = (/** @type {MpiSite} */ {line}) =>
    line === NONE ? '' : data.source.files[data.source.lineFiles[line]].path;
  const sites = mpiSites().filter((site) => [site.call, caller(site), lineText(site.line), file(site)].some(isMatch));
  const chosen = chosenSite();
  /** @type {Column<MpiSite>[]} */
  const columns = [
    textColumn(
      'Call',
      ({call}) => call,
      ({call}) => make('span', 'label', dot('var(--mpi)'), make('span', 'name', marked(call))),
    ),
    textColumn('Caller', (site) => (isSearching() ? caller(site) : tightName(caller(site)))),
    ...(sites.some(({line}) => line !== NONE)
      ? [textColumn('Line', (/** @type {MpiSite} */ {line}) => lineText(line))]
      : []),
    ...mpiColumns(mpiSites()),
  ];
  const choose = (/** @type {MpiSite} */ {nodes, line}) => chooseNode(nodes[0], lineState(line));
  return card(
    `${counted(sites.length, 'call site')}, summed over ranks`,
    sites.length > 0 && listTable(sites, columns, {name: 'Sites', choose, isChosen: (site) => site === chosen}),
  );
}

function sizesCard() {
  const {rows, scope} = selectedAmounts(data.mpi.sizes.filter(({call}) => isMatch(call)));
  const sizes = rows.map(({call, least, amounts: [calls, bytes, seconds]}) => ({call, least, calls, bytes, seconds}));
  const least = (/** @type {number} */ bytes) => format.bytes(bytes).replace(/\.0+/, '');
  return (
    sizes.length > 0 &&
    card(
      `Message sizes, by powers of two${scope}`,
      listTable(
        sizes,
        [textColumn('Call', ({call}) => call), numberColumn('From', (size) => size.least, least), ...mpiColumns(sizes)],
        {name: 'Sizes'},
      ),
    )
  );
}

/** @returns {View} */
function mpiView() {
  if (!data.spots.activities.includes('m')) return emptyView('The run shows no time in MPI.');
  const isSampled = metrics[mpiClock()]?.isSampled;
  const hint = data.mpi.matrix
    ? 'In a stretch of time, these times come from samples.'
    : 'These times come from samples. Measure with -e MPI for exact calls, bytes, sizes and peers.';
  const view = sheetView('MPI', () => [
    isSampled && card('', hint),
    sitesCard(),
    data.mpi.matrix && make('div', 'columns', matrixCard(data.mpi.matrix), sizesCard()),
  ]);
  const describe = () => {
    const site = chosenSite();
    const figures = site ? mpiColumns([site]) : [];
    const text = (/** @type {Column<MpiSite>} */ {cell}) => make('span', '', site && cell(site)).textContent;
    return (
      site &&
      paneSection(
        `This site ${lineText(site.line)}`,
        figures.map((column) => pair(column.title, make('span', 'cost', make('span', 'number', text(column))))),
      )
    );
  };
  return {...view, describe};
}
