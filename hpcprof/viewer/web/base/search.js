// The search, which ignores letter case and the spaces around it.

/** @param {string} text Without the arguments of templates. */
function withoutArguments(text) {
  for (let last; last !== text;) [last, text] = [text, text.replace(/<[^<>]*>/g, '')];
  return text;
}

/** The text itself and, if it looks like a copied signature, the function's name within it. */
const searchTerms = remembered((/** @type {string} */ search) => {
  const text = search.trim().toLowerCase();
  const name = /([\w:~]{2,})\s*\(/.exec(withoutArguments(text).replaceAll('(anonymous namespace)::', ''))?.[1];
  return name ? [text, name] : [text];
});

function isSearching() {
  return searchTerms(state.search)[0] !== '';
}

/** @param {string} text Without a search, all text matches. */
function isMatch(text) {
  const lower = text.toLowerCase();
  const [whole, name] = searchTerms(state.search);
  return lower.includes(whole) || (name !== undefined && withoutArguments(lower).includes(name));
}

/** @param {string} text @returns {Child[]} */
function marked(text) {
  for (const term of isSearching() ? searchTerms(state.search) : []) {
    const at = text.toLowerCase().indexOf(term);
    const end = at + term.length;
    if (at !== NONE) return [text.slice(0, at), make('mark', '', text.slice(at, end)), text.slice(end)];
  }
  return [text];
}
