// The heap over time, and who holds it at its peak.

/** The selected processes' heaps in each step: their sum, and the largest. */
function selectedHeap() {
  const {processes} = data.heap;
  if (!processes) return data.heap;
  const isSelected = (/** @type {{pid: number, rank: number}} */ {pid, rank}) =>
    groups.pids.some((own, group) => own === pid && groups.firstRanks[group] === rank && now.selection.groups[group]);
  const heaps = processes.filter(isSelected).map(({bytes}) => bytes);
  const steps = upTo(data.heap.sum.length).map((step) => heaps.map((bytes) => bytes[step]));
  return {sum: steps.map(sum), most: steps.map(greatest)};
}

function heapCard() {
  const {from, until, processes} = data.heap;
  const heap = selectedHeap();
  const length = (until - from) / heap.sum.length;
  const window = now.selection.window ?? {from: 0, until: Infinity};
  const [start, end] = [Math.max(from, window.from / 1e6), Math.min(until, window.until / 1e6)];
  const steps = upTo(heap.sum.length).filter(
    (step) => from + (step + 1) * length > start && from + step * length < end,
  );
  /** @param {string} name @param {number[]} bytes @param {number} colour @returns {Series} */
  const series = (name, bytes, colour) => ({
    name,
    colour: SERIES_COLOURS[colour],
    style: 'plain',
    points: steps.flatMap((step) =>
      [step, step + 1].map(
        (edge) => /** @type {[number, number]} */ ([clamp(from + edge * length, start, end), bytes[step]]),
      ),
    ),
  });
  const hasSeveral = steps.some((step) => heap.sum[step] > heap.most[step]);
  const peak = heaviest(steps, (step) => heap.sum[step]) ?? 0;
  const unit = 1024 ** Math.floor(Math.log2(heap.sum[peak] || 1) / 10);
  const ticks = timeTicks({from: start * 1e6, until: end * 1e6}, Math.min(innerWidth, 900) / 1.5).map(
    ({time}) => time / 1e6,
  );
  const isOfPaths = now.selection.focus || now.selection.region;
  return card(
    `The heap over time${!processes ? ofWholeRun() : isOfPaths ? ', on all call paths' : ''}`,
    make(
      'div',
      'tiles',
      tiles([
        [format.bytes(heap.sum[peak]), 'at most'],
        [format.seconds(from + peak * length), 'when that is reached'],
      ]),
    ),
    linePlot(
      [
        series(hasSeveral ? 'All processes' : 'The heap', heap.sum, 0),
        ...(hasSeveral ? [series('The largest process', heap.most, 1)] : []),
      ],
      {title: 'Time', text: (time) => `${Number(time.toFixed(6))} s`, ticks, range: [start, end]},
      {
        title: 'Bytes',
        text: (bytes) => format.bytes(bytes).replace(/\.0+ /, ' '),
        ticks: roundTicks([heap.sum[peak]], unit),
      },
    ),
  );
}

function holdersCard() {
  const metric = metricWith('bytes-at-peak');
  if (metric === NONE) return undefined;
  const of = now.costs(metric).isKnown ? now.costs(metric) : wholeRun.costs(metric);
  // An allocator's caller tells more than its name does.
  const isUsers = (/** @type {number} */ node) => data.tree.activities[node] === 'w';
  const holder = (/** @type {number} */ node) => of.tree.path(node).slice(0, -1).filter(isUsers).at(-1) ?? node;
  const nodes = of.tree.nodes
    .filter((node) => of.exclusive[node] > 0 && (!isSearching() || found().isUnder[node]))
    .sort((a, b) => of.exclusive[b] - of.exclusive[a])
    .slice(0, 50);
  const label = (/** @type {number} */ node) =>
    make('div', '', nodeLabel(of.tree.functions[holder(node)]), make('div', 'path faint', marked(shortPath(node, 4))));
  const columns = [
    textColumn('Holder', (/** @type {number} */ node) => constructOf(of.tree.functions[holder(node)]).name, label),
    costColumn(metrics[metric].name, (/** @type {number} */ node) => of.exclusive[node], of),
  ];
  return card(
    `Who holds the heap at each process's peak${of.selection === now.selection ? '' : ofWholeRun()}`,
    listTable(nodes, columns, {name: 'Holders', choose: (node) => chooseNode(node, {metric}), isChosen}),
  );
}

function memoryView() {
  return sheetView('Memory', () => [heapCard(), holdersCard()]);
}
