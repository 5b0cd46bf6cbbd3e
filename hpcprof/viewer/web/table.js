// The one table behind every tree and list. It makes elements only for the rows in sight.

/**
 * @typedef {object} Row
 * @property {number} id A node, a construct or a place in a list, as the view has it.
 * @property {Row | null} parent
 * @property {Row[]} children
 * @property {number} depth
 * @property {boolean} isOpen
 */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {number} width In pixels.
 * @property {(id: number) => Child} cell
 * @property {(id: number) => number} [weight] To sort by.
 * @property {boolean} [isNumber]
 */

/**
 * @typedef {object} TableModel
 * @property {string} title Of the first column.
 * @property {Row[]} rows All of them, each after its parent.
 * @property {(id: number) => Child} label
 * @property {Column[]} columns At first, rows are sorted by the first of these that has a weight.
 * @property {() => (row: Row) => boolean} matcher For the current search.
 * @property {(row: Row) => Choice} [choose] What a row selects.
 * @property {() => Row | undefined} [find] The row for what another view selected.
 */

const ROW_HEIGHT = 26;
const HEAD_HEIGHT = 32;
const DEEPEST_INDENT = 28;

/** @param {number} id @param {Row | null} parent */
function makeRow(id, parent = null) {
  /** @type {Row} */
  const row = {id, parent, children: [], depth: parent ? parent.depth + 1 : 0, isOpen: false};
  parent?.children.push(row);
  return row;
}

/**
 * Rows whose ids count from 0.
 * @param {number[]} depths In preorder.
 */
function rowsFromDepths(depths) {
  /** @type {Row[]} */
  const latest = [];
  return depths.map((depth, id) => (latest[depth] = makeRow(id, latest[depth - 1])));
}

/** @param {Row | undefined} row */
function reveal(row) {
  for (let above = row?.parent; above; above = above.parent) above.isOpen = true;
}

class Table {
  /** @param {TableModel} model */
  constructor(model) {
    this.model = model;
    this.order = model.columns.find((column) => column.weight);
    /** @type {Row[]} */
    this.shown = [];
    /** @type {Set<Row> | null} The matches and their ancestors, while there is a search. */
    this.sought = null;
    /** @type {Row | undefined} */
    this.cursor = undefined;
    this.seen = {search: '', node: NONE, construct: NONE};

    this.head = having(make('div', 'head'), {role: 'row'});
    this.body = make('div');
    this.element = having(scroller(this.head, this.body), {role: 'treegrid', 'aria-label': model.title});
    this.element.classList.add('grid');
    styled(this.element, {
      '--columns': `minmax(300px, 1fr) ${model.columns.map((c) => `${c.width}px`).join(' ')}`,
    });
    this.element.onscroll = () => this.paint();
    this.parts = [this.element];
  }

  refresh() {
    const isNewSearch = state.search !== this.seen.search;
    const isNewSelection = state.node !== this.seen.node || state.construct !== this.seen.construct;
    this.seen = {search: state.search, node: state.node, construct: state.construct};
    if (isNewSearch) this.search();
    if (isNewSelection) reveal((this.cursor = this.model.find?.()));
    this.arrange();
    if (isNewSearch) this.element.scrollTop = 0;
    if (isNewSelection) this.scrollToCursor(this.element.clientHeight / 3);
    this.paint();
  }

  search() {
    this.sought = state.search ? new Set(this.model.rows.filter(this.model.matcher())) : null;
    for (const {parent} of this.sought ?? []) {
      if (!parent) continue;
      parent.isOpen = true;
      this.sought?.add(parent); // The loop comes to it too.
    }
  }

  /**
   * While there is a search, a row that leads to matches shows only the children that do.
   * @param {Row[]} rows
   */
  siblings(rows) {
    const sought = rows.filter((row) => this.sought?.has(row));
    const kept = sought.length || (this.sought && !rows[0]?.parent) ? sought : [...rows];
    const weight = this.order?.weight;
    return weight ? kept.sort((a, b) => weight(b.id) - weight(a.id)) : kept;
  }

  arrange() {
    this.shown = [];
    const pending = this.siblings(this.model.rows.filter((row) => !row.parent)).reverse();
    for (let row; (row = pending.pop());) {
      this.shown.push(row);
      if (row.isOpen)
        this.siblings(row.children)
          .reverse()
          .forEach((child) => pending.push(child));
    }
    this.body.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    fill(this.head, [
      make('span', '', this.model.title),
      ...this.model.columns.map((column) => this.heading(column)),
    ]);
  }

