// The search, which ignores letter case and the spaces around it.

/** The text itself and, if it looks like a copied signature, the function's name within it. */
const searchTerms = remembered((/** @type {string} */ search) => {
  const text = search.trim().toLowerCase();
  let bare = text;
  for (let last; last !== bare;) [last, bare] = [bare, bare.replace(/<[^<>]*>/g, '')];
  const name = /([\w:~]{2,})\s*\(/.exec(bare.replaceAll('(anonymous namespace)::', ''))?.[1];
  return name ? [text, name] : [text];
});

function isSearching() {
  return searchTerms(state.search)[0] !== '';
}

/** @param {string} text Without a search, all text matches. */
function isMatch(text) {
  const lower = text.toLowerCase();
  return searchTerms(state.search).some((term) => lower.includes(term));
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
