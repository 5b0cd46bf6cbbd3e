// The instructions of the chosen function, beside its source.

/** @typedef {{cost: number, ofChoice: number}} InstructionCost */

/** @param {number} node Whether it is the chosen function's own, or lies in the chosen loop. */
function isInChoice(node) {
  const {tree} = now;
  const {construct} = choice();
  for (let at = tree.shownAs[node]; at !== ROOT; at = tree.parents[at]) {
    if (data.tree.constructs[at] === construct) return true;
    if (tree.functions[at] === at && data.tree.flags[at] !== 'i') return false;
  }
  return false;
}

/** @param {number} node A hidden function's instructions are left out, unless it is inlined into one that is shown. */
function isHiddenCode(node) {
  const {parents, flags} = data.tree;
  while (now.tree.isGone[node] && (flags[node] === 'i' || constructOf(node).kind === 'loop')) node = parents[node];
  return now.tree.isGone[node] === 1;
}

/** Each listing's instructions, with their costs in the selection and how much of those is the choice's. */
const instructionCosts = following(
  () => [costs(), choice()],
  () => {
    const isInside = remembered(isInChoice);
    return data.assembly.listings.map(({instructions, nodes}) => {
      const isOfChoice = nodes.some(isInside);
      return instructions.map(([, , , , , amounts]) => {
        const whole = amounts?.totals[state.metric] ?? 0;
        if (!amounts?.parts) return {cost: whole, ofChoice: isOfChoice ? whole : 0};
        const sums = {cost: 0, ofChoice: 0};
        forEachSelectedPart(amounts.parts, (column, amount, spot, group) => {
          const node = data.spots.nodes[spot];
          if (column !== state.metric || isHiddenCode(node)) return;
          const cost = amount * costs().shareInWindow(spot, group);
          sums.cost += cost;
          if (isInside(node)) sums.ofChoice += cost;
        });
        return sums;
      });
    });
  },
);

/** That with the most of the choice's cost or, without a choice, of all. NONE if none has any. */
function chosenListing() {
  const key = choice().construct === NONE || choice().node === ROOT ? 'cost' : 'ofChoice';
  const sums = instructionCosts().map((listing) => sum(listing.map((each) => each[key])));
  return greatest(sums) > 0 ? sums.indexOf(greatest(sums)) : NONE;
}

class AssemblyListing {
  constructor() {
    this.title = make('span', 'hint');
    this.text = scroller('group', 'Assembly');
    this.element = make('div', 'listing assembly', make('div', 'toolbar', this.title), this.text);
    this.followed = '';
  }

  /**
   * @param {number} at A place in the listings.
   * @param {{file: number, line: number} | undefined} place In the source.
   */
  draw(at, place) {
    const {name, instructions} = data.assembly.listings[at];
    const all = instructionCosts()[at];
    const hottest = greatest(all.map(({cost}) => cost)) || 1;
    const file = baseName(data.source.files[place?.file ?? NONE]?.path ?? '');
    const isOfLine = (/** @type {number} */ i) =>
      !!file && instructions[i][3] === file && instructions[i][4] === place?.line;
    const rows = instructions.map(([address, , text, path, line], i) => {
      const {cost} = all[i];
      const [, mnemonic, operands] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
      const isNewLine = line > 0 && (line !== instructions[i - 1]?.[4] || path !== instructions[i - 1][3]);
      const element = make(
        'div',
        'line',
        make('span', 'number', cost > 0 && costs().text(cost)),
        make('span', 'number', cost > 0 && format.share(costs().share(cost))),
        make('span', 'number faint', address.toString(16)),
        make(
          'span',
          '',
          make('span', 'keyword', `${mnemonic} `.padEnd(8)),
          operands,
          isNewLine && make('span', 'comment', `  ${path}:${line}`),
        ),
      );
      if (cost > 0) styled(element, {'--heat': 0.05 + (0.95 * cost) / hottest});
      if (isOfLine(i)) element.classList.add('of-line');
      const source = data.source.files.findIndex((each) => baseName(each.path) === path);
      if (source !== NONE && line > 0) element.onclick = () => update({file: source, line});
      return element;
    });
    const isAfterGap = (/** @type {number} */ i) =>
      i > 0 && instructions[i - 1][0] + instructions[i - 1][1] !== instructions[i][0];
    const top = this.text.scrollTop;
    fill(this.text, [
      make(
        'div',
        'line heading',
        ['Exclusive', 'Share', 'Address', ''].map((title) => make('span', 'number', title)),
      ),
      ...rows.flatMap((row, i) => [isAfterGap(i) && make('div', 'line gap'), row]),
    ]);
    const isOfWhole = instructions.some(([, , , , , amounts]) => amounts && !amounts.parts);
    fill(this.title, ['Assembly of ', make('code', '', name), isOfWhole && ofWholeRun()]);

    const ofLine = upTo(rows.length).filter(isOfLine);
    const goal =
      heaviest(state.line && ofLine.length ? ofLine : upTo(rows.length), (i) => all[i].ofChoice * 1e6 + all[i].cost) ??
      0;
    this.text.scrollTop = this.followed === `${at} ${goal}` ? top : rows[goal].offsetTop - this.text.clientHeight / 2;
    this.followed = `${at} ${goal}`;
  }
}
