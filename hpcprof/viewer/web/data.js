// The run, and questions about its call tree.

/** @param {string} name */
function readPart(name) {
  return JSON.parse(document.getElementById(`data-${name}`)?.textContent ?? '');
}

const data = {
  overview: /** @type {Overview} */ (readPart('overview')),
  tree: /** @type {Tree} */ (readPart('tree')),
  callers: /** @type {Callers} */ (readPart('callers')),
  constructs: /** @type {Constructs} */ (readPart('constructs')),
  regions: /** @type {Regions} */ (readPart('regions')),
  spread: /** @type {Spreads} */ (readPart('spread')),
  source: /** @type {Source} */ (readPart('source')),
  mpi: /** @type {Mpi} */ (readPart('mpi')),
  timeline: /** @type {Timeline} */ (readPart('timeline')),
};

const ROOT = 0;
const NONE = -1;
const parents = data.tree.parents;

/** @type {number[][]} */
const childrenOf = parents.map(() => []);
/** @type {number[][]} */
const nodesOfConstruct = data.constructs.list.map(() => []);
parents.forEach((parent, node) => {
  if (node !== ROOT) childrenOf[parent].push(node);
  nodesOfConstruct[data.tree.constructs[node]].push(node);
});

/** @param {number} node */
function constructOf(node) {
  return data.constructs.list[data.tree.constructs[node]];
}

/**
 * The node itself or, for a loop, the function around it.
 * @param {number} node
 */
function functionOf(node) {
  while (constructOf(node).kind === 'loop') node = parents[node];
  return node;
}

/**
 * From an entry point down to the node.
 * @param {number} node
 */
function pathTo(node) {
  const path = [];
  for (; node > ROOT; node = parents[node]) path.push(node);
  return path.reverse();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} weight
 * @returns {T | undefined}
 */
function heaviest(items, weight) {
  return items.length ? items.reduce((best, item) => (weight(item) > weight(best) ? item : best)) : undefined;
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
