// Source files, with each line's cost.

const KEYWORDS =
  'if else for while do end enddo then return switch case break continue goto const static inline ' +
  'void int long char bool float double unsigned auto struct class template typename namespace using real integer ' +
  'subroutine function module program call';
const TOKEN =
  /(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*(?:! |\* ).*|!\s.*)|("(?:\\.|[^"\\])*"|\b\d[\w.]*)|(^\s*#\s*\w+|\w+)/g;
const IS_KEYWORD = new Set(KEYWORDS.split(' '));

/**
 * Colours the C family and Fortran, a line at a time.
 * @param {string} text
 * @returns {Child[]}
 */
function highlighted(text) {
  if (state.search && isMatch(text)) return marked(text);
  const pieces = [];
  let done = 0;
  for (const {0: token, 1: comment, 2: literal, index = 0} of text.matchAll(TOKEN)) {
    const isKeyword = IS_KEYWORD.has(token.toLowerCase()) || token.includes('#');
    const kind = comment ? 'comment' : literal ? 'literal' : isKeyword ? 'keyword' : '';
    if (!kind) continue;
    pieces.push(text.slice(done, index), make('span', kind, token));
    done = index + token.length;
  }
  return [...pieces, text.slice(done)];
}

/**
 * Those with a cost in the chosen metric.
 * @param {SourceFile} file
 */
function costlyLines(file) {
  return file.lines
    .map(([line, node, all]) => ({
      line,
      node,
      inclusive: all[2 * state.metric],
      exclusive: all[2 * state.metric + 1],
    }))
    .filter(({inclusive}) => inclusive > 0);
}

/** The line of the selected construct, or else of its nearest caller that has one. */
function selectedPlace() {
  if (state.file !== NONE) return {file: state.file, line: state.line};
  const constructs = [
    selectedConstruct(),
    ...pathTo(state.node)
      .reverse()
      .map((node) => data.tree.constructs[node]),
  ];
  for (const construct of constructs.filter((each) => each !== NONE)) {
    const {file: path, line} = data.constructs.list[construct];
    const file = data.source.files.findIndex((each) => each.path === data.constructs.paths[path]);
    if (file !== NONE) return {file, line};
  }
  return undefined;
}

class SourceListing {
  constructor() {
    /** @type {Map<number, HTMLElement>} */
    this.lines = new Map();
    this.drawn = '';
    this.followed = '';
    this.files = data.source.files
      .map((file, index) => ({index, file, cost: sum(costlyLines(file).map(({exclusive}) => exclusive))}))
      .sort((a, b) => Math.sign(b.file.length) - Math.sign(a.file.length) || b.cost - a.cost);
    this.file = this.files[0].index;
    this.list = make('div', 'files');
    this.title = make('code', 'clip');
    this.text = scroller();
    this.parts = [
      make('div', 'split', this.list, make('div', 'listing', make('div', 'toolbar', this.title), this.text)),
    ];
  }

  drawList() {
    const sought = this.files.filter(
      ({file}) =>
        isMatch(baseName(file.path)) || Object.values(file.text).some((line) => isMatch(line ?? '')),
    );
    fill(
      this.list,
      sought.map(({index, file, cost}) =>
        pickable(
          having(
            make(
              'div',
              '',
              make('span', file.length ? 'clip' : 'clip faint', marked(baseName(file.path))),
              make('span', 'faint number', format.share(shareOf(cost))),
            ),
            {title: file.path, 'aria-selected': index === this.file},
          ),
          () => update({file: index, line: 0}),
        ),
      ),
    );
  }

  drawText() {
    const file = data.source.files[this.file];
    const costly = new Map(costlyLines(file).map((each) => [each.line, each]));
    const hottest = heaviest([...costly.values()], ({exclusive}) => exclusive)?.exclusive || 1;
    const numbers = [...new Set([...Object.keys(file.text).map(Number), ...costly.keys()])].sort(
      (a, b) => a - b,
    );
    this.lines = new Map(
      numbers.map((line) => {
        const {node = NONE, inclusive = 0, exclusive = 0} = costly.get(line) ?? {};
        const figures = [
          inclusive && costText(inclusive),
          exclusive && costText(exclusive),
          exclusive && format.share(shareOf(exclusive)),
        ];
        const element = make(
          'div',
          'line',
          figures.map((text) => make('span', 'number', text || '')),
          make('span', 'number faint', String(line)),
          make('span', '', highlighted(file.text[line] ?? '')),
        );
        if (exclusive > 0) styled(element, {'--heat': 0.04 + (0.36 * exclusive) / hottest});
        if (node !== NONE) pickable(element, () => this.pick(line)).tabIndex = -1;
        return [line, element];
      }),
    );
    const heading = make(
      'div',
      'line heading',
      ['Inclusive', 'Exclusive', 'Share', 'Line', ''].map((title) => make('span', 'number', title)),
    );
    fill(this.text, [
      heading,
      ...numbers.flatMap((line, i) => [
        line > (numbers[i - 1] ?? 0) + 1 && file.length > 0 && make('div', 'line gap'),
        this.lines.get(line),
      ]),
    ]);
    fill(this.title, [
      file.path,
      !file.length &&
        make('span', 'faint', '  is not in the database: it was edited, not found, or not asked for.'),
    ]);
  }

  /** @param {number} line */
  pick(line) {
    const node = costlyLines(data.source.files[this.file]).find((each) => each.line === line)?.node;
    select(node || NONE, {file: this.file, line});
  }

  refresh() {
    const place = selectedPlace();
    this.file = place?.file ?? this.file;
    const drawn = `${this.file} ${state.search}`;
    if (drawn !== this.drawn) {
      this.drawList();
      this.drawText();
    }
    this.drawn = drawn;
    for (const [line, element] of this.lines) element.ariaSelected = line === place?.line ? 'true' : null;

    const hottest = heaviest(costlyLines(data.source.files[this.file]), ({exclusive}) => exclusive);
    const goal = place?.line || hottest?.line || 0;
    const element = [...this.lines].find(([line]) => line >= goal)?.[1];
    if (!element || this.followed === `${drawn} ${goal}`) return;
    this.followed = `${drawn} ${goal}`;
    const above = element.offsetTop - this.text.scrollTop;
    if (above < 40 || above > this.text.clientHeight - 40)
      this.text.scrollTop = element.offsetTop - this.text.clientHeight / 3;
  }

  /**
   * The arrows go from one costly line to the next.
   * @param {string} key
   */
  press(key) {
    if (key !== 'ArrowDown' && key !== 'ArrowUp') return false;
    const now = selectedPlace()?.line ?? 0;
    const lines = costlyLines(data.source.files[this.file]).map(({line}) => line);
    const next =
      key === 'ArrowDown' ? lines.find((line) => line > now) : lines.reverse().find((line) => line < now);
    if (next) this.pick(next);
    return true;
  }
}

function sourceView() {
  return data.source.files.length
    ? new SourceListing()
    : emptyView('No sample has a source line. Build the program with -g, and measure it again.');
}
