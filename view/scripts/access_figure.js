// Draws one memory request: the 32 lanes of a warp above the sectors or the banks that they access.

const WORD_BYTES = 4;
const BANK_COUNT = 32;
const CELL_HEIGHT = 13;
const LINK_HEIGHT = 54;
const MIN_LABELED_PITCH = 16;
const ACCESS_VERBS = {load: 'loads from', store: 'stores to', atomic: 'atomically updates'};

const quoteName = ({name}) => (name.includes(' ') ? name : `“${name}”`);
const countUsedBytes = event => new Set(event.listOffsets().map(({offset}) => offset)).size * event.bytes;

const describeLane = (event, {lane, offset}) =>
  `lane ${lane}: ${formatElement(event.region, Math.floor(offset / event.elementBytes))}`;

// Returns the passes in which shared memory serves `event`, by phase. A phase is the part of the warp that requests 128
// bytes. A pass serves one unit from each bank, and a unit lists the lanes that share one word, or one wider element.
function scheduleBankPasses(event) {
  const unitBytes = Math.max(event.bytes, WORD_BYTES);
  const lanesPerPhase = (BANK_COUNT * WORD_BYTES) / unitBytes;
  const getUnit = ({offset}) => Math.floor((event.region.misalignment + offset) / unitBytes);
  const phases = Map.groupBy(event.listOffsets(), ({lane}) => lane - (lane % lanesPerPhase));
  return [...phases].map(([firstLane, accesses]) => {
    const passes = [];
    for (const unit of Map.groupBy(accesses, event.kind === 'atomic' ? access => access : getUnit).values()) {
      const bank = ((getUnit(unit[0]) % lanesPerPhase) * unitBytes) / WORD_BYTES;
      if (passes.every(pass => pass.has(bank))) passes.push(new Map());
      passes.find(pass => !pass.has(bank)).set(bank, unit);
    }
    return {firstLane, lastLane: firstLane + lanesPerPhase - 1, banksPerUnit: unitBytes / WORD_BYTES, passes};
  });
}

// Returns the accesses of `event` by sector, in the order of their addresses.
function groupBySector(event) {
  const accesses = event.listOffsets().sort((a, b) => a.offset - b.offset);
  return Map.groupBy(accesses, ({offset}) => Math.floor((event.region.misalignment + offset) / SECTOR_BYTES));
}

function describeCost(event) {
  if (!event.region.isShared) {
    const best = computeBestSectors(event);
    const verdict = event.sectors > best ? `A coalesced request would need ${best}.` : 'That is the minimum.';
    const bytes = `${countUsedBytes(event)} of ${formatNumber(event.sectors * SECTOR_BYTES)} bytes are used`;
    return `${formatCount(event.sectors, 'sector')}: ${bytes}. ${verdict}`;
  }
  if (event.bankConflicts === 0) return 'No bank conflict: no bank is asked for two different words at once.';
  const degree = Math.max(...scheduleBankPasses(event).map(({passes}) => passes.length));
  return `A ${degree}-way bank conflict: the request is replayed ${formatCount(event.bankConflicts, 'time')}.`;
}

function drawLanes(figure, event, pitch, replayedLanes) {
  figure.addText(MARGIN, figure.y + 14, 'lanes', 'note');
  const isNarrow = pitch < MIN_LABELED_PITCH;
  const top = figure.y + (isNarrow ? 32 : 20);
  for (const lane of listIndices(LANE_COUNT)) {
    const x = MARGIN + lane * pitch;
    let state = hasLane(event.lanes, lane) ? 'active' : 'inactive';
    if (replayedLanes.has(lane)) state = 'wasteful';
    if (hasLane(event.invalidLanes, lane)) state = 'invalid';
    figure.addBox(x + 1, top, pitch - 2, 18, state);
    if (!isNarrow) figure.addText(x + pitch / 2, top + 12.5, lane, state === 'inactive' ? 'tick' : 'tick inverse');
    else if (lane % 4 === 0) figure.addText(x + pitch / 2, top - 4, lane, 'tick');
    if (state === 'invalid') figure.addText(x + pitch / 2, top + 32, '×', 'text error centered');
  }
  figure.y = top + 18;
}

// Draws the cell of the lanes in `accesses`, which have the same address or bank.
function drawCell(figure, event, accesses, [x, y, width, height], className) {
  figure.addBox(x, y, width, height, className, accesses.map(access => describeLane(event, access)).join('\n'));
  if (width < MIN_LABELED_PITCH - 2 || height < CELL_HEIGHT - 1) return;
  figure.addText(x + width / 2, y + height / 2 + 3.5, accesses.length > 1 ? '∗' : accesses[0].lane, 'tick inverse');
}

