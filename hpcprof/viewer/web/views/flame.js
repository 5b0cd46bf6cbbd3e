// The call tree as a flame graph.

/** @param {string} name From 0 to 1, and the same for a name in every run. */
function scatter(name) {
  let hash = 2166136261;
  for (let i = 0; i < name.length; ++i) hash = Math.imul(hash ^ name.charCodeAt(i), 16777619);
  return ((hash >>> 8) % 997) / 997;
}

/** @param {number} node A shade of its activity's colour, paler for a loop. */
function frameColour(node) {
  if (constructOf(node).kind === 'region') return 'hsl(140 45% 72%)';
  const {hue, saturation} = activityOf(node);
  const shade = scatter(constructOf(now.tree.functions[node]).name);
  const lightness = constructOf(node).kind === 'loop' ? 81 : 68 + 7 * shade;
  return `hsl(${hue + 26 * (shade - 0.5)} ${saturation}% ${lightness}%)`;
}

function flameView() {
  const activities = new Set([...data.tree.activities].map((letter) => ACTIVITIES[letter]));
  const whole = () => (now.selection.isWhole ? EVERYTHING : 'the selection');
  const name = (/** @type {number} */ node) =>
    node === ROOT && !now.selection.isWhole ? whole() : constructOf(node).name;
  return new FlameGraph({
    path: (node) => now.tree.path(node),
    children: (node) => costs().children(node),
    width: costOf,
    name,
    colour: frameColour,
    describe: (node) => [
      name(node),
      `${costs().text(costOf(node))}, ${format.share(costs().share(costOf(node)))} of ${whole()}`,
      whereIs(constructOf(node)),
    ],
    isMatch: (node) => found().constructs[data.tree.constructs[node]],
    isChosen,
    chosen: () => choice().node,
    hint: () =>
      isSearching()
        ? `Matches have ${format.share(costs().share(matchedCost(costs())))} of ${whole()}.`
        : 'Double-click zooms. Paler frames are loops.',
    legend: legend([...activities].map(({colour, label}) => [colour, label])),
  });
}
