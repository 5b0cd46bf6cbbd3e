// A context's cost on each rank or thread, as bars.

/**
 * Bars that are cut out of one element, which is far quicker to lay out than an element for each.
 * @param {string} classes @param {number[]} values @param {number} max
 */
function cutBars(classes, values, max) {
  const margin = values.length > 16 ? 0.1 : 0.06;
  const corners = values.map((value, bar) => {
    const [left, right] = [bar + margin, bar + 1 - margin].map((at) => percent(at / values.length));
    const top = percent(Math.min(0.96, 1 - value / (max || 1)));
    return `${left} 100%, ${left} ${top}, ${right} ${top}, ${right} 100%`;
  });
  return styled(make('span', classes), {'clip-path': `polygon(${corners.join()})`});
}

/** @param {Spread} spread */
function sparkline([, , max, , means]) {
  return styled(cutBars('sparkline', means, max), {width: `${14 * means.length}px`});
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
  const bars = make('div', 'bars', highs.length > 0 && cutBars('highs', highs, max), cutBars('means', means, max));
  bars.style.maxWidth = `${72 * means.length}px`;
  const barAt = (/** @type {MouseEvent} */ {offsetX}) =>
    clamp(Math.floor((means.length * offsetX) / bars.clientWidth), 0, means.length - 1);
  bars.onclick = (event) => update(axis.selecting(barAt(event)));
  addTip(bars, (event) => {
    const bar = barAt(event);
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
