// Making elements. The program's names reach the page only as text nodes and attributes, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} name */
function readPart(name) {
  return JSON.parse(byId(`data-${name}`).textContent ?? '');
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Child | Child[])[]} children
 */
function make(tag, classes = '', ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, string | number>} properties Of CSS.
 */
function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, String(value));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | boolean | null>} attributes Null removes one.
 */
function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/** @param {Element} parent @returns {HTMLElement[]} */
function controlsIn(parent) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll('a, button, input, select, [tabindex]')]);
}

/**
 * Replaces the children. If one had the focus, that goes to its like among the new ones, or to its successor.
 * @param {HTMLElement} parent
 * @param {Child[]} children However many.
 */
function fill(parent, children) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const place = parent !== focused && parent.contains(focused) ? controlsIn(parent).indexOf(focused) : NONE;
  parent.textContent = '';
  for (const child of children) {
    if (child) parent.append(child);
  }
  if (place === NONE) return;
  const controls = controlsIn(parent);
  const nameOf = (/** @type {HTMLElement} */ control) => control.dataset.name ?? control.textContent;
  const like = controls.flatMap((control, i) => (nameOf(control) === nameOf(focused) ? [i] : []));
  const next = heaviest(like, (i) => -Math.abs(i - place)) ?? Math.min(place, controls.length - 1);
  controls[next]?.focus({preventScroll: true});
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element work like a button, by mouse and by keyboard.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {() => void} act
 */
function pickable(element, act) {
  element.classList.add('pick');
  element.onclick = act;
  element.onkeydown = (event) => {
    if (event.target !== element || (event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    act();
  };
  return having(element, {tabindex: 0, role: element instanceof HTMLTableRowElement ? null : 'button'});
}

/** @param {string} text @param {() => void} act @param {string} [meaning] If the text is only a sign. */
function button(text, act, meaning) {
  const element = Object.assign(make('button', '', text), {onclick: act, type: 'button'});
  return meaning ? having(element, {title: meaning, 'aria-label': meaning}) : element;
}

/** @param {string} title @param {(Child | Child[])[]} children */
function card(title, ...children) {
  return make('section', 'card', title && make('h2', '', title), ...children);
}

/**
 * The part of a view that takes the keys.
 * @param {string} role
 * @param {string} label
 * @param {(Child | Child[])[]} children
 */
function scroller(role, label, ...children) {
  return having(make('div', 'scroller', ...children), {tabindex: 0, role, 'aria-label': label});
}

/**
 * A view with nothing to show.
 * @param {string} reason
 * @returns {View}
 */
function emptyView(reason) {
  return {parts: [scroller('group', 'Nothing to show', make('p', 'empty', reason))]};
}

/** @param {string} text What it has between backticks is code. */
function withCode(text) {
  return text.split(/`([^`]*)`/).map((piece, i) => (i % 2 ? make('code', '', piece) : piece));
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(1e5 * share) / 1000}%`;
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

/** @param {number} share @param {string} [colour] */
function meter(share, colour = 'var(--accent)') {
  return make('span', 'meter', styled(make('span'), {width: percent(share), background: colour}));
}

/** @param {[value: string | false, label: string][]} figures Those without a value are left out. */
function tiles(figures) {
  return figures.map(
    ([value, label]) => value && make('div', 'tile', make('strong', '', value), make('span', 'faint', label)),
  );
}

/** @param {string} label @param {Child} value */
function pair(label, value) {
  return make('div', 'pair', make('span', 'faint', label), value);
}

/**
 * For a canvas, which knows no variables.
 * @param {string} name
 */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Clears a canvas, and gives it as many pixels as the screen has for it.
 * @param {HTMLCanvasElement} canvas
 */
function freshContext(canvas) {
  canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.max(1, canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = 'middle';
  return context;
}

/**
 * Shows lines of text beside the pointer while it is over something that `describe` knows.
 * @param {HTMLElement} element
 * @param {(event: MouseEvent) => string[] | undefined} describe
 */
function addTip(element, describe) {
  const tip = byId('tip');
  element.addEventListener('mouseleave', () => {
    tip.hidden = true;
  });
  element.addEventListener('mousemove', (event) => {
    const lines = event.buttons ? undefined : describe(event);
    tip.hidden = !lines;
    if (!lines) return;
    fill(
      tip,
      lines.map((line) => make('div', '', line)),
    );
    tip.style.left = '0';
    const below = event.clientY + 18;
    styled(tip, {
      left: `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8))}px`,
      top: `${below + tip.offsetHeight < innerHeight ? below : event.clientY - tip.offsetHeight - 10}px`,
    });
  });
}

/**
 * Shows a dialog, and forgets it when it is closed.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
function showDialog(title, ...children) {
  const dialog = having(make('dialog', '', make('h2', '', title), ...children), {'aria-label': title});
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {Child[]} others Buttons before the one that closes the dialog. */
function closingRow(...others) {
  const close = button('Close', () => close.closest('dialog')?.close());
  return make('div', 'actions', others, close);
}
