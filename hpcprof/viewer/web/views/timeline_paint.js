// Draws the timeline: an axis, a lane for each thread, and below them one thread's stack over time.

const GUTTER = 128;
const RIGHT_MARGIN = 18;
const AXIS_HEIGHT = 30;
const STACK_ROW = 20;
const TALLEST_LANE = 72;
const DIMMED = 0.22;

// The program's functions get colours that differ from each other, and from those of MPI, I/O and waiting.
const PROGRAM_COLOURS = [
  0xf5a25d, 0x7cc576, 0xe9737f, 0xf2d05e, 0xd98fd0, 0xb99a78, 0xc5d95a, 0xf7c3ad, 0x4fae8a, 0xe0b0c8,
  0xd9b24a, 0xb5d9a8,
];
/** @type {Record<string, number[]>} */
const SHADES = {
  w: PROGRAM_COLOURS,
  r: [0xb9bfc9, 0xa6adb9, 0xcbd0d8],
  m: [0x6aa6f2, 0x9cc5f8, 0x4f8be0, 0x7fcdf0, 0x8f9ff0],
  i: [0xb892ea, 0xcdb1f2, 0xa57be0],
  z: [0x74c7b8, 0xa0dbd0, 0x58b3a3],
};
const UNKNOWN_COLOUR = 0x8a8f99;

/** By construct. Within an activity, they take the colours in turn: first those that the timeline opens with. */
function timelineColours() {
  const {inclusive} = data.constructs.costs[0];
  const shown = new Float64Array(inclusive.length);
  framesAt(tellingDepth()).forEach((frame, node) => {
    shown[data.tree.constructs[frame]] += data.tree.costs[0].exclusive[node];
  });
  /** @type {Record<string, number>} */
  const used = {w: 0, r: 0, m: 0, i: 0, z: 0};
  const colours = new Uint32Array(inclusive.length);
  const constructs = [...inclusive.keys()].filter((id) => data.constructs.list[id].kind !== 'loop');
  for (const construct of constructs.sort((a, b) => shown[b] - shown[a] || inclusive[b] - inclusive[a])) {
    const activity = data.tree.activities[nodesOfConstruct[construct][0]] ?? 'w';
    colours[construct] = SHADES[activity][used[activity]++ % SHADES[activity].length];
  }
  return colours;
}

/** @param {number} colour */
function cssColour(colour) {
  return `#${colour.toString(16).padStart(6, '0')}`;
}

/**
 * A lane or, with a `depth`, a row of the stack. `frames` has what it shows for each node.
 * @typedef {{top: number, height: number, lane: number, frames: Int32Array, depth?: number}} Bar
 */

class TimelinePicture {
  /** @param {HTMLCanvasElement} canvas @param {Track[]} tracks @param {Uint32Array} colours @param {number} depth */
  constructor(canvas, tracks, colours, depth) {
    this.tracks = tracks;
    this.colours = colours;
    this.depth = depth;
    this.window = currentWindow();
    this.stressed = stressedNodes();
    this.frames = framesAt(depth);
    this.width = Math.max(1, canvas.clientWidth - GUTTER - RIGHT_MARGIN);
    canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.max(1, canvas.clientHeight * devicePixelRatio);
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    this.context.textBaseline = 'middle';
    this.faint = themeColour('faint');

    const room = canvas.clientHeight - AXIS_HEIGHT;
    const lanes = this.window.bottom - this.window.top;
    this.laneHeight = Math.min(TALLEST_LANE, Math.max(1, room * 0.66) / lanes);
    this.lanesEnd = AXIS_HEIGHT + lanes * this.laneHeight;
    this.stackTop = Math.round(this.lanesEnd) + 40;
    /** @type {Bar[]} */
    this.bars = [
      ...this.laneBars(),
      ...this.stackBars(Math.floor((canvas.clientHeight - this.stackTop - 6) / STACK_ROW)),
    ];
  }

  /** @param {number} time */
  x(time) {
    return GUTTER + ((time - this.window.from) / (this.window.to - this.window.from)) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.window.from + ((x - GUTTER) / this.width) * (this.window.to - this.window.from);
  }

