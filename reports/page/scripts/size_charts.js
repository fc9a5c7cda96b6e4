// The charts of a panel's times, bandwidths and speedups against the input size.

// The keys are those of kTransferModes in reports/speedup.h.
const TRANSFER_MODES = [
  {key: 'without_transfers', label: 'data on the GPU', color: '#123f73', symbol: 'diamond'},
  {key: 'with_transfers', label: 'pageable transfers', color: '#b0236e', symbol: 'cross'},
  {key: 'with_pinned_transfers', label: 'pinned transfers', color: '#0b8f9e', symbol: 'hexagon'},
];
const CPU_CEILINGS = [
  {field: 'one_core_bandwidth', name: 'CPU memory ceiling, one core', dash: 'dot'},
  {field: 'all_core_bandwidth', name: 'CPU memory ceiling, all cores', dash: 'longdashdot'},
];

const getAxisSuffix = subplotIndex => (subplotIndex === 0 ? '' : String(subplotIndex + 1));

// Returns a trace of `points`, which each have a `size`, in the subplot `subplotIndex`. `getValue(point)` returns the y
// coordinate. Traces with the same `settings.name` share the legend entry of the first subplot.
const createSizeTrace = (points, getValue, subplotIndex, settings) => ({
  x: points.map(point => point.size),
  y: points.map(getValue),
  xaxis: `x${getAxisSuffix(subplotIndex)}`,
  yaxis: `y${getAxisSuffix(subplotIndex)}`,
  legendgroup: settings.name,
  showlegend: subplotIndex === 0,
  hoverinfo: 'text',
  ...settings,
});

// Returns a chart of `traces` with one subplot for each of `subplots`, which have a `title` and a `yaxis`. A narrow
// viewport stacks the subplots.
function createSizeChart(properties, traces, sizes, subplots) {
  const ticks = sizes.map(size => ({value: size, position: Math.log10(size), labelLines: [formatSize(size)]}));
  const createSubplotTitle = ({title}, index) => ({
    text: `<b>${title}</b>`,
    xref: `x${getAxisSuffix(index)} domain`,
    yref: `y${getAxisSuffix(index)} domain`,
    x: 0,
    y: 1,
    xanchor: 'left',
    yanchor: 'bottom',
    showarrow: false,
    font: {size: 14},
  });
  return createChart(properties, traces, width => {
    const columnCount = phoneQuery.matches ? 1 : subplots.length;
    const tickSettings = selectTicks(ticks, width / columnCount - Y_AXIS_WIDTH);
    const axes = subplots.flatMap(({yaxis}, index) => [
      [
        `xaxis${getAxisSuffix(index)}`,
        createAxis({type: 'log', title: {text: 'elements', standoff: 4}, ...tickSettings}),
      ],
      [`yaxis${getAxisSuffix(index)}`, {...yaxis}],
    ]);
    return {
      grid: {pattern: 'independent', xgap: 0.13, ygap: 0.27, rows: subplots.length / columnCount, columns: columnCount},
      ...Object.fromEntries(axes),
      annotations: subplots.map(createSubplotTitle),
      legend: {orientation: 'h', yref: 'container', y: 0, yanchor: 'bottom', tracegroupgap: 0},
    };
  });
}

// Returns a logarithmic axis that spans `values`, with tick labels from `formatValue`.
function createLogarithmicAxis(values, formatValue) {
  const exponents = values.map(Math.log10);
  const range = [Math.min(...exponents) - 0.5, Math.max(...exponents) + 0.3];
  const decades = Array.from({length: 16}, (_, index) => 10 ** (index - 5));
  const tickvals = range[1] - range[0] > 2.5 ? decades : decades.flatMap(tick => [tick, 2 * tick, 5 * tick]);
  return createAxis({type: 'log', range, tickvals, ticktext: tickvals.map(formatValue)});
}

// Returns the style of the curve for the transfer `mode` in `panel`. A bound has a dashed line and no markers, which
// stand for measurements.
function getTransferModeStyle({color, symbol}, panel) {
  if (panel.lower_bound_gpu) return {mode: 'lines', line: {color, width: 2, dash: 'dash'}};
  return {mode: 'lines+markers', line: {color, width: 2}, marker: {color, symbol, size: 7}};
}

