// The timeline's controls: its depth, zooming and panning, choosing, and the legend. Its window is the selection's.

const LEGEND_ENTRIES = 10;

class TimelineView {
  constructor() {
    this.canvas = having(make('canvas'), {role: 'img'});
    this.band = Object.assign(make('div', 'band'), {hidden: true});
    this.area = scroller('group', 'Timeline', this.canvas, this.band);
    this.area.classList.add('timeline');
    this.legend = make('div', 'legend');
    this.slider = having(make('input'), {type: 'range', min: 1});
    this.depthText = make('span', 'depth');
    this.hint = make('span', 'hint');
    this.critical = button('Critical path', () => this.press('c'));
    this.critical.hidden = criticalPath().length === 0;
    const toolbar = make(
      'div',
      'toolbar',
      make('label', 'check', 'Depth', this.slider),
      this.depthText,
      this.hint,
      this.critical,
      button('−', () => this.press('-'), 'Zoom out'),
      button('+', () => this.press('+'), 'Zoom in'),
    );
    this.parts = [toolbar, this.area, this.legend];

    this.slider.oninput = () => update({depth: this.slider.valueAsNumber}, true);
    this.canvas.onpointerdown = (event) => this.startDrag(event);
    this.canvas.addEventListener('wheel', (event) => this.turnWheel(event), {passive: false});
    addTip(this.canvas, (event) => this.describeSpot(event));
  }

  refresh() {
    this.slider.max = String(levels().deepest);
    this.slider.value = this.depthText.textContent = String(timelineDepth());
    having(this.critical, {'aria-pressed': state.critical > 0});
    this.drawLegend(); // First, since it decides how much room is left.
    const picture = (this.picture = new TimelinePicture(this.canvas).paint());
    having(this.canvas, {'aria-label': `What each thread ran over time: ${[...new Set(picture.names)].join(', ')}`});
    const more = picture.hiddenMessages ? ' and see its messages' : '';
    this.hint.textContent = !picture.lanes.length
      ? 'The page has no lane of the selected threads.'
      : state.metric !== traceClock && !picture.stressed
        ? `Strong colours are where ${metrics[state.metric].name} grows fastest.`
        : `Drag to select a stretch${more}, or over the names to select ranks.`;
  }

  /** The functions with the most of the chosen metric in the selection. */
  drawLegend() {
    const sums = sumsByConstruct(costsOfFrames(costs(), levels().frames(timelineDepth())));
    const constructs = upTo(sums.length)
      .filter((id) => costs().share(sums[id]) > 0.004)
      .sort((a, b) => sums[b] - sums[a]);
    const entry = (/** @type {number} */ construct) => {
      const name = make('span', 'name clip', marked(tightName(data.constructs.list[construct].name)));
      const share = make('span', 'faint', format.share(costs().share(sums[construct])));
      const element = make('span', '', dot(cssColour(timelineColours()[construct])), name, share);
      return having(
        pickable(element, () => chooseConstruct(construct)),
        {'aria-current': construct === choice().construct},
      );
    };
    fill(this.legend, constructs.slice(0, LEGEND_ENTRIES).map(entry));
  }

  /** @param {MouseEvent} event What is under the pointer. */
  locate({offsetX, offsetY}) {
    const {picture} = this;
    if (!picture || offsetX > picture.gutter + picture.width) return undefined;
    const time = picture.timeAt(offsetX);
    const bar = picture.bars.find(({top, height}) => offsetY >= top && offsetY <= top + height);
    if (bar) {
      const node = offsetX < picture.gutter ? IDLE : nodeOfSample(spotAt(bar.lane, time));
      return {time, lane: bar.lane, depth: bar.depth, frame: bar.frames[node] ?? UNKNOWN};
    }
    if (offsetY < AXIS_HEIGHT || offsetY > picture.lanesEnd) return undefined;
    const lane = picture.lanes[picture.placeAt(offsetY)];
    const {starts, times, ends, spots} = timedCalls();
    const call = lowerBound(times, starts[lane], starts[lane + 1], time) - 1;
    if (call < starts[lane] || ends[call] < time) return undefined;
    return {time, lane, frame: nodeOfSample(spots[call]), duration: ends[call] - times[call]};
  }

