// The processes, each with its command.

/** @param {Process} process Its groups; in a large run, the one that has its rank. */
function groupsOfProcess({groups: own, rank}) {
  if (own.length) return own;
  return upTo(GROUPS).filter(
    (group) =>
      groups.kinds[group] !== 'h' && groups.firstRanks[group] <= (rank ?? 0) && groups.lastRanks[group] >= (rank ?? 0),
  );
}

const processGroups = once(() => data.processes.list.map(groupsOfProcess));

function processesView() {
  const MOST_ROWS = 100;
  const end = greatest(data.processes.list.map((process) => process.end ?? 0)) || 1;
  return sheetView('Processes', () => {
    const byGroup = costs().byGroup([ROOT]);
    const all = data.processes.list.flatMap((process, i) => {
      const own = processGroups()[i].filter((group) => now.selection.groups[group]);
      const isSought = [process.command, process.host, String(process.pid)].some(isMatch);
      return own.length && isSought ? [{...process, cost: sum(own.map((group) => byGroup[group]))}] : [];
    });
    /** @typedef {typeof all[0]} Row */
    const life = (/** @type {Row} */ {start, end: own}) =>
      start !== null &&
      own !== null &&
      make(
        'span',
        'meter life',
        styled(make('span'), {'margin-left': percent(start / end), width: percent((own - start) / end)}),
      );
    const selecting = (/** @type {Row} */ {pid, rank}) =>
      rank !== null && groups.ranks.length > 1
        ? {rank: String(rank)}
        : groups.pids.length
          ? {process: String(pid)}
          : {};
    const has = (/** @type {keyof Row} */ key) => all.some((row) => row[key] !== null);
    /** @type {(false | Column<Row>)[]} */
    const columns = [
      textColumn('Command', ({command}) => command),
      has('rank') && {...numberColumn('Rank', ({rank}) => rank, String), rises: true},
      has('pid') && numberColumn('Process', ({pid}) => pid, String),
      new Set(all.map(({host}) => host)).size > 1 && textColumn('Host', ({host}) => host),
      numberColumn('Threads', ({threads}) => threads, format.count),
      has('peakMemory') && numberColumn('Peak memory', ({peakMemory}) => peakMemory, format.bytes),
      has('end') && numberColumn('Lifetime', (row) => (row.end ?? 0) - (row.start ?? 0), format.seconds),
      has('end') && {title: 'When', kind: 'bars', cell: life},
      groups.names.length > 0 && {...costColumn(metrics[state.metric].name, ({cost}) => cost), isOrder: true},
    ];
    const shown = columns.flatMap((column) => (column ? [column] : []));
    const rows = new Order(shown, 'Processes ').sorted(all).slice(0, MOST_ROWS);
    return [
      card(
        rows.length < all.length ? `The first ${rows.length} of ${format.count(all.length)} processes` : 'Processes',
        make('p', 'small faint', 'A row selects its process for every view.'),
        listTable(rows, shown, {name: 'Processes', choose: (row) => update(selecting(row))}),
      ),
    ];
  });
}