  /**
   * With a fraction.
   * @param {number} y
   */
  laneAt(y) {
    return this.window.top + (y - AXIS_HEIGHT) / this.laneHeight;
  }

  /** @param {number} lane */
  y(lane) {
    return AXIS_HEIGHT + (lane - this.window.top) * this.laneHeight;
  }

  /** Where lanes are thinner than a pixel, some get no bar. */
  laneBars() {
    const bars = [];
    for (let lane = this.window.top; lane < this.window.bottom; ++lane) {
      const top = Math.round(this.y(lane));
      const gap =
        this.laneHeight < 5 ? 0 : this.laneHeight < 24 ? 1 : this.tracks[lane].lane.calls.length ? 16 : 6;
      const height = Math.round(this.y(lane + 1)) - top - gap;
      if (height > 0) bars.push({top, height, lane, frames: this.frames});
    }
    return bars;
  }

  /**
   * If they do not all fit, the outermost frames go.
   * @param {number} rows
   */
  stackBars(rows) {
    const last = Math.min(DEEPEST_CALL, Math.max(rows, this.depth + Math.floor(rows / 3)));
    const first = Math.max(1, last - rows + 1);
    return Array.from({length: last - first + 1}, (_, row) => ({
      top: this.stackTop + row * STACK_ROW,
      height: STACK_ROW - 1,
      lane: state.lane,
      frames: framesAt(first + row).map((frame) => (callDepths[frame] === first + row ? frame : IDLE)),
      depth: first + row,
    }));
  }

  /** @param {number} frame */
  colourOf(frame) {
    return frame === UNKNOWN ? UNKNOWN_COLOUR : this.colours[data.tree.constructs[frame]];
  }

  /** Each pixel shows what ran at its middle. Pixels are set directly, since spans can be too many to draw. */
  paintBars() {
    const ratio = devicePixelRatio;
    const width = Math.max(1, Math.round(this.width * ratio));
    const image = this.context.createImageData(width, this.context.canvas.height);
    const pixels = new DataView(image.data.buffer);
    const {from, to} = this.window;
    const column = (/** @type {number} */ time) => Math.round(((time - from) / (to - from)) * width);
    for (const {top, height, lane, frames} of this.bars) {
      const [first, last] = [top, top + height].map(
        (y) => Math.min(image.height - 1, Math.round(y * ratio)) * width * 4,
      );
      this.tracks[lane].forEachSpan(from, to, (node, start, end) => {
        const frame = frames[node] ?? UNKNOWN;
        if (frame === IDLE) return;
        const rgba =
          (this.colourOf(frame) << 8) | (!this.stressed || this.stressed[node] ? 255 : 255 * DIMMED);
        const [left, past] = [Math.min(column(start), width - 1), column(end)];
        for (let x = left; x < past; ++x) pixels.setUint32(first + 4 * x, rgba);
        // A lone short span leaves a faint mark, or a thread that seldom runs would look as if it never did.
        if (pixels.getUint32(first + 4 * left) === 0) pixels.setUint32(first + 4 * left, rgba & ~0x80);
      });
      for (let row = first + 4 * width; row < last; row += 4 * width)
        image.data.copyWithin(row, first, first + 4 * width);
    }
    this.context.putImageData(image, Math.round(GUTTER * ratio), 0);
  }

  /**
   * Names the stretches of one function that are wide enough.
   * @param {Bar} bar
   */
  nameStretches({top, height, lane, frames}) {
    /** @type {{frame: number, start: number, end: number, isStressed: boolean}[]} */
    const stretches = [];
    this.tracks[lane].forEachSpan(this.window.from, this.window.to, (node, start, end) => {
      const last = stretches.at(-1);
      const isStressed = !this.stressed || this.stressed[node] > 0;
      if (last?.frame !== frames[node] || last.end !== start)
        stretches.push({frame: frames[node], start, end, isStressed});
      else Object.assign(last, {end, isStressed: isStressed || last.isStressed});
    });
    for (const {frame, start, end, isStressed} of stretches) {
      const room = this.x(end) - this.x(start) - 8;
      if (frame > IDLE && room > 36)
        this.write(
          tightName(constructOf(frame).name),
          this.x(start) + 4,
          top + height / 2,
          room,
          isStressed ? '#16191f' : this.faint,
        );
    }
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} room @param {string} colour */
  write(text, x, y, room, colour) {
    const fitting = Math.floor((text.length * room) / this.context.measureText(text).width);
    this.context.fillStyle = colour;
    this.context.fillText(
      fitting < text.length ? `${text.slice(0, Math.max(0, fitting - 2))}…` : text,
      x,
      y + 0.5,
    );
  }