  /** @param {MouseEvent} event */
  describeSpot(event) {
    const spot = this.locate(event);
    if (!spot || event.offsetX < (this.picture?.gutter ?? 0) || (spot.depth !== undefined && spot.frame === IDLE))
      return undefined;
    const blank = spotAt(spot.lane, spot.time) === IDLE ? 'not running' : 'not selected';
    const name = spot.frame === IDLE ? blank : spot.frame === UNKNOWN ? 'unknown' : constructOf(spot.frame).name;
    const lasting = spot.duration === undefined ? '' : `, for ${format.seconds(spot.duration / 1e6)}`;
    return [name, `${data.timeline.names[spot.lane]} at ${(spot.time / 1e6).toFixed(4)} s${lasting}`];
  }

  /** @param {MouseEvent} event */
  click(event) {
    const spot = this.locate(event);
    if (!spot) return;
    if (event.offsetX < (this.picture?.gutter ?? 0)) update({lane: spot.lane, depth: spot.depth || state.depth});
    else chooseNode(spot.frame > IDLE ? spot.frame : NONE, {lane: spot.lane});
  }

  /**
   * A drag over the lanes selects a stretch or, with Shift, pans. One over their names selects them.
   * @param {PointerEvent} start
   */
  startDrag(start) {
    const {band, picture} = this;
    if (!picture || start.button !== 0) return;
    const {gutter, width, lanesEnd} = picture;
    const isOfLanes = start.offsetX < gutter && start.offsetY < lanesEnd;
    const span = (/** @type {number} */ x, /** @type {number} */ y) =>
      (isOfLanes
        ? [start.offsetY, y].map((at) => clamp(at, AXIS_HEIGHT, lanesEnd))
        : [start.offsetX, x].map((at) => clamp(at, gutter, gutter + width))
      ).sort((a, b) => a - b);
    const move = (/** @type {number} */ x, /** @type {number} */ y) => {
      const [low, high] = span(x, y);
      const [left, top, wide, tall] = isOfLanes
        ? [0, low, gutter + width, high - low]
        : [low, AXIS_HEIGHT, high - low, lanesEnd - AXIS_HEIGHT];
      styled(band, {left: `${left}px`, top: `${top}px`, width: `${wide}px`, height: `${tall}px`});
      band.hidden = start.shiftKey || high - low < LEAST_DRAG;
      if (start.shiftKey) panWindow(picture.window, (start.offsetX - x) / width);
    };
    followDrag(this.canvas, start, move, (x, y) => {
      const [low, high] = span(x, y);
      band.hidden = true;
      if (start.shiftKey) return;
      if (high - low < LEAST_DRAG) return this.click(start);
      if (!isOfLanes) return update(windowState(picture.timeAt(low), picture.timeAt(high)));
      const lanes = picture.lanes.slice(picture.placeAt(low), picture.placeAt(high) + 1);
      update(selectingGroups(distinct(lanes.map((lane) => data.timeline.groups[lane])), 'rank'));
    });
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    event.preventDefault();
    if (!this.picture) return;
    const {gutter, width} = this.picture;
    const turn = clamp((event.deltaX + event.deltaY) * (event.deltaMode ? 30 : 1), -300, 300);
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) panWindow(currentWindow(), turn / width);
    else zoomWindow(1.003 ** turn, clamp((event.offsetX - gutter) / width, 0, 1));
  }

  /** @param {string} key */
  press(key) {
    const [lanes, lane] = [selectedLanes(), this.picture?.lane ?? 0];
    const step = {ArrowUp: -1, ArrowDown: 1}[key];
    if (step) update({lane: lanes[lanes.indexOf(lane) + step] ?? lane});
    else if (key === '[') update({depth: Math.max(1, timelineDepth() - 1)});
    else if (key === ']') update({depth: Math.min(levels().deepest, timelineDepth() + 1)});
    else if (key === 'c' && !this.critical.hidden) update({critical: state.critical ? 0 : 1});
    else return pressForWindow(key);
    return true;
  }
}

function timelineView() {
  return LANES ? new TimelineView() : emptyView('The database has no trace. Measure the program again for a timeline.');
}
