// Small helpers for lists and numbers.

const ROOT = 0;
const NONE = -1;

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} weight
 * @returns {T | undefined} The first of those that weigh most.
 */
function heaviest(items, weight) {
  let best;
  let most = -Infinity;
  for (const item of items) {
    const own = weight(item);
    if (own > most) [best, most] = [item, own];
  }
  return best;
}

/** @param {Iterable<number>} values 0 if there are none. */
function greatest(values) {
  return heaviest(values, (value) => value) ?? 0;
}

/** @param {Iterable<number>} values */
function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @param {number} count */
function upTo(count) {
  const numbers = [];
  for (let i = 0; i < count; ++i) numbers.push(i);
  return numbers;
}

/**
 * A function that keeps its results.
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
function remembered(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/**
 * @template Value
 * @param {() => Value} compute Called when its result is first needed.
 * @returns {() => Value}
 */
function once(compute) {
  const known = remembered(compute);
  return () => known(0);
}

/** @param {number} span @param {number} count About so many round steps are to cover the span. */
function roundStep(span, count) {
  const rough = span / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}
