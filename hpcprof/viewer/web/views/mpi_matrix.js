// Who sends how much to whom.

const MOST_LABELLED_RANKS = 8;

/** @param {Matrix} matrix @param {number[]} values @param {(value: number) => string} text */
function matrixPicture(matrix, values, text) {
  const {firsts} = matrix;
  const size = firsts.length - 1;
  const most = greatest(values);
  const group = (/** @type {number} */ bin) => ranksName(firsts[bin], firsts[bin + 1] - 1);
  const busiest = values.indexOf(most);
  const [sender, receiver] = [Math.floor(busiest / size), busiest % size].map(group);
  const summary = `The most, ${text(most)}, goes from ${sender} to ${receiver}.`;

  const canvas = having(make('canvas'), {width: size, height: size, role: 'img', 'aria-label': summary});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.fillStyle = themeColour('mpi');
  values.forEach((value, cell) => {
    context.globalAlpha = value && 0.12 + (0.48 * value) / most; // The least traffic still differs from none.
    if (value) context.fillRect(cell % size, Math.floor(cell / size), 1, 1);
  });
  addTip(canvas, ({offsetX, offsetY}) => {
    const [to, from] = [offsetX, offsetY].map((at) => clamp(Math.floor((size * at) / canvas.clientWidth), 0, size - 1));
    const cell = from * size + to;
    return [
      `From ${group(from)} to ${group(to)}`,
      `${format.bytes(matrix.bytes[cell])} in ${counted(matrix.messages[cell], 'message')}`,
    ];
  });

  const count = Math.min(size, MOST_LABELLED_RANKS);
  const ticks = () => upTo(count).map((i) => make('span', '', String(firsts[Math.floor(((i + 0.5) * size) / count)])));
  const figures =
    size <= MOST_LABELLED_RANKS / 2 &&
    styled(
      make(
        'div',
        'values',
        values.map((value) => make('span', '', value > 0 && text(value))),
      ),
      {
        'grid-template-columns': `repeat(${size}, 1fr)`,
      },
    );
  return [
    make(
      'div',
      'matrix',
      make('span'),
      make('div', 'ticks', ticks()),
      make('div', 'ticks down', ticks()),
      make('div', 'cells', canvas, figures),
      make('div', 'ramp', '0', make('i'), text(most)),
    ),
    make('p', 'small faint centred', summary),
  ];
}

/** @param {Matrix} matrix Only the rows that have a selected rank show. */
function matrixCard(matrix) {
  const {firsts} = matrix;
  const size = firsts.length - 1;
  const measure = state.matrix === 'messages' ? 'messages' : 'bytes';
  const ranks = now.selection.ranks();
  const hasRow = upTo(size).map((bin) => ranks.some((rank) => rank >= firsts[bin] && rank < firsts[bin + 1]));
  const values = matrix[measure].map((value, cell) => (hasRow[Math.floor(cell / size)] ? value : 0));
  const isOfMore = now.selection.options.some(([key]) => key !== 'rank' && key !== 'hide');
  const title = `Who sends to whom${isOfMore ? ', in all that these ranks did' : ''}`;
  if (!matrix.messages.some((count, cell) => count && hasRow[Math.floor(cell / size)]))
    return card(
      title,
      make('p', 'faint', 'No message was sent from point to point. Collective calls have no one receiver.'),
    );
  const buttons = ['Bytes', 'Messages'].map((name) =>
    having(
      button(name, () => update({matrix: name.toLowerCase()})),
      {'aria-pressed': name.toLowerCase() === measure},
    ),
  );
  return card(
    title,
    make('div', 'toolbar', make('span', 'hint', 'Rows send, and columns receive.'), buttons),
    matrixPicture(matrix, values, measure === 'bytes' ? format.bytes : format.count),
  );
}
