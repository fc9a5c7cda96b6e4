// The Plotly charts. A variant's role determines its colour and dash pattern in every chart.

const TEXT_COLOR = '#17202b';
const GRID_COLOR = '#e8ebef';
// The keys are the names in reports/variant_role.h.
const ROLE_STYLES = {
  cpu: {color: '#7d8793', symbol: 'square', dash: 'dash'},
  kernel: {color: '#d2691e', symbol: 'circle', dash: 'solid'},
  thrust: {color: '#2e9b6c', symbol: 'triangle-up', dash: 'dashdot'},
  cub: {color: '#9357c4', symbol: 'x', dash: 'longdash'},
  prim: {color: '#123f73', symbol: 'diamond', dash: 'solid'},
  demonstration: {color: '#a8231a', symbol: 'star', dash: 'dot'},
};
const OPEN_SYMBOLS = ['square', 'circle', 'triangle-down', 'diamond', 'hexagram', 'bowtie', 'pentagon', 'hourglass'];
const CEILING_LINE = {color: TEXT_COLOR, width: 1.5, dash: 'dot'};
// The width, in pixels, that a chart reserves for the labels of a y axis and for margins.
const Y_AXIS_WIDTH = 100;
const MAX_HISTORY_LABEL_LENGTH = 16;

// Plotly interprets some HTML tags in labels, so text from a report must be escaped.
const escapeHtml = text => createElement('span', {}, text).innerHTML;

// Returns the trace style for the variant of `row`, one of `rows`. The variant that is named after its role has a thick
// line and a filled marker. Each other variant has a thin line and an open marker, whose shape depends on its index.
function getVariantStyle(row, rows) {
  const {color, symbol, dash} = ROLE_STYLES[row.role];
  const secondaryRows = rows.filter(({variant, role}) => variant !== role);
  const index = removeDuplicates(secondaryRows.map(({variant}) => variant)).indexOf(row.variant);
  return {
    marker: {color, size: 7, symbol: index < 0 ? symbol : `${OPEN_SYMBOLS[index % OPEN_SYMBOLS.length]}-open`},
    line: {color, dash, width: index < 0 ? 2 : 1},
  };
}

// Charts are rendered lazily, when they approach the viewport, so that a long report opens quickly. They are rendered
// again when their width changes, because the choice of tick labels depends on it.
const chartStates = new Map();
const renderObservedCharts = entries => {
  for (const {target, isIntersecting} of entries) {
    if (isIntersecting || chartStates.get(target)?.renderedWidth !== undefined) renderChart(target);
  }
};
const intersectionObserver = new IntersectionObserver(renderObservedCharts, {rootMargin: '1500px'});
const resizeObserver = new ResizeObserver(renderObservedCharts);
addEventListener('beforeprint', () => [...chartStates.keys()].forEach(renderChart));

function renderChart(node) {
  const state = chartStates.get(node);
  const width = node.clientWidth;
  if (!state || width === 0 || width === state.renderedWidth) return;
  state.renderedWidth = width;
  const font = {family: 'system-ui, sans-serif', size: 12, color: TEXT_COLOR};
  const margin = {l: 8, r: 8, t: 28, b: 8};
  const layout = {font, margin, dragmode: false, width, height: node.clientHeight, ...state.buildLayout(width)};
  Plotly.react(node, state.traces, layout, {displayModeBar: false});
}

// Returns the container of a chart of `traces`. `buildLayout(width)` returns the Plotly layout for a width in pixels.
function createChart(properties, traces, buildLayout) {
  const node = createElement('div', {role: 'img', ...properties});
  node.classList.add('chart');
  chartStates.set(node, {traces, buildLayout});
  intersectionObserver.observe(node);
  resizeObserver.observe(node);
  return node;
}

function destroyChart(node) {
  chartStates.delete(node);
  intersectionObserver.unobserve(node);
  resizeObserver.unobserve(node);
  Plotly.purge(node);
}

const createAxis = settings => ({
  gridcolor: GRID_COLOR,
  zeroline: false,
  automargin: true,
  fixedrange: true,
  ...settings,
});

// Returns the settings of an x axis that is at least `axisWidth` pixels wide and spans `ticks`, which are sorted by
// `position`. Each tick has a data `value`, a `position` on the axis's scale and `labelLines`. Working from right to
// left, it omits each tick whose label would overlap the previously selected label.
function selectTicks(ticks, axisWidth) {
  const getLabelWidth = tick => Math.max(...tick.labelLines.map(estimateLabelWidth));
  const positionSpan = ticks.at(-1).position - ticks[0].position || 1;
  // The axis is padded by half a label at each end, so that the outermost labels are not clipped.
  const padding = Math.max(...ticks.map(getLabelWidth)) / 2;
  const pixelsPerUnit = Math.max(axisWidth - 2 * padding, 1) / positionSpan;
  const selectedTicks = [];
  for (const tick of ticks.toReversed()) {
    const neighbor = selectedTicks.at(-1);
    const distance = neighbor && (neighbor.position - tick.position) * pixelsPerUnit;
    if (!neighbor || distance >= (getLabelWidth(neighbor) + getLabelWidth(tick)) / 2) selectedTicks.push(tick);
  }
  return {
    range: [ticks[0].position - padding / pixelsPerUnit, ticks.at(-1).position + padding / pixelsPerUnit],
    tickvals: selectedTicks.map(tick => tick.value),
    ticktext: selectedTicks.map(tick => tick.labelLines.map(escapeHtml).join('<br>')),
    tickangle: 0,
  };
}

