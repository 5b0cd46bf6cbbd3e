// The flame graph, growing downwards. A frame's width is its inclusive cost.

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 0.002; // Of the graph's width.

/**
 * A shade of its activity's colour, paler for a loop.
 * @param {number} node
 */
function frameColour(node) {
  const {hue, saturation} = activityOf(node);
  const shade = scatter(constructOf(functionOf(node)).name);
  const lightness = constructOf(node).kind === 'loop' ? 81 : 66 + 7 * shade;
  return `hsl(${hue + 26 * (shade - 0.5)} ${saturation}% ${lightness}%)`;
}

/**
 * The frames that are wide enough to see, when `zoom` has the whole width.
 * @param {number} zoom
 */
function layOutFlame(zoom) {
  const frames = [ROOT, ...pathTo(zoom)].map((node, depth) => ({node, depth, left: 0, width: 1}));
  for (let next = frames.length - 1; next < frames.length; ++next) {
    let {node, depth, left} = frames[next];
    for (const child of costlyChildren(node)) {
      const width = costOf(child) / costOf(zoom);
      if (width < NARROWEST_FRAME) break;
      frames.push({node: child, depth: depth + 1, left, width});
      left += width;
    }
  }
  return frames;
}

/**
 * Where an arrow key leads from the selected node.
 * @param {string} key
 * @returns {number | undefined}
 */
function neighbourFrame(key) {
  if (state.node === NONE) return state.zoom;
  if (key === 'ArrowUp') return parents[state.node];
  if (key === 'ArrowDown') return costlyChildren(state.node)[0];
  const siblings = state.node === ROOT ? [] : costlyChildren(parents[state.node]);
  return siblings[siblings.indexOf(state.node) + (key === 'ArrowRight' ? 1 : -1)];
}

class FlameGraph {
  constructor() {
    /** @type {Map<EventTarget | null, number>} Each frame's node. */
    this.nodes = new Map();
    this.zoom = NONE;
    this.followed = NONE;
    this.graph = make('div', 'flame');
    this.hint = make('span', 'clip faint');
    this.reset = button('Show all', () => update({zoom: ROOT}));
    const activities = Object.entries(ACTIVITIES).filter(([letter]) => data.tree.activities.includes(letter));
    const key = legend(activities.map(([, {colour, label}]) => [colour, label]));
    this.parts = [make('div', 'toolbar', this.hint, key, this.reset), scroller(this.graph)];

    this.graph.onclick = (event) => {
      const node = this.nodes.get(event.target);
      if (node !== undefined) select(node, event.detail === 2 ? {zoom: node} : {});
    };
    addTip(this.graph, (event) => {
      const node = this.nodes.get(event.target);
      if (node === undefined) return undefined;
      const cost = `${costText(costOf(node))}, ${format.share(shareOf(costOf(node)))} of the run`;
      return [constructOf(node).name, cost, whereIs(constructOf(node))];
    });
  }

  /** @param {number} zoom */
  draw(zoom) {
    const frames = layOutFlame(zoom);
    this.zoom = zoom;
    this.nodes = new Map(
      frames.map(({node, depth, left, width}) => [
        styled(
          make('div', node < zoom ? 'frame above' : 'frame', width > 0.025 && tightName(constructOf(node).name)),
          {
            top: `${depth * FRAME_HEIGHT}px`,
            left: percent(left),
            width: percent(width),
            background: frameColour(node),
          },
        ),
        node,
      ]),
    );
    fill(this.graph, /** @type {HTMLElement[]} */ ([...this.nodes.keys()]));
    this.graph.style.height = `${(frames[frames.length - 1].depth + 1) * FRAME_HEIGHT}px`;
  }

  /**
   * The widest zoom that has the node in sight, starting from the present one.
   * @param {number} node
   */
  zoomFor(node) {
    const path = [ROOT, ...pathTo(node)];
    if (pathTo(state.zoom).includes(node)) return state.zoom;
    const wider = path.slice(Math.max(0, path.indexOf(state.zoom)));
    return wider.find((top) => costOf(node) >= NARROWEST_FRAME * costOf(top)) ?? state.zoom;
  }

  refresh() {
    const isNewSelection = state.node !== this.followed;
    this.followed = state.node;
    if (isNewSelection && state.node > ROOT) state.zoom = this.zoomFor(state.node);
    const zoom = costOf(state.zoom) > 0 ? state.zoom : ROOT;
    if (zoom !== this.zoom) this.draw(zoom);
    const matches = matchingConstructs();
    for (const [target, node] of this.nodes) {
      const frame = /** @type {HTMLElement} */ (target);
      frame.classList.toggle('dim', !matches[data.tree.constructs[node]]);
      frame.ariaSelected = isSelected(node) ? 'true' : null;
      if (isNewSelection && node === state.node) frame.scrollIntoView({block: 'nearest'});
    }
    this.reset.hidden = zoom === ROOT;
    this.hint.textContent = state.search
      ? `Matches have ${format.share(shareOf(matchedCost(matches)))} of the run.`
      : 'Click to select, double-click to zoom. Paler frames are loops.';
  }

  /** @param {string} key */
  press(key) {
    if (key.startsWith('Arrow')) select(neighbourFrame(key) ?? state.node);
    else if (key === 'Enter' && state.node !== NONE) update({zoom: state.node});
    else if (key === 'Escape' && state.zoom !== ROOT) update({zoom: ROOT});
    else return false;
    return true;
  }
}

/**
 * A match under another counts once.
 * @param {boolean[]} matches By construct.
 */
function matchedCost(matches) {
  const isInside = [false];
  let cost = 0;
  for (let node = ROOT + 1; node < parents.length; ++node) {
    isInside[node] = isInside[parents[node]] || matches[data.tree.constructs[node]];
    if (isInside[node] && !isInside[parents[node]]) cost += costOf(node);
  }
  return cost;
}

function flameView() {
  return costOf(ROOT) > 0 ? new FlameGraph() : emptyView('Nothing has a cost.');
}
