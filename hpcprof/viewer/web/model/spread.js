// How a cost is spread over the selected ranks and threads.

const MOST_BARS = 64;

/**
 * @typedef {object} Axis
 * @property {string} noun
 * @property {number} count
 * @property {string} remark What a value on it is, unless that is plain.
 * @property {string[]} labels By bar.
 * @property {(bar: number) => Partial<State>} selecting What selects a bar's ranks or thread.
 * @property {(nodes: number[]) => Spread | undefined} of
 */
/** @typedef {{name: string, groups: number[], size: number}} Member A rank, a thread, or `size` ranks together. */

/** @param {number} first @param {number} last */
function ranksName(first, last) {
  return first === last ? `rank ${first}` : `ranks ${first}-${last}`;
}

/** @param {RunSelection} selection @returns {Member[]} */
function selectedRanks(selection) {
  /** @type {Member[]} */
  const members = [];
  for (let group = 0, last = NONE; group < GROUPS; ++group) {
    if (!selection.groups[group] || groups.kinds[group] === 'h') continue;
    const name = ranksName(groups.firstRanks[group], groups.lastRanks[group]);
    if (groups.firstRanks[group] !== last) members.push({name, groups: [], size: groups.sizes[group] ?? 1});
    members[members.length - 1].groups.push(group);
    last = groups.firstRanks[group];
  }
  return members;
}

/** @param {MetricCosts} costs Those with a cost, and OpenMP's workers. @returns {Member[]} */
function workingThreads(costs) {
  const unasked = new Float64Array(GROUPS); // What MPI does by itself is no work.
  for (let spot = 0; spot < SPOTS; ++spot) {
    if (data.spots.activities[spot] === 'b') costs.addCells(spot, unasked);
  }
  const all = costs.allByGroup();
  return groups.names.flatMap((name, group) => {
    const kind = groups.kinds[group];
    const counts =
      costs.selection.groups[group] && kind !== 'h' && (all[group] * (1 - 1e-9) > unasked[group] || kind === 'w');
    return counts ? [{name, groups: [group], size: 1}] : [];
  });
}

/**
 * @param {string} noun
 * @param {Member[]} members
 * @param {string} remark
 * @param {(nodes: number[]) => Float64Array} byGroup
 * @returns {Axis}
 */
function makeAxis(noun, members, remark, byGroup) {
  const bars = Math.min(members.length, MOST_BARS);
  const inBar = upTo(bars).map((bar) =>
    members.slice(Math.ceil((bar * members.length) / bars), Math.ceil(((bar + 1) * members.length) / bars)),
  );
  const count = sum(members.map(({size}) => size));
  const of = (/** @type {number[]} */ nodes) => {
    const values = byGroup(nodes);
    /** @type {Spread} */
    const spread = [Infinity, 0, -Infinity, '', [], [], []];
    for (const some of inBar) {
      let [low, high, total, size] = [Infinity, 0, 0, 0];
      for (const member of some) {
        let cost = 0;
        for (const group of member.groups) cost += values[group];
        total += cost;
        size += member.size;
        cost /= member.size;
        low = Math.min(low, cost);
        high = Math.max(high, cost);
        if (cost > spread[2]) [spread[2], spread[3]] = [cost, member.name];
      }
      spread[0] = Math.min(spread[0], low);
      spread[1] += total / count;
      spread[4].push(total / size);
      if (bars === members.length) continue;
      spread[5].push(low);
      spread[6].push(high);
    }
    return spread;
  };
  const selecting = (/** @type {number} */ bar) =>
    selectingGroups(
      inBar[bar].flatMap((member) => member.groups),
      noun,
    );
  const labels = inBar.map((some) => some[0].name + (some.length > 1 ? ` to ${some[some.length - 1].name}` : ''));
  return {noun, count, remark, labels, selecting, of};
}

/**
 * The change of the state that selects these groups, or else their whole ranks.
 * @param {number[]} some Sorted. @param {string} noun 'rank' or 'thread'.
 * @returns {Partial<State>}
 */
function selectingGroups(some, noun) {
  const [first, last] = [groups.firstRanks[some[0]], groups.lastRanks[some[some.length - 1]]];
  const ranks =
    groups.ranks.length > 1 ? {rank: rangesText(groups.ranks.filter((rank) => rank >= first && rank <= last))} : {};
  const hasThreads = first === last && groups.threads.length > 0 && (noun === 'thread' || groups.ranks.length < 2);
  return hasThreads ? {...ranks, thread: rangesText(distinct(some.map((group) => groups.threads[group])))} : ranks;
}

/** @param {MetricCosts} costs Over ranks, over threads, both or neither. @returns {Axis[]} */
function spreadAxesOf(costs) {
  const {selection} = costs;
  const exact = selection.isWhole && data.spread.axes?.[costs.metric];
  const ranks = selectedRanks(selection);
  const threads = workingThreads(costs);
  const sums = threads.length > ranks.length || !groups.names.length ? 'A rank is the sum of its threads.' : '';
  if (exact) {
    return exact.map(({noun, count, labels, firstRanks, lastRanks, spreads}) => ({
      noun,
      count,
      labels,
      remark: noun === 'rank' ? sums : '',
      selecting: (bar) =>
        groups.ranks.length > 1 ? {rank: distinct([firstRanks[bar], lastRanks[bar]]).join('-')} : {},
      of: (nodes) => (nodes.length === 1 ? spreads[nodes[0]] : undefined),
    }));
  }
  let last = {key: '', values: new Float64Array()}; // Both axes ask for the same nodes in turn.
  const byGroup = (/** @type {number[]} */ nodes) =>
    (last = last.key === `${nodes}.` ? last : {key: `${nodes}.`, values: costs.byGroup(nodes)}).values;
  const means = groups.sizes.length ? ' Neighbouring ranks share one mean here, so the true range is wider.' : '';
  return [
    ...(ranks.length > 1 ? [makeAxis('rank', ranks, sums + means, byGroup)] : []),
    ...(threads.length > Math.max(ranks.length, 1) ? [makeAxis('thread', threads, '', byGroup)] : []),
  ];
}
