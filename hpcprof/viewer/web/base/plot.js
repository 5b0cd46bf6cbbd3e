// Line plots, as SVG.

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} colour
 * @property {[x: number, y: number][]} points
 * @property {'marked' | 'dashed' | 'plain'} style
 */
/**
 * @typedef {object} PlotAxis
 * @property {string} title
 * @property {(value: number) => string} text
 * @property {number[]} [ticks]
 * @property {[least: number, most: number]} [range] The default is from the first tick to the last.
 * @property {(value: number) => number} [place] Such as the logarithm.
 */

const SERIES_COLOURS = ['accent', 'mpi', 'good', 'io', 'alarm', 'wait', 'system', 'blocked'].map(
  (name) => `var(--${name})`,
);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
function shape(tag, attributes, text = '') {
  const element = having(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  element.textContent = text;
  return element;
}

/** @param {number[]} values The ticks cover these and 0. @param {number} [unit] They are round in this. */
function roundTicks(values, unit = 1) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const step = unit * roundStep((most - least || 1) / unit, 6);
  const [first, last] = [Math.floor(least / step + 0.02), Math.ceil(most / step - 0.02)];
  return upTo(Math.max(1, last - first) + 1).map((i) => (first + i) * step);
}

/**
 * Places are shares of the plot, so it follows its card's width without being drawn again.
 * @param {Series[]} series
 * @param {PlotAxis} across
 * @param {PlotAxis} up
 */
function linePlot(series, across, up) {
  const [xs, ys] = [across, up].map(({ticks, range, place = (value) => value}, i) => {
    const marks = ticks ?? roundTicks(series.flatMap(({points}) => points.map((point) => point[i])));
    const [least, most] = (range ?? [marks[0], marks[marks.length - 1]]).map((value) => place(value));
    return {marks, share: (/** @type {number} */ value) => (place(value) - least) / (most - least || 1)};
  });
  const x = (/** @type {number} */ value) => percent(xs.share(value));
  const y = (/** @type {number} */ value) => percent(1 - ys.share(value));
  const lines = shape('svg', {viewBox: '0 0 1 1', preserveAspectRatio: 'none'});
  const svg = shape('svg', {role: 'img', 'aria-label': `${up.title} by ${across.title}`});
  for (const tick of ys.marks) {
    svg.append(shape('line', {x1: 0, x2: '100%', y1: y(tick), y2: y(tick)}));
    svg.append(shape('text', {x: -8, y: y(tick), dy: 4, 'text-anchor': 'end'}, up.text(tick)));
  }
  for (const tick of xs.marks)
    svg.append(shape('text', {x: x(tick), y: '100%', dy: 18, 'text-anchor': 'middle'}, across.text(tick)));
  svg.append(shape('text', {x: '50%', y: '100%', dy: 35, 'text-anchor': 'middle'}, across.title), lines);
  for (const {name, colour, points, style} of series) {
    const corners = points.map(([a, b]) => `${xs.share(a)},${1 - ys.share(b)}`).join(' ');
    lines.append(shape('polyline', {points: corners, class: style, style: `stroke: ${colour}`}));
    for (const [a, b] of style === 'marked' ? points : []) {
      const mark = shape('circle', {cx: x(a), cy: y(b), r: 4, style: `fill: ${colour}`});
      mark.append(shape('title', {}, `${name}: ${up.text(b)} at ${across.text(a)}`));
      svg.append(mark);
    }
  }
  return [make('div', 'plot', svg), legend(series.map(({colour, name}) => [colour, name]))];
}
