// The frame of every page: it joins the state to the tabs and the views, and handles the keys that work everywhere.

/**
 * @typedef {object} View A view that is on the screen.
 * @property {HTMLElement[]} parts
 * @property {() => void} [refresh] Follows the state. A change of view or metric makes the view anew instead.
 * @property {(key: string) => boolean} [press] Returns whether the key meant something.
 * @property {() => Child} [describe] For the pane: the figures of the chosen row, if they are the view's own.
 * @property {() => number} [subject] The construct of the chosen row, if rows are of all call paths.
 * @property {() => void} [findMatch] What Enter does in the search, if not the page's.
 */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {string} command
 * @property {string[]} metrics
 * @property {{key: string, title: string, open: () => View}[]} views
 * @property {Partial<Record<string, number>>} limits As for readAddress.
 * @property {[keys: string, meaning: string][]} help
 * @property {Partial<Record<string, () => void>>} commands By key.
 * @property {() => void} [prepare] Follows the state, before the view does.
 * @property {(view: View) => void} refresh Draws what lies around the view.
 * @property {() => void} findMatch
 */

const searchBox = /** @type {HTMLInputElement} */ (byId('search'));
const metricChooser = /** @type {HTMLSelectElement} */ (byId('metric'));
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function isDark() {
  return state.theme ? state.theme === 'dark' : prefersDark.matches;
}

const LONGEST_PATH = 60; // That the pane lists.

/** @param {string} name Of what the pane describes. */
function paneTitle(name, isChosen = true) {
  return make('div', 'title', make('h2', '', name), isChosen && button('×', () => update(NO_CHOICE), 'Choose nothing'));
}

/** @param {string} title @param {(Child | Child[])[]} children */
function paneSection(title, ...children) {
  return make('section', '', make('h3', '', title), ...children);
}

function focusView() {
  const controls = controlsIn(byId('view')).filter((control) => control.getClientRects().length);
  (controls.find((control) => control.matches('.scroller')) ?? controls[0] ?? byId('inspector')).focus({
    preventScroll: true,
  });
}

class Shell {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.name = '';
    /** @type {View} */
    this.view = {parts: []};
    /** @type {Page['commands']} */
    this.commands = {
      '/': () => searchBox.select(),
      '?': () => this.showHelp(),
      m: () => update({metric: (state.metric + 1) % page.metrics.length}),
      t: () => update({theme: isDark() ? 'light' : 'dark'}),
      Escape: () => update(NO_CHOICE),
      ...Object.fromEntries(page.views.slice(0, 10).map(({key}, i) => [(i + 1) % 10, () => update({view: key})])),
      ...page.commands,
    };

    document.title = `${page.title} · Plumbline`;
    having(byId('command'), {title: page.command}).textContent = page.command;
    fill(
      metricChooser,
      page.metrics.map((name) => make('option', '', name)),
    );
    metricChooser.disabled = page.metrics.length < 2;
    metricChooser.onchange = () => update({metric: metricChooser.selectedIndex});
    searchBox.oninput = () => update({search: searchBox.value}, true);
    byId('theme').onclick = () => this.commands.t?.();
    byId('help').onclick = () => this.showHelp();
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      if (!document.querySelector('dialog[open]') && this.press(event.key, event.target)) event.preventDefault();
    });
    followAddress({...page.limits, metric: page.metrics.length});
    for (const name of ['statechange', 'resize']) addEventListener(name, () => this.render());
    prefersDark.onchange = () => this.render();
    this.render();
  }

  render() {
    const {page} = this;
    const chosen = page.views.find(({key}) => key === state.view) ?? page.views[0];
    const hadFocus = document.activeElement !== document.body;
    state.view = chosen.key;
    having(document.documentElement, {'data-theme': isDark() ? 'dark' : 'light', 'data-view': chosen.key});
    if (searchBox.value !== state.search) searchBox.value = state.search;
    metricChooser.selectedIndex = state.metric;
    const tabs = page.views.map(({key, title}) =>
      having(linkTo(title, {view: key}), {'aria-current': key === chosen.key && 'page'}),
    );
    fill(byId('tabs'), tabs);
    page.prepare?.();

    const name = `${chosen.key} ${state.metric}`;
    const isNew = name !== this.name;
    if (isNew) {
      [this.name, this.view] = [name, chosen.open()];
      byId('tip').hidden = true;
      fill(byId('view'), this.view.parts);
      tabs[page.views.indexOf(chosen)].scrollIntoView({block: 'nearest', inline: 'nearest'});
    }
    page.refresh(this.view); // First, since it decides how much room is left.
    this.view.refresh?.();
    // The browser drops the focus of an element that is gone or hidden.
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const isLost = hadFocus && (focused === document.body || !focused.getClientRects().length);
    if (isLost || (isNew && hadFocus && !focused.closest('header, dialog'))) focusView();
  }

  /**
   * Returns whether the key meant something.
   * @param {string} key
   * @param {EventTarget | null} target
   */
  press(key, target) {
    if (key === 'Escape' && (state.search || target === searchBox)) {
      update({search: ''});
      focusView();
      return true;
    }
    if (target === searchBox) {
      if (key !== 'Enter' && key !== 'ArrowDown') return false;
      if (key === 'Enter' && isSearching()) this.view.findMatch ? this.view.findMatch() : this.page.findMatch();
      focusView();
      return true;
    }
    const element = target instanceof Element ? target : document.body;
    const isControl = element.matches(key === 'Enter' ? 'a, button, select' : 'select, input');
    if (isControl && key.length > 1 && key !== 'Escape') return false;
    if (element.closest('aside') && key.startsWith('Arrow')) return moveAmongPicks(byId('inspector'), key);
    if (this.view.press?.(key)) return true;
    this.commands[key]?.();
    return key in this.commands;
  }

  showHelp() {
    /** @type {Page['help']} */
    const entries = [
      ['1 2 3', 'Go to a view'],
      ['/', 'Search. Enter then goes to the costliest match'],
      ['↑ ↓ ← →', 'Move, close and open'],
      ['Enter', 'Open a row, or zoom the flame graph'],
      ...this.page.help,
      ['t', 'Light or dark'],
      ['Esc', 'Undo the search, then the zoom, then the choice'],
    ];
    const list = entries.flatMap(([keys, meaning]) => [
      make(
        'dt',
        '',
        keys.split(' ').map((key) => make('kbd', '', key)),
      ),
      make('dd', '', meaning),
    ]);
    const remark = "The page's address keeps all that you chose, so it can be passed on.";
    showDialog('Keys', make('dl', '', list), make('p', '', remark), closingRow());
  }
}
