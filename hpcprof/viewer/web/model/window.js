// Divides costs by time, as hpcprof/query does: each by the share of its own samples or calls that lie in the window.

/**
 * A stable counting sort.
 * @param {Int32Array} items Places in `keys`. @param {Int32Array} keys @param {number} limit Of the keys.
 */
function sortedByKey(items, keys, limit) {
  const starts = new Int32Array(limit + 1);
  for (let i = 0; i < items.length; ++i) ++starts[keys[items[i]] + 1];
  for (let key = 0; key < limit; ++key) starts[key + 1] += starts[key];
  const [next, sorted] = [starts.slice(), new Int32Array(items.length)];
  for (let i = 0; i < items.length; ++i) sorted[next[keys[items[i]]]++] = items[i];
  return {sorted, starts};
}

/**
 * By group and then by spot, so that those of any subtree in any group are neighbours.
 * @param {{starts: Int32Array, spots: Int32Array, times: Float64Array}} all By lane.
 * @param {Float32Array} allWeights
 */
function sortEvents(all, allWeights) {
  const groupOf = new Int32Array(all.spots.length);
  const running = new Int32Array(all.spots.length);
  let count = 0;
  for (let lane = 0; lane < LANES; ++lane) {
    groupOf.fill(data.timeline.groups[lane], all.starts[lane], all.starts[lane + 1]);
    for (let i = all.starts[lane]; i < all.starts[lane + 1]; ++i) {
      if (all.spots[i] > IDLE && allWeights[i] > 0) running[count++] = i;
    }
  }
  const bySpot = sortedByKey(running.subarray(0, count), all.spots, SPOTS).sorted;
  const {sorted, starts} = sortedByKey(bySpot, groupOf, GROUPS);
  const [spots, times, weights] = [new Int32Array(count), new Float64Array(count), new Float32Array(count)];
  const sums = new Float64Array(count + 1); // Of the weights before each.
  for (let i = 0; i < count; ++i) {
    spots[i] = all.spots[sorted[i]];
    times[i] = all.times[sorted[i]];
    sums[i + 1] = sums[i] + (weights[i] = allWeights[sorted[i]]);
  }
  return {starts, spots, times, weights, sums, within: new Float64Array(sums.length)}; // The last is for scratch.
}

const sortedSamples = once(() => sortEvents(points(), points().weights));

/** What tells when a metric's costs arose: samples, or else MPI's calls, by their number or their length. */
const eventsOf = remembered((/** @type {number} */ metric) => {
  if (metrics[metric].isSampled) return sortedSamples();
  const calls = timedCalls();
  return sortEvents(
    calls,
    Float32Array.from(calls.times, (time, i) => (metrics[metric].role === 'mpi-time' ? calls.ends[i] - time : 1)),
  );
});

/**
 * For each cell, the events that divide it: its own, or else all under its nearest ancestor that has some. Its rate is
 * its cost for each unit of their weight.
 */
const dividingEvents = remembered((/** @type {number} */ metric) => {
  const cells = cellsOf(metric);
  const {starts, spots, sums} = eventsOf(metric);
  const {parents} = data.spots;
  const [lows, highs] = [new Int32Array(cells.values.length), new Int32Array(cells.values.length)];
  const rates = new Float64Array(cells.values.length);
  const next = starts.slice(); // Cells come by spot, so each group's events are passed once.
  for (let spot = 0; spot < SPOTS; ++spot) {
    for (let cell = cells.starts[spot]; cell < cells.starts[spot + 1]; ++cell) {
      const group = cells.groups[cell];
      const [first, last] = [starts[group], starts[group + 1]];
      let low = next[group];
      while (low < last && spots[low] < spot) ++low;
      let high = low;
      while (high < last && spots[high] === spot) ++high;
      next[group] = high;
      if (low === high && first < last) {
        const [before, after] = [low > first ? spots[low - 1] : NONE, low < last ? spots[low] : SPOTS];
        let top = spot;
        while (before < top && after >= spotEnds[top]) top = parents[top];
        high = lowerBound(spots, low, last, spotEnds[top]);
        low = lowerBound(spots, first, low, top);
      }
      lows[cell] = low;
      highs[cell] = high;
      rates[cell] = cells.values[cell] / (sums[high] - sums[low]);
    }
  }
  return {lows, highs, rates};
});

/** @param {number} metric Whether the page can tell its cost in a window. */
function isDivisible(metric) {
  const {isSampled, role} = metrics[metric];
  return isSampled || (data.timeline.hasAllCalls && (role === 'mpi-time' || role === 'mpi-calls'));
}

/** @param {number} start @param {number} length @param {TimeWindow} window */
function overlapOf(start, length, {from, until}) {
  if (start >= from && start + length <= until) return length;
  return Math.max(0, Math.min(start + length, until) - Math.max(start, from));
}

/**
 * Before each event, the sum of the weights that lie in the window.
 * @param {number} metric @param {TimeWindow} window
 */
function sumsWithin(metric, window) {
  const {times, weights, within} = eventsOf(metric);
  const {from, until} = window;
  const isTimed = metrics[metric].role === 'mpi-time';
  for (let i = 0, total = 0; i < times.length; within[++i] = total) {
    if (isTimed) total += overlapOf(times[i], weights[i], window);
    else total += weights[i] * (+(times[i] >= from) & +(times[i] < until)); // A branch here would be slow.
  }
  return within;
}

/** @param {number} group @param {TimeWindow} window */
function shareOfLife(group, window) {
  const [start, end] = [groups.starts[group] ?? ALL_TIME.from, groups.ends[group] ?? ALL_TIME.until];
  return end > start ? overlapOf(start, end - start, window) / (end - start) : 0;
}

/** @param {number} metric @param {TimeWindow} window The part of each cell that lies in it; 0 if that is unknown. */
function cellsInWindow(metric, window) {
  const cells = cellsOf(metric);
  const values = new Float64Array(cells.values.length);
  if (!isDivisible(metric)) return values;
  const within = sumsWithin(metric, window);
  const {lows, highs, rates} = dividingEvents(metric);
  for (let cell = 0; cell < values.length; ++cell) {
    if (lows[cell] < highs[cell]) values[cell] = rates[cell] * (within[highs[cell]] - within[lows[cell]]);
    else values[cell] = cells.values[cell] * shareOfLife(cells.groups[cell], window);
  }
  return values;
}

/** Does beforehand what the first window would wait for. */
function prepareWindows() {
  if (LANES > 0 && isDivisible(state.metric)) dividingEvents(state.metric);
}
