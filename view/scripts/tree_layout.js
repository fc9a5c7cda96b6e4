// Arranges the nodes of a launch's graph in rows and columns. A row is a step, and a column is a thread or an element.

const MAX_TREE_ROWS = 64;

const isOutput = ({step}) => step.region !== undefined && !step.region.isShared;

// Returns `roots` and all nodes on which they depend.
function findAncestors(roots) {
  const ancestors = new Set(roots);
  for (const node of ancestors) for (const source of node.sources) ancestors.add(source);
  return ancestors;
}

const countEdges = nodes => computeSum(nodes, node => node.sources.length);

// Returns whether `launch` combines values of different threads a few at a time, which a matrix product does not.
const hasTree = ({nodes}) =>
  nodes.some(({sources}) => sources.some(({thread}) => thread !== sources[0].thread)) &&
  countEdges(nodes) <= 4 * nodes.length;

// Sets the `column` of each of `nodes`, which form one step. `elementRanges` describes each global region.
function assignColumns(nodes, threadCount, elementRanges) {
  const [{step, element, thread}] = nodes;
  let getColumn = node => node.thread;
  if (step.region?.isShared) {
    // The second half of a double buffer is drawn in the same columns as the first.
    const shift = element - thread;
    const isShifted = shift % threadCount === 0 && nodes.every(node => node.element - node.thread === shift);
    if (!isShifted) getColumn = node => node.element;
  } else if (step.region) {
    const {min, max} = elementRanges.get(step.region);
    if (min === max) getColumn = node => findMax(node.sources, source => -source.column)?.column ?? node.thread;
    else if (max - min < 16 * threadCount) getColumn = node => node.element - min;
  }
  for (const node of nodes) node.column = getColumn(node);
}

// Returns the rows, the ascending columns, and the live nodes, which reach global memory. Unless `showsAll`, it omits
// the nodes that depend on no input, and the columns in which an input neither starts nor is live.
function layOutTree(launch, showsAll) {
  const outputs = launch.nodes.filter(isOutput);
  const elementRanges = new Map();
  for (const [region, nodes] of Map.groupBy(outputs, node => node.step.region)) {
    const elements = nodes.map(node => node.element);
    elementRanges.set(region, {min: Math.min(...elements), max: Math.max(...elements)});
  }
  const steps = [...Map.groupBy(launch.nodes, node => node.step)].sort(
    ([a], [b]) => a.barrierCount - b.barrierCount || a.level - b.level,
  );
  for (const [, nodes] of steps) assignColumns(nodes, launch.threadCount, elementRanges);

  const liveNodes = findAncestors(launch.isGraphTruncated || outputs.length === 0 ? launch.nodes : outputs);
  const omitsConstants = !showsAll && launch.nodes.some(node => node.hasInput && node.sources.length > 0);
  const candidates = launch.nodes.filter(node => !omitsConstants || node.hasInput);
  const isEssential = node => showsAll || liveNodes.has(node) || !node.sources.some(source => source.hasInput);
  const usedColumns = new Set(candidates.filter(isEssential).map(node => node.column));
  const visibleNodes = new Set(candidates.filter(node => usedColumns.has(node.column)));
  const rows = steps
    .map(([step, nodes]) => ({step, nodes: nodes.filter(node => visibleNodes.has(node))}))
    .filter(({nodes}) => nodes.length > 0);
  return {
    rows: rows.slice(0, MAX_TREE_ROWS),
    columns: [...usedColumns].sort((a, b) => a - b),
    liveNodes,
    omittedNodeCount: launch.nodes.length - visibleNodes.size,
    isTruncated: launch.isGraphTruncated || rows.length > MAX_TREE_ROWS,
  };
}

// Returns the starting values from which `node` is computed, without padding.
function findLeaves(node) {
  const isRelevant = other => other.hasInput || !node.hasInput;
  return [...findAncestors(node.sources)].filter(other => isRelevant(other) && !other.sources.some(isRelevant));
}

// Returns the result that has the most starting values, among the last result of each row. A tie goes to the longer row.
function findDefaultNode(tree) {
  const rows = tree.rows.map(({nodes}) => nodes.filter(isOutput)).filter(nodes => nodes.length > 0);
  const results = rows.sort((a, b) => b.length - a.length).map(nodes => findMax(nodes, node => node.column));
  return findMax(results, node => findLeaves(node).length);
}
