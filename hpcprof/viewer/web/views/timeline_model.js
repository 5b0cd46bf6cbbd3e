// What the timeline shows: each lane's changes, the function at a depth of the stack, and the window.

const IDLE = ROOT;
const UNKNOWN = NONE;

/** For each node, how many functions its path has. An entry point has none, and loops do not count. */
const callDepths = [0];
for (let node = ROOT + 1; node < parents.length; ++node)
  callDepths[node] = callDepths[parents[node]] + Number(constructOf(node).kind === 'function');
const DEEPEST_CALL = Math.max(1, heaviest(callDepths, (depth) => depth) ?? 0);

/**
 * For each node, its function at `depth`, or its innermost if it has fewer.
 * @param {number} depth
 */
function framesAt(depth) {
  const frames = new Int32Array(parents.length);
  for (let node = ROOT + 1; node < parents.length; ++node) {
    const isShown = callDepths[node] <= depth && constructOf(node).kind !== 'loop';
    frames[node] = isShown ? node : frames[parents[node]];
  }
  return frames;
}

/** The least depth at which no function has more than two thirds of the cost, unless it is its own. */
function tellingDepth() {
  const path = data.tree.costs[0].hotPath.filter((node) => constructOf(node).kind === 'function');
  const {inclusive} = data.tree.costs[0];
  const node = path.find((each) => inclusive[each] < (2 / 3) * inclusive[path[0]]) ?? path.at(-1);
  return node ? callDepths[node] : 1;
}

class Track {
  /** @param {Lane} lane */
  constructor(lane) {
    this.lane = lane;
    this.times = new Float64Array(lane.samples.length / 2);
    this.nodes = new Int32Array(this.times.length);
    for (let i = 0, time = 0; i < this.times.length; ++i) {
      this.times[i] = time += lane.samples[2 * i];
      this.nodes[i] = lane.samples[2 * i + 1];
    }
  }

  /**
   * The last change at or before `time`; NONE before the first.
   * @param {number} time
   */
  find(time) {
    let low = NONE;
    for (let high = this.times.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.times[middle] <= time) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} time */
  nodeAt(time) {
    return this.nodes[this.find(time)] ?? IDLE;
  }

  /** @param {number} from @param {number} to @param {(node: number, start: number, end: number) => void} visit */
  forEachSpan(from, to, visit) {
    for (let i = Math.max(0, this.find(from)); i + 1 < this.times.length && this.times[i] < to; ++i) {
      if (this.nodes[i] !== IDLE)
        visit(this.nodes[i], Math.max(from, this.times[i]), Math.min(to, this.times[i + 1]));
    }
  }
}

/** @typedef {{from: number, to: number, top: number, bottom: number}} TimeWindow */

const SHORTEST_WINDOW = 20;

/**
 * Moved and cut to lie within the run.
 * @param {TimeWindow} wanted
 * @returns {TimeWindow}
 */
function fitWindow({from, to, top, bottom}) {
  const end = Math.max(data.timeline.end, SHORTEST_WINDOW);
  const length = Math.round(clamp(to - from, SHORTEST_WINDOW, end));
  const lanes = Math.round(clamp(bottom - top, 1, data.timeline.lanes.length));
  from = Math.round(clamp(from, 0, end - length));
  top = Math.round(clamp(top, 0, data.timeline.lanes.length - lanes));
  return {from, to: from + length, top, bottom: top + lanes};
}

function currentWindow() {
  return fitWindow({...state, to: state.to || Infinity, bottom: state.bottom || Infinity});
}

/** For each node, whether it lies under the selection or a match; null if there is neither. */
function stressedNodes() {
  if (!state.search && selectedConstruct() === NONE) return null;
  const matches = matchingConstructs();
  const isStressed = new Uint8Array(parents.length);
  parents.forEach((parent, node) => {
    const own = state.search ? node !== ROOT && matches[data.tree.constructs[node]] : isSelected(node);
    isStressed[node] = isStressed[parent] || Number(own);
  });
  return isStressed;
}
