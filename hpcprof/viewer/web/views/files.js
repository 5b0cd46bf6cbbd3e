// I/O by file.

function filesView() {
  return sheetView('Files', () => {
    const {rows, scope} = selectedAmounts(data.files.list.filter(({path}) => isMatch(path)));
    /** @typedef {typeof rows[0]} Row */
    const column = (/** @type {string} */ title, /** @type {number} */ i, /** @type {Unit} */ unit) =>
      numberColumn(title, (/** @type {Row} */ {amounts}) => amounts[i] || undefined, format[unit]);
    const meanSize = (/** @type {Row} */ {amounts: [calls, read, written]}) => (read + written) / calls || undefined;
    const columns = [
      textColumn('File', (/** @type {Row} */ {path}) => path),
      column('Calls', 0, 'count'),
      column('Read', 1, 'bytes'),
      column('Written', 2, 'bytes'),
      numberColumn('For each call', meanSize, format.bytes),
      {...column('Time', 3, 'seconds'), isOrder: true},
    ];
    // A row leads to the call that spent most time on its file.
    const choose = (/** @type {Row} */ {node}) => chooseNode(node || NONE);
    return [
      card(
        `I/O by file, summed over ranks${scope}`,
        listTable(rows, columns, {name: 'Files', choose, isChosen: ({node}) => isChosen(node)}),
      ),
    ];
  });
}
