// The timeline's controls: its depth, zooming and panning, selecting, and the legend.

const LEGEND_ENTRIES = 10;

class TimelineView {
  constructor() {
    this.tracks = data.timeline.lanes.map((lane) => new Track(lane));
    this.colours = timelineColours();
    this.canvas = having(make('canvas'), {role: 'img', 'aria-label': 'What each thread ran, over time'});
    this.band = Object.assign(make('div', 'band'), {hidden: true});
    this.legend = make('div', 'legend');
    this.slider = having(make('input'), {type: 'range', min: 1, max: DEEPEST_CALL, 'aria-label': 'Depth'});
    this.depthText = styled(make('span'), {'min-width': '24px'});
    this.hint = make('span', 'clip faint');
    this.reset = button('Show all', () => this.press('Escape'));
    const toolbar = make(
      'div',
      'toolbar',
      'Depth',
      this.slider,
      this.depthText,
      this.hint,
      this.reset,
      button('−', () => this.press('-')),
      button('+', () => this.press('+')),
    );
    this.parts = [toolbar, make('div', 'timeline', this.canvas, this.band), this.legend];

    this.slider.oninput = () => update({depth: this.slider.valueAsNumber}, true);
    this.canvas.onpointerdown = (event) => this.startDrag(event);
    this.canvas.addEventListener('wheel', (event) => this.turnWheel(event), {passive: false});
    addTip(this.canvas, (event) => (event.buttons ? undefined : this.describe(event)));
  }

  depth() {
    return Math.min(state.depth || tellingDepth(), DEEPEST_CALL);
  }

  refresh() {
    this.slider.value = this.depthText.textContent = String(this.depth());
    this.reset.hidden = !state.to && !state.bottom;
    this.drawLegend(); // First, since it decides how much room is left.
    this.picture = new TimelinePicture(this.canvas, this.tracks, this.colours, this.depth()).paint();
    const hidden = this.picture.hiddenMessages;
    this.hint.textContent = `Drag or scroll to zoom${hidden ? ', and messages appear' : ''}. Hold Shift to pan.`;
  }

  /** The functions with the most time in the window, and their shares of all time that is not idle. */
  drawLegend() {
    const {from, to, top, bottom} = currentWindow();
    const frames = framesAt(this.depth());
    const times = new Float64Array(data.constructs.list.length);
    let total = 0;
    for (const track of this.tracks.slice(top, bottom)) {
      track.forEachSpan(from, to, (node, start, end) => {
        total += end - start;
        if (node !== UNKNOWN) times[data.tree.constructs[frames[node]]] += end - start;
      });
    }
    const constructs = [...times.keys()].filter((id) => times[id] > 0).sort((a, b) => times[b] - times[a]);
    fill(
      this.legend,
      constructs
        .slice(0, LEGEND_ENTRIES)
        .map((construct) =>
          pickable(
            make(
              'span',
              '',
              dot(cssColour(this.colours[construct])),
              make('span', 'name clip', marked(data.constructs.list[construct].name)),
              make('span', 'faint', format.share(times[construct] / total)),
            ),
            () => select(NONE, chooseConstruct(construct)),
          ),
        ),
    );
  }

  /**
   * What is under the pointer.
   * @param {MouseEvent} event
   */
  locate({offsetX, offsetY}) {
    const {picture} = this;
    if (!picture || offsetX > GUTTER + picture.width) return undefined;
    const time = picture.timeAt(offsetX);
    const bar = picture.bars.find(({top, height}) => offsetY >= top && offsetY <= top + height);
    if (bar) {
      const node = offsetX < GUTTER ? IDLE : this.tracks[bar.lane].nodeAt(time);
      return {time, lane: bar.lane, depth: bar.depth, frame: bar.frames[node] ?? UNKNOWN};
    }
    const lane = Math.floor(picture.laneAt(offsetY));
    const calls = offsetY > AXIS_HEIGHT && offsetY < picture.lanesEnd ? this.tracks[lane].lane.calls : [];
    const call = calls.findIndex((start, i) => i % 3 === 0 && start <= time && time <= start + calls[i + 1]);
    return call === NONE ? undefined : {time, lane, frame: calls[call + 2], duration: calls[call + 1]};
  }

  /** @param {MouseEvent} event */
  describe(event) {
    const spot = this.locate(event);
    if (!spot || event.offsetX < GUTTER || (spot.depth && spot.frame === IDLE)) return undefined;
    const name =
      spot.frame === IDLE ? 'not running' : spot.frame === UNKNOWN ? 'unknown' : constructOf(spot.frame).name;
    const lasting = spot.duration === undefined ? '' : `, for ${format.seconds(spot.duration / 1e6)}`;
    return [name, `${this.tracks[spot.lane].lane.name} at ${(spot.time / 1e6).toFixed(4)} s${lasting}`];
  }

