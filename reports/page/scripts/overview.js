// The sections that summarize all problems: the GPU's speedup over the CPU, and prim's speedup over CUB.

// The style class of a cell, by the slowest transfer mode in which the GPU is faster.
const WINNING_MODES = [
  {key: 'with_transfers', className: 'faster-with-transfers', condition: 'even with pageable transfers'},
  {key: 'with_pinned_transfers', className: 'faster-with-pinned-transfers', condition: 'with pinned transfers'},
  {key: 'without_transfers', className: 'faster-than-baseline', condition: 'if the data are already on it'},
];

const listPanels = () =>
  Object.entries(reportData.problems).flatMap(([problemName, {panels}]) => panels.map(panel => ({problemName, panel})));

// Returns a link to `panel`. Its subtitle gives the element type and the input if the problem has several panels,
// followed by `extraSubtitle`.
function renderPanelLink(problemName, panel, extraSubtitle) {
  const typeAndInput = reportData.problems[problemName].panels.length > 1 && formatTypeAndInput(panel.rows[0]);
  const link = createLink(getPanelId(problemName, panel), problemName);
  return addSubtitle(link, joinNonEmpty([typeAndInput, extraSubtitle], '; '));
}

// Returns the label and `renderTables(machineSeries)` for each machine that occurs in the `panel` of one of `seriesList`.
function renderTablesByMachine(seriesList, renderTables) {
  return [...Map.groupBy(seriesList, series => series.panel.machine_index)]
    .sort(([firstIndex], [secondIndex]) => firstIndex - secondIndex)
    .map(([machineIndex, machineSeries]) => [
      createCaption(renderMachineLabel(reportData.machines[machineIndex])),
      renderTables(machineSeries),
    ]);
}

// Renders the speedup `point` of `panel` over `baseline`. If `fullBarSpeedup` is set, the cell is a bar on a logarithmic
// scale that reaches its full width at that speedup.
function renderGpuSpeedupCell(point, panel, baseline, fullBarSpeedup) {
  const findPoint = modeKey => getSpeedupPoints(panel, baseline.key, modeKey).find(({size}) => size === point.size);
  const winningMode = WINNING_MODES.find(({key}) => findPoint(key)?.speedup > 1);
  const title = TRANSFER_MODES.filter(({key}) => findPoint(key))
    .map(({key, label}) => `With ${label}, ${describeGpuSpeedup(findPoint(key), panel)}`)
    .join('\n');
  const formatSpeedup = ({speedup}) => `${panel.lower_bound_gpu ? '≤' : ''}${formatTwoDigits(speedup)}`;
  const className = `cell ${winningMode?.className ?? 'not-faster'}${panel.lower_bound_gpu ? ' bound' : ''}`;
  const cell = createElement('div', {className, title}, formatSpeedup(point));
  if (!fullBarSpeedup) return cell;
  cell.classList.add('speedup-bar');
  cell.style.width = `${Math.max(0, (100 * Math.log(point.speedup)) / Math.log(fullBarSpeedup))}%`;
  const transferPoint = findPoint('with_transfers');
  if (transferPoint) cell.prepend(createElement('span', {}, `${formatSpeedup(transferPoint)}× with transfers`));
  return cell;
}

// Returns the legend for `panels`, which are all measured or all bounds. It names the CPU variants of `baseline`.
function renderGpuSpeedupLegend(panels, baseline) {
  const gpuName = panels[0].lower_bound_gpu;
  const variants = removeDuplicates(
    panels.flatMap(panel => getSpeedupPoints(panel, baseline.key)).map(point => point.baseline_variant),
  );
  const baselineName = variants.length === 1 ? variants[0] : 'that variant';
  const modes = WINNING_MODES.filter(({key}) =>
    panels.some(panel => getSpeedupPoints(panel, baseline.key, key).length > 0),
  );
  const createEntry = (className, text) =>
    createElement('span', {className: `cell ${className}${gpuName ? ' bound' : ''}`}, text);
  return [
    gpuName && renderLowerBoundCaption(gpuName),
    variants.length > 1 &&
      createCaption(
        `The best CPU variant is one of ${variants.join(', ')}. Each row names the one at its maximum size.`,
      ),
    createElement(
      'p',
      {className: 'speedup-legend'},
      createEntry('not-faster', 'The CPU wins'),
      modes
        .toReversed()
        .map(({className, condition}) =>
          createEntry(className, `The GPU ${gpuName ? 'could beat' : 'beats'} ${baselineName} ${condition}`),
        ),
    ),
  ];
}

const listGpuSpeedupSeries = baseline =>
  listPanels()
    .map(({problemName, panel}) => {
      const points = getSpeedupPoints(panel, baseline.key);
      const renderLabel = () => renderPanelLink(problemName, panel, `over ${points.at(-1).baseline_variant}`);
      return {panel, points, renderLabel};
    })
    .filter(series => series.points.length > 0);

function renderGpuSpeedupTables(baseline) {
  return renderTablesByMachine(listGpuSpeedupSeries(baseline), seriesList => {
    const isSingleSize = seriesList.every(series => series.points.length === 1);
    const maxSpeedup = Math.max(2, ...seriesList.map(series => series.points[0].speedup));
    const renderCell = (point, {panel}, columnCount) =>
      renderGpuSpeedupCell(point, panel, baseline, isSingleSize && columnCount === 1 && maxSpeedup);
    return [
      renderGpuSpeedupLegend(
        seriesList.map(series => series.panel),
        baseline,
      ),
      renderSpeedupTables(seriesList, renderCell),
      isSingleSize && createElement('small', {}, 'Bars use a logarithmic scale. For more sizes: primlab run --sweep'),
    ];
  });
}

// Returns null if the runs contain none of primlab's problems.
function renderOverviewSection() {
  if (Object.keys(reportData.problems).length === 0) return null;
  const title = 'When does the GPU win?';
  const baselines = [BEST_CPU, NAIVE_CPU].filter(baseline => listGpuSpeedupSeries(baseline).length > 0);
  if (baselines.length === 0) {
    const explanation = 'Not available: no case was timed with both a CPU variant and a GPU variant on one machine.';
    return createSection('overview', title, createCaption(explanation));
  }
  const {dropdown, view} = createSelectableView(
    'CPU baseline',
    baselines.map(baseline => baseline.name),
    0,
    index => renderGpuSpeedupTables(baselines[index]),
  );
  return createSection(
    'overview',
    title,
    createElement('p', {}, 'The speedup of the fastest GPU variant, with its data on the GPU, over ', dropdown),
    view,
  );
}

// Returns null if no case was timed with both prim and CUB.
function renderPrimSpeedupSection() {
  const seriesList = listPanels().flatMap(({problemName, panel}) =>
    panel.prim_speedups.map(points => ({
      panel,
      points,
      renderLabel: () => renderPanelLink(problemName, panel, formatVariantPair(points[0])),
    })),
  );
  if (seriesList.length === 0) return null;
  return createSection(
    'prim-speedups',
    'prim against CUB',
    createElement('p', {}, "Each cell is CUB's time divided by prim's time. Above 1, prim is faster."),
    renderTablesByMachine(seriesList, machineSeries => renderSpeedupTables(machineSeries, renderPrimSpeedupCell)),
  );
}
