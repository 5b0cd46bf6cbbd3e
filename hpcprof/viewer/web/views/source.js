// Source files, with each line's cost.

/** By file, and then by line number: its place in the source's lines. */
const linesOfFile = once(() => {
  const maps = data.source.files.map(() => /** @type {Map<number, number>} */ (new Map()));
  data.source.lineFiles.forEach((file, line) => maps[file].set(data.source.lineNumbers[line], line));
  return maps;
});

/**
 * The line that calls it the most, or NONE. From within MPI or I/O, that of the outermost call.
 * @param {number} node
 */
function callSiteOf(node) {
  const {parents, activities} = data.tree;
  while (!isWork(activities[node]) && !isWork(activities[parents[node]])) node = parents[node];
  const calls = now.tree
    .spotsOf()
    [node].filter((spot) => data.spots.nodes[data.spots.parents[spot]] !== data.spots.nodes[spot]);
  const spot = heaviest(calls, (each) => costs().underSpot()[each]);
  return spot === undefined ? NONE : callingLine(spot);
}

/**
 * The chosen line, or that of the chosen construct. Failing its text, the line that calls it.
 * @returns {{file: number, line: number, remark?: string} | undefined} `file` is NONE if it has no source.
 */
function chosenPlace() {
  if (state.file !== NONE) return {file: state.file, line: state.line};
  const {node, construct} = choice();
  if (construct === NONE || node === ROOT) return undefined;
  const {file: path, line, name} = data.constructs.list[construct];
  const own = {file: NONE, line: 0, ...placeState(data.constructs.paths[path], line)};
  if (data.source.files[own.file]?.length) return own;
  const site = {file: NONE, line: 0, ...(node !== NONE && lineState(callSiteOf(now.tree.functions[node])))};
  if (site.file !== NONE && (own.file === NONE || data.source.files[site.file].length))
    return {...site, remark: `${tightName(name)} has no source here. This line calls it.`};
  return own.file !== NONE ? own : {...own, remark: `${name} has no source lines. Build it with -g to see them.`};
}

/** The lines of each file that have what is sought. A signature that no file has is sought by its name. */
const foundLines = following(
  () => [state.search],
  () => {
    const lists = (isSearching() ? searchTerms(state.search) : []).map((term) =>
      data.source.files.map(({text}) =>
        Object.keys(text)
          .map(Number)
          .filter((line) => text[line]?.toLowerCase().includes(term)),
      ),
    );
    return lists.find((list) => list.some((lines) => lines.length)) ?? data.source.files.map(() => []);
  },
);

class SourceListing {
  constructor() {
    /** @type {Map<number, HTMLElement>} */
    this.lines = new Map();
    this.file = NONE;
    this.followed = '';
    this.seen = {search: '', place: ''};
    this.isAtMatch = false; // The latest thing that the reader did was to search.
    this.list = having(make('div', 'files'), {role: 'group', 'aria-label': 'Files'});
    this.title = make('span', 'hint');
    this.next = button('Next match', () => this.findMatch());
    this.text = scroller('listbox', 'Source lines');
    this.toggle = button('Assembly', () => update({assembly: this.assembly.element.hidden ? 'yes' : 'no'}));
    this.assembly = new AssemblyListing();
    this.listing = make('div', 'listing', make('div', 'toolbar', this.title, this.next, this.toggle), this.text);
    this.parts = [make('div', 'split', make('div', 'listings', this.listing, this.assembly.element), this.list)];
    this.files = following(
      () => [costs()],
      () => this.rankFiles(),
    );
    this.drawText = following(
      () => [this.file, costs(), state.search],
      () => this.drawLines(),
    );
  }

  /** Those with text first, and then by cost. */
  rankFiles() {
    const {exclusive} = costs().byLine();
    return data.source.files
      .map((file, index) => ({
        index,
        file,
        cost: sum([...linesOfFile()[index].values()].map((line) => exclusive[line])),
      }))
      .sort((a, b) => Math.sign(b.file.length) - Math.sign(a.file.length) || b.cost - a.cost);
  }

  soughtFiles() {
    return this.files().filter(({index, file}) => isMatch(file.path) || foundLines()[index].length > 0);
  }

