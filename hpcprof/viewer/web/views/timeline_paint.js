// Draws the timeline: an axis, a lane for each thread, and below them one thread's stack over time.

const AXIS_HEIGHT = 26;
const STACK_ROW = 20;
const TALLEST_LANE = 72;
const DIMMED = 0.2;
const FRAME_TEXT = '#16191f';
const NARROWEST_NAME = 48; // In pixels, as is the next.
const LONGEST_BRIDGE = 12;

/**
 * A lane or, with a `depth`, a row of the stack. `frames` has what it shows for each node.
 * @typedef {{top: number, height: number, lane: number, frames: Int32Array, depth?: number}} Bar
 */

class TimelinePicture {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.depth = timelineDepth();
    this.window = currentWindow();
    this.lanes = selectedLanes();
    this.lane = this.lanes.includes(state.lane) ? state.lane : this.lanes[0];
    this.places = new Map(this.lanes.map((lane, place) => [lane, place]));
    this.stressed = stressedNodes();
    this.colours = timelineColours();
    this.strengths = remembered(metricStrengths);
    this.isNarrow = canvas.clientWidth < 560;
    this.gutter = this.isNarrow ? 56 : 128;
    this.width = Math.max(1, canvas.clientWidth - this.gutter - (this.isNarrow ? 6 : 18));
    this.context = freshContext(canvas);
    this.faint = themeColour('faint');
    this.hiddenMessages = 0;

