// Draws the graph of block 0, with one row for each step and a dashed line for each barrier.

const ROW_HEIGHT = 44;
const MAX_EDGES_PER_PIXEL = 2;
const VALUE_PITCH = 30; // The column width from which nodes show their values.

const getGutterWidth = width => (width < 500 ? 104 : 150);

function describeStep({kind, region}) {
  if (kind === 'shuffle') return kind;
  const name = region.name.includes(' ') ? (region.isShared ? 'shared' : 'global') : region.name;
  return kind === 'atomic' ? `atomic ${name}` : name;
}

// Returns at most four characters for the stored value of `node`, or "" if they do not suffice.
function abbreviateValue(node) {
  const value = Number.parseFloat(node.value);
  const texts = [`${value}`, value.toFixed(2), value.toFixed(1), value.toFixed(0)];
  return Number.isFinite(value) ? (texts.find(text => text.length <= 4) ?? '') : '';
}

function describeNode(launch, node) {
  const {kind, region, location} = node.step;
  const thread = `thread ${formatIndex(node.thread, launch.block)}`;
  const target = region && formatElement(region, node.element);
  const action = {
    shuffle: 'passes a value to a shuffle',
    store: `stores ${node.value.split(' ')[0]} to ${target}`,
    atomic: `atomically updates ${target}`,
  }[kind];
  const leaves = findLeaves(node);
  const columns = [...new Set(leaves.map(leaf => leaf.column))].sort((a, b) => a - b);
  const origin = `It comes from ${formatCount(leaves.length, 'starting value')} (${formatRanges(columns)}).`;
  return `Highlighted: ${thread} ${action} at ${formatLine(location)}. ${leaves.length > 0 ? origin : ''}`.trim();
}

function drawRowLabel(figure, y, {line}, text, className) {
  figure.addText(MARGIN + 22, y + 4, line || '', `${className} end`);
  const label = figure.addText(MARGIN + 28, y + 4, shortenText(text, (figure.gutter - 30) / 6.2), className);
  label.append(createSvgElement('title', {}, text));
}

// Draws the barriers with the indices from `begin` to before `end` as one line.
function drawBarrierLine(figure, y, block, begin, end) {
  figure.addLines([[MARGIN + figure.gutter - 8, y, figure.width - MARGIN, y]], 'barrier-line');
  const text = end - begin === 1 ? 'barrier' : `barrier ×${end - begin}`;
  drawRowLabel(figure, y, block.barriers[begin] ?? {}, text, 'note barrier-label');
}

function drawColumnLabels(figure, columns, getX, pitch) {
  const labelWidth = 6.5 * `${columns.at(-1)}`.length + 8;
  const interval = 2 ** Math.max(0, Math.ceil(Math.log2(labelWidth / pitch)));
  figure.addText(MARGIN + 22, figure.y + 14, 'line', 'note end');
  for (const [index, column] of columns.entries()) {
    if (index % interval === 0) figure.addText(getX(column), figure.y + 14, column, 'tick');
  }
}

// With `isDense`, only the selected nodes have edges.
function drawGraph(figure, points, pitch, getState, isDense) {
  const strokeWidth = Math.min(1.5, Math.max(0.4, pitch / 7));
  const pointsByState = Map.groupBy(points, ([node]) => getState(node));
  const states = ['dead', 'live', 'selected'].filter(state => pointsByState.has(state));
  for (const state of states.filter(name => !isDense || name === 'selected')) {
    const edges = pointsByState
      .get(state)
      .flatMap(([node, point]) =>
        node.sources.filter(source => points.has(source)).map(source => [...points.get(source), ...point]),
      );
    figure.addLines(edges, `edge ${state}`, {'stroke-width': strokeWidth * (state === 'selected' ? 1.4 : 1)});
  }
  for (const state of states) {
    const dots = pointsByState.get(state).map(([, point]) => [...point, ...point]);
    figure.addLines(dots, `dot ${state}`, {'stroke-width': Math.min(9, Math.max(2.4, pitch * 0.6))});
  }
  for (const [node, [x, y]] of pitch >= VALUE_PITCH ? points : []) {
    const text = abbreviateValue(node);
    if (!text) continue;
    figure.addBox(x - 14, y - 8, 28, 16, `value ${getState(node)}`);
    figure.addText(x, y + 3.5, text, 'tick');
  }
}

// Draws `tree`, which layOutTree returned, and highlights the dependencies of `selectedNode` if it is defined. A click
// calls `onSelect` with the nearest node.
function drawTreeFigure(launch, tree, selectedNode, width, onSelect) {
  const figure = new Figure(width);
  figure.gutter = getGutterWidth(width);
  const [block] = launch.blocks;
  const summary = `${formatCount(tree.rows.length, 'step')} and ${formatCount(block.barrierCount, 'barrier')}`;
  figure.addParagraph(`Block 0 of ${shortenText(launch.name, 60)}: ${summary}`, 'title');
  if (selectedNode) figure.addParagraph(describeNode(launch, selectedNode), 'text');

  const pitch = Math.min(64, (figure.innerWidth - figure.gutter - 4) / tree.columns.length);
  const columnIndices = new Map(tree.columns.map((column, index) => [column, index]));
  const getX = column => MARGIN + figure.gutter + (columnIndices.get(column) + 0.5) * pitch;
  drawColumnLabels(figure, tree.columns, getX, pitch);
  const points = new Map();
  let y = figure.y + 32;
  for (const [index, {step, nodes}] of tree.rows.entries()) {
    const previousCount = tree.rows[index - 1]?.step.barrierCount ?? step.barrierCount;
    if (step.barrierCount > previousCount) {
      drawBarrierLine(figure, y - ROW_HEIGHT / 2, block, previousCount, step.barrierCount);
    }
    drawRowLabel(figure, y, step.location, describeStep(step), 'note strong');
    for (const node of nodes) points.set(node, [getX(node.column), y]);
    y += ROW_HEIGHT;
  }
  const selectedNodes = findAncestors(selectedNode ? [selectedNode] : []);
  const getState = node => (selectedNodes.has(node) ? 'selected' : tree.liveNodes.has(node) ? 'live' : 'dead');
  const isDense = selectedNode && countEdges([...points.keys()]) > MAX_EDGES_PER_PIXEL * width;
  drawGraph(figure, points, pitch, getState, isDense);
  figure.y = y - ROW_HEIGHT + 18;

  const states = new Set([...points.keys()].map(getState));
  const legend = {selected: 'part of the highlighted value', live: 'part of a result', dead: 'part of no result'};
  figure.addLegend(
    Object.entries(legend).flatMap(([state, text]) => (states.has(state) ? [[`swatch ${state}`, text]] : [])),
  );
  if (isDense) figure.addParagraph('Only the lines of the highlighted value are drawn.', 'note');
  if (tree.isTruncated) figure.addParagraph('The later steps exceed the size limit, and are omitted.', 'note');
  const svg = figure.finish();
  svg.onclick = ({clientX, clientY}) => {
    const click = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    onSelect(findMax([...points], ([, [x, y]]) => -Math.hypot(x - click.x, y - click.y))[0]);
  };
  return svg;
}
