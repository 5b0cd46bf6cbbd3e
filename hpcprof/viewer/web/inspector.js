// The pane beside every view: what is selected, its spread, and its call path.

const LONGEST_PATH = 60;

/** @param {number} construct */
function describeConstruct(construct) {
  const {name, fullName, file, line, module, kind, vectorised} = data.constructs.list[construct];
  const path = data.constructs.paths[file];
  const details = [fullName, path && path + (line ? `:${line}` : ''), data.constructs.paths[module]];
  const linked = kind === 'root' ? [] : ['top-down', 'flame', path && 'source', 'timeline'];
  const views = VIEWS.filter(({key}) => linked.includes(key) && key !== state.view);
  return make(
    'section',
    '',
    make('h3', '', name),
    details.map((text) => text && make('code', 'detail', text)),
    vectorised && make('p', '', 'Vectorised: ', vectorCell(construct)),
    make(
      'div',
      'links',
      views.map(({key, title}) => having(make('a', '', title), {href: addressWith({view: key})})),
    ),
  );
}

/** @param {string} title @param {Costs} all @param {number} index */
function describeCosts(title, all, index) {
  const pair = (/** @type {string} */ label, /** @type {number} */ cost) =>
    make(
      'div',
      'pair',
      make('span', 'faint', label),
      cost > 0 ? costCell(cost) : make('span', 'cost', make('span', 'number', '0')),
    );
  return make(
    'section',
    '',
    make('h2', '', title),
    pair('Inclusive', all.inclusive[index]),
    pair('Exclusive', all.exclusive[index]),
  );
}

/** @param {number} node */
function describeSpreads(node) {
  return spreadAxes().map((axis) => {
    const spread = axis.spreads[node];
    return make(
      'section',
      'spread',
      make('h2', '', `Over ${counted(axis.count, axis.noun)}`),
      spread
        ? spreadChart(axis, spread)
        : make(
            'p',
            'faint',
            costOf(node) > 0 ? 'Too small a cost for the page to hold its spread.' : 'No cost.',
          ),
    );
  });
}

/** @param {number} node */
function describePath(node) {
  const path = pathTo(node).reverse();
  const steps = path
    .slice(0, LONGEST_PATH)
    .map((step) =>
      pickable(
        make(
          'div',
          'step',
          nodeLabel(step, false),
          make('span', 'faint number', format.share(shareOf(costOf(step)))),
        ),
        () => select(step),
      ),
    );
  return make(
    'section',
    '',
    make('h2', '', 'Call path, innermost first'),
    steps,
    path.length > LONGEST_PATH &&
      make('p', 'faint', `and ${counted(path.length - LONGEST_PATH, 'frame')} more`),
  );
}

function refreshInspector() {
  const pane = byId('inspector');
  const hasSelection = selectedConstruct() !== NONE;
  pane.hidden = !hasSelection && state.view === 'overview';
  const node = hasSelection ? state.node : ROOT;
  const construct = hasSelection ? selectedConstruct() : data.tree.constructs[ROOT];
  const metric = data.overview.metrics[state.metric].name;
  const isOfMany = state.construct !== NONE && nodesOfConstruct[construct].length !== 1;
  fill(pane, [
    describeConstruct(construct),
    isOfMany && describeCosts(`${metric}, all call paths`, constructCosts(), construct),
    ...(node === NONE
      ? []
      : [
          describeCosts(isOfMany ? 'On its costliest path' : metric, costs(), node),
          ...describeSpreads(node),
        ]),
    node > ROOT && describePath(node),
    !hasSelection && make('section', 'faint', 'Select a function or a loop, and every view follows it.'),
  ]);
}