  /** @param {MouseEvent} event */
  click(event) {
    const spot = this.locate(event);
    if (!spot) return;
    if (event.offsetX < GUTTER) update({lane: spot.lane, depth: spot.depth ?? state.depth});
    else select(spot.frame > IDLE ? spot.frame : NONE, {lane: spot.lane});
  }

  /**
   * A drag marks the part to zoom to or, with Shift, pans.
   * @param {PointerEvent} start
   */
  startDrag(start) {
    const {canvas, band, picture} = this;
    if (!picture || start.button !== 0) return;
    const box = (/** @type {PointerEvent} */ event) => {
      const [left, right] = [start.offsetX, event.offsetX]
        .map((x) => clamp(x, GUTTER, GUTTER + picture.width))
        .sort((a, b) => a - b);
      const hasLanes = start.offsetY < picture.lanesEnd && Math.abs(event.offsetY - start.offsetY) > 12;
      const [top, bottom] = (hasLanes ? [start.offsetY, event.offsetY] : [0, Infinity])
        .map((y) => clamp(y, AXIS_HEIGHT, picture.lanesEnd))
        .sort((a, b) => a - b);
      return {left, right, top, bottom};
    };
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = (event) => {
      const {left, right, top, bottom} = box(event);
      band.hidden = start.shiftKey || right - left < 5;
      styled(band, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${right - left}px`,
        height: `${bottom - top}px`,
      });
      if (!start.shiftKey) return;
      this.pan(
        picture.window,
        (start.offsetX - event.offsetX) / picture.width,
        (start.offsetY - event.offsetY) / picture.laneHeight,
      );
    };
    canvas.onpointerup = (event) => {
      canvas.onpointermove = canvas.onpointerup = null;
      band.hidden = true;
      const {left, right, top, bottom} = box(event);
      if (start.shiftKey) return;
      if (right - left < 5) return this.click(event);
      update(
        fitWindow({
          from: picture.timeAt(left),
          to: picture.timeAt(right),
          top: Math.floor(picture.laneAt(top) + 1e-6),
          bottom: Math.ceil(picture.laneAt(bottom) - 1e-6),
        }),
      );
    };
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    event.preventDefault();
    if (!this.picture) return;
    const turn = clamp((event.deltaX + event.deltaY) * (event.deltaMode ? 30 : 1), -300, 300);
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      this.pan(currentWindow(), turn / this.picture.width, 0);
    else this.zoom(1.003 ** turn, clamp((event.offsetX - GUTTER) / this.picture.width, 0, 1));
  }

  /** @param {TimeWindow} start @param {number} widths @param {number} lanes */
  pan({from, to, top, bottom}, widths, lanes) {
    const time = widths * (to - from);
    update(fitWindow({from: from + time, to: to + time, top: top + lanes, bottom: bottom + lanes}), true);
  }

  /** @param {number} factor @param {number} anchor The share of the width that stays in place. */
  zoom(factor, anchor) {
    const now = currentWindow();
    const growth = (factor - 1) * (now.to - now.from);
    update(fitWindow({...now, from: now.from - anchor * growth, to: now.to + (1 - anchor) * growth}), true);
  }

  /** @param {string} key */
  press(key) {
    const now = currentWindow();
    const lanes = Math.ceil((now.bottom - now.top) / 4);
    /** @type {Partial<Record<string, () => void>>} */
    const actions = {
      '+': () => this.zoom(0.5, 0.5),
      '=': () => this.zoom(0.5, 0.5),
      '-': () => this.zoom(2, 0.5),
      '[': () => update({depth: Math.max(1, this.depth() - 1)}),
      ']': () => update({depth: Math.min(DEEPEST_CALL, this.depth() + 1)}),
      ArrowLeft: () => this.pan(now, -0.2, 0),
      ArrowRight: () => this.pan(now, 0.2, 0),
      ArrowUp: () => this.pan(now, 0, -lanes),
      ArrowDown: () => this.pan(now, 0, lanes),
      Escape: this.reset.hidden ? undefined : () => update({from: 0, to: 0, top: 0, bottom: 0}),
    };
    actions[key]?.();
    return actions[key] !== undefined;
  }
}

function timelineView() {
  return data.timeline.lanes.length
    ? new TimelineView()
    : emptyView('The run has no trace. Measure it with prof-run -t for a timeline.');
}
