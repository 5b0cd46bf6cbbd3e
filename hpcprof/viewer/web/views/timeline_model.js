// What the timeline shows of a sample: its function at a depth of the stack, in a colour and a strength.

const REGION_DEPTH = 0; // The row of the stack that has the regions.

/** @param {ShownTree} tree */
function levelsOf(tree) {
  /** For each node, how many functions its path has. An entry point has none, and loops do not count. */
  const depths = new Int32Array(NODES);
  for (const node of tree.nodes)
    depths[node] = depths[tree.parents[node]] + Number(constructOf(node).kind === 'function');
  /** For each shown node, its function at a depth, or its innermost if it has fewer. At REGION_DEPTH, its region. */
  const frames = remembered((/** @type {number} */ depth) => {
    const shown = new Int32Array(NODES);
    for (const node of tree.nodes) {
      const isShown =
        depth === REGION_DEPTH
          ? constructOf(node).kind === 'region'
          : depths[node] <= depth && tree.functions[node] === node;
      shown[node] = isShown ? node : shown[tree.parents[node]];
    }
    return shown;
  });
  return {depths, deepest: Math.max(1, greatest(depths)), frames};
}

const wholeLevels = once(() => levelsOf(wholeRun.tree));
const levels = following(
  () => [now.tree],
  () => (now.tree === wholeRun.tree ? wholeLevels() : levelsOf(now.tree)),
);

/** @param {number} spot Its shown node: IDLE if it is outside the selection. */
function nodeOfSample(spot) {
  if (spot === UNKNOWN) return UNKNOWN;
  const node = data.spots.nodes[spot];
  return now.selection.nodes[node] ? now.tree.shownAs[node] : IDLE;
}

/** The metric whose samples the trace has. */
const traceClock =
  metricsWith(['wall-time', 'cpu-time'])[0] ??
  Math.max(
    0,
    metrics.findIndex(({isSampled}) => isSampled),
  );

/** Some thousands of samples, each with its part of the picture: one of a few stretches of a few bands of lanes. */
function sampledParts() {
  const [STRETCHES, BANDS, MOST] = [12, Math.min(LANES, 4), 6000];
  const {starts, times, spots} = points();
  const stride = Math.ceil(spots.length / MOST);
  const samples = [];
  for (let lane = 0, i = 0; lane < LANES; ++lane) {
    for (; i < starts[lane + 1]; i += stride) {
      const part = Math.floor((BANDS * lane) / LANES) * (STRETCHES + 1) + Math.floor(STRETCHES * shareOfRun(times[i]));
      if (spots[i] > IDLE) samples.push({part, node: wholeRun.tree.shownAs[data.spots.nodes[spots[i]]]});
    }
  }
  return samples;
}

/**
 * How much a sample's colour tells of its part of the picture: their mutual information, less what chance gives.
 * @param {ReturnType<typeof sampledParts>} samples
 * @param {Int32Array} frames
 */
function contrastOf(samples, frames) {
  const entropy = (/** @type {number[]} */ keys) => {
    const counts = new Map();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return sum([...counts.values()].map((count) => 0.5 - count * Math.log(count / keys.length))) / keys.length;
  };
  const colours = samples.map(({node}) => data.tree.constructs[frames[node]]);
  const parts = samples.map(({part}) => part);
  return entropy(colours) + entropy(parts) - entropy(parts.map((part, i) => 64 * colours[i] + part));
}

/**
 * The costliest frame at the depth that the timeline opens with. That is the first at which no function has two
 * thirds of the time, unless another tells the run's phases apart much better.
 */
const tellingFrame = once(() => {
  const whole = wholeRun.costs(traceClock);
  const {depths, deepest, frames} = wholeLevels();
  const path = whole.hotPath().filter((node) => constructOf(node).kind === 'function');
  const split = path.find((node) => whole.inclusive[node] < (2 / 3) * whole.inclusive[path[0]]) ?? path.at(-1);
  const plain = split ? depths[split] : 1;
  const samples = sampledParts();
  const candidates = upTo(25)
    .map((i) => plain + i - 12)
    .filter((depth) => depth >= 1 && depth <= deepest);
  const contrasts = candidates.map((depth) => (samples.length ? contrastOf(samples, frames(depth)) : 0));
  const good = candidates.filter((_, i) => contrasts[i] >= 0.8 * greatest(contrasts) - 0.03);
  const best = heaviest(good, (depth) => -Math.abs(depth - plain)) ?? plain;
  return heaviest(wholeRun.tree.nodes, (node) => (depths[node] === best ? whole.inclusive[node] : NONE)) ?? ROOT;
});