    const room = canvas.clientHeight - AXIS_HEIGHT;
    this.laneHeight = Math.min(TALLEST_LANE, Math.max(1, room * 0.62) / this.lanes.length);
    this.lanesEnd = AXIS_HEIGHT + this.lanes.length * this.laneHeight;
    this.stackTop = Math.round(this.lanesEnd) + 32;
    const rows = Math.floor((canvas.clientHeight - this.stackTop - 4) / STACK_ROW);
    /** @type {Bar[]} */
    this.bars = this.lanes.length ? [...this.laneBars(), ...this.stackBars(rows)] : [];
  }

  /** @param {number} time */
  x(time) {
    return this.gutter + ((time - this.window.from) / (this.window.until - this.window.from)) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.window.from + ((x - this.gutter) / this.width) * (this.window.until - this.window.from);
  }

  /** @param {number} y A place in `lanes`. */
  placeAt(y) {
    return clamp(Math.floor((y - AXIS_HEIGHT) / this.laneHeight), 0, this.lanes.length - 1);
  }

  /** @param {number} place In `lanes`, with a fraction. */
  y(place) {
    return AXIS_HEIGHT + place * this.laneHeight;
  }

  /** Where lanes are thinner than a pixel, some get no bar. */
  laneBars() {
    const {starts} = timedCalls();
    return this.lanes.flatMap((lane, place) => {
      const top = Math.round(this.y(place));
      const gap = this.laneHeight < 5 ? 0 : this.laneHeight < 32 ? 1 : starts[lane + 1] > starts[lane] ? 16 : 6;
      const height = Math.round(this.y(place + 1)) - top - gap;
      return height > 0 ? [{top, height, lane, frames: levels().frames(this.depth)}] : [];
    });
  }

  /** @param {number} rows If they do not all fit, the outermost frames go. */
  stackBars(rows) {
    const {depths, deepest} = levels();
    const regions = data.constructs.list.some(({kind}) => kind === 'region') && rows > 2 ? [REGION_DEPTH] : [];
    rows -= regions.length;
    const last = Math.min(deepest, Math.max(rows, this.depth + Math.floor(rows / 3)));
    const first = Math.max(1, last - rows + 1);
    return [...regions, ...upTo(Math.max(0, last - first + 1)).map((i) => first + i)].map((depth, row) => ({
      top: this.stackTop + row * STACK_ROW,
      height: STACK_ROW - 1,
      lane: this.lane,
      frames: levels()
        .frames(depth)
        .map((frame) => (depths[frame] === depth ? frame : IDLE)),
      depth,
    }));
  }

  /** @param {number} frame */
  colourOf(frame) {
    return frame === UNKNOWN ? UNKNOWN_COLOUR : this.colours[data.tree.constructs[frame]];
  }

  /**
   * For each of `width` columns, how much of it lies on the critical path.
   * @param {number} lane @param {number} width
   */
  criticalShares(lane, width) {
    const shares = new Float32Array(width);
    const {from, until} = this.window;
    for (const stretch of criticalPath()) {
      if (stretch.lane !== lane) continue;
      const [left, right] = [stretch.start, stretch.end].map(
        (time) => clamp((time - from) / (until - from), 0, 1) * width,
      );
      for (let x = Math.floor(left); x < right; ++x) shares[x] += Math.min(right, x + 1) - Math.max(left, x);
    }
    return shares;
  }

  /**
   * Each column shows what ran at its middle, in a strength from 0 to 1.
   * @param {Bar} bar @param {number} width
   */
  columnsOf({lane, frames, depth}, width) {
    const columns = {frames: new Int32Array(width), strengths: new Float32Array(width)};
    const {from, until} = this.window;
    const runs = new Uint8Array(width);
    const scale = width / (until - from);
    const strengths = this.strengths(frames);
    forEachSpan(lane, this.window, (spot, start, end) => {
      const node = nodeOfSample(spot);
      const frame = frames[node] ?? UNKNOWN;
      const strength = this.stressed ? (this.stressed[node] ?? 0) : (strengths?.[frame] ?? 1);
      const [left, past] = [Math.min(Math.round((start - from) * scale), width - 1), Math.round((end - from) * scale)];
      runs.fill(1, left, Math.max(past, left + 1));
      if (frame === IDLE) return;
      // A lone short span leaves a faint mark, or a thread that seldom runs would look as if it never did.
      if (left >= past && columns.frames[left] !== IDLE) return;
      columns.frames.fill(frame, left, Math.max(past, left + 1));
      columns.strengths.fill(left < past ? strength : strength / 2, left, Math.max(past, left + 1));
    });
    this.bridgeGaps(columns, runs);
    if (state.critical && depth === undefined) {
      const shares = this.criticalShares(lane, width);
      columns.strengths = columns.strengths.map((strength, x) => strength * Math.min(1, shares[x]));
    }
    return columns;
  }

  /**
   * A thread that is briefly off its core is still in its function. That shows paler, and does not cut the stretch.
   * @param {{frames: Int32Array, strengths: Float32Array}} columns
   * @param {Uint8Array} runs For each column, whether the thread ran at all.
   */
  bridgeGaps({frames, strengths}, runs) {
    for (let x = 0, last = NONE; x < frames.length; ++x) {
      if (!runs[x]) continue;
      if (x - last > 1 && x - last <= LONGEST_BRIDGE * devicePixelRatio && frames[last] === frames[x]) {
        frames.fill(frames[x], last + 1, x);
        strengths.fill(0.6 * strengths[x], last + 1, x);
      }
      last = x;
    }
  }

  /** Pixels are set directly, since spans can be too many to draw. */
  paintBars() {
    const ratio = devicePixelRatio;
    const width = Math.max(1, Math.round(this.width * ratio));
    const image = this.context.createImageData(width, this.context.canvas.height);
    const pixels = new DataView(image.data.buffer);
    const named = [];
    for (const bar of this.bars) {
      const [first, last] = [bar.top, bar.top + bar.height].map(
        (y) => Math.min(image.height - 1, Math.round(y * ratio)) * width * 4,
      );
      const columns = this.columnsOf(bar, width);
      columns.frames.forEach((frame, x) => {
        const alpha = 255 * (DIMMED + (1 - DIMMED) * columns.strengths[x]);
        if (frame !== IDLE) pixels.setUint32(first + 4 * x, (this.colourOf(frame) << 8) | alpha);
      });
      for (let row = first + 4 * width; row < last; row += 4 * width)
        image.data.copyWithin(row, first, first + 4 * width);
      if (bar.height >= 14) named.push({bar, columns});
    }
    this.context.putImageData(image, Math.round(this.gutter * ratio), 0);
    this.names = named.flatMap(({bar, columns}) => this.nameStretches(bar, columns));
  }

  /**
   * Names each stretch in which one function has most of the time, however often others interrupt it.
   * @param {Bar} bar
   * @param {ReturnType<TimelinePicture['columnsOf']>} columns
   */
  nameStretches(bar, {frames, strengths}) {
    const piece = Math.round(24 * devicePixelRatio);
    /** @type {{frame: number, first: number, past: number}[]} */
    const stretches = [];
    for (let first = 0; first < frames.length; first += piece) {
      const counts = new Map();
      for (const frame of frames.subarray(first, first + piece)) counts.set(frame, (counts.get(frame) ?? 0) + 1);
      const frame = heaviest(counts.keys(), (each) => counts.get(each) * (each === stretches.at(-1)?.frame ? 2 : 1));
      const past = Math.min(frames.length, first + piece);
      if (frame === stretches.at(-1)?.frame) stretches[stretches.length - 1].past = past;
      else stretches.push({frame, first, past});
    }
    return stretches.flatMap(({frame, first, past}) => {
      while (first > 0 && frames[first - 1] === frame) --first;
      first = frames.indexOf(frame, first);
      past = frames.lastIndexOf(frame, past - 1) + 1;
      const room = (past - first) / devicePixelRatio;
      if (frame <= IDLE || room < NARROWEST_NAME) return [];
      const tight = tightName(constructOf(frame).name);
      const name = this.context.measureText(tight).width > room - 8 ? tight.replace(/^\w+::/, '') : tight;
      const isStrong = strengths
        .subarray(first, past)
        .some((strength, i) => strength > 0.6 && frames[first + i] === frame);
      const [x, y] = [this.gutter + first / devicePixelRatio, bar.top + bar.height / 2];
      this.context.fillStyle = isStrong ? cssColour(this.colourOf(frame)) : themeColour('panel');
      this.context.fillRect(x, y - 7, Math.min(room, this.context.measureText(name).width + 8), 14);
      this.write(name, x + 4, y, room - 8, isStrong ? FRAME_TEXT : this.faint);
      return [name];
    });
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} room @param {string} colour */
  write(text, x, y, room, colour) {
    const fitting = Math.floor((text.length * room) / this.context.measureText(text).width);
    this.context.fillStyle = colour;
    this.context.fillText(fitting < text.length ? `${text.slice(0, Math.max(0, fitting - 2))}…` : text, x, y + 0.5);
  }

  paintAxis() {
    for (const {time, text} of timeTicks(this.window, this.width)) {
      const x = Math.round(this.x(time));
      if (x < this.gutter + this.width - 40) this.write(text, x + 5, AXIS_HEIGHT - 11, 90, this.faint);
      this.context.fillStyle = themeColour('rule');
      this.context.fillRect(x, AXIS_HEIGHT - 18, 1, 18);
    }
  }

  paintLabels() {
    const text = themeColour('text');
    const left = this.isNarrow ? 6 : 18;
    const {names} = data.timeline;
    for (let place = 0; place < this.lanes.length; place += Math.ceil(15 / this.laneHeight)) {
      const lane = this.lanes[place];
      const name = this.isNarrow ? names[lane].replace(/(r)ank |(t)hread /g, '$1$2') : names[lane];
      const middle = this.y(place) + Math.max(6, Math.min(this.laneHeight / 2, 28));
      this.write(name, left, middle, this.gutter - left - 4, lane === this.lane ? text : this.faint);
    }
    if (this.lanes.length)
      this.write(`Call stack of ${names[this.lane]}`, this.gutter, this.stackTop - 12, this.width, text);
    for (const {depth, top, height} of this.bars) {
      if (depth === undefined) continue;
      const label =
        depth === REGION_DEPTH
          ? 'region'
          : `${this.isNarrow ? '' : 'depth '}${depth}${depth === this.depth ? ' ▸' : ''}`;
      this.write(label, left, top + height / 2, this.gutter, depth === this.depth ? text : this.faint);
    }
  }

  /** Exact MPI calls lie in a strip under their lane. */
  paintCalls() {
    const {starts, times, ends, spots} = timedCalls();
    for (const [lane, place] of this.laneHeight >= 32 ? this.places : []) {
      let painted = NONE;
      for (let i = starts[lane]; i < starts[lane + 1] && times[i] < this.window.until; ++i) {
        const [left, right] = [this.x(times[i]), this.x(ends[i])];
        if (right < this.gutter || right < painted + 0.25 || nodeOfSample(spots[i]) === IDLE) continue;
        this.context.fillStyle = cssColour(this.colourOf(data.spots.nodes[spots[i]] ?? UNKNOWN));
        this.context.fillRect(left, Math.round(this.y(place + 1)) - 14, Math.max(0.1, right - left), 7);
        painted = right;
      }
    }
  }

  /** Messages are lines, once they are few enough to tell apart. */
  paintMessages() {
    const {context, places} = this;
    const {messages} = data.timeline;
    const lines = [];
    for (let i = 0; i < messages.length; i += 4) {
      const [from, to] = [places.get(messages[i]), places.get(messages[i + 1])];
      const [sent, arrived] = [messages[i + 2], messages[i + 2] + messages[i + 3]];
      if (from !== undefined && to !== undefined && arrived >= this.window.from && sent <= this.window.until)
        lines.push([this.x(sent), this.y(from + 0.4), this.x(arrived), this.y(to + 0.4)]);
    }
    this.hiddenMessages = lines.length > this.width / 5 ? lines.length : 0;
    context.strokeStyle = context.fillStyle = themeColour('text');
    context.globalAlpha = 0.7;
    for (const [x0, y0, x1, y1] of this.hiddenMessages ? [] : lines) {
      context.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
      context.fillRect(x1 - 2, y1 - 2, 4, 4);
    }
  }

  /** Its steps from lane to lane show once they are few enough. */
  paintCriticalPath() {
    const {from, until} = this.window;
    const stretches = criticalPath().filter(({start, end}) => end >= from && start <= until);
    const joins = stretches.length < this.width / 6;
    const path = new Path2D();
    stretches.forEach(({lane, start, end}, i) => {
      const place = this.places.get(lane);
      if (place === undefined) return;
      const y = this.y(place) + Math.min(5, this.laneHeight / 2);
      const follows = joins && this.places.has(stretches[i - 1]?.lane) && stretches[i - 1].end >= start - 1;
      path[follows ? 'lineTo' : 'moveTo'](Math.max(0, this.x(start)), y);
      path.lineTo(Math.min(2 * (this.gutter + this.width), this.x(end)), y);
    });
    Object.assign(this.context, {globalAlpha: 1, lineWidth: 5, strokeStyle: themeColour('panel')}).stroke(path);
    Object.assign(this.context, {lineWidth: 3, strokeStyle: themeColour('alarm')}).stroke(path);
  }

  paint() {
    const {context} = this;
    this.paintBars();
    this.paintAxis();
    this.paintLabels();
    context.beginPath();
    context.rect(this.gutter, AXIS_HEIGHT, this.width, this.lanesEnd - AXIS_HEIGHT);
    context.clip();
    this.paintCalls();
    this.paintMessages();
    if (state.critical) this.paintCriticalPath();
    return this;
  }
}
