// Replaces the contents of <main> by the text of each figure's SVG file, as Base64-encoded JSON. `update` defines
// `figures` from figures.json. A figure with `code` shows warp 0's first access to `array` in the line that contains
// that code, and any other figure shows the tree. Both belong to the first launch of the figure's `run`.

const FIGURE_WIDTH = 720;
const firstLaunches = page.launches.filter(({index}) => index === 0);

function drawFigure({code, array, kind = 'load'}, launch) {
  if (code === undefined) {
    const tree = layOutTree(launch, false);
    return drawTreeFigure(launch, tree, findDefaultNode(tree), FIGURE_WIDTH);
  }
  const [block] = launch.blocks;
  const event = block.accesses.find(
    access => access.kind === kind && access.region.name === array && getSourceText(access.location).includes(code),
  );
  return drawAccessFigure(launch, block, event, FIGURE_WIDTH);
}

const files = figures.map((figure, index) => {
  const svg = drawFigure(figure, firstLaunches[index]);
  svg.prepend(createSvgElement('style', {}, document.getElementById('figure-style').textContent));
  return [figure.name, new XMLSerializer().serializeToString(svg)];
});
const bytes = new TextEncoder().encode(JSON.stringify(Object.fromEntries(files)));
document.querySelector('main').textContent = btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
