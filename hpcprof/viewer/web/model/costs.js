// One metric's costs in the selection. The definitions are those of hpcprof/query.

/** @typedef {ArrayLike<number>} Numbers */

class MetricCosts {
  /** @param {number} metric @param {RunSelection} selection @param {ShownTree} tree */
  constructor(metric, selection, tree) {
    const {nodes, isRest} = data.spots;
    const cells = cellsOf(metric);
    const values = selection.window ? cellsInWindow(metric, selection.window) : cells.values;
    this.metric = metric;
    this.cells = cells;
    this.selection = selection;
    this.tree = tree;
    /** By cell. Those of other groups and nodes are still there. */
    this.values = values;
    this.isKnown = !selection.window || isDivisible(metric);
    this.bySpot = new Float64Array(SPOTS);
    this.exclusive = new Float64Array(NODES);
    /** That of the contexts which the page left out, on their nearest ancestor that it has. */
    this.pruned = new Float64Array(NODES);
    const isSelected = selection.groups;
    for (let spot = 0; spot < SPOTS; ++spot) {
      if (!selection.nodes[nodes[spot]]) continue;
      let cost = 0;
      for (let cell = cells.starts[spot], end = cells.starts[spot + 1]; cell < end; ++cell)
        cost += isSelected[cells.groups[cell]] * values[cell];
      this.bySpot[spot] = cost;
      (isRest[spot] === '1' ? this.pruned : this.exclusive)[tree.shownAs[nodes[spot]]] += cost;
    }
    this.inclusive = tree.accumulate(this.exclusive.map((cost, node) => cost + this.pruned[node]));
    this.total = this.inclusive[ROOT];

    this.underSpot = once(() => {
      const sums = this.bySpot.slice();
      for (let spot = SPOTS; --spot > ROOT;) sums[data.spots.parents[spot]] += sums[spot];
      return sums;
    });
    /** @type {() => {inclusive: Numbers, exclusive: Numbers}} */
    this.byConstruct = once(() => (selection.isWhole && data.whole.constructs?.[metric]) || this.sumByConstruct());
    /** @type {() => {inclusive: Numbers, exclusive: Numbers}} */
    this.byLine = once(() => (selection.isWhole && data.source.wholeCosts?.[metric]) || this.sumByLine());
    this.allByGroup = once(() => {
      const sums = new Float64Array(GROUPS);
      for (let spot = 0; spot < SPOTS; ++spot) this.addCells(spot, sums);
      return sums;
    });
    this.hotPath = once(() => this.findHotPath());
    this.axes = once(() => spreadAxesOf(this));
  }

  /** @param {number} cost */
  share(cost) {
    return cost / (this.total || 1);
  }

  /** @param {number} cost */
  text(cost) {
    return format[metrics[this.metric].unit](cost);
  }

  /** @param {number} spot @param {number} group How much of their cost lies in the selected stretch. */
  shareInWindow(spot, group) {
    const {cells} = this;
    const end = cells.starts[spot + 1];
    const cell = lowerBound(cells.groups, cells.starts[spot], end, group);
    return cell < end && cells.groups[cell] === group ? this.values[cell] / cells.values[cell] : 0;
  }

  /** @param {number} node Those with a cost, the costliest first. */
  children(node) {
    const {inclusive} = this;
    return this.tree.children[node].filter((child) => inclusive[child] > 0).sort((a, b) => inclusive[b] - inclusive[a]);
  }

  /** A function's exclusive cost has its loops. A loop's has what it calls, but for other loops, MPI, I/O and waits. */
  sumByConstruct() {
    const {tree} = this;
    const {constructs, activities} = data.tree;
    const [inclusive, exclusive] = [0, 1].map(() => new Float64Array(data.constructs.list.length));
    const isOutermost = tree.isOutermost();
    const loops = new Int32Array(NODES);
    for (const node of tree.nodes) {
      if (isOutermost[node]) inclusive[constructs[node]] += this.inclusive[node];
      exclusive[constructs[tree.functions[node]]] += this.exclusive[node];
      loops[node] = constructOf(node).kind === 'loop' ? node : loops[tree.parents[node]];
    }
    this.bySpot.forEach((cost, spot) => {
      const loop = loops[tree.shownAs[data.spots.nodes[spot]]];
      if (cost === 0 || loop === ROOT || data.spots.isRest[spot] === '1') return;
      if (isWork(data.spots.activities[spot]) === isWork(activities[loop])) exclusive[constructs[loop]] += cost;
    });
    return {inclusive, exclusive};
  }

  /** A line's exclusive cost has what it calls that is hidden, or has no lines. */
  sumByLine() {
    const {parents, nodes, lines} = data.spots;
    const [inclusive, exclusive] = [0, 1].map(() => new Float64Array(data.source.lineNumbers.length));
    const [innermost, openUntil] = [new Int32Array(SPOTS).fill(NONE), new Int32Array(inclusive.length)];
    const under = this.underSpot();
    for (let spot = ROOT + 1; spot < SPOTS; ++spot) {
      const hasLine = lines[spot] !== NONE && !this.tree.isGone[nodes[spot]];
      const line = (innermost[spot] = hasLine ? lines[spot] : innermost[parents[spot]]);
      if (line < 0) continue;
      exclusive[line] += this.bySpot[spot];
      if (spot < openUntil[line]) continue;
      inclusive[line] += under[spot];
      openUntil[line] = spotEnds[spot];
    }
    return {inclusive, exclusive};
  }

  /** Always to the costliest child, while that has a quarter of its parent's cost and 5% of all. */
  findHotPath() {
    const {tree} = this;
    const busy = new Float64Array(NODES);
    this.bySpot.forEach((cost, spot) => {
      if (!'bo'.includes(data.spots.activities[spot])) busy[tree.shownAs[data.spots.nodes[spot]]] += cost;
    });
    tree.accumulate(busy);
    const path = [];
    for (let node = ROOT; isWork(data.tree.activities[node]); path.push(node)) {
      const next = heaviest(tree.children[node], (child) => busy[child]) ?? NONE;
      if (!(busy[next] > 0 && busy[next] >= Math.max(busy[node] / 4, busy[ROOT] / 20))) break;
      node = next;
    }
    return path;
  }

  /** @param {number} spot @param {Float64Array} sums By group. */
  addCells(spot, sums) {
    if (this.bySpot[spot] === 0) return;
    const {starts, groups: owners} = this.cells;
    const {values} = this;
    for (let cell = starts[spot], end = starts[spot + 1]; cell < end; ++cell) sums[owners[cell]] += values[cell];
  }

  /** @param {number[]} nodes None lies under another. Their inclusive cost in each group. */
  byGroup(nodes) {
    if (sum(nodes.map((node) => this.inclusive[node])) === this.total) return this.allByGroup();
    const sums = new Float64Array(GROUPS);
    const spotsOf = this.tree.spotsOf();
    for (const pending = [...nodes]; pending.length;) {
      const node = pending.pop() ?? ROOT;
      for (const spot of spotsOf[node]) this.addCells(spot, sums);
      for (const child of this.tree.children[node]) {
        if (this.inclusive[child] > 0) pending.push(child);
      }
    }
    return sums;
  }
}
