// The views that consist of cards, and the short tables on those.

/**
 * @param {string} label
 * @param {() => Child[]} contents Made again for each change of the state.
 * @param {() => void} [finish] Draws what needs to know its size.
 * @returns {View}
 */
function sheetView(label, contents, finish) {
  const sheet = scroller('group', label);
  sheet.classList.add('sheet');
  const boxes = () => [sheet, ...sheet.querySelectorAll('.rows')];
  let isNew = true;
  const refresh = () => {
    const places = boxes().map(({scrollTop}) => scrollTop);
    fill(sheet, contents());
    boxes().forEach((box, i) => (box.scrollTop = places[i] ?? 0));
    if (isNew) sheet.querySelector('.rows [aria-current=true]')?.scrollIntoView({block: 'nearest'});
    isNew = false;
    finish?.();
  };
  return {parts: [sheet], refresh, press: (key) => moveAmongPicks(sheet, key)};
}

/**
 * The arrows go from one thing that can be chosen to the next, and choose it.
 * @param {HTMLElement} parent
 * @param {string} key
 */
function moveAmongPicks(parent, key) {
  const step = {ArrowDown: 1, ArrowUp: -1}[key];
  const picks = controlsIn(parent).filter((control) => control.matches('.pick'));
  if (!step || !picks.length) return false;
  const focused = picks.findIndex((pick) => pick.contains(document.activeElement));
  const at = focused !== NONE ? focused : picks.findIndex((pick) => pick.matches('[aria-current=true]'));
  const next = picks[clamp(at + step, 0, picks.length - 1)];
  next.focus();
  if (next.hasAttribute('aria-current')) next.click();
  return true;
}

/**
 * @template Item
 * @typedef {object} ListOptions
 * @property {string} [name] If it has one, the table has headings and scrolls by itself.
 * @property {(item: Item) => void} [choose]
 * @property {(item: Item) => boolean} [isChosen]
 */

/**
 * A short table. Its columns of text share what room is left.
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {ListOptions<Item>} options
 */
function listTable(items, columns, {name, choose, isChosen} = {}) {
  const kindClass = (kind = 'number') => (kind === 'bars' ? 'picture' : kind);
  const order = new Order(columns, `${name} `);
  const rows = (name ? order.sorted(items) : items).map((item, i) => {
    const row = make(
      'tr',
      '',
      columns.map(({kind, cell}) => make('td', kindClass(kind), cell(item))),
    );
    if (!choose) return row;
    // A long list is one stop for Tab. The arrows move within it.
    const isCurrent = isChosen?.(item);
    const tabindex = i === 0 || isCurrent ? 0 : -1;
    return having(
      pickable(row, () => choose(item)),
      {'aria-current': isCurrent ?? null, tabindex},
    );
  });
  if (!name) return make('table', '', rows);
  const headings = columns.map((column) => order.heading(make('th', kindClass(column.kind)), column));
  const table = make('table', '', make('thead', '', make('tr', '', headings)), make('tbody', '', rows));
  return having(make('div', 'rows', table), {role: 'group', 'aria-label': name, tabindex: choose ? null : 0});
}

/**
 * @template Item
 * @param {string} title
 * @param {(item: Item) => string} text
 * @param {(item: Item) => Child} [cell]
 * @returns {Column<Item>}
 */
function textColumn(title, text, cell = (item) => make('span', '', marked(text(item)))) {
  return {title, kind: 'text', cell, weight: text, rises: true};
}
