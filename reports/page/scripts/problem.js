// The section of one problem. Each of its panels displays the times of one element type and input on one machine.

const formatVariantPair = point => `${point.variant} over ${point.baseline_variant}`;

// Returns the panel that is displayed expanded: preferably one with measured CPU and GPU times, otherwise one with GPU
// times.
const selectPrimaryPanel = panels =>
  panels.find(panel => hasGpuSpeedups(panel) && !panel.lower_bound_gpu) ??
  panels.find(panel => panel.rows.some(row => row.runs_on === 'gpu')) ??
  panels[0];

// Returns the id of the element that displays `panel`. For the primary panel, this is the problem's section.
function getPanelId(problemName, panel) {
  if (panel === selectPrimaryPanel(reportData.problems[problemName].panels)) return problemName;
  return [problemName, panel.rows[0].dtype, panel.rows[0].input, panel.machine_index].join('/');
}

// Returns a table of `rows`, which all have the same size, sorted from the slowest variant to the fastest.
function renderRankingTable(rows) {
  const sortedRows = rows.toSorted((a, b) => b.time - a.time);
  const minTime = sortedRows.at(-1).time;
  const hasCeiling = rows.some(row => row.ceiling_fraction);
  const renderRow = row => {
    const description = row.warning ?? reportData.descriptions[`${row.lab}/${row.problem}/${row.variant}`];
    const bar = createElement('div', {
      className: row.runs_on === 'cpu' ? 'bar cpu' : 'bar',
      style: `width: ${(100 * minTime) / row.time}%`,
      title: formatPercent(minTime / row.time),
    });
    return [
      addSubtitle(createElement('b', {}, row.variant), description),
      bar,
      createElement('span', {title: getRunName(row)}, formatTime(row.time)),
      row.ceiling_fraction &&
        addSubtitle(
          formatPercent(row.ceiling_fraction),
          joinNonEmpty([row.runs_on === 'cpu' && 'CPU', row.is_compute_bound && 'FP32'], ' '),
        ),
    ];
  };
  const headings = ['variant', 'fraction of the best speed', 'time', hasCeiling && 'of the ceiling'];
  return createTable('ranking', headings, sortedRows.map(renderRow));
}

// Returns the ranking of `rows` with a size selector. The initial size is the largest that has at least 75% as many
// variants as the size with the most variants. `caption` is optional.
function renderRanking(rows, caption) {
  const sizes = listSizes(rows);
  const rowsBySize = Map.groupBy(rows, row => row.size);
  const maxVariantCount = Math.max(...sizes.map(size => rowsBySize.get(size).length));
  const initialIndex = sizes.findLastIndex(size => rowsBySize.get(size).length >= 0.75 * maxVariantCount);
  const {dropdown, view} = createSelectableView('Size', sizes.map(formatSize), initialIndex, index =>
    renderRankingTable(rowsBySize.get(sizes[index])),
  );
  const sizeLabel = sizes.length > 1 ? dropdown : formatSize(sizes[0]);
  return createElement('div', {}, createElement('h3', {}, 'Variants at ', sizeLabel, ' elements'), caption, view);
}

function renderCountsTable(rows) {
  const formatRatio = (dividend, divisor) => (divisor ? formatThreeDigits(dividend / divisor) : '–');
  const hasSeveralSizes = listSizes(rows).length > 1;
  const hasSeveralInputs = removeDuplicates(rows.map(formatTypeAndInput)).length > 1;
  const formatSubtitle = row =>
    joinNonEmpty(
      [hasSeveralSizes && `${formatInteger(row.size)} elements`, hasSeveralInputs && formatTypeAndInput(row)],
      ', ',
    );
  return createTable(
    'counts',
    ['variant', 'launches', 'transfers', 'bytes per element', 'sectors', 'sectors per request', 'bank conflicts'],
    rows.map(row => [
      addSubtitle(createElement('b', {}, row.variant), formatSubtitle(row)),
      formatInteger(row.launches),
      formatInteger(row.transfers),
      formatRatio(row.global_bytes, row.size),
      formatInteger(row.sectors),
      formatRatio(row.sectors, row.global_requests),
      formatInteger(row.bank_conflicts),
    ]),
  );
}

