// Reads the selection from its texts. A part that makes no sense selects everything, and has a `problem`.

/** @typedef {typeof WHOLE_RUN} SelectionTexts */

/**
 * Such as "0,4-7".
 * @param {string} text
 * @returns {[first: number, last: number][] | undefined}
 */
function parseRanges(text) {
  const found = text.split(',').map((word) => /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(word));
  if (found.some((match) => !match || +(match[2] ?? match[1]) < +match[1])) return undefined;
  return found.map((match) => [Number(match?.[1]), Number(match?.[2] ?? match?.[1])]);
}

/** @param {number[]} numbers */
function distinct(numbers) {
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** @param {string} name A pattern that matches only it. */
function exactPattern(name) {
  return `^${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`;
}

class RunSelection {
  /** @param {SelectionTexts} texts */
  constructor(texts) {
    /** @type {Partial<Record<keyof SelectionTexts, string>>} */
    this.problems = {};
    this.window = this.readWindow(texts);
    this.groups = new Uint8Array(GROUPS).fill(1);
    this.keepGroups('rank', texts.rank, groups.firstRanks, groups.lastRanks);
    this.keepGroups('thread', texts.thread, groups.threads, groups.threads);
    this.keepGroups('process', texts.process, groups.pids, groups.pids);
    this.region = this.readRegion(texts.region);
    this.focus = this.readPattern('focus', texts.focus);
    this.hide = this.readPattern('hide', texts.hide);

    /** The parts that hold, as prof-report's options. */
    this.options = /** @type {[keyof SelectionTexts, string][]} */ (Object.entries(texts)).filter(
      ([key, text]) => key in WHOLE_RUN && text && !this.problems[key === 'until' ? 'from' : key],
    );
    this.isWhole = this.options.length === 0;
    this.nodes = this.findNodes();
  }

  /** @param {SelectionTexts} texts @returns {TimeWindow | undefined} */
  readWindow(texts) {
    if (!texts.from && !texts.until) return undefined;
    const [from, until] = [+texts.from, texts.until ? +texts.until : Infinity].map((at) => Math.round(at * 1e6));
    const [first, last] = [ALL_TIME.from, ALL_TIME.until].map((time) => format.seconds(time / 1e6));
    if (!LANES) this.problems.from = 'The run has no trace, so no stretch of it can be selected.';
    else if (!(from >= 0 && until >= 0)) this.problems.from = 'A time is a number of seconds, such as 1.5.';
    else if (from >= until || from >= ALL_TIME.until || until <= ALL_TIME.from)
      this.problems.from = `That stretch is empty. The samples lie between ${first} and ${last}.`;
    return this.problems.from ? undefined : {from, until};
  }

  /**
   * @param {'rank' | 'thread' | 'process'} key
   * @param {string} text
   * @param {number[]} firsts The range of numbers that each group has; none if groups mix them.
   * @param {number[]} lasts
   */
  keepGroups(key, text, firsts, lasts) {
    if (!text) return;
    const ranges = parseRanges(text);
    const isIn = (/** @type {number} */ group, /** @type {number[]} */ [first, last]) =>
      this.groups[group] === 1 && firsts[group] <= last && lasts[group] >= first;
    const absent = ranges?.find((range) => !firsts.some((_, group) => isIn(group, range)));
    if (!firsts.length) {
      this.problems[key] = `This page cannot tell one ${key} from another.`;
    } else if (!ranges) {
      this.problems[key] = 'That is not a list of numbers, such as 0,4-7.';
    } else if (absent) {
      const present = key === 'rank' ? groups.ranks : distinct(firsts.filter((_, group) => this.groups[group]));
      this.problems[key] = `There is no ${key} ${distinct(absent).join(' to ')}. Choose among ${rangesText(present)}.`;
    } else {
      this.groups = this.groups.map((_, group) => +ranges.some((range) => isIn(group, range)));
    }
  }

  /** @param {string} name @returns {boolean[] | undefined} By construct. */
  readRegion(name) {
    if (!name) return undefined;
    const matches = data.constructs.list.map((each) => each.kind === 'region' && (each.fullName ?? each.name) === name);
    if (matches.includes(true)) return matches;
    this.problems.region = `The call tree has no region "${name}".`;
    return undefined;
  }

  /** @param {'focus' | 'hide'} key @param {string} text @returns {boolean[] | undefined} By construct. */
  readPattern(key, text) {
    if (!text) return undefined;
    try {
      const ignoresCase = text.startsWith('(?i)');
      const pattern = new RegExp(text.slice(ignoresCase ? 4 : 0), ignoresCase ? 'i' : '');
      const matches = data.constructs.list.map(
        ({kind, name, fullName}) => kind === 'function' && (pattern.test(name) || pattern.test(fullName ?? name)),
      );
      if (matches.includes(true)) return matches;
      this.problems[key] = `No function matches ${text}. Letter case matters, unless the pattern starts with (?i).`;
    } catch (error) {
      this.problems[key] = `${/** @type {Error} */ (error).message}.`;
    }
    return undefined;
  }

  /** For each node, 1 if its path has both the region and the focus. */
  findNodes() {
    const kept = new Uint8Array(NODES).fill(1);
    for (const matches of [this.region, this.focus]) {
      if (!matches) continue;
      const isInside = new Uint8Array(NODES);
      for (let node = ROOT; node < NODES; ++node) {
        isInside[node] = isInside[data.tree.parents[node]] | +matches[data.tree.constructs[node]];
        kept[node] &= isInside[node];
      }
    }
    return kept;
  }

  /** The numbers of the ranks that it has. Where the page groups ranks, those are more than were asked for. */
  ranks() {
    let group = 0;
    return groups.ranks.filter((rank) => {
      while (group < GROUPS && !(this.groups[group] && groups.kinds[group] !== 'h' && groups.lastRanks[group] >= rank))
        ++group;
      return groups.firstRanks[group] <= rank;
    });
  }

  /** @param {string} view The command that gives the same in a terminal. */
  command(view) {
    const quoted = (/** @type {string} */ text) =>
      /^[\w.,:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
    return ['prof-report', view, ...this.options.map(([key, text]) => `--${key} ${quoted(text)}`)].join(' ');
  }
}
