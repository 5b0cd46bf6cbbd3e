// The pane beside every view: what is chosen, its costs, its spread, and its call path.

/** @param {string} label @param {number} cost @param {MetricCosts} [of] */
function costPair(label, cost, of) {
  return pair(label, cost > 0 ? costCell(cost, of) : make('span', 'cost', make('span', 'number', '0')));
}

/** @param {number} construct Buttons that narrow the selection by it. */
function selectingButtons(construct) {
  const {kind, name, fullName} = data.constructs.list[construct];
  if (kind === 'region') return [button('Select this region', () => update({region: fullName ?? name}))];
  if (kind !== 'function') return [];
  return [
    having(button('Focus', focusOnChoice), {title: 'Keep only the call paths through this function (f)'}),
    having(button('Hide', hideChoice), {title: 'Fold this function into its callers (x)'}),
  ];
}

/** The pattern for the chosen function; empty if none is chosen. */
function chosenPattern() {
  const construct = data.constructs.list[chosenFunction()];
  return construct?.kind === 'function' ? exactPattern(construct.name) : '';
}

function focusOnChoice() {
  if (chosenPattern()) update({focus: chosenPattern()});
}

function hideChoice() {
  if (!chosenPattern()) return;
  const hide = [now.selection.hide && state.hide, chosenPattern()].filter(Boolean).join('|');
  const {node} = choice();
  update({hide, ...NO_CHOICE, node: node === NONE ? NONE : now.tree.caller(now.tree.functions[node])});
}

/** @param {number} construct */
function describeConstruct(construct) {
  const {name, fullName, file, line, module, kind, vectorised} = data.constructs.list[construct];
  const path = data.constructs.paths[file];
  const details = [fullName, path && path + (line ? `:${line}` : ''), data.constructs.paths[module]];
  const linked = kind === 'root' ? [] : ['top-down', 'bottom-up', 'flame', 'source', 'timeline'];
  const views = VIEWS.filter(({key}) => linked.includes(key) && key !== state.view);
  const title = kind === 'root' && !now.selection.isWhole ? 'the selection' : fullName ? tightName(name) : name;
  return make(
    'section',
    '',
    paneTitle(title, choice().construct !== NONE),
    details.map((text) => text && make('code', 'detail', text)),
    vectorised && make('p', '', 'Vectorised: ', vectorCell(construct)),
    make(
      'div',
      'links',
      views.map(({key, title: view}) => linkTo(view, {view: key})),
    ),
    make('div', 'links', selectingButtons(construct)),
  );
}

/** @param {number} construct As Flat and Loops have it. */
function describeAllPaths(construct) {
  const {inclusive, exclusive} = costs().byConstruct();
  const {name, kind} = data.constructs.list[construct];
  const subject = construct === choice().construct ? metrics[state.metric].name : tightName(name);
  return paneSection(
    `${subject}, all call paths`,
    costPair('Inclusive', inclusive[construct]),
    kind !== 'region' && costPair('Exclusive', exclusive[construct]),
  );
}

/** @param {number} node As Top-down has it. @param {boolean} hasExclusive */
function describeContext(node, hasExclusive) {
  const {exclusive, pruned} = costs();
  let [inLoops, leftOut] = [0, pruned[node]];
  for (const pending = [node]; pending.length;) {
    const loops = now.tree.children[pending.pop() ?? ROOT].filter((child) => constructOf(child).kind === 'loop');
    inLoops += sum(loops.map((loop) => exclusive[loop]));
    leftOut += sum(loops.map((loop) => pruned[loop]));
    pending.push(...loops);
  }
  const {name} = metrics[state.metric];
  return paneSection(
    node === ROOT ? name : choice().chain.length ? 'On its costliest path' : `${name}, this call path`,
    costPair(node === ROOT ? 'Total' : 'Inclusive', costOf(node)),
    hasExclusive && node !== ROOT && costPair('Exclusive', exclusive[node]),
    hasExclusive && inLoops > 0 && costPair('In its loops', inLoops),
    hasExclusive && node !== ROOT && leftOut > 0 && costPair('Left out', leftOut),
    extraMetrics().map((metric) => {
      const of = now.costs(metric);
      return of.isKnown && costPair(metrics[metric].name, of.inclusive[node], of);
    }),
  );
}

/** @param {number[]} nodes @param {string} scope Which call paths those are, if that needs saying. */
function describeSpreads(nodes, scope) {
  return costs()
    .axes()
    .map((axis) => {
      const spread = axis.of(nodes);
      const element = paneSection(
        `Inclusive, over ${counted(axis.count, axis.noun)}${scope}`,
        spread ? spreadChart(axis, spread) : make('p', 'faint', 'The page does not hold this spread.'),
      );
      element.classList.add('spread');
      return element;
    });
}

/** @param {number} node */
function describePath(node) {
  const path = now.tree.path(node).reverse();
  const steps = path.slice(0, LONGEST_PATH).map((step) => {
    const share = make('span', 'faint number', format.share(costs().share(costOf(step))));
    return pickable(make('div', 'step', nodeLabel(step, false), share), () => chooseNode(step));
  });
  return paneSection(
    'Call path, innermost first',
    steps,
    path.length > LONGEST_PATH && make('p', 'faint', `and ${counted(path.length - LONGEST_PATH, 'frame')} more`),
  );
}

/** @param {View} view The figures of its chosen row come first. */
function refreshInspector(view) {
  const pane = byId('inspector');
  const {isOfAllPaths, ...chosen} = choice();
  const hasChoice = chosen.construct !== NONE;
  const [node, construct] = hasChoice ? [chosen.node, chosen.construct] : [ROOT, data.tree.constructs[ROOT]];
  pane.hidden = !hasChoice && !VIEWS.find(({key}) => key === state.view)?.hasPane;
  pane.classList.toggle('idle', !hasChoice);
  if (pane.hidden) return fill(pane, []);
  if (!costs().isKnown) return fill(pane, [describeConstruct(construct)]);

  const subject = view.subject?.() ?? NONE;
  const paths = now.tree.nodesOf[construct].filter((each) => costOf(each) > 0).length;
  const ofAll = subject !== NONE ? subject : isOfAllPaths && paths !== 1 ? construct : NONE;
  const hasCost = node !== NONE && (costOf(node) > 0 || !isOfAllPaths);
  const isOfMany = isOfAllPaths && paths > 1 && !(now.selection.isWhole && data.spread.axes);
  const scope = isOfMany ? ', all call paths' : paths > 1 ? ', this call path' : '';
  fill(pane, [
    describeConstruct(construct),
    hasChoice && view.describe?.(),
    node !== ROOT && ofAll !== NONE && describeAllPaths(ofAll),
    hasCost && !(ofAll === construct && paths === 1) && describeContext(node, subject === NONE),
    describeCauses(),
    ...(hasCost && costOf(node) > 0
      ? describeSpreads(isOfMany ? now.tree.outermostNodes(construct) : [node], scope)
      : []),
    hasCost && node > ROOT && describePath(node),
    !hasChoice && make('section', 'faint', 'Choose a function or a loop, and every view follows it.'),
  ]);
}
