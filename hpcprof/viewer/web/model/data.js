// The run as the page holds it, before any selection.

const data = {
  overview: /** @type {Overview} */ (readPart('overview')),
  tree: /** @type {Tree} */ (readPart('tree')),
  constructs: /** @type {Constructs} */ (readPart('constructs')),
  spots: /** @type {Spots} */ (readPart('spots')),
  cells: /** @type {PackedCells} */ (readPart('cells')),
  whole: /** @type {Whole} */ (readPart('whole')),
  spread: /** @type {Spreads} */ (readPart('spread')),
  source: /** @type {Source} */ (readPart('source')),
  mpi: /** @type {Mpi} */ (readPart('mpi')),
  waits: /** @type {Waits} */ (readPart('waits')),
  regions: /** @type {Regions} */ (readPart('regions')),
  assembly: /** @type {Assembly} */ (readPart('assembly')),
  files: /** @type {Files} */ (readPart('files')),
  processes: /** @type {Processes} */ (readPart('processes')),
  heap: /** @type {Heap} */ (readPart('heap')),
  timeline: /** @type {Timeline} */ (readPart('timeline')),
};

const {metrics} = data.overview;
const {groups} = data.cells;
const NODES = data.tree.parents.length;
const SPOTS = data.spots.parents.length;
const GROUPS = groups.kinds.length;

/** What the page shows without a selection of its own. */
const EVERYTHING = data.overview.selection ? 'all that was exported' : 'the whole run';
if (data.overview.selection) constructOf(ROOT).name = EVERYTHING;

/** A spot's descendants follow it, up to here. */
const spotEnds = Int32Array.from(data.spots.parents, (_, spot) => spot + 1);
for (let spot = SPOTS; --spot > ROOT;) {
  const parent = data.spots.parents[spot];
  spotEnds[parent] = Math.max(spotEnds[parent], spotEnds[spot]);
}

/** @param {number} node */
function constructOf(node) {
  return data.constructs.list[data.tree.constructs[node]];
}

/** @param {string} activity A letter of ACTIVITIES. */
function isWork(activity) {
  return activity === 'w' || activity === 'r';
}

/** @param {MetricRole} role NONE if the run has no such metric. */
function metricWith(role) {
  return metrics.findIndex((metric) => metric.role === role);
}

/** @param {Construct} construct File and line or, without them, the module. */
function whereIs({file, line, module}) {
  return placeText(data.constructs.paths[file], line) || baseName(data.constructs.paths[module]);
}

/** Reads what data/packer.hpp wrote. */
class Unpacker {
  /** @param {string} base64 */
  constructor(base64) {
    const text = atob(base64);
    this.bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) this.bytes[i] = text.charCodeAt(i);
    this.view = new DataView(this.bytes.buffer);
    this.at = 0;
  }

  whole() {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += scale * (byte & 127);
    }
    return value;
  }

  real() {
    this.at += 4;
    return this.view.getFloat32(this.at - 4, true);
  }
}

/** The exclusive costs that are not zero. A spot's lie from `starts[spot]` up to the next spot's, by group. */
const cellsOf = remembered((/** @type {number} */ metric) => {
  const packed = new Unpacker(data.cells.byMetric[metric]);
  const count = packed.whole();
  const cells = {starts: new Int32Array(SPOTS + 1), groups: new Int32Array(count), values: new Float64Array(count)};
  let spot = 0;
  for (let cell = 0; cell < count;) {
    for (let steps = packed.whole(); steps > 0; --steps) cells.starts[++spot] = cell;
    for (let left = packed.whole(), group = 0; left > 0; --left, ++cell) {
      cells.groups[cell] = group += packed.whole();
      cells.values[cell] = packed.real();
    }
  }
  cells.starts.fill(count, spot + 1);
  return cells;
});
