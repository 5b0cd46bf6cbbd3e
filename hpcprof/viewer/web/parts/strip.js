// The strip: what the selected threads did over the whole run. A drag on it selects a stretch.

const STRIP_KINDS = [
  {label: 'Compute', colour: 'work', letters: 'wr'},
  {label: 'System', colour: 'system', letters: ''},
  {label: 'MPI', colour: 'mpi', letters: 'm'},
  {label: 'Waiting', colour: 'wait', letters: 'oz'},
  {label: 'I/O', colour: 'io', letters: 'i'},
];
const SAMPLES_IN_A_STEP = 24;
const MOST_STRIP_LANES = 800;

/** Which lanes the selection has. */
const selectedLanes = following(
  () => [now],
  () => upTo(LANES).filter((lane) => now.selection.groups[data.timeline.groups[lane]]),
);

/** For each spot: its place in STRIP_KINDS, and how much of it is the kernel's. A sample alone cannot tell that. */
const stripKinds = once(() => {
  const kinds = Int8Array.from(data.spots.activities, (letter) =>
    STRIP_KINDS.findIndex(({letters}) => letters.includes(letter)),
  );
  const inKernel = new Float32Array(SPOTS);
  const [clock, system] = [metricWith('cpu-time'), metricWith('system-time')];
  if (clock !== NONE && system !== NONE) {
    const [all, part] = [wholeRun.costs(clock).bySpot, wholeRun.costs(system).bySpot];
    kinds.forEach((kind, spot) => (inKernel[spot] = kind === 0 && all[spot] ? Math.min(1, part[spot] / all[spot]) : 0));
  }
  return {kinds, inKernel};
});

/** For each step of time and each kind, its share of the threads. */
const stripShares = following(
  () => [state.rank, state.thread, state.process, state.region, state.focus],
  () => {
    // So many lanes give the same picture as all would. The golden ratio avoids one thread of every rank.
    const threads = selectedLanes().filter((lane) => !data.timeline.areStreams[lane]);
    const part = MOST_STRIP_LANES / threads.length;
    const lanes = threads.filter((_, i) => (i * 0.6180339887) % 1 < part);
    const {starts} = points();
    const counts = lanes.map((lane) => starts[lane + 1] - starts[lane]);
    const steps = Math.round(clamp(Math.min(sum(counts) / SAMPLES_IN_A_STEP, 2 * greatest(counts)), 60, 360));
    const length = RUN_LENGTH / steps;
    const shares = upTo(steps).map(() => new Float64Array(STRIP_KINDS.length));
    const alive = new Float64Array(steps);
    const {kinds, inKernel} = stripKinds();
    for (const lane of lanes) {
      forEachSpan(lane, ALL_TIME, (spot, start, end) => {
        const isKept = kinds[spot] >= 0 && now.selection.nodes[data.spots.nodes[spot]];
        start -= ALL_TIME.from;
        end -= ALL_TIME.from;
        for (let step = Math.floor(start / length); step < steps && step * length < end; ++step) {
          const time = Math.min(end, (step + 1) * length) - Math.max(start, step * length);
          alive[step] += time;
          if (!isKept) continue;
          shares[step][kinds[spot]] += time * (1 - inKernel[spot]);
          shares[step][1] += time * inKernel[spot];
        }
      });
    }
    const most = greatest(alive) || 1;
    return {shares: shares.map((step) => step.map((time) => time / most)), threads: most / length / Math.min(1, part)};
  },
);

class Strip {
  /** @param {boolean} hasAxis */
  constructor(hasAxis) {
    this.axisHeight = hasAxis ? 20 : 0;
    this.canvas = make('canvas');
    this.shades = [make('div', 'shade'), make('div', 'shade')];
    this.element = having(make('div', 'strip', this.canvas, this.shades), {
      tabindex: 0,
      role: 'group',
      'aria-label': 'Activity over time. Plus and minus select a stretch, and the arrows move it.',
    });
    this.element.onpointerdown = (event) => this.startDrag(event);
    this.element.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && pressForWindow(event.key)) event.preventDefault();
    };
    addTip(this.element, ({offsetX}) => this.describe(offsetX));
  }

  /** @param {number} x */
  timeAt(x) {
    return ALL_TIME.from + clamp(x / this.element.clientWidth, 0, 1) * RUN_LENGTH;
  }

  /** @param {number} x */
  describe(x) {
    const {shares, threads} = stripShares();
    const step = shares[Math.min(shares.length - 1, Math.floor(shareOfRun(this.timeAt(x)) * shares.length))];
    const parts = STRIP_KINDS.flatMap(({label}, kind) =>
      step[kind] > 0.005 ? [`${label}: ${format.ratio(step[kind] * threads)} threads`] : [],
    );
    return [`At ${format.seconds(this.timeAt(x) / 1e6)}`, ...parts, 'Drag to select a stretch.'];
  }

  /** @param {PointerEvent} start With Shift, the drag moves the stretch. */
  startDrag(start) {
    if (start.button !== 0) return;
    const before = currentWindow();
    const stretch = (/** @type {number} */ x) => {
      const [a, b] = [this.timeAt(start.offsetX), this.timeAt(x)];
      return {from: Math.min(a, b), until: Math.max(a, b)};
    };
    const move = (/** @type {number} */ x) =>
      start.shiftKey
        ? panWindow(before, (this.timeAt(x) - this.timeAt(start.offsetX)) / (before.until - before.from))
        : this.shade(stretch(x));
    followDrag(this.element, start, move, (x) => {
      if (start.shiftKey || Math.abs(x - start.offsetX) < LEAST_DRAG) this.shade(currentWindow());
      else update(windowState(stretch(x).from, stretch(x).until));
    });
  }

  /** @param {TimeWindow} window What lies outside it is paled. */
  shade({from, until}) {
    const bottom = `${this.axisHeight}px`;
    styled(this.shades[0], {bottom, left: 0, width: percent(shareOfRun(from))}).hidden = from <= ALL_TIME.from;
    styled(this.shades[1], {bottom, right: 0, left: percent(shareOfRun(until))}).hidden = until >= ALL_TIME.until;
  }

  draw() {
    const {clientWidth: width, clientHeight} = this.canvas;
    if (!width) return;
    const context = freshContext(this.canvas);
    const height = clientHeight - this.axisHeight;
    const {shares} = stripShares();
    context.fillStyle = themeColour('raised');
    context.fillRect(0, 0, width, height);
    // From the top kind down, each as the area under the sum so far.
    for (let kind = STRIP_KINDS.length; kind-- > 0;) {
      if (!shares.some((step) => step[kind] > 0)) continue;
      context.beginPath();
      context.moveTo(0, height);
      shares.forEach((step, i) => {
        const y = height * (1 - sum(step.subarray(0, kind + 1)));
        for (const edge of [i, i + 1]) context.lineTo(Math.round((width * edge) / shares.length), y);
      });
      context.lineTo(width, height);
      context.fillStyle = themeColour(STRIP_KINDS[kind].colour);
      context.fill();
    }
    context.fillStyle = themeColour('faint');
    for (const {time, text} of this.axisHeight ? timeTicks(ALL_TIME, width) : []) {
      const x = Math.round(width * shareOfRun(time));
      context.fillRect(x, height, 1, 5);
      if (x < width - 40) context.fillText(text, x + 4, height + 12);
    }
    this.shade(currentWindow());
  }
}