function formatTooltip(row) {
  const lines = [`<b>${escapeHtml(row.variant)}</b> at ${formatSize(row.size)}`, formatTime(row.time)];
  if (row.bandwidth) lines.push(`${formatThreeDigits(row.bandwidth / 1e9)} GB/s`);
  if (row.time_with_transfers) lines.push(`${formatTime(row.time_with_transfers)} with pageable transfers`);
  if (row.time_with_pinned_transfers) lines.push(`${formatTime(row.time_with_pinned_transfers)} with pinned transfers`);
  return [...lines, escapeHtml(getRunName(row))].join('<br>');
}

const hasGpuCeiling = row => row.runs_on === 'gpu' && row.ceiling_fraction;

// Returns, for each size in `rows`, the time and the bandwidth of a kernel that runs at the GPU's ceiling.
function computeGpuCeilingPoints(rows) {
  const points = rows
    .filter(hasGpuCeiling)
    .map(row => ({
      size: row.size,
      time: row.time * row.ceiling_fraction,
      bandwidth: row.bandwidth / row.ceiling_fraction,
    }))
    .sort((a, b) => a.time - b.time);
  return listSizes(points).map(size => points.find(point => point.size === size));
}

const getGpuCeilingName = rows =>
  rows.some(row => hasGpuCeiling(row) && row.is_compute_bound) ? 'GPU memory or FP32 ceiling' : 'GPU memory ceiling';

// Returns a bar chart of the bandwidth of each of `rows`, which must all have the same size.
function createBandwidthChart(rows) {
  const barTrace = {
    type: 'bar',
    orientation: 'h',
    y: rows.map(row => escapeHtml(row.variant)),
    x: rows.map(row => row.bandwidth / 1e9),
    marker: {color: rows.map(row => ROLE_STYLES[row.role].color)},
    hovertext: rows.map(formatTooltip),
    hoverinfo: 'text',
  };
  const ceilings = computeGpuCeilingPoints(rows).map(point => point.bandwidth / 1e9);
  const properties = {ariaLabel: 'Bandwidth of each variant', style: `height: ${80 + 24 * rows.length}px`};
  return createChart(properties, [barTrace], () => ({
    xaxis: createAxis({title: {text: `GB/s at ${formatSize(rows[0].size)} elements`}, tickformat: ',~g'}),
    yaxis: createAxis({type: 'category', autorange: 'reversed', ticksuffix: ' '}),
    shapes: ceilings.map(x => ({type: 'line', x0: x, x1: x, yref: 'paper', y0: 0, y1: 1, line: CEILING_LINE})),
    annotations: ceilings.map(x => ({
      text: getGpuCeilingName(rows),
      x,
      xanchor: 'right',
      yref: 'paper',
      y: 1,
      yanchor: 'bottom',
      showarrow: false,
    })),
  }));
}

// Returns the chart of `series`, one case of the history. Each change point is drawn as a line from the old value to
// the new value, over a band that spans the runs in which the change occurred.
function createHistoryChart(series) {
  const isTime = series.measure === 'time_us';
  const formatValue = isTime ? formatTime : formatInteger;
  const formatPointTooltip = (runIndex, pointIndex) => {
    const value = series.values[pointIndex];
    if (value === null) return '';
    const {name, short_commit, date} = reportData.runs[runIndex];
    return joinNonEmpty([name, short_commit, formatDate(date), formatValue(value)].map(escapeHtml), '<br>');
  };
  const trace = {
    x: series.reports,
    y: series.values,
    mode: 'lines+markers',
    marker: {color: '#123f73', size: series.values.length > 100 ? 3 : 7},
    line: {color: '#b9d8f3', width: 1},
    hovertext: series.reports.map(formatPointTooltip),
    hoverinfo: 'text',
  };
  const changeBands = series.changes.map(change => ({
    type: 'rect',
    x0: change.previous_report,
    x1: change.last_report,
    yref: 'paper',
    y0: 0,
    y1: 1,
    fillcolor: '#0000000f',
    line: {width: 0},
  }));
  const changeLines = series.changes
    .filter(change => change.measure === series.measure)
    .map(change => ({
      type: 'line',
      x0: change.previous_report,
      x1: change.last_report,
      y0: change.old,
      y1: change.new,
      line: {color: '#a8231a', width: 2.5},
    }));
  const values = series.values.filter(value => value !== null);
  // A margin of 5% keeps autoscaling from magnifying measurement noise.
  const range = values.length > 0 ? [0.95 * Math.min(...values), 1.05 * Math.max(...values)] : undefined;
  const truncateLabel = text =>
    text.length > MAX_HISTORY_LABEL_LENGTH ? `…${text.slice(1 - MAX_HISTORY_LABEL_LENGTH)}` : text;
  const ticks = series.reports.map(runIndex => {
    const {name, short_commit, date} = reportData.runs[runIndex];
    const labelLines = [truncateLabel(name.replace(/\.json$/i, '')), short_commit.slice(0, 10), date.slice(0, 10)];
    return {value: runIndex, position: runIndex, labelLines: labelLines.filter(Boolean)};
  });
  return createChart({ariaLabel: 'The case over time', style: 'height: 340px'}, [trace], width => ({
    xaxis: createAxis(selectTicks(ticks, width - Y_AXIS_WIDTH)),
    yaxis: createAxis({range, title: {text: isTime ? 'time, µs' : 'sectors, counted on the emulator'}}),
    shapes: [...changeBands, ...changeLines],
  }));
}