// Displays each variant of `emulatedRows` at its own maximum size, because slow variants are emulated at fewer sizes.
function renderEmulatedCounts(emulatedRows) {
  // Counts of different engines are not comparable, so the table has only those of the newest run's engine.
  const getEngine = runIndex => reportData.runs[runIndex].emulator_engine;
  const newestEngine = getEngine(Math.max(...emulatedRows.map(row => row.run_index)));
  const {true: comparableRows, false: otherRows} = Object.groupBy(
    emulatedRows,
    row => getEngine(row.run_index) === newestEngine,
  );
  const groups = Map.groupBy(comparableRows, row => `${row.variant} ${formatTypeAndInput(row)}`);
  const rows = [...groups.values()].map(group => group.toSorted((a, b) => b.size - a.size)[0]);
  const sizes = listSizes(rows);
  return createElement(
    'div',
    {},
    createElement('h3', {}, sizes.length === 1 ? `Counts at ${formatSize(sizes[0])} elements` : 'Counts'),
    createCaption(createBadge('emulated', 'Emulated'), `${formatRunNames(rows)}; counted on a CPU, never timed`),
    renderCountsTable(rows),
    otherRows &&
      createCaption(`The counts of ${formatRunNames(otherRows)} are omitted: another emulator engine made them.`),
  );
}

const renderPanelLabel = ({machine_index, rows}) => [
  renderMachineLabel(reportData.machines[machine_index]),
  ` · ${formatTypeAndInput(rows[0])} · ${formatRunNames(rows)}`,
];

// Returns the contents of `panel`. `emulatedCounts` is an optional element to display next to the ranking.
function renderPanel(panel, emulatedCounts) {
  const {rows} = panel;
  const hasSeveralSizes = listSizes(rows).length > 1;
  const machineLabel = renderMachineLabel(reportData.machines[panel.machine_index]);
  const ranking = renderRanking(rows, emulatedCounts && createCaption(machineLabel));
  const bandwidthChart = !hasSeveralSizes && rows.some(hasGpuCeiling) && createBandwidthChart(rows);
  const primSeries = panel.prim_speedups.map(points => ({
    points,
    renderLabel: () => `Speedup of ${formatVariantPair(points[0])}`,
  }));
  return [
    hasGpuSpeedups(panel) && renderBreakEven(panel),
    hasSeveralSizes && createSweepChart(panel),
    renderSpeedupTables(primSeries, renderPrimSpeedupCell),
    createElement('div', {className: 'columns'}, ranking, emulatedCounts, bandwidthChart),
  ];
}

// Displays the primary panel first, and each other panel in a <details> element. Those are collapsed, except for the
// user's own results when the primary panel is the recorded baseline.
function renderProblemSection(problemName, {panels, emulated_rows, failed_rows}) {
  const primaryPanel = selectPrimaryPanel(panels);
  const emulatedCounts = emulated_rows.length > 0 && renderEmulatedCounts(emulated_rows);
  const isBaseline = panel => reportData.machines[panel.machine_index].is_baseline;
  const renderSecondaryPanel = panel =>
    createElement(
      'details',
      {id: getPanelId(problemName, panel), open: isBaseline(primaryPanel) && !isBaseline(panel)},
      createElement('summary', {className: 'muted'}, renderPanelLabel(panel), ` · ${problemName}`),
      renderPanel(panel),
    );
  return createSection(
    problemName,
    problemName,
    createElement('p', {}, reportData.descriptions[problemName]),
    failed_rows.map(row => createAlert(`${row.name} failed in ${getRunName(row)}: ${row.error}`)),
    primaryPanel
      ? [createCaption(renderPanelLabel(primaryPanel)), renderPanel(primaryPanel, emulatedCounts)]
      : emulatedCounts,
    panels.filter(panel => panel !== primaryPanel).map(renderSecondaryPanel),
  );
}

// Lists the cases of other Google Benchmark programs, which belong to no problem. Returns null if there are none.
function renderOtherCasesSection() {
  if (reportData.other_cases.length === 0) return null;
  const rows = reportData.other_cases.map(row => [
    addSubtitle(row.name, row.error),
    getRunName(row),
    row.error ? 'failed' : row.time ? formatTime(row.time) : '–',
  ]);
  return createSection('cases', 'Cases', createTable('', ['case', 'report', 'time'], rows));
}
