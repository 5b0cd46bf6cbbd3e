// What the reader must know before trusting a view: a crash, a faulty selection, estimates, and matches elsewhere.

/** The views whose rows add up call paths, and so miss those that the page left out. */
const SUMMING_VIEWS = ['overview', 'bottom-up', 'flat', 'loops', 'source', 'mpi'];

/** Why the numbers may differ from the terminal's. */
function inexactness() {
  const {selection} = now;
  if (selection.isWhole) return [];
  const reasons = [];
  if (selection.window && !(data.timeline.hasAllSamples && data.spots.areContexts && groups.names.length))
    reasons.push(
      'Costs in a stretch of time are estimates, since the page holds only a part of the trace and its contexts.',
    );
  const asked = (!selection.problems.rank && parseRanges(state.rank)) || [];
  if (asked.length && selection.ranks().some((rank) => !asked.some(([first, last]) => rank >= first && rank <= last)))
    reasons.push(`The page holds ranks in groups, so this is ranks ${rangesText(selection.ranks())}.`);
  const pruned = costs().share(sum(costs().pruned));
  if (data.tree.omitted && (selection.focus || selection.hide || selection.region))
    reasons.push('Matches in the contexts that the page left out are missed.');
  if (pruned > 0 && (SUMMING_VIEWS.includes(state.view) || choice().chain.length))
    reasons.push(`The rows lack ${format.share(pruned)} of the cost, which lies in contexts that the page left out.`);
  if (['source', 'mpi'].includes(state.view) && data.source.wholeCosts && !pruned)
    reasons.push('The cheapest lines are left out.');
  return reasons;
}

/** If nothing matches here, where something does. */
function searchHint() {
  if (!isSearching() || state.view === 'source' || matchedCost(costs()) > 0) return undefined;
  const others = upTo(metrics.length).filter((metric) => matchedCost(now.costs(metric)) > 0);
  const lead = `No match has a cost in ${metrics[state.metric].name}`;
  if (others.length)
    return [
      `${lead}. There are some in `,
      ...others.flatMap((metric, i) => [i > 0 && ', ', linkTo(metrics[metric].name, {metric})]),
      '.',
    ];
  const isOutside = !now.selection.isWhole && matchedCost(wholeRun.costs(state.metric)) > 0;
  return isOutside
    ? [`${lead} within the selection. There are some in `, linkTo(EVERYTHING, WHOLE_RUN), '.']
    : undefined;
}

function refreshNotices() {
  const {selection} = now;
  const [crash] = data.overview.crashes;
  const reasons = inexactness();
  const view = VIEWS.find(({key}) => key === state.view)?.terminal ?? 'top-down';
  const notice = (/** @type {(Child | Child[])[]} */ ...children) => make('p', '', ...children);
  const hint = searchHint();
  const frame = crash?.frames.find(({isUsers}) => isUsers) ?? crash?.frames[0];
  fill(byId('notices'), [
    crash &&
      state.view !== 'overview' &&
      make(
        'p',
        'alarm',
        `The program crashed: ${crash.headline}`,
        frame && [', in ', linkTo(frame.name, frameState(frame))],
        '.',
      ),
    ...Object.values(selection.problems).map((problem) =>
      make('p', 'alarm', `${problem} That part of the selection is ignored.`),
    ),
    !costs().isKnown &&
      notice(
        `The page cannot tell ${metrics[state.metric].name} for a stretch of time. Choose a sampled metric, or `,
        linkTo('all the time', {from: '', until: ''}),
        '.',
      ),
    reasons.length > 0 &&
      notice(
        `${reasons.join(' ')} For exact numbers: `,
        make('code', '', selection.command(view)),
        data.overview.selection && " with the export's options.",
      ),
    hint && notice(hint),
  ]);
}
