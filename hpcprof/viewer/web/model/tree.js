// The call tree without the hidden functions. Nodes that then share a call path are shown as the first of them.

class ShownTree {
  /** @param {boolean[] | undefined} hidden By construct. */
  constructor(hidden) {
    const {parents, constructs, flags} = data.tree;
    /** For each node of the data, the shown one that has its own cost. All else here is of shown nodes. */
    this.shownAs = new Int32Array(NODES);
    this.parents = new Int32Array(NODES);
    /** The node itself or, for a loop or a region, the function or entry point around it. */
    this.functions = new Int32Array(NODES);
    /** @type {number[]} Each after its parent, without the root. */
    this.nodes = [];
    /** @type {number[][]} */
    this.children = parents.map(() => []);
    /** @type {number[][]} */
    this.nodesOf = data.constructs.list.map(() => []);

    /** For each node of the data, 1 if it is a hidden function or a loop of one. */
    const isGone = (this.isGone = new Uint8Array(NODES));
    const byPath = new Map();
    const hasHidden = hidden || flags.includes('h');
    for (let node = ROOT + 1; node < NODES; ++node) {
      const {kind} = constructOf(node);
      const parent = (this.shownAs[node] = this.shownAs[parents[node]]);
      isGone[node] =
        kind === 'loop' ? isGone[parents[node]] : Number(flags[node] === 'h' || !!hidden?.[constructs[node]]);
      if (isGone[node]) continue;
      const path = parent * this.nodesOf.length + constructs[node];
      this.shownAs[node] = byPath.get(path) ?? node;
      if (this.shownAs[node] !== node) continue;
      if (hasHidden) byPath.set(path, node);
      this.parents[node] = parent;
      this.functions[node] = kind === 'loop' || kind === 'region' ? this.functions[parent] : node;
      this.nodes.push(node);
      this.children[parent].push(node);
      this.nodesOf[constructs[node]].push(node);
    }

    /** The spots whose cost is each node's own. */
    this.spotsOf = once(() => {
      const spots = parents.map(() => /** @type {number[]} */ ([]));
      data.spots.nodes.forEach((node, spot) => spots[this.shownAs[node]].push(spot));
      return spots;
    });
    /** For each node, 1 unless it has an ancestor of its own construct. Sums over these count recursion once. */
    this.isOutermost = once(() => {
      const isOutermost = new Uint8Array(NODES);
      const open = new Int32Array(this.nodesOf.length);
      for (const pending = [ROOT]; pending.length;) {
        const node = pending.pop() ?? ROOT;
        if (node < 0) {
          --open[constructs[~node]];
          continue;
        }
        isOutermost[node] = Number(open[constructs[node]]++ === 0);
        pending.push(~node);
        for (const child of this.children[node]) pending.push(child);
      }
      return isOutermost;
    });
  }

  /** @param {number} node From an entry point down to it. */
  path(node) {
    const path = [];
    for (; node > ROOT; node = this.parents[node]) path.push(node);
    return path.reverse();
  }

  /** @param {number} node A function. The one that calls it, or ROOT for an entry point. */
  caller(node) {
    return this.functions[this.parents[node]];
  }

  /** @param {number} construct */
  outermostNodes(construct) {
    return this.nodesOf[construct].filter((node) => this.isOutermost()[node]);
  }

  /** @param {Float64Array} values Each node's is added to those of its ancestors, in place. */
  accumulate(values) {
    for (let i = this.nodes.length; i-- > 0;) values[this.parents[this.nodes[i]]] += values[this.nodes[i]];
    return values;
  }

  /** @param {(node: number) => boolean} matches For each node, 1 if it or an ancestor matches. */
  under(matches) {
    const flags = new Uint8Array(NODES);
    for (const node of this.nodes) flags[node] = flags[this.parents[node]] || Number(matches(node));
    return flags;
  }
}
