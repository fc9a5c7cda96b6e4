// Draws a race as one timeline for each thread, from the barrier before its access to the barrier after it.

const SYNCHRONIZATION_NAMES = {
  'warp barrier': '__syncwarp()',
  'partial barrier': 'a named or cluster barrier',
  fence: 'a fence',
};

// Returns `access` with its block, its position among the block's events, and its thread's other synchronization in the
// same barrier interval. The position is unknown if the access was not sampled.
function locateAccess(launch, race, access) {
  const block = launch.blocks.find(({index}) => index === access.block);
  const lane = access.thread % LANE_COUNT;
  const warp = (access.thread - lane) / LANE_COUNT;
  const events = block?.events.filter(event => event.warp === warp && hasLane(event.lanes, lane)) ?? [];
  const isInLaterBlock = access.block === race.later.block;
  const isAccess = event =>
    event.region === race.region &&
    isSameLocation(event.location, access.location) &&
    (event.kind !== 'load') === access.isWrite &&
    (!isInLaterBlock || event.barrierCount === race.barrierCount) &&
    event.listOffsets().some(other => other.lane === lane && Math.abs(other.offset - race.offset) < event.bytes);
  const event =
    access === race.later
      ? events.find(event => event.index >= race.eventCount && isAccess(event))
      : events.findLast(event => (!isInLaterBlock || event.index < race.eventCount) && isAccess(event));
  const barrierCount = isInLaterBlock && block ? race.barrierCount : event?.barrierCount;
  const synchronizations = events.filter(other => event && !other.isAccess && other.barrierCount === barrierCount);
  return {...access, warp, blockTrace: block, event, barrierCount, synchronizations};
}

// Returns the two accesses of `race` in the order in which one thread would execute them.
function listRacingAccesses(launch, race) {
  const accesses = [race.earlier, race.later].map(access => locateAccess(launch, race, access));
  const [first, second] = accesses;
  const interval = second.blockTrace?.accesses.filter(event => event.barrierCount === second.barrierCount) ?? [];
  for (const events of Map.groupBy(interval, event => event.warp).values()) {
    const [a, b] = accesses.map(({event}) => events.findIndex(other => other.instruction === event?.instruction));
    if (a >= 0 && b >= 0) return a <= b ? accesses : accesses.reverse();
  }
  return first.location.line <= second.location.line ? accesses : accesses.reverse();
}

// Describes the block barrier that precedes `access` if `offset` is -1, and the one that follows it if `offset` is 0.
function describeBarrier({blockTrace, barrierCount}, offset, isAborted) {
  if (barrierCount === undefined) return 'not sampled';
  const index = barrierCount + offset;
  if (index < 0) return 'the block starts';
  if (index >= blockTrace.barrierCount) return isAborted ? 'no later barrier is reached' : 'the block ends';
  const location = blockTrace.barriers[index];
  return `barrier ${index + 1} of ${blockTrace.barrierCount}${location ? `, ${formatLine(location)}` : ''}`;
}

function describeSynchronizations(events) {
  const names = events.map(({kind, location}) =>
    location.line === 0 ? SYNCHRONIZATION_NAMES[kind] : `${SYNCHRONIZATION_NAMES[kind]} at line ${location.line}`,
  );
  return [...new Set(names)].slice(0, 4).join(', ');
}

function describeGap(first, second) {
  if (first.block !== second.block) return 'Nothing orders them: a __syncthreads() waits only for its own block.';
  if (first.warp !== second.warp) return 'No __syncthreads() lies between them, so either can happen first.';
  return 'No barrier of both threads lies between them. The lanes of a warp need not run in lockstep.';
}

// Draws a box that grows to fit each [text, style] of `paragraphs`, and returns its height.
function drawTextBox(figure, x, width, className, paragraphs) {
  const box = figure.addBox(x, figure.y, width, 0, className);
  let height = 4;
  for (const [text, style] of paragraphs) {
    height += figure.addWrappedText(x + width / 2, figure.y + height, width - 12, text, style, 'centered');
  }
  box.setAttribute('height', height + 5);
  return height + 5;
}

function drawRaceFigure(launch, race, width) {
  const figure = new Figure(width);
  const accesses = listRacingAccesses(launch, race);
  const [first, second] = accesses;
  figure.addParagraph(`A race on ${race.element} in ${race.region.isShared ? 'shared' : 'global'} memory`, 'title');
  figure.addParagraph('Each thread runs from top to bottom.', 'note');
  const columnWidth = figure.innerWidth / 2 - 5;
  const lefts = [MARGIN, width - MARGIN - columnWidth];
  // Draws one box for each column whose element of `contents` is not empty, or one box across both columns.
  const drawRow = (className, contents) => {
    const boxWidth = contents.length === 1 ? figure.innerWidth : columnWidth;
    const heights = contents.map((paragraphs, column) =>
      paragraphs ? drawTextBox(figure, lefts[column], boxWidth, className, paragraphs) : 0,
    );
    if (contents.some(Boolean)) figure.y += Math.max(...heights) + 14;
  };
  const drawBarriers = offset =>
    drawRow(
      'barrier-box',
      (first.block === second.block ? [second] : accesses).map(access => [
        [describeBarrier(access, offset, launch.isAborted), 'text'],
      ]),
    );
  const describeThread = ({thread, block, warp}) => [
    [`thread ${formatIndex(thread, launch.block)}`, 'title'],
    [`warp ${warp}, block ${formatIndex(block, launch.grid)}`, 'note'],
  ];
  const describeAccess = ({isWrite, location}) => [
    [`${isWrite ? 'writes' : 'reads'} it at ${formatLine(location)}`, 'title'],
    [formatCode(location), 'code'],
  ];
  const listBetween = (access, isBetween) => {
    const text = describeSynchronizations(access.synchronizations.filter(({index}) => isBetween(index)));
    return text && [[`${text} does not order them`, 'note']];
  };

  figure.y += 4;
  drawRow('thread-box', accesses.map(describeThread));
  const timelineTop = figure.y - 14;
  drawBarriers(-1);
  drawRow('access-box', [describeAccess(first), null]);
  drawRow('thread-box', [listBetween(first, index => index > first.event.index), null]);
  drawRow('gap-box', [[[describeGap(first, second), 'text']]]);
  drawRow('thread-box', [null, listBetween(second, index => index < second.event.index)]);
  drawRow('access-box', [null, describeAccess(second)]);
  drawBarriers(0);
  figure.y -= 8;
  const timelines = lefts.map(left => [left + columnWidth / 2, timelineTop - 4, left + columnWidth / 2, figure.y - 20]);
  figure.addLines(timelines, 'timeline');
  figure.background.after(figure.svg.lastChild);
  return figure.finish();
}
