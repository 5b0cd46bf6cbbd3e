// The columns of tables, and the order of their rows.

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => Child} cell
 * @property {(item: Item) => number | string} [weight] To sort by.
 * @property {boolean} [rises] Whether the least weight comes first. Otherwise the greatest does.
 * @property {'cost' | 'number' | 'text' | 'bars'} [kind] Decides its width. The default is `number`.
 * @property {boolean} [isOrder] Whether it orders the rows at first. Otherwise the first of numbers does.
 */

/**
 * @template Item
 * @param {string} title
 * @param {(item: Item) => number | null | undefined} value
 * @param {(value: number) => string} text
 * @returns {Column<Item>}
 */
function numberColumn(title, value, text) {
  const cell = (/** @type {Item} */ item) => {
    const known = value(item) ?? NaN;
    return Number.isFinite(known) ? text(known) : '';
  };
  return {title, cell, weight: (item) => (Number.isFinite(value(item) ?? NaN) ? (value(item) ?? 0) : -1e300)};
}

/** @template Item */
class Order {
  /** @param {Column<Item>[]} columns @param {string} table Tells the tables of one view apart. */
  constructor(columns, table = '') {
    this.table = table;
    const sortable = columns.filter(({weight}) => weight);
    const asked = sortable.find(({title}) => table + title === state.sort.replace(/^-/, ''));
    this.column = asked ?? sortable.find(({isOrder}) => isOrder) ?? sortable.find(({kind}) => kind !== 'text');
    this.isReversed = asked !== undefined && state.sort.startsWith('-');
  }

  /** @param {Item[]} items */
  sorted(items) {
    const weight = this.column?.weight;
    if (!weight || items.length < 2) return items;
    const sign = this.isReversed === !this.column?.rises ? 1 : -1;
    const keys = items.map((item) => weight(item));
    return upTo(items.length)
      .sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
      .map((i) => items[i]);
  }

  /** @param {HTMLElement} cell Becomes the heading. @param {Column<Item>} column */
  heading(cell, column) {
    if (!column.weight) {
      cell.append(column.title);
      return cell;
    }
    const isOwn = column === this.column;
    const sort = (isOwn && !this.isReversed ? '-' : '') + this.table + column.title;
    cell.append(
      having(
        button(column.title, () => update({sort})),
        {title: `Sort by ${column.title}`},
      ),
    );
    const rises = this.isReversed !== !!column.rises;
    return having(cell, {'aria-sort': !isOwn ? 'none' : rises ? 'ascending' : 'descending'});
  }
}