/** It follows that frame as functions are hidden. */
function tellingDepth() {
  return Math.max(1, levels().depths[now.tree.shownAs[tellingFrame()]]);
}

function timelineDepth() {
  return Math.min(state.depth || tellingDepth(), levels().deepest);
}

// The program's functions get colours that differ from each other, and from those of MPI, I/O and waiting.
/** @type {Record<string, number[]>} */
const SHADES = {
  Program: [
    0xf5a25d, 0x7cc576, 0xe9737f, 0xf2d05e, 0xd98fd0, 0xb99a78, 0xc5d95a, 0xf7c3ad, 0x4fae8a, 0xe0b0c8, 0xd9b24a,
    0xb5d9a8,
  ],
  Runtime: [0xb9bfc9, 0xa6adb9, 0xcbd0d8],
  MPI: [0x6aa6f2, 0x9cc5f8, 0x4f8be0, 0x7fcdf0, 0x8f9ff0],
  'I/O': [0xb892ea, 0xcdb1f2, 0xa57be0],
  Waiting: [0x74c7b8, 0xa0dbd0, 0x58b3a3],
};
const UNKNOWN_COLOUR = 0x8a8f99;

/** @param {MetricCosts} of @param {Int32Array} frames The cost that each frame stands for. */
function costsOfFrames(of, frames) {
  const sums = new Float64Array(NODES);
  for (let node = ROOT + 1; node < NODES; ++node)
    sums[frames[now.tree.shownAs[node]]] += of.exclusive[node] + of.pruned[node];
  return sums;
}

/** @param {Float64Array} byNode */
function sumsByConstruct(byNode) {
  const sums = new Float64Array(data.constructs.list.length);
  byNode.forEach((value, node) => (sums[data.tree.constructs[node]] += value));
  return sums;
}

/** By construct. Within an activity, they take the colours in turn: first those that the timeline opens with. */
const timelineColours = following(
  () => [now.tree],
  () => {
    const whole = wholeRun.costs(traceClock);
    const shown = sumsByConstruct(costsOfFrames(whole, levels().frames(tellingDepth())));
    const all = sumsByConstruct(whole.inclusive);
    const used = new Map();
    const colours = new Uint32Array(all.length);
    const constructs = upTo(all.length).filter((id) => all[id] > 0 || now.tree.nodesOf[id].length);
    for (const construct of constructs.sort((a, b) => shown[b] - shown[a] || all[b] - all[a])) {
      const {kind} = data.constructs.list[construct];
      if (kind === 'loop') continue;
      const label = kind === 'region' ? 'Program' : activityOf(wholeRun.tree.nodesOf[construct][0]).label;
      const turn = used.get(label) ?? 0;
      used.set(label, turn + 1);
      colours[construct] = SHADES[label][turn % SHADES[label].length];
    }
    return colours;
  },
);

/** @param {number} colour */
function cssColour(colour) {
  return `#${colour.toString(16).padStart(6, '0')}`;
}

/**
 * For each frame, from 0 to 1: how fast the chosen metric grows in it. Null if that is the clock.
 * @param {Int32Array} frames
 */
function metricStrengths(frames) {
  if (state.metric === traceClock) return null;
  const [amounts, times] = [state.metric, traceClock].map((metric) => costsOfFrames(wholeRun.costs(metric), frames));
  const total = sum(amounts);
  const rates = amounts.map((amount, frame) => (times[frame] && frame !== IDLE ? amount / times[frame] : 0));
  // Full strength is the mean rate in the frames that have much of the metric.
  const inMain = sum(times.filter((_, frame) => frame !== IDLE && amounts[frame] > total / 20));
  const most = inMain ? total / inMain : greatest(rates) || 1;
  return rates.map((rate) => Math.sqrt(Math.min(1, rate / most)));
}

/** For each node, whether it lies under the choice or a match; null if there is neither. */
function stressedNodes() {
  return isSearching() ? found().isUnder : choice().node > ROOT ? now.tree.under(isChosen) : null;
}

/** The stretches of the critical path, in order of time. */
const criticalPath = once(() => {
  const packed = new Unpacker(data.timeline.criticalPath);
  let time = 0;
  return upTo(packed.whole()).map(() => {
    const [lane, start] = [packed.whole(), (time += packed.whole())];
    return {lane, start, end: (time += packed.whole())};
  });
});
