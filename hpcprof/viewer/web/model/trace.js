// What each lane ran when. Times are in microseconds since the run began.

const IDLE = ROOT;
const UNKNOWN = NONE;
const LANES = data.timeline.names.length;

/** A lane's points lie from `starts[lane]` up to the next lane's. Each lasts until the next. */
const points = once(() => {
  const packed = new Unpacker(data.timeline.points);
  const count = packed.whole();
  const starts = new Int32Array(LANES + 1);
  const [times, spots, weights] = [new Float64Array(count), new Int32Array(count), new Float32Array(count)];
  for (let lane = 0, i = 0; lane < LANES; starts[++lane] = i) {
    for (let left = packed.whole(), time = 0, weight = 0; left > 0; --left, ++i) {
      times[i] = time += packed.whole();
      const code = packed.whole();
      spots[i] = (code >> 1) - 1;
      weights[i] = code & 1 ? (weight = packed.real()) : weight;
    }
  }
  return {starts, times, spots, weights};
});

/** MPI's timed calls, laid out as the points are. */
const timedCalls = once(() => {
  const packed = new Unpacker(data.timeline.calls);
  const count = packed.whole();
  const starts = new Int32Array(LANES + 1);
  const [times, ends, spots] = [new Float64Array(count), new Float64Array(count), new Int32Array(count)];
  for (let lane = 0, i = 0; lane < LANES; starts[++lane] = i) {
    for (let left = packed.whole(), nanoseconds = 0; left > 0; --left, ++i) {
      times[i] = (nanoseconds += packed.whole()) / 1000;
      ends[i] = (nanoseconds + packed.whole()) / 1000;
      spots[i] = packed.whole() - 1;
    }
  }
  return {starts, times, ends, spots};
});

/**
 * The first place from `low` up to `high` whose value is at least `value`.
 * @param {Float64Array | Int32Array} sorted @param {number} low @param {number} high @param {number} value
 */
function lowerBound(sorted, low, high, value) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {number} lane @param {number} time */
function spotAt(lane, time) {
  const {starts, times, spots} = points();
  const next = lowerBound(times, starts[lane], starts[lane + 1], Math.floor(time) + 1);
  return next > starts[lane] ? spots[next - 1] : IDLE;
}

/**
 * Visits what a lane ran between two times.
 * @param {number} lane
 * @param {{from: number, until: number}} window
 * @param {(spot: number, start: number, end: number) => void} visit
 */
function forEachSpan(lane, {from, until}, visit) {
  const {starts, times, spots} = points();
  const last = starts[lane + 1] - 1;
  let i = Math.max(starts[lane], lowerBound(times, starts[lane], last + 1, from) - 1);
  for (; i < last && times[i] < until; ++i) {
    if (spots[i] !== IDLE && times[i + 1] > from)
      visit(spots[i], Math.max(from, times[i]), Math.min(until, times[i + 1]));
  }
}

/** @typedef {{from: number, until: number}} TimeWindow */

const SHORTEST_WINDOW = 20;
const ALL_TIME = {from: data.timeline.start, until: Math.max(data.timeline.end, data.timeline.start + SHORTEST_WINDOW)};
const RUN_LENGTH = ALL_TIME.until - ALL_TIME.from;

/** @param {number} time From 0 at the start of the page's time to 1 at its end. */
function shareOfRun(time) {
  return (time - ALL_TIME.from) / RUN_LENGTH;
}

/**
 * The change of the state that selects a window, moved and cut to lie within the run. Its ends are rounded to
 * what a pixel can tell.
 * @param {number} from @param {number} until
 */
function windowState(from, until) {
  const length = clamp(until - from, SHORTEST_WINDOW, RUN_LENGTH);
  if (length > 0.998 * RUN_LENGTH) return {from: '', until: ''};
  from = clamp(from, ALL_TIME.from, ALL_TIME.until - length);
  const decimals = clamp(9 - Math.floor(Math.log10(length)), 0, 6);
  const text = (/** @type {number} */ time) => String(Number((time / 1e6).toFixed(decimals)));
  return {
    from: from > ALL_TIME.from ? text(from) : '',
    until: from + length < ALL_TIME.until ? text(from + length) : '',
  };
}
