// The one table behind every tree and long list. It makes elements only for the rows in sight.

/** @typedef {string | number} RowKey */

/**
 * @template Item
 * @typedef {object} TableModel
 * @property {string} title Of the first column.
 * @property {() => Item[]} roots
 * @property {(item: Item) => Item[]} [children]
 * @property {(item: Item) => RowKey} key
 * @property {(item: Item) => Child} label
 * @property {() => Column<Item>[]} columns
 * @property {(item: Item) => boolean} isMatch
 * @property {(item: Item) => boolean} [leadsToMatch] Whether one lies below it.
 * @property {(item: Item) => void} choose
 * @property {() => RowKey[]} chosenPath From a root down to the chosen row.
 * @property {() => RowKey[]} [openPath] Rows that open by themselves, whenever they change.
 * @property {string} [emptyText]
 */

const ROW_HEIGHT = 26;
const HEAD_HEIGHT = 32;
const INDENT = 11;
const MOST_ROWS_OPENED_BY_SEARCH = 400;

/** @template Item */
class Table {
  /** @param {TableModel<Item>} model */
  constructor(model) {
    this.model = model;
    /** @type {{item: Item, key: RowKey, depth: number, isOpen: boolean}[]} */
    this.shown = [];
    /** @type {Column<Item>[]} */
    this.columns = [];
    /** @type {Map<RowKey, boolean>} */
    this.opened = new Map();
    /** @type {Map<RowKey, boolean>} A search has its own, so that the tree is as before once it ends. */
    this.openedInSearch = new Map();
    this.cursor = NONE;
    this.seen = {search: '', chosen: '', open: '', scrollTop: 0};

    this.head = having(make('div', 'head'), {role: 'row'});
    this.body = having(make('div'), {role: 'rowgroup'});
    this.element = scroller('treegrid', model.title, this.head, this.body);
    this.element.classList.add('grid');
    this.element.onscroll = () => this.paint();
    this.empty = make('p', 'empty over');
    this.parts = [this.element, this.empty];
  }

  refresh() {
    const {seen, element} = this;
    const path = this.model.chosenPath();
    const open = this.model.openPath?.() ?? [];
    const search = isSearching() ? state.search : '';
    const [isNewSearch, isNewChoice] = [search !== seen.search, path.join() !== seen.chosen];
    if (isNewSearch) this.openedInSearch.clear();
    if (isNewSearch && !seen.search) seen.scrollTop = element.scrollTop;
    const revealed = [...(open.join() !== seen.open ? open : []), ...(isNewChoice ? path.slice(0, -1) : [])];
    for (const key of revealed) this.opened.set(key, true);
    for (const key of isNewChoice ? path.slice(0, -1) : []) this.openedInSearch.set(key, true);
    Object.assign(seen, {search, chosen: path.join(), open: open.join()});

    this.columns = this.model.columns();
    const order = new Order(this.columns);
    this.drawHead(order);
    this.arrange(order);
    this.cursor = this.shown.findIndex(({key}) => key === path.at(-1));
    if (isNewSearch) element.scrollTop = search ? 0 : seen.scrollTop;
    if (isNewChoice || (isNewSearch && !search)) this.scrollTo(this.cursor, element.clientHeight / 3);
    this.paint();
  }

  /** @param {Order<Item>} order */
  drawHead(order) {
    const widths = this.columns.map(({kind}) => `var(--${kind ?? 'number'}-column)`);
    styled(this.element, {'--columns': `minmax(var(--name-column), 1fr) ${widths.join(' ')}`});
    const heading = (classes = '') => having(make('span', classes), {role: 'columnheader'});
    fill(this.head, [
      Object.assign(heading('clip'), {textContent: this.model.title}),
      ...this.columns.map((each) =>
        order.heading(heading(each.kind === 'cost' ? 'of-cost' : each.kind ? '' : 'number'), each),
      ),
    ]);
  }

