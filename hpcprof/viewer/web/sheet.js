// The frame of the views that consist of cards.

/**
 * Elements with a `data-node` or `data-construct` show the selection.
 * @param {() => Child[]} contents Made again for each search.
 * @returns {View}
 */
function sheetView(contents) {
  const sheet = scroller();
  sheet.classList.add('sheet');
  /** @type {string | null} */
  let search = null;
  const refresh = () => {
    if (search !== state.search) fill(sheet, contents());
    search = state.search;
    for (const element of sheet.querySelectorAll('[data-node], [data-construct]')) {
      const {node, construct} = /** @type {HTMLElement} */ (element).dataset;
      element.ariaSelected = String(node ? isSelected(+node) : Number(construct) === selectedConstruct());
    }
  };
  return {parts: [sheet], refresh};
}
