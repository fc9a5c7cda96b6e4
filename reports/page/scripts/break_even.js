// The sizes at which the GPU beats each CPU baseline. If a panel has a `lower_bound_gpu`, its GPU times are lower bounds,
// and its speedups are therefore upper bounds.

// The keys are those of kCpuBaselines in reports/speedup.h.
const BEST_CPU = {key: 'best_cpu', name: 'the best CPU variant measured', shortName: 'best CPU'};
const NAIVE_CPU = {key: 'cpu', name: 'the naive loop', shortName: 'naive loop'};

const getSpeedupPoints = (panel, baselineKey, modeKey = 'without_transfers') =>
  panel.gpu_speedups[baselineKey][modeKey].points;
const hasGpuSpeedups = panel => getSpeedupPoints(panel, BEST_CPU.key).length > 0;
const listCpuVariants = rows => removeDuplicates(rows.filter(row => row.runs_on === 'cpu').map(row => row.variant));

// Returns the baselines of `panel`, the stronger first. The best variant is omitted if only the naive loop was measured.
function listCpuBaselines(panel) {
  const hasOtherVariant = listCpuVariants(panel.rows).some(variant => variant !== NAIVE_CPU.key);
  return [hasOtherVariant && BEST_CPU, NAIVE_CPU].filter(
    baseline => baseline && getSpeedupPoints(panel, baseline.key).length > 0,
  );
}

function describeGpuSpeedup(point, {lower_bound_gpu}) {
  if (!lower_bound_gpu) return describeSpeedup(point);
  return `the GPU has at most ${formatThreeDigits(point.speedup)} times the speed of ${point.baseline_variant}`;
}

const renderLowerBoundCaption = gpuName =>
  createCaption(
    createBadge('bound', 'Bound, not measured'),
    `These CPU times were measured with no GPU. They are compared with the minimum time of the ${gpuName}, computed `,
    'from the work of each case and from recorded ceilings, latencies and transfer rates. A real kernel is slower.',
  );

// Formats `winning_ranges`, the size ranges among `points` in which the GPU is faster, without extrapolation.
function formatWinningRanges({points, winning_ranges: ranges}) {
  const [minSize, maxSize] = [points[0].size, points.at(-1).size];
  if (points.length === 1) return `${ranges.length > 0 ? 'at' : 'not at'} ${formatSize(maxSize)}`;
  if (ranges.length === 0) return 'at no measured size';
  const formatRange = ({min_size, max_size}) => {
    if (max_size === maxSize)
      return `from ${formatSize(min_size)}${min_size === minSize ? ' (smallest measured)' : ''}`;
    if (min_size === max_size) return `at ${formatSize(min_size)}`;
    return `at ${formatSize(min_size)} to ${formatSize(max_size)}`;
  };
  return `${ranges.at(-1).max_size < maxSize ? 'only ' : ''}${ranges.map(formatRange).join(' and ')}`;
}

// Returns null if the GPU was not timed in `mode`.
function renderBreakEvenCard(panel, baseline, mode) {
  const speedups = panel.gpu_speedups[baseline.key][mode.key];
  const point = speedups.points.at(-1);
  if (!point) return null;
  const speedup = `${formatThreeDigits(point.speedup)}× ${point.baseline_variant} at ${formatSize(point.size)}`;
  return createElement(
    'div',
    {},
    createElement('small', {}, `with ${mode.label}`),
    createElement('b', {}, formatWinningRanges(speedups)),
    createElement('small', {}, panel.lower_bound_gpu ? `at most ${speedup}` : `${point.variant}: ${speedup}`),
  );
}

// Returns the break-even sizes and the break-even chart of `panel`, which must have GPU speedups.
function renderBreakEven(panel) {
  const renderCards = baseline => {
    const variants = baseline === BEST_CPU ? listCpuVariants(panel.rows) : [NAIVE_CPU.key];
    const variantNames = `${variants.length > 1 ? 'the fastest of ' : ''}${variants.join(', ')}`;
    const verb = panel.lower_bound_gpu ? 'could beat' : 'beats';
    const cards = TRANSFER_MODES.map(mode => renderBreakEvenCard(panel, baseline, mode));
    return [
      createElement('h3', {}, addSubtitle(`The GPU ${verb} ${baseline.name}`, variantNames)),
      createElement('div', {className: `break-even-cards${panel.lower_bound_gpu ? ' bound' : ''}`}, cards),
    ];
  };
  return [
    panel.lower_bound_gpu && renderLowerBoundCaption(panel.lower_bound_gpu),
    listCpuBaselines(panel).map(renderCards),
    getSpeedupPoints(panel, BEST_CPU.key).length > 1 && createBreakEvenChart(panel),
  ];
}