// Returns the time curves of the fastest GPU variant with transfers, or those of the lower bounds.
function createGpuTimeTraces(panel) {
  const isBound = Boolean(panel.lower_bound_gpu);
  // Without transfers, each measured variant already has a curve.
  return TRANSFER_MODES.slice(isBound ? 0 : 1).map(mode => {
    const points = panel.gpu_times[mode.key];
    const formatPointTooltip = ({variant, size, time}) =>
      `<b>${escapeHtml(variant)}</b> at ${formatSize(size)}<br>` +
      `${isBound ? 'at least ' : ''}${formatTime(time)} with ${mode.label}`;
    return createSizeTrace(points, point => point.time, 0, {
      name: `${isBound ? 'GPU lower bound' : 'fastest GPU variant'}, ${mode.label}`,
      hovertext: points.map(formatPointTooltip),
      ...getTransferModeStyle(mode, panel),
    });
  });
}

// Returns, for each size of the CPU rows of `rows`, the time and the bandwidth at the ceiling in the row's `field`.
function computeCpuCeilingPoints(rows, field) {
  const rowsWithCeiling = rows.filter(row => row[field] && row.bandwidth);
  return listSizes(rowsWithCeiling)
    .map(size => rowsWithCeiling.find(row => row.size === size))
    .map(row => ({size: row.size, time: (row.time * row.bandwidth) / row[field], bandwidth: row[field]}));
}

// Returns the subplots of time and of bandwidth against size.
function createSweepChart(panel) {
  const {rows} = panel;
  const createTracePair = (points, settings) => [
    createSizeTrace(points, point => point.time, 0, settings),
    createSizeTrace(points, point => point.bandwidth / 1e9, 1, settings),
  ];
  const variantTraces = [...Map.groupBy(rows, row => row.variant)].flatMap(([variant, variantRows]) => {
    const points = variantRows.toSorted((a, b) => a.size - b.size);
    return createTracePair(points, {
      name: escapeHtml(variant),
      mode: 'lines+markers',
      hovertext: points.map(formatTooltip),
      ...getVariantStyle(points[0], rows),
    });
  });
  const gpuTimeTraces = createGpuTimeTraces(panel);
  const ceilingTraces = [
    ...createTracePair(computeGpuCeilingPoints(rows), {
      name: getGpuCeilingName(rows),
      mode: 'lines',
      line: CEILING_LINE,
    }),
    ...CPU_CEILINGS.flatMap(({field, name, dash}) =>
      createTracePair(computeCpuCeilingPoints(rows, field), {
        name,
        mode: 'lines',
        line: {color: ROLE_STYLES.cpu.color, width: 1, dash},
      }),
    ),
  ];
  // The ceilings may extend below the range of the time axis.
  const times = [...rows.map(row => row.time), ...gpuTimeTraces.flatMap(trace => trace.y)];
  return createSizeChart(
    {className: 'sweep-chart', ariaLabel: 'Time and bandwidth against size'},
    [...variantTraces, ...gpuTimeTraces, ...ceilingTraces],
    listSizes(rows),
    [
      {title: 'Time', yaxis: createLogarithmicAxis(times, formatTime)},
      {title: 'Bandwidth, GB/s', yaxis: createAxis({rangemode: 'tozero', tickformat: ',~g'})},
    ],
  );
}

// Returns one subplot for each CPU baseline of `panel`, with the GPU's speedup over it in each transfer mode.
function createBreakEvenChart(panel) {
  const baselines = listCpuBaselines(panel);
  const allPoints = baselines.flatMap(({key}) =>
    TRANSFER_MODES.flatMap(mode => getSpeedupPoints(panel, key, mode.key)),
  );
  const sizes = listSizes(allPoints);
  const traces = baselines.flatMap(({key}, subplotIndex) => [
    ...TRANSFER_MODES.map(mode => {
      const points = getSpeedupPoints(panel, key, mode.key);
      return createSizeTrace(points, point => point.speedup, subplotIndex, {
        name: panel.lower_bound_gpu ? `bound, ${mode.label}` : mode.label,
        hovertext: points.map(point => `${formatSize(point.size)}: ${escapeHtml(describeGpuSpeedup(point, panel))}`),
        ...getTransferModeStyle(mode, panel),
      });
    }),
    createSizeTrace([{size: sizes[0]}, {size: sizes.at(-1)}], () => 1, subplotIndex, {
      name: 'break-even',
      mode: 'lines',
      line: CEILING_LINE,
    }),
  ]);
  const yaxis = createLogarithmicAxis(
    [1, ...allPoints.map(point => point.speedup)],
    speedup => `${formatThreeDigits(speedup)}×`,
  );
  const titlePrefix = panel.lower_bound_gpu ? 'Max. speedup' : 'Speedup';
  return createSizeChart(
    {className: `break-even-chart${baselines.length > 1 ? ' two-subplots' : ''}`, ariaLabel: 'Speedup against size'},
    traces,
    sizes,
    baselines.map(({shortName}) => ({title: `${titlePrefix} vs ${shortName}`, yaxis})),
  );
}
