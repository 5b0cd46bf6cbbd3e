// The data that data/*.cpp put in the page. Nodes, constructs, spots, groups, lanes and metrics are places in the
// lists here. Node 0 and spot 0 are the whole run, and the descendants of each follow it.
// Points in time are in microseconds since the run began. A `Packed` is what data/packer.hpp writes.

/** @typedef {'seconds' | 'bytes' | 'count' | 'ratio' | 'share'} Unit */
/** @typedef {{inclusive: number[], exclusive: number[]}} Costs */
/** @typedef {string} Packed */
/**
 * @typedef {'' | 'cpu-time' | 'wall-time' | 'system-time' | 'mpi-time' | 'mpi-calls' | 'mpi-bytes' | 'late-sender' |
 *           'late-receiver' | 'collective-wait' | 'delay' | 'lock-wait' | 'lock-blame' | 'bytes-at-peak'} MetricRole
 */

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

/** @typedef {{name: string, file: string, line: number, node: number, isUsers: boolean}} CrashFrame */

/**
 * @typedef {object} Overview
 * @property {string} command
 * @property {string} selection What the page was exported for, in sentences; empty for a whole run.
 * @property {number} threads
 * @property {number | null} seconds
 * @property {number | null} samples
 * @property {{name: string, unit: Unit, role: MetricRole, isSampled: boolean}[]} metrics
 * @property {{label: string, unit: Unit, above: number, below: number}[]} ratios Of two metrics.
 * @property {{headline: string, frames: CrashFrame[], depth: number}[]} crashes
 * @property {Finding[]} findings
 * @property {string} limitation
 * @property {string[]} notices
 * @property {{key: string, label: string, depth: number, value: number | null, ofRanks: number | null,
 *             ofThreads: number | null}[]} efficiency
 * @property {string} efficiencyLimitation
 * @property {{key: string, label: string, unit: Unit, share: number | null, min: number, mean: number,
 *             max: number, holder: string}[]} job
 */

/**
 * @typedef {object} Tree
 * @property {number[]} parents
 * @property {number[]} constructs
 * @property {string} flags For each node: 'i' if it is inlined, 'h' if the export hid it, and otherwise '-'.
 * @property {string} activities A letter for each node: a key of ACTIVITIES.
 * @property {string} omitted Empty unless the tree is pruned.
 */

/**
 * @typedef {object} Construct
 * @property {'root' | 'entry' | 'function' | 'loop' | 'region'} kind
 * @property {string} name
 * @property {string} [fullName]
 * @property {number} file A place in Constructs.paths, as is `module`.
 * @property {number} line
 * @property {number} module
 * @property {string} [within] The function around a loop.
 * @property {string} [vectorised]
 * @property {string} [call] The MPI call that it is a binding of.
 */

/** @typedef {{list: Construct[], paths: string[], omitted: string}} Constructs */

/**
 * A finer tree than that of the nodes: it has the lines too. All costs and samples are on its spots.
 * @typedef {object} Spots
 * @property {number[]} parents
 * @property {number[]} nodes
 * @property {number[]} lines A place in the lines of Source, NONE, or -2 for one that is left out.
 * @property {string} activities
 * @property {string} isRest '1' for a spot that stands for contexts which are left out under its node.
 * @property {boolean} areContexts Whether each is one context of the database.
 */

/**
 * A group is a thread. In a large run it is a rank or several, and then has no thread, pid or name.
 * @typedef {object} Groups
 * @property {number[]} ranks The numbers of all that the page has.
 * @property {string} kinds For each group: 'h' for a helper, 'w' for an OpenMP worker, and otherwise 't'.
 * @property {number[]} firstRanks
 * @property {number[]} lastRanks
 * @property {number[]} sizes In ranks; none unless some group has several.
 * @property {number[]} threads
 * @property {number[]} pids
 * @property {string[]} names
 * @property {number[]} starts These two are absent if the database does not say.
 * @property {number[]} ends
 */

/**
 * A metric's cells are their count, and then for each spot that has some: the step from the last such spot, the
 * count of its own, and those. A cell is the step from the last one's group, and the exclusive cost.
 * @typedef {{groups: Groups, byMetric: Packed[], omitted: string}} PackedCells
 */

/**
 * The whole run's costs by metric, where a pruned tree cannot give them. Callers are rows in preorder.
 * @typedef {object} Whole
 * @property {{constructs: number[], depths: number[], costs: number[]}[] | null} callers
 * @property {Costs[] | null} constructs
 * @property {string} omitted
 */

