// Colours source text.

const KEYWORDS =
  'if else for while do end enddo then return switch case break continue goto const static inline ' +
  'void int long char bool float double unsigned auto struct class template typename namespace using real integer ' +
  'subroutine function module program call';
const TOKEN = /(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*(?:! |\* ).*|!\s.*)|("(?:\\.|[^"\\])*"|\b\d[\w.]*)|(^\s*#\s*\w+|\w+)/g;
const IS_KEYWORD = new Set(KEYWORDS.split(' '));

/**
 * Colours the C family and Fortran, a line at a time.
 * @param {string} text
 * @returns {Child[]}
 */
function highlighted(text) {
  const pieces = [];
  let done = 0;
  for (const {0: token, 1: comment, 2: literal, index = 0} of text.matchAll(TOKEN)) {
    const isKeyword = IS_KEYWORD.has(token.toLowerCase()) || token.includes('#');
    const kind = comment ? 'comment' : literal ? 'literal' : isKeyword ? 'keyword' : '';
    if (!kind) continue;
    pieces.push(text.slice(done, index), make('span', kind, token));
    done = index + token.length;
  }
  return [...pieces, text.slice(done)];
}
