// The selection, always in sight: its parts, the form that changes it, and how far its numbers can be trusted.

const FEW_SAMPLES = 100;

const barStrip = LANES > 0 ? new Strip(false) : undefined;
const drawBarStrip = following(
  () => [now, state.view, state.metric, isDark(), innerWidth, devicePixelRatio],
  () => barStrip?.draw(),
);
const chips = make('div', 'chips');

/** @param {keyof SelectionTexts} key */
function chipText(key) {
  const {window} = now.selection;
  const text = state[key];
  if (key === 'from') {
    const [from, until] = [state.from || '0', state.until && `${state.until} s`];
    return window && !until ? `from ${from} s` : `${from} to ${until}`;
  }
  if (key === 'rank' || key === 'thread') {
    const list = key === 'rank' && !now.selection.problems.rank ? rangesText(now.selection.ranks()) : text;
    return `${key}${/[,-]/.test(list) ? 's' : ''} ${list}`;
  }
  // What Focus and Hide made reads better as plain names.
  const names = text.split(/(?<=\$)\|/).map((each) => /^\^(.*)\$$/.exec(each)?.[1].replace(/\\(.)/g, '$1'));
  if (key === 'region' || names.includes(undefined)) return `${key} ${text}`;
  return `${key} ${names.map((name) => tightName(name ?? '')).join(', ')}`;
}

/** Up to FEW_SAMPLES. */
function samplesInWindow() {
  const {starts, times, spots} = points();
  const {from, until} = currentWindow();
  let count = 0;
  for (const lane of selectedLanes()) {
    const first = lowerBound(times, starts[lane], starts[lane + 1], from);
    for (let i = first; i < starts[lane + 1] && times[i] < until && count < FEW_SAMPLES; ++i)
      count += +(spots[i] > IDLE);
  }
  return count;
}

function clearSelection() {
  update(WHOLE_RUN);
}

function refreshSelectionBar() {
  const keys = /** @type {(keyof SelectionTexts)[]} */ (Object.keys(WHOLE_RUN)).filter((key) =>
    key === 'from' ? state.from || state.until : key !== 'until' && state[key],
  );
  const chip = (/** @type {keyof SelectionTexts} */ key) => {
    const element = button(
      '',
      () => update(key === 'from' ? {from: '', until: ''} : {[key]: ''}),
      `Clear ${chipText(key)}`,
    );
    element.append(make('span', 'clip', chipText(key)), '×');
    element.className = now.selection.problems[key] ? 'chip wrong' : 'chip';
    return element;
  };
  const samples = now.selection.window && metrics[state.metric].isSampled ? samplesInWindow() : FEW_SAMPLES;
  fill(chips, [
    having(button('Select…', showSelectionForm), {title: 'Select a part of the run (s)'}),
    ...keys.map(chip),
    keys.length === 0 &&
      make('span', 'hint', withCode(data.overview.selection.split(/(?<=\.) (?=[A-Z])/)[0] || 'The whole run')),
    keys.length > 1 && button('Clear all', clearSelection),
    samples < FEW_SAMPLES && make('span', 'faint', `Coarse: only ${counted(samples, 'sample')}`),
  ]);
  if (!chips.isConnected) fill(byId('selection'), [chips, barStrip?.element]);
}

function showSelectionForm() {
  const regions = data.constructs.list
    .filter(({kind}) => kind === 'region')
    .map(({name, fullName}) => fullName ?? name);
  const threads = distinct(groups.threads);
  /** @type {[keyof SelectionTexts, string, string, boolean][]} The label, an example, and whether the run has it. */
  const all = [
    ['from', 'From, in seconds', '0', LANES > 0],
    ['until', 'Until', (ALL_TIME.until / 1e6).toFixed(2), LANES > 0],
    ['rank', 'Ranks', rangesText(groups.ranks), groups.ranks.length > 1],
    ['thread', 'Threads', rangesText(threads), threads.length > 1],
    ['process', 'Process', 'its id', groups.ranks.length < 2 && distinct(groups.pids).length > 1],
    ['region', 'Region', '', regions.length > 0],
    ['focus', 'Focus on functions', 'a regular expression', true],
    ['hide', 'Hide functions', 'a regular expression', true],
  ];
  const fields = all
    .filter(([key, , , isThere]) => isThere || state[key])
    .map(([key, label, placeholder]) => {
      const options = ['', ...new Set(regions)].map((name) => new Option(name || 'any', name));
      const input =
        key === 'region' ? make('select', '', options) : having(make('input'), {placeholder, spellcheck: false});
      having(input, {name: key}).value = state[key];
      return {key, input, label: make('label', '', label, input)};
    });
  const problem = having(make('p', 'problem'), {role: 'alert'});
  const command = make('code', 'detail');
  const read = () => ({
    ...WHOLE_RUN,
    ...Object.fromEntries(fields.map(({key, input}) => [key, key === 'region' ? input.value : input.value.trim()])),
  });
  const form = make(
    'form',
    '',
    fields.map(({label}) => label),
    problem,
    command,
    closingRow(make('button', 'main', 'Select')),
  );
  const dialog = showDialog('Select a part of the run', form);
  form.oninput = () => (command.textContent = `In a terminal: ${new RunSelection(read()).command('VIEW')} DATABASE`);
  form.dispatchEvent(new Event('input'));
  form.onsubmit = (event) => {
    event.preventDefault();
    const {problems} = new RunSelection(read());
    problem.textContent = Object.values(problems).join(' ');
    for (const {key, input} of fields) having(input, {'aria-invalid': key in problems});
    if (problem.textContent) return;
    dialog.close();
    update(read());
  };
}

function showColumnsForm() {
  const boxes = metrics.map((_, metric) =>
    Object.assign(make('input'), {
      type: 'checkbox',
      checked: numbersIn(state.columns, metrics.length).includes(metric),
    }),
  );
  const labels = metrics.map(
    ({name}, metric) => metric !== state.metric && make('label', 'check', boxes[metric], name),
  );
  showDialog('More metrics, as columns', labels, closingRow()).onchange = () =>
    update({columns: boxes.flatMap(({checked}, metric) => (checked ? [metric] : [])).join('.')});
}
