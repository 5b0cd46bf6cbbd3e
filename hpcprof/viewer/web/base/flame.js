// A flame graph, growing downwards.

/**
 * @typedef {object} FlameModel Of a tree whose nodes are numbers.
 * @property {(node: number) => number[]} path From below the root down to the node.
 * @property {(node: number) => number[]} children The widest first.
 * @property {(node: number) => number} width
 * @property {(node: number) => string} name
 * @property {(node: number) => string} colour Light enough for dark text.
 * @property {(node: number) => string[]} describe
 * @property {(node: number) => boolean} isMatch
 * @property {(node: number) => boolean} isChosen
 * @property {() => number} chosen
 * @property {() => string} hint
 * @property {Child} legend
 */

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 0.002; // Of the graph's width.

class FlameGraph {
  /** @param {FlameModel} model */
  constructor(model) {
    this.model = model;
    /** @type {Map<EventTarget | null, number>} Each frame's node. */
    this.nodes = new Map();
    this.followed = NONE;
    this.graph = make('div', 'flame');
    this.element = scroller('listbox', 'Flame graph', this.graph);
    this.hint = make('span', 'hint');
    this.reset = button('Show all', () => update({zoom: ROOT}));
    this.parts = [make('div', 'toolbar', this.hint, model.legend, this.reset), this.element];

    this.graph.onclick = (event) => {
      const node = this.nodes.get(event.target);
      if (node !== undefined) update({...NO_CHOICE, node, ...(event.detail === 2 && {zoom: node})});
    };
    addTip(this.graph, (event) => {
      const node = this.nodes.get(event.target);
      return node === undefined ? undefined : model.describe(node);
    });
  }

  /** @param {number} zoom The frames that are wide enough to see, when this one has the whole width. */
  layOut(zoom) {
    const {model} = this;
    const frames = [ROOT, ...model.path(zoom)].map((node, depth) => ({node, depth, left: 0, width: 1}));
    for (let next = frames.length - 1; next < frames.length; ++next) {
      let {node, depth, left} = frames[next];
      for (const child of model.children(node)) {
        const width = model.width(child) / model.width(zoom);
        if (width < NARROWEST_FRAME) break;
        frames.push({node: child, depth: depth + 1, left, width});
        left += width;
      }
    }
    return frames;
  }

  /** @param {number} zoom */
  draw(zoom) {
    const {model} = this;
    const frames = this.layOut(zoom);
    const [room, chosen] = [this.graph.clientWidth, model.chosen()];
    this.nodes.clear();
    for (const {node, depth, left, width} of frames) {
      const isDim = isSearching() && !model.isMatch(node);
      const frame = make('div', isDim ? 'frame dim' : 'frame', width * room > 28 && tightName(model.name(node)));
      styled(frame, {top: `${depth * FRAME_HEIGHT}px`, left: percent(left), width: percent(width)});
      if (!isDim) frame.style.background = model.colour(node);
      having(frame, {role: 'option', 'aria-label': model.name(node), 'aria-selected': model.isChosen(node)});
      if (node === chosen) frame.id = 'cursor';
      this.nodes.set(frame, node);
    }
    fill(this.graph, /** @type {HTMLElement[]} */ ([...this.nodes.keys()]));
    this.graph.style.height = `${(frames[frames.length - 1].depth + 1) * FRAME_HEIGHT}px`;
    having(this.element, {'aria-activedescendant': byId('cursor') ? 'cursor' : null});
  }

  /** @param {number} node The widest zoom that has it in sight, starting from the present one. */
  zoomFor(node) {
    const {model} = this;
    const path = [ROOT, ...model.path(node)];
    if (model.path(state.zoom).includes(node)) return state.zoom;
    const wider = path.slice(Math.max(0, path.indexOf(state.zoom)));
    return wider.find((top) => model.width(node) >= NARROWEST_FRAME * model.width(top)) ?? state.zoom;
  }

  refresh() {
    const {model} = this;
    const chosen = model.chosen();
    const isNewChoice = chosen !== this.followed;
    this.followed = chosen;
    if (isNewChoice && chosen > ROOT) state.zoom = this.zoomFor(chosen);
    const zoom = model.width(state.zoom) > 0 ? state.zoom : ROOT;
    this.reset.hidden = zoom === ROOT;
    this.hint.textContent = model.width(ROOT) > 0 ? model.hint() : 'Nothing has a cost.';
    this.draw(zoom);
    if (isNewChoice) byId('cursor')?.scrollIntoView({block: 'nearest'});
  }

  /** @param {string} key Where this arrow leads. @returns {number | undefined} */
  neighbour(key) {
    const {model} = this;
    const node = model.chosen();
    if (node === NONE) return state.zoom;
    const parent = model.path(node).at(-2) ?? ROOT;
    if (key === 'ArrowUp') return parent;
    if (key === 'ArrowDown') return model.children(node)[0];
    const siblings = node === ROOT ? [] : model.children(parent);
    return siblings[siblings.indexOf(node) + (key === 'ArrowRight' ? 1 : -1)];
  }

  /** @param {string} key */
  press(key) {
    const chosen = this.model.chosen();
    if (key.startsWith('Arrow')) update({...NO_CHOICE, node: this.neighbour(key) ?? chosen});
    else if (key === 'Enter' && chosen !== NONE) update({zoom: chosen});
    else if (key === 'Escape' && state.zoom !== ROOT) update({zoom: ROOT});
    else return false;
    return true;
  }
}
