// Numbers and places as text, the way that prof-report prints them.

/** @param {number} value */
function threeDigits(value) {
  return value.toFixed(value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.1 || value === 0 ? 2 : 3);
}

/** @param {number} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= step;
  return `${threeDigits(value)} ${units[unit]}`;
}

const WHOLE_NUMBERS = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/** @type {Record<Unit, (value: number) => string>} */
const format = {
  seconds(value) {
    if (value < 1e-9) return '0 s';
    if (value >= 1000) return `${format.count(value)} s`;
    return value >= 0.00095 ? `${threeDigits(value)} s` : scaled(value * 1e9, 1000, ['ns', 'µs']);
  },
  bytes: (value) =>
    value < 1024 ? `${Math.round(value)} B` : scaled(value / 1024, 1024, ['KiB', 'MiB', 'GiB', 'TiB', 'PiB']),
  count(value) {
    if (value >= 1e7) return scaled(value / 1e6, 1000, ['M', 'G', 'T', 'P', 'E']);
    return value < 100 && !Number.isInteger(value) ? threeDigits(value) : WHOLE_NUMBERS.format(value);
  },
  ratio: threeDigits,
  share: (value) => `${(100 * value).toFixed(1)}%`,
};

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${format.count(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * For where room is scarce: "Grid::fill" for "app::mesh::Grid::fill".
 * @param {string} name
 */
function tightName(name) {
  return name.replace(/^(\w+::)+(?=\w+::)/, '');
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {string} file @param {number} line */
function placeText(file, line) {
  return baseName(file) + (file && line ? `:${line}` : '');
}

/** @param {number} value @param {(value: number) => string} text */
function signed(value, text) {
  return (value > 0 ? '+' : value < 0 ? '−' : '') + text(Math.abs(value));
}

/**
 * Such as "0-3,7", which prof-report reads too.
 * @param {number[]} numbers Sorted.
 */
function rangesText(numbers) {
  return numbers
    .map((number, i) => {
      if (numbers[i - 1] !== number - 1) return `,${number}`;
      return numbers[i + 1] === number + 1 ? '' : `-${number}`;
    })
    .join('')
    .slice(1);
}