  drawList() {
    const entry = (/** @type {ReturnType<SourceListing['rankFiles']>[0]} */ {index, file, cost}) => {
      const name = make('span', file.length ? 'clip' : 'clip faint', marked(baseName(file.path)));
      const element = make('div', '', name, make('span', 'faint number', format.share(costs().share(cost))));
      having(element, {title: file.path, 'aria-current': index === this.file});
      return pickable(element, () => update({...NO_CHOICE, file: index, line: foundLines()[index][0] ?? 0}));
    };
    const entries = this.soughtFiles().slice(0, 300).map(entry);
    // The list is one stop for Tab. The arrows move within it.
    const stop = entries.find((each) => each.matches('[aria-current=true]')) ?? entries[0];
    fill(
      this.list,
      entries.map((each) => having(each, {tabindex: each === stop ? 0 : -1})),
    );
  }

  /** The numbers of the shown file's lines that have a cost, in order. */
  costlyLines() {
    const {inclusive} = costs().byLine();
    return [...(linesOfFile()[this.file] ?? [])].filter(([, line]) => inclusive[line] > 0).map(([number]) => number);
  }

  /** @param {number} number */
  costsOfLine(number) {
    const line = linesOfFile()[this.file]?.get(number) ?? NONE;
    const {inclusive, exclusive} = costs().byLine();
    return {inclusive: inclusive[line] ?? 0, exclusive: exclusive[line] ?? 0};
  }

  /** @param {number} number @param {number} hottest */
  lineElement(number, hottest) {
    const {text, path} = data.source.files[this.file];
    const {inclusive, exclusive} = this.costsOfLine(number);
    const figures = [
      inclusive && costs().text(inclusive),
      exclusive && costs().text(exclusive),
      exclusive && format.share(costs().share(exclusive)),
    ];
    const hasCrashed = data.overview.crashes.some(({frames: [frame]}) => frame?.file === path && frame.line === number);
    const code = foundLines()[this.file].includes(number)
      ? marked(text[number] ?? '')
      : highlighted(text[number] ?? '');
    const element = make(
      'div',
      'line',
      figures.map((figure) => make('span', 'number', figure || '')),
      make('span', 'number faint', String(number)),
      make('span', '', code, hasCrashed && make('span', 'tag alarm', 'crashed')),
    );
    if (exclusive > 0) styled(element, {'--heat': 0.05 + (0.95 * exclusive) / hottest});
    if (inclusive > 0) element.classList.add('pick');
    element.onclick = () => inclusive > 0 && this.pick(number);
    return having(element, {role: 'option', 'aria-selected': false});
  }

  drawLines() {
    const file = data.source.files[this.file];
    const hottest = greatest(this.costlyLines().map((number) => this.costsOfLine(number).exclusive)) || 1;
    const numbers = distinct([...Object.keys(file?.text ?? {}).map(Number), ...this.costlyLines()]);
    this.lines = new Map(numbers.map((number) => [number, this.lineElement(number, hottest)]));
    const titles = ['Inclusive', 'Exclusive', 'Share', 'Line', ''].map((title) => make('span', 'number', title));
    const decoration = (/** @type {HTMLElement} */ element) => having(element, {'aria-hidden': true});
    fill(this.text, [
      decoration(make('div', 'line heading', titles)),
      ...numbers.flatMap((number, i) => [
        number > (numbers[i - 1] ?? 0) + 1 && file.length > 0 && decoration(make('div', 'line gap')),
        this.lines.get(number),
      ]),
    ]);
  }

  /** @param {number} number Chooses it, with the costliest context that has it. */
  pick(number, file = this.file) {
    const line = linesOfFile()[file].get(number);
    const spots = upTo(SPOTS).filter((spot) => data.spots.lines[spot] === line);
    const spot = heaviest(spots, (each) => costs().underSpot()[each]);
    chooseNode(spot === undefined ? NONE : data.spots.nodes[spot], {file, line: number});
  }

  /** The match in the shown file or, if that has none, in the costliest file that has. */
  firstMatch() {
    const files = [this.file, ...this.soughtFiles().map(({index}) => index)];
    const file = files.find((index) => foundLines()[index]?.length) ?? files[1];
    return file === undefined ? undefined : {file, line: foundLines()[file][0] ?? 0};
  }

