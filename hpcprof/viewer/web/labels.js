// How a construct and a cost look, wherever they appear.

/** @type {Record<string, {label: string, colour: string, hue: number, saturation: number}>} */
const ACTIVITIES = {
  w: {label: 'Program', colour: 'var(--work)', hue: 28, saturation: 88},
  r: {label: 'Runtime', colour: 'var(--runtime)', hue: 220, saturation: 10},
  m: {label: 'MPI', colour: 'var(--mpi)', hue: 213, saturation: 82},
  i: {label: 'I/O', colour: 'var(--io)', hue: 268, saturation: 66},
  z: {label: 'Waiting', colour: 'var(--wait)', hue: 168, saturation: 44},
};

/** @param {number} node */
function activityOf(node) {
  return ACTIVITIES[data.tree.activities[node] ?? 'w'];
}

/**
 * From 0 to 1, and the same for a name in every run.
 * @param {string} name
 */
function scatter(name) {
  let hash = 2166136261;
  for (let i = 0; i < name.length; ++i) hash = Math.imul(hash ^ name.charCodeAt(i), 16777619);
  return ((hash >>> 8) % 997) / 997;
}

/**
 * For a canvas, which knows no variables.
 * @param {string} name
 */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} colour @param {string} [shape] */
function dot(colour, shape = '') {
  return styled(make('span', `dot ${shape}`), {background: colour});
}

/** @param {[colour: string, text: string][]} entries */
function legend(entries) {
  return make(
    'div',
    'legend',
    entries.map(([colour, text]) => make('span', '', dot(colour), text)),
  );
}

/**
 * @param {number} construct
 * @param {number} node If it is NONE, the label stands for all of the construct's.
 * @param {boolean} hasPlace
 */
function constructLabel(construct, node = NONE, hasPlace = true) {
  const {kind, name, fullName, within} = data.constructs.list[construct];
  // Away from its call path, a loop is best known by its function.
  const [title, place] = !within
    ? [name, whereIs(data.constructs.list[construct])]
    : node === NONE
      ? [within, name]
      : [name, ''];
  return make(
    'span',
    'label',
    dot(activityOf(node === NONE ? nodesOfConstruct[construct][0] : node).colour, kind === 'loop' ? 'loop' : ''),
    having(make('span', 'name clip', marked(title)), {title: fullName ?? title}),
    data.tree.inlined[node] === 1 && make('span', 'tag', 'inlined'),
    hasPlace && !title.startsWith(place) && make('span', 'place clip', marked(place)),
  );
}

/** @param {number} node @param {boolean} [hasPlace] */
function nodeLabel(node, hasPlace) {
  return constructLabel(data.tree.constructs[node], node, hasPlace);
}

/** @param {number} share @param {string} [colour] */
function meter(share, colour = 'var(--accent)') {
  return make('span', 'meter', styled(make('span'), {width: percent(share), background: colour}));
}

/**
 * A cost in the chosen metric, with its share of the run.
 * @param {number} cost
 */
function costCell(cost) {
  const share = shareOf(cost);
  return make(
    'span',
    'cost',
    cost > 0 && [
      make('span', 'number', costText(cost)),
      make('span', 'number', format.share(share)),
      meter(share),
    ],
  );
}

/** @param {number} construct */
function vectorCell(construct) {
  const text = data.constructs.list[construct].vectorised ?? '';
  return make('span', parseInt(text, 10) >= 50 ? 'good' : 'faint', text);
}
