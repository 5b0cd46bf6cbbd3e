// Where ranks and threads wait, and the code that makes them.

/** @type {MetricRole[]} */
const WAIT_ROLES = ['late-sender', 'late-receiver', 'collective-wait', 'lock-wait'];
/** @type {MetricRole[]} */
const CAUSE_ROLES = ['delay', 'lock-blame'];
const STEPS_OF_A_WAIT = 4000;

/** @typedef {{node: number, seconds: number}} WaitRow */

/** @param {MetricRole[]} roles */
function metricsWith(roles) {
  return roles.map(metricWith).filter((metric) => metric !== NONE);
}

function hasWaits() {
  return data.waits.waiting.length > 0 || metricsWith(WAIT_ROLES).length > 0;
}

/** What samples show was worked out for the whole run, and no metric of waits is known in a stretch of time. */
const waitTables = following(
  () => [now],
  () => {
    const source = data.waits.waiting.length || data.waits.causes.length || now.selection.window ? wholeRun : now;
    const {tree} = source;
    // The insides of a call are left out.
    const shown = new Int32Array(NODES);
    for (const node of tree.nodes) {
      const parent = tree.parents[node];
      shown[node] = isWork(data.tree.activities[parent]) ? tree.functions[node] : shown[parent];
    }
    const table = (/** @type {MetricRole[]} */ roles, /** @type {Waits['waiting']} */ sampled) => {
      const sums = new Float64Array(NODES);
      for (const [node, seconds] of sampled) sums[shown[node]] += seconds;
      for (const {exclusive, pruned} of metricsWith(roles).map(source.costs))
        exclusive.forEach((seconds, node) => (sums[shown[node]] += seconds + pruned[node]));
      const rows = upTo(NODES).flatMap((node) => (sums[node] > 0 ? [{node, seconds: sums[node]}] : []));
      return rows.sort((a, b) => b.seconds - a.seconds);
    };
    return {
      source,
      shown,
      waiting: table(WAIT_ROLES, data.waits.waiting),
      causes: table(CAUSE_ROLES, data.waits.causes),
    };
  },
);

/**
 * For each cause, the share of a call's time during which some thread ran that cause, as far as samples show.
 * @type {() => (cause: number) => number | undefined}
 */
const ranMeanwhile = following(
  () => [waitTables(), chosenWait()],
  () => {
    const {source, shown, causes} = waitTables();
    const call = chosenWait()?.node;
    const waiting = new Float64Array(STEPS_OF_A_WAIT + 1);
    const running = new Map(causes.slice(0, 50).map(({node}) => [node, new Uint8Array(waiting.length)]));
    for (let lane = 0; lane < LANES && call !== undefined; ++lane) {
      forEachSpan(lane, ALL_TIME, (spot, start, end) => {
        const node = shown[source.tree.shownAs[data.spots.nodes[spot]]];
        const [first, last] = [
          Math.round(shareOfRun(start) * STEPS_OF_A_WAIT),
          Math.round(shareOfRun(end) * STEPS_OF_A_WAIT),
        ];
        if (node !== call) running.get(node)?.fill(1, first, last);
        else for (let i = first; i < last; ++i) ++waiting[i];
      });
    }
    const total = sum(waiting);
    return remembered((cause) => {
      const ran = running.get(cause);
      return total && ran ? sum(waiting.map((count, i) => count * ran[i])) / total : undefined;
    });
  },
);

function chosenWait() {
  const {shown, waiting} = waitTables();
  return hasWaits() && choice().node > ROOT ? waiting.find(({node}) => node === shown[choice().node]) : undefined;
}

/** For the pane: if the chosen call waits, what to look at next. */
function describeCauses() {
  const wait = chosenWait();
  if (!wait) return undefined;
  const {source, causes} = waitTables();
  const meanwhile = ranMeanwhile();
  const likeliest = causes
    .slice(0, 50)
    .sort((a, b) => (meanwhile(b.node) ?? 0) - (meanwhile(a.node) ?? 0))
    .slice(0, 3);
  const isSeen = meanwhile(likeliest[0]?.node) !== undefined;
  const step = (/** @type {WaitRow} */ {node, seconds}) => {
    const figure = isSeen ? format.share(meanwhile(node) ?? 0) : format.seconds(seconds);
    return pickable(make('div', 'step cause', nodeLabel(node, false), make('span', 'faint number', figure)), () =>
      chooseNode(node),
    );
  };
  return paneSection(
    `Waiting${source === now ? '' : ofWholeRun()}`,
    pair('Lost here', make('span', 'cost', make('span', 'number', format.seconds(wait.seconds)))),
    likeliest.length > 0 &&
      make(
        'p',
        'small faint',
        isSeen ? 'Causes of waiting, by how much of this call they ran through:' : "The run's main causes of waiting:",
      ),
    likeliest.map(step),
  );
}

function waitsView() {
  return sheetView('Waits', () => {
    const {source, shown, waiting, causes} = waitTables();
    const where = (/** @type {WaitRow} */ {node}) =>
      node === ROOT
        ? 'Blocked, where no sample sees it'
        : make(
            'div',
            '',
            nodeLabel(node, false),
            make('div', 'path faint', marked(shortPath(wholeRun.tree.caller(node), 2))),
          );
    /** @param {string} name @param {WaitRow[]} rows @param {Column<WaitRow>[]} more */
    const table = (name, rows, more) =>
      listTable(
        rows.filter(({node}) => !isSearching() || found().isUnder[node]).slice(0, 200),
        [
          textColumn(name, ({node}) => constructOf(node).name, where),
          numberColumn('Time', ({seconds}) => seconds, format.seconds),
          ...more,
        ],
        {name, choose: ({node}) => chooseNode(node), isChosen: ({node}) => node === shown[choice().node]},
      );
    const kinds = metricsWith(WAIT_ROLES).map((metric) =>
      numberColumn(
        metrics[metric].name,
        (/** @type {WaitRow} */ {node}) => source.costs(metric).exclusive[node] || undefined,
        format.seconds,
      ),
    );
    const meanwhile = numberColumn(
      'Ran during the chosen wait',
      (/** @type {WaitRow} */ {node}) => ranMeanwhile()(node),
      format.share,
    );
    const scope = source === now ? '' : ofWholeRun();
    const isRough = metricWith('delay') === NONE && groups.ranks.length > 1;
    return [
      isRough &&
        card('', "MPI's waits come from samples, which miss short ones. Measure with -t -e MPI to have them all."),
      card(`Where they wait, summed over ranks and threads${scope}`, table('Call', waiting, kinds)),
      card(`What makes them wait${scope}`, table('Cause', causes, chosenWait() ? [meanwhile] : [])),
    ];
  });
}