  /** Chooses the match in sight or, if that is chosen, the next. */
  findMatch() {
    const all = this.soughtFiles().flatMap(({index}) => foundLines()[index].map((line) => ({file: index, line})));
    const at = all.findIndex(({file, line}) => file === state.file && line === state.line);
    const next = at === NONE ? this.firstMatch() : all[(at + 1) % all.length];
    if (next) this.pick(next.line, next.file);
  }

  refresh() {
    const chosen = chosenPlace();
    const seen = {search: state.search, place: JSON.stringify(chosen)};
    const isNewPlace = seen.place !== this.seen.place && !!chosen;
    this.isAtMatch = isSearching() && !isNewPlace && (this.isAtMatch || seen.search !== this.seen.search);
    this.seen = seen;
    // Without a choice, a file that has no text is of less use than the costliest instructions.
    const [first] = this.files();
    if (this.file === NONE && first && (first.file.length || chosenListing() === NONE)) this.file = first.index;
    /** @type {ReturnType<typeof chosenPlace>} */
    const place = (this.isAtMatch && this.firstMatch()) || chosen;
    this.file = place?.file ?? this.file;
    this.drawList();
    this.drawText();
    this.describeFile(place?.remark);
    const listing = chosenListing();
    const isWanted = state.assembly ? state.assembly === 'yes' : innerWidth > 860 || this.lines.size === 0;
    having(this.toggle, {'aria-pressed': isWanted}).hidden = listing === NONE;
    this.assembly.element.hidden = listing === NONE || !isWanted;
    this.listing.classList.toggle('brief', this.lines.size === 0 && !this.assembly.element.hidden);
    this.parts[0].classList.toggle('both', this.lines.size > 0 && !this.assembly.element.hidden);
    if (!this.assembly.element.hidden) this.assembly.draw(listing, place);

    const cursor = place === chosen ? this.lines.get(place?.line ?? 0) : undefined;
    for (const element of this.lines.values()) {
      if (element === cursor || element.id)
        having(element, {'aria-selected': element === cursor, id: element === cursor ? 'cursor' : null});
    }
    having(this.text, {'aria-activedescendant': cursor ? 'cursor' : null});
    const hottest = () => heaviest(this.costlyLines(), (number) => this.costsOfLine(number).exclusive) ?? 0;
    if (place || !this.followed) this.scrollTo(place?.line || hottest());
  }

  /** @param {string | undefined} remark */
  describeFile(remark) {
    const file = data.source.files[this.file];
    const absence = file && !file.length && 'is not in the database: it was edited, not found, or not asked for.';
    const lack = remark ?? 'The page has no source text. Build the program with -g, and measure it again.';
    fill(this.title, file ? [make('code', '', file.path), ' ', absence || remark] : [lack]);
    this.next.hidden = !foundLines().some((lines) => lines.length);
    this.text.hidden = this.lines.size === 0;
  }

  /** @param {number} goal */
  scrollTo(goal) {
    const element = [...this.lines].find(([number]) => number >= goal)?.[1];
    const followed = `${this.file} ${goal} ${state.search}`;
    if (!element || this.followed === followed) return;
    this.followed = followed;
    const above = element.offsetTop - this.text.scrollTop;
    if (above < 40 || above > this.text.clientHeight - 40)
      this.text.scrollTop = element.offsetTop - this.text.clientHeight / 3;
    this.text.scrollLeft = 0;
    element.querySelector('mark')?.scrollIntoView({block: 'nearest', inline: 'nearest'});
  }

  describe() {
    const line = linesOfFile()[state.file]?.get(state.line);
    const {inclusive, exclusive} = costs().byLine();
    return (
      line !== undefined &&
      paneSection(
        `Line ${state.line}, all call paths`,
        costPair('Inclusive', inclusive[line]),
        costPair('Exclusive', exclusive[line]),
      )
    );
  }

  /** @param {string} key The arrows go from one costly line to the next. */
  press(key) {
    if (this.list.contains(document.activeElement)) return moveAmongPicks(this.list, key);
    if ((key !== 'ArrowDown' && key !== 'ArrowUp') || document.activeElement === this.assembly.text) return false;
    const at = chosenPlace()?.line ?? 0;
    const lines = this.costlyLines();
    const next = key === 'ArrowDown' ? lines.find((line) => line > at) : lines.reverse().find((line) => line < at);
    if (next) this.pick(next);
    return true;
  }
}