  paintAxis() {
    const {from, to} = this.window;
    const rough = ((to - from) / this.width) * 90;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = Math.max(1, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(step)));
    for (let time = Math.ceil(from / step) * step; time <= to; time += step) {
      const x = Math.round(this.x(time));
      if (x < GUTTER + this.width - 40)
        this.write(`${(time / 1e6).toFixed(decimals)} s`, x + 5, AXIS_HEIGHT - 13, 90, this.faint);
      this.context.fillStyle = themeColour('rule');
      this.context.fillRect(x, AXIS_HEIGHT - 20, 1, 20);
    }
  }

  paintLabels() {
    const text = themeColour('text');
    const stride = Math.ceil(15 / this.laneHeight);
    for (let lane = this.window.top; lane < this.window.bottom; lane += stride) {
      const middle = this.y(lane) + Math.max(6, Math.min(this.laneHeight / 2, 28));
      this.write(
        this.tracks[lane].lane.name,
        18,
        middle,
        GUTTER - 22,
        lane === state.lane ? text : this.faint,
      );
    }
    this.write(
      `Call stack of ${this.tracks[state.lane].lane.name}`,
      GUTTER,
      this.stackTop - 14,
      this.width,
      text,
    );
    for (const bar of this.bars) {
      if (bar.height >= 14) this.nameStretches(bar);
      const {depth} = bar;
      if (!depth) continue;
      const isChosen = depth === this.depth;
      this.write(
        `depth ${depth}${isChosen ? ' ▸' : ''}`,
        18,
        bar.top + bar.height / 2,
        GUTTER,
        isChosen ? text : this.faint,
      );
    }
  }

  /** Exact MPI calls lie in a strip under their lane. Messages are lines, once they are few enough to tell apart. */
  paintMpi() {
    const {from, to, top, bottom} = this.window;
    const {context} = this;
    const lines = [];
    context.save();
    context.beginPath();
    context.rect(GUTTER, AXIS_HEIGHT, this.width, this.lanesEnd - AXIS_HEIGHT);
    context.clip();
    for (let lane = top; lane < bottom; ++lane) {
      const {calls, messages} = this.tracks[lane].lane;
      for (let i = 0; i < calls.length && this.laneHeight >= 24; i += 3) {
        const left = this.x(calls[i]);
        context.fillStyle = cssColour(this.colourOf(calls[i + 2]));
        context.fillRect(
          left,
          Math.round(this.y(lane + 1)) - 14,
          Math.max(0.1, this.x(calls[i] + calls[i + 1]) - left),
          7,
        );
      }
      for (let i = 0; i < messages.length; i += 3) {
        const [sender, sent, arrived] = [messages[i], messages[i + 1], messages[i + 1] + messages[i + 2]];
        if (arrived >= from && sent <= to)
          lines.push([this.x(sent), this.y(sender + 0.4), this.x(arrived), this.y(lane + 0.4)]);
      }
    }
    this.hiddenMessages = lines.length > this.width / 5 ? lines.length : 0;
    context.strokeStyle = context.fillStyle = themeColour('text');
    context.globalAlpha = 0.7;
    for (const [x0, y0, x1, y1] of this.hiddenMessages ? [] : lines) {
      context.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
      context.fillRect(x1 - 2, y1 - 2, 4, 4);
    }
    context.restore();
  }

  paint() {
    this.paintBars();
    this.paintAxis();
    this.paintLabels();
    this.paintMpi();
    return this;
  }
}
