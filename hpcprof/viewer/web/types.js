// The data that data/*.cpp put in the page. Nodes, constructs and metrics are places in the lists of Tree,
// Constructs and Overview. Node 0 is the whole run, and a node's descendants follow it.

/** @typedef {'seconds' | 'bytes' | 'count' | 'ratio' | 'share'} Unit */
/** @typedef {{inclusive: number[], exclusive: number[]}} Costs */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {number} node
 * @property {number} seconds
 * @property {string} observation
 * @property {string} advice
 * @property {string} path
 * @property {string} file
 * @property {number} line
 */

/**
 * @typedef {object} Overview
 * @property {string} command
 * @property {number} ranks
 * @property {number} threads
 * @property {number | null} seconds
 * @property {number | null} samples
 * @property {{name: string, unit: Unit}[]} metrics
 * @property {{label: string, unit: Unit, above: number, below: number}[]} ratios Of two metrics.
 * @property {{headline: string, frames: {name: string, place: string}[], depth: number}[]} crashes
 * @property {Finding[]} findings
 * @property {string} limitation
 * @property {string[]} notices
 * @property {{label: string, depth: number, value: number | null}[]} efficiency
 * @property {{key: string, label: string, unit: Unit, share: number | null, min: number, mean: number,
 *             max: number}[]} job
 */

/**
 * @typedef {object} Tree
 * @property {number[]} parents
 * @property {number[]} constructs
 * @property {number[]} inlined 1 or 0.
 * @property {string} activities A letter for each node: a key of ACTIVITIES.
 * @property {(Costs & {hotPath: number[]})[]} costs By metric.
 * @property {string} omitted
 */

/**
 * @typedef {object} Callers
 * @property {{constructs: number[], depths: number[], costs: number[]}[]} trees By metric; rows in preorder.
 * @property {string} omitted
 */

/**
 * @typedef {object} Construct
 * @property {'root' | 'entry' | 'function' | 'loop'} kind
 * @property {string} name
 * @property {string} [fullName]
 * @property {number} file A place in Constructs.paths, as is `module`.
 * @property {number} line
 * @property {number} module
 * @property {string} [within] The function around a loop.
 * @property {string} [vectorised]
 */

/** @typedef {{list: Construct[], paths: string[], costs: Costs[], omitted: string}} Constructs */

/**
 * @typedef {object} Regions
 * @property {{name: string, depth: number, inclusive: number, exclusive: number, min: number, mean: number,
 *             max: number}[][]} lists By metric; rows in preorder.
 * @property {string} omitted
 */

/**
 * The last three are by bin, and `lows` and `highs` are empty unless bins are shared.
 * @typedef {[min: number, mean: number, max: number, holder: string, means: number[], lows: number[],
 *            highs: number[]]} Spread
 */
/** @typedef {{noun: string, count: number, labels: string[], spreads: Record<number, Spread | undefined>}} Axis */
/** @typedef {{axes: Axis[][], omitted: string}} Spreads By metric: over ranks, over threads, both or none. */

/**
 * @typedef {object} SourceFile
 * @property {string} path
 * @property {number} length In lines; 0 if the database has no copy.
 * @property {Record<number, string | undefined>} text
 * @property {[line: number, node: number, costs: number[]][]} lines Inclusive and exclusive for each metric.
 */
/** @typedef {{files: SourceFile[], omitted: string}} Source */

/** @typedef {{call: string, seconds: number | null, calls: number | null, bytes: number | null}} MpiCosts */
/** @typedef {{firsts: number[], bytes: number[], messages: number[]}} Matrix A row for each group of senders. */
/**
 * @typedef {object} Mpi
 * @property {(MpiCosts & {node: number, caller: string, place: string})[]} sites
 * @property {(MpiCosts & {least: number})[]} sizes
 * @property {Matrix | null} matrix
 * @property {string} omitted
 */

/**
 * Times are in microseconds. Node 0 is idleness here, and -1 is unknown.
 * @typedef {object} Lane
 * @property {string} name
 * @property {number[]} samples Pairs of the time since the last change and the new node.
 * @property {number[]} calls Triples of start, duration and node.
 * @property {number[]} messages Triples of the sender's lane, the time of sending and the duration.
 */
/** @typedef {{end: number, lanes: Lane[], omitted: string}} Timeline */

// What the page's own parts agree on.

/**
 * @typedef {object} View A view that is on the screen.
 * @property {HTMLElement[]} parts
 * @property {() => void} [refresh] Follows the state. A change of view or metric makes the view anew instead.
 * @property {(key: string) => boolean} [press] Returns whether the key meant something.
 */

/** @typedef {{node: number, construct: number}} Choice Either may be -1. A construct is all its nodes. */