  /** @param {Column} column */
  heading(column) {
    const heading = having(make('span', column.isNumber ? 'number' : '', column.title), {
      role: 'columnheader',
    });
    if (!column.weight) return heading;
    return pickable(having(heading, {'aria-sort': column === this.order ? 'descending' : 'none'}), () => {
      this.order = column;
      this.refresh();
    });
  }

  paint() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - 4);
    const rows = this.shown.slice(first, first + Math.ceil(screen.height / ROW_HEIGHT) + 8);
    // Deep in a tree, everything moves left so that the names stay in sight.
    const shift = Math.max(DEEPEST_INDENT, ...rows.map((row) => row.depth)) - DEEPEST_INDENT;
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(
      this.body,
      rows.map((row) => this.rowElement(row, Math.max(0, row.depth - shift))),
    );
    if (!this.shown.length)
      this.body.append(make('p', 'empty', state.search ? 'Nothing matches.' : 'Nothing has a cost.'));
  }

  /** @param {Row} row @param {number} indent */
  rowElement(row, indent) {
    const twist = make('span', 'twist');
    const element = make(
      'div',
      'row pick',
      styled(make('span', 'label', twist, this.model.label(row.id)), {'padding-left': `${11 * indent}px`}),
      this.model.columns.map((column) =>
        make('span', column.isNumber ? 'number' : 'clip', column.cell(row.id)),
      ),
    );
    for (const cell of element.children) cell.setAttribute('role', 'gridcell');
    element.onclick = (event) => {
      if (event.target === twist || event.detail === 2) row.isOpen = !row.isOpen;
      if (event.target === twist) this.refresh();
      else this.pick(row);
    };
    if (row.children.length) having(element, {'aria-expanded': row.isOpen});
    return having(element, {role: 'row', 'aria-level': row.depth + 1, 'aria-selected': row === this.cursor});
  }

  /** @param {Row | null | undefined} row */
  pick(row) {
    if (!row) return;
    this.cursor = row;
    this.scrollToCursor(0);
    const choice = this.model.choose?.(row);
    if (!choice) return this.refresh();
    Object.assign(this.seen, choice);
    select(choice.node, choice);
  }

  /** @param {number} margin What to leave above and below it, if it is out of sight. */
  scrollToCursor(margin) {
    const top = (this.cursor ? this.shown.indexOf(this.cursor) : NONE) * ROW_HEIGHT;
    const least = top + ROW_HEIGHT + HEAD_HEIGHT - this.element.clientHeight;
    const now = this.element.scrollTop;
    if (top >= 0 && (now < least || now > top))
      this.element.scrollTop = clamp(now, least + margin, top - margin);
  }

  /** @param {string} key */
  press(key) {
    const row = this.cursor;
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    const step = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity}[
      key
    ];
    const at = row ? this.shown.indexOf(row) : NONE;
    if (step) {
      this.pick(this.shown[clamp(at + step, 0, this.shown.length - 1)]);
    } else if (!row || (key !== 'ArrowLeft' && key !== 'ArrowRight')) {
      return false;
    } else if (row.children.length && row.isOpen === (key === 'ArrowLeft')) {
      row.isOpen = !row.isOpen;
      this.refresh();
    } else {
      this.pick(key === 'ArrowLeft' ? row.parent : row.children.length ? this.shown[at + 1] : null);
    }
    return true;
  }
}

/** @param {string} title @param {number[]} values @returns {Column} */
function costColumn(title, values) {
  return {title, width: 190, cell: (id) => costCell(values[id]), weight: (id) => values[id]};
}

/**
 * @param {string} title
 * @param {(id: number) => number | undefined} value
 * @param {(value: number) => string} text
 * @returns {Column}
 */
function numberColumn(title, value, text = costText) {
  const cell = (/** @type {number} */ id) => {
    const known = value(id);
    return known === undefined ? '' : text(known);
  };
  return {title, width: 74, cell, weight: (id) => value(id) ?? NONE, isNumber: true};
}

/**
 * Such as instructions per cycle.
 * @param {number[][]} byMetric
 */
function ratioColumns(byMetric) {
  return data.overview.ratios.map(({label, unit, above, below}) =>
    numberColumn(
      label,
      (id) => (byMetric[below][id] ? byMetric[above][id] / byMetric[below][id] : undefined),
      format[unit],
    ),
  );
}