/**
 * The last three are by bar, and `lows` and `highs` are empty unless bars are shared.
 * @typedef {[min: number, mean: number, max: number, holder: string, means: number[], lows: number[],
 *            highs: number[]]} Spread
 */
/**
 * The whole run's spreads by metric, where groups cannot give them.
 * @typedef {object} Spreads
 * @property {{noun: string, count: number, labels: string[], firstRanks: number[], lastRanks: number[],
 *             spreads: Record<number, Spread | undefined>}[][] | null} axes
 * @property {string} omitted
 */

/**
 * @typedef {object} Source
 * @property {{path: string, length: number, text: Record<number, string | undefined>}[]} files The length is in
 *     lines, and 0 if the database has no copy.
 * @property {number[]} lineFiles For each line with a cost. They are sorted by file and number.
 * @property {number[]} lineNumbers
 * @property {Costs[] | null} wholeCosts By metric and line, where the spots cannot give them.
 * @property {string} omitted
 */

/**
 * The figures of a table's row.
 * @typedef {object} Amounts
 * @property {number[]} totals By column.
 * @property {number[] | null} parts Fours of a group, a spot, a column and an amount; null if there are too many.
 */

/**
 * An instruction's amounts are by metric. `nodes` are those with a cost in the listing.
 * @typedef {[address: number, size: number, text: string, file: string, line: number, amounts?: Amounts]} Instruction
 * @typedef {{listings: {name: string, nodes: number[], instructions: Instruction[]}[], omitted: string}} Assembly
 */

/**
 * The amounts are calls, bytes read, bytes written and seconds.
 * @typedef {{list: (Amounts & {path: string, node: number})[], omitted: string}} Files
 */

/**
 * Its start and end are in seconds. It has no groups where those are whole ranks.
 * @typedef {{pid: number | null, rank: number | null, host: string, command: string, threads: number, groups: number[],
 *            start: number | null, end: number | null, peakMemory: number | null}} Process
 * @typedef {{list: Process[], omitted: string}} Processes
 */

/**
 * Bytes in equal steps between two times, which are in seconds: of all processes, of the largest, and of each.
 * @typedef {{from: number, until: number, sum: number[], most: number[],
 *            processes: {pid: number, rank: number, bytes: number[]}[] | null}} Heap
 */

/** @typedef {{call: string, seconds: number | null, calls: number | null, bytes: number | null}} MpiCosts */
/** @typedef {MpiCosts & {caller: number, line: number, nodes: number[]}} MpiSite The caller is a construct. */
/** @typedef {{firsts: number[], bytes: number[], messages: number[]}} Matrix A row for each group of senders. */
/**
 * @typedef {object} Mpi
 * @property {MpiSite[] | null} wholeSites Where a pruned tree cannot give them.
 * @property {(Amounts & {call: string, least: number})[]} sizes Calls, bytes and seconds.
 * @property {Matrix | null} matrix
 * @property {string} omitted
 */

/**
 * What samples show. Metrics have the rest.
 * @typedef {Record<'waiting' | 'causes', [node: number, seconds: number][]>} Waits
 */

/**
 * @typedef {{name: string, depth: number, nodes: number[], inclusive: number, exclusive: number, min: number,
 *            mean: number, max: number, visits: number | null, wall: number | null, mpiShare: number | null}} Region
 */
/** @typedef {{lists: Region[][], areInTree: boolean, omitted: string}} Regions By metric; rows in preorder. */

/**
 * Points and calls are their count, and then for each lane the count of its own and those. Their spot is one more
 * than its place, so that 0 is an unknown one.
 * @typedef {object} Timeline
 * @property {number} start
 * @property {number} end
 * @property {string[]} names By lane.
 * @property {number[]} groups By lane.
 * @property {number[]} areStreams By lane: 1 for that of a GPU.
 * @property {Packed} points The time since the last; and twice the spot, plus one if a new weight follows.
 * @property {Packed} calls The nanoseconds since the last began, those that it lasted, and the spot.
 * @property {Packed} criticalPath The count; then the lane, the time since the last ended, and the length.
 * @property {number[]} messages Fours of the sender's lane, the receiver's, the time of sending and the duration.
 * @property {boolean} hasAllSamples
 * @property {boolean} hasAllCalls
 * @property {string} omitted
 */
