// A context's cost on each rank or thread, as bars.

/**
 * The means alone, cut out of one element, since a table has many of these.
 * @param {Spread} spread
 */
function sparkline([, , max, , means]) {
  const fullness = means.length > 16 ? 1 : 0.88;
  const corners = means.map((mean, bar) => {
    const [left, right] = [bar, bar + fullness].map((at) => percent(at / means.length));
    const top = percent(Math.min(0.94, 1 - mean / (max || 1)));
    return `${left} 100%, ${left} ${top}, ${right} ${top}, ${right} 100%`;
  });
  return styled(make('span', 'sparkline'), {
    width: `${14 * means.length}px`,
    'clip-path': `polygon(${corners.join()})`,
  });
}

/** @param {number} max @param {number} mean @param {string} holder */
function whoHasMost(max, mean, holder) {
  if (max <= 1.015 * mean) return mean > 0 ? 'It is spread evenly. ' : '';
  return `The most is on ${holder}: ${format.ratio(max / mean)} times the mean. `;
}

/**
 * A bar is the mean of its ranks, and the paler part above it reaches their greatest. A click selects them.
 * @param {Axis} axis
 * @param {Spread} spread
 */
function spreadChart(axis, [min, mean, max, holder, means, lows, highs]) {
  const text = (/** @type {number} */ cost) => costs().text(cost);
  const height = (/** @type {number} */ value) => ({height: percent(value / (max || 1))});
  const bars = make(
    'span',
    'bars',
    means.map((value, bar) =>
      make('span', '', highs.length > 0 && styled(make('b'), height(highs[bar])), styled(make('i'), height(value))),
    ),
  );
  const barAt = (/** @type {Event} */ event) =>
    [...bars.children].findIndex((bar) => bar.contains(/** @type {Node} */ (event.target)));
  bars.onclick = (event) => barAt(event) !== NONE && update(axis.selecting(barAt(event)));
  addTip(bars, (event) => {
    const bar = barAt(event);
    if (bar === NONE) return undefined;
    const range = lows.length ? ` on average, from ${text(lows[bar])} to ${text(highs[bar])}` : '';
    return [axis.labels[bar], text(means[bar]) + range, 'Click to select.'];
  });
  const figures = Object.entries({min, mean, max}).map(([name, value]) =>
    make('span', '', make('span', 'faint', `${name} `), text(value)),
  );
  return [
    make('div', 'chart', bars, styled(make('div', 'mean'), {bottom: percent(mean / (max || 1))})),
    make('div', 'statistics', figures),
    make('p', 'small faint', whoHasMost(max, mean, holder), axis.remark),
  ];
}