// A sector is a column of eight words, so the area of the columns is proportional to the transferred bytes.
function drawSectors(figure, event, pitch) {
  const sectors = [...groupBySector(event)];
  const spacing = figure.innerWidth / Math.max(sectors.length, 4);
  const top = figure.y + LINK_HEIGHT;
  const height = (SECTOR_BYTES / WORD_BYTES) * CELL_HEIGHT;
  const labels = sectors.map(([, [{offset}]]) => `${Math.floor(offset / event.elementBytes)}`);
  const labelWidth = 6.5 * Math.max(...labels.map(label => label.length));
  const isRotated = labelWidth > spacing - 4;
  const links = [];
  for (const [column, [, accesses]] of sectors.entries()) {
    const center = MARGIN + (column + 0.5) * spacing;
    const left = center - pitch / 2 + 1;
    figure.addBox(left, top, pitch - 2, height, 'unused');
    for (const [offset, sharers] of Map.groupBy(accesses, access => access.offset)) {
      const y = top + (((event.region.misalignment + offset) % SECTOR_BYTES) / WORD_BYTES) * CELL_HEIGHT;
      drawCell(figure, event, sharers, [left, y, pitch - 2, (event.bytes / WORD_BYTES) * CELL_HEIGHT], 'active');
    }
    links.push(...accesses.map(({lane}) => [MARGIN + (lane + 0.5) * pitch, figure.y, center, top]));
    const label = figure.addText(0, 0, labels[column], isRotated ? 'tick end' : 'tick');
    const [x, y] = (isRotated ? [center + 3.5, top + height + 4] : [center, top + height + 13]).map(roundCoordinate);
    label.setAttribute('transform', `translate(${x} ${y})${isRotated ? ' rotate(-90)' : ''}`);
  }
  figure.addLines(links, 'link');
  figure.y = top + height + (isRotated ? labelWidth + 8 : 18);
  figure.addParagraph(
    'Each column is a 32-byte sector. Below it is the first index that the warp accesses in it.',
    'note',
  );
}

function drawBanks(figure, event, pitch, phases) {
  const lanesBottom = figure.y;
  const top = lanesBottom + LINK_HEIGHT;
  for (const bank of listIndices(BANK_COUNT)) {
    figure.addBox(MARGIN + bank * pitch + 1, top, pitch - 2, 16, 'bank');
    if (pitch >= MIN_LABELED_PITCH) figure.addText(MARGIN + (bank + 0.5) * pitch, top + 11.5, bank, 'tick');
  }
  figure.y = top + 20;
  for (const {firstLane, lastLane, banksPerUnit, passes} of phases) {
    if (banksPerUnit > 1) figure.addParagraph(`Lanes ${firstLane}–${lastLane} are served together:`, 'note');
    for (const [passIndex, pass] of passes.entries()) {
      const className = passIndex === 0 ? 'active' : 'wasteful';
      figure.addBox(MARGIN, figure.y, figure.innerWidth, CELL_HEIGHT - 1, 'pass');
      for (const [bank, unit] of pass) {
        const x = MARGIN + bank * pitch;
        drawCell(figure, event, unit, [x + 1, figure.y, banksPerUnit * pitch - 2, CELL_HEIGHT - 1], className);
        const links = unit.map(({lane}) => [MARGIN + (lane + 0.5) * pitch, lanesBottom, x + pitch / 2, top]);
        figure.addLines(links, passIndex === 0 ? 'link' : 'link replayed');
      }
      figure.y += CELL_HEIGHT;
    }
    figure.y += 4;
  }
  figure.addParagraph('The columns are banks 0 to 31. A bank serves one 4-byte word in each row.', 'note');
}

function drawAccessFigure(launch, block, event, width) {
  const figure = new Figure(width);
  const {region} = event;
  const target = region
    ? `${quoteName(region)} in ${region.isShared ? 'shared' : 'global'} memory`
    : 'an invalid address';
  const warp = `Warp ${event.warp} of block ${formatIndex(block.index, launch.grid)}`;
  figure.addParagraph(`${warp} ${ACCESS_VERBS[event.kind]} ${target}`, 'title');
  figure.addParagraph(formatCode(event.location), 'code');
  if (event.invalidLanes) {
    const lanes = listLanes(event.invalidLanes);
    const subject = lanes.length === 1 ? `Lane ${lanes[0]} has` : `Lanes ${formatRanges(lanes)} have`;
    figure.addParagraph(`${subject} an address that is out of bounds or misaligned.`, 'text', 'error');
  }
  if (region) {
    figure.addParagraph(describeCost(event), 'text', computeWaste(event) > 0 ? 'warning' : '');
    const lanes = event.listOffsets().map(access => describeLane(event, access));
    const sample = (lanes.length > 4 ? [...lanes.slice(0, 3), '…', lanes.at(-1)] : lanes).join(', ');
    figure.addParagraph(`${sample} (counted in ${event.elementBytes}-byte elements)`, 'note');
  }

  const pitch = figure.innerWidth / LANE_COUNT;
  const phases = region?.isShared ? scheduleBankPasses(event) : [];
  const replays = phases.flatMap(({passes}) => passes.slice(1).flatMap(pass => [...pass.values()].flat()));
  drawLanes(figure, event, pitch, new Set(replays.map(({lane}) => lane)));
  if (!region) figure.y += 22;
  else if (region.isShared) drawBanks(figure, event, pitch, phases);
  else drawSectors(figure, event, pitch);
  const inactiveCount = LANE_COUNT - listLanes(event.lanes | event.invalidLanes).length;
  figure.addLegend(
    [
      region && ['active', 'active lane'],
      inactiveCount > 0 && ['inactive', formatCount(inactiveCount, 'inactive lane')],
      replays.length > 0 && ['wasteful', 'waits for a replay'],
      region && countUsedBytes(event) < event.sectors * SECTOR_BYTES && ['unused', 'transferred but not used'],
      event.invalidLanes && ['invalid', 'invalid address'],
    ].filter(Boolean),
  );
  return figure.finish();
}