  /**
   * While there is a search, a row that leads to matches shows only the children that do.
   * @param {Order<Item>} order
   */
  arrange(order) {
    const {model} = this;
    const searching = isSearching();
    const leads = (/** @type {Item} */ item) => searching && (model.leadsToMatch?.(item) ?? false);
    /** @type {{item: Item, depth: number}[]} */
    const pending = [];
    const add = (/** @type {Item[]} */ items, /** @type {number} */ depth, /** @type {boolean} */ filters) => {
      const kept = order.sorted(filters ? items.filter((item) => model.isMatch(item) || leads(item)) : items);
      for (let i = kept.length; i-- > 0;) pending.push({item: kept[i], depth});
    };
    this.shown = [];
    add(model.roots(), 0, searching);
    for (let next; (next = pending.pop());) {
      const {item, depth} = next;
      const key = model.key(item);
      const isOpen = searching
        ? (this.openedInSearch.get(key) ?? (leads(item) && this.shown.length < MOST_ROWS_OPENED_BY_SEARCH + depth))
        : (this.opened.get(key) ?? false);
      this.shown.push({item, key, depth, isOpen});
      if (isOpen) add(model.children?.(item) ?? [], depth + 1, leads(item));
    }
    this.body.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    this.empty.hidden = this.shown.length > 0;
    this.empty.textContent = searching ? 'Nothing matches.' : (model.emptyText ?? 'Nothing has a cost.');
  }

  paint() {
    const {element} = this;
    const first = Math.max(0, Math.floor(element.scrollTop / ROW_HEIGHT) - 4);
    const rows = this.shown.slice(first, first + Math.ceil(element.clientHeight / ROW_HEIGHT) + 10);
    // Deep in a tree, everything moves left so that the names stay in sight.
    const width = this.head.firstElementChild?.clientWidth ?? 0;
    element.classList.toggle('tight', width < 480);
    const room = Math.floor((0.42 * width) / INDENT);
    const depths = rows.map(({depth}) => depth);
    const shift = Math.min(Math.min(...depths), Math.max(0, greatest(depths) - room));
    const step = INDENT * Math.min(1, room / Math.max(1, greatest(depths) - shift));
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(
      this.body,
      rows.map(({depth}, i) => this.rowElement(first + i, step * (depth - shift))),
    );
    const hasCursor = this.cursor >= first && this.cursor < first + rows.length;
    having(element, {'aria-activedescendant': hasCursor ? 'cursor' : null, 'aria-rowcount': this.shown.length + 1});
  }

  /** @param {number} at */
  hasChildren(at) {
    return (this.model.children?.(this.shown[at].item).length ?? 0) > 0;
  }

  /** @param {number} at A place in `shown`. @param {number} indent */
  rowElement(at, indent) {
    const {item, depth, isOpen} = this.shown[at];
    const twist = make('span', this.model.children ? 'twist' : '');
    const element = make(
      'div',
      'row pick',
      styled(make('span', 'label', twist, this.model.label(item)), {'padding-left': `${indent}px`}),
      this.columns.map(({kind, cell}) => make('span', kind ? 'clip' : 'number', cell(item))),
    );
    for (const cell of element.children) cell.setAttribute('role', 'gridcell');
    element.onclick = (event) => {
      if (event.target === twist || event.detail === 2) this.toggle(at);
      else this.pick(at);
    };
    return having(element, {
      role: 'row',
      id: at === this.cursor ? 'cursor' : null,
      'aria-level': depth + 1,
      'aria-rowindex': at + 2,
      'aria-selected': at === this.cursor,
      'aria-expanded': this.hasChildren(at) ? isOpen : null,
    });
  }

  /** @param {number} at */
  toggle(at) {
    const {key, isOpen} = this.shown[at];
    (isSearching() ? this.openedInSearch : this.opened).set(key, !isOpen);
    this.refresh();
  }

  /** @param {number} at */
  pick(at) {
    if (!this.shown[at]) return;
    this.scrollTo(at, 0);
    this.model.choose(this.shown[at].item);
  }

  /** @param {number} at @param {number} margin What to leave above and below it, if it is out of sight. */
  scrollTo(at, margin) {
    const top = at * ROW_HEIGHT;
    const least = top + ROW_HEIGHT + HEAD_HEIGHT - this.element.clientHeight;
    const now = this.element.scrollTop;
    if (top >= 0 && (now < least || now > top)) this.element.scrollTop = clamp(now, least + margin, top - margin);
  }

  /** @param {string} key */
  press(key) {
    const at = this.cursor;
    const row = this.shown[at];
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    const step = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity}[key];
    if (step) {
      this.element.focus();
      this.pick(clamp(at + step, 0, this.shown.length - 1));
    } else if (!row || !this.model.children || !['ArrowLeft', 'ArrowRight', 'Enter'].includes(key)) {
      return false;
    } else if (this.hasChildren(at) && (key === 'Enter' || row.isOpen === (key === 'ArrowLeft'))) {
      this.toggle(at);
    } else if (key === 'ArrowLeft') {
      this.pick(
        this.shown
          .slice(0, at)
          .map(({depth}) => depth)
          .lastIndexOf(row.depth - 1),
      );
    } else if (this.hasChildren(at)) {
      this.pick(at + 1);
    }
    return true;
  }
}
