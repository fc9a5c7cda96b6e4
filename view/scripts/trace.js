// Decodes the data that page.cc and trace_encoder.cc embed, and answers questions about it. BUILD.bazel concatenates
// all scripts into one.

const LANE_COUNT = 32;
const SECTOR_BYTES = 32;

const listIndices = count => Array.from({length: count}, (_, index) => index);
const hasLane = (mask, lane) => ((mask >>> lane) & 1) === 1;
const listLanes = mask => listIndices(LANE_COUNT).filter(lane => hasLane(mask, lane));
const computeSum = (items, getValue) => items.reduce((sum, item) => sum + getValue(item), 0);
const computeVolume = extents => extents[0] * extents[1] * extents[2];
const isSameLocation = (a, b) => a.file === b.file && a.line === b.line;

// Returns the first of `items` for which `getValue` is maximal, or undefined if there are no items.
const findMax = (items, getValue) =>
  items.reduce((best, item) => (getValue(item) > getValue(best) ? item : best), items[0]);

function decodeEvent(launch, fields, index) {
  const [kind, location, instruction, warp, barrierCount, lanes, invalidLanes, region, ...access] = fields;
  const [bytes, elementBytes, firstOffset, pattern, sectors, bankConflicts] = access;
  return {
    ...{index, instruction, warp, barrierCount, lanes, invalidLanes, bytes, elementBytes, sectors, bankConflicts},
    kind: launch.kinds[kind],
    location: launch.locations[location],
    region: launch.regions[region],
    isAccess: region !== null || invalidLanes !== 0,
    // Returns the byte offset in the region for each active lane.
    listOffsets: () =>
      listLanes(lanes).map((lane, rank) => ({lane, offset: firstOffset + launch.patterns[pattern][rank]})),
  };
}

function decodeLaunch(launch) {
  for (const block of launch.blocks) {
    block.events = block.events.map((fields, index) => decodeEvent(launch, fields, index));
    block.accesses = block.events.filter(event => event.isAccess);
    block.barriers = block.barriers.map(location => launch.locations[location]);
  }
  for (const race of launch.races) {
    race.region = launch.regions[race.region];
    for (const access of [race.earlier, race.later]) access.location = launch.locations[access.location];
  }
  launch.steps = launch.steps.map(([kind, location, region, barrierCount, level]) => ({
    ...{barrierCount, level},
    kind: launch.kinds[kind],
    location: launch.locations[location],
    region: launch.regions[region],
  }));
  const nodes = [];
  for (const [step, thread, element, hasInput, value, sources] of launch.nodes) {
    nodes.push({step: launch.steps[step], thread, element, hasInput, value, sources: sources.map(id => nodes[id])});
  }
  const name = launch.kernel.replace(/^(?:(?:\w+|\(anonymous namespace\))::)+/, '');
  return {...launch, name, nodes, threadCount: computeVolume(launch.block)};
}

function readPage() {
  const parseElements = className =>
    [...document.getElementsByClassName(className)].map(element => JSON.parse(element.textContent));
  const [header] = parseElements('page-data');
  const launches = parseElements('launch-data').map(decodeLaunch);
  const files = [...launches, header].flatMap(({sources}) => Object.entries(sources));
  return {...header, launches, sources: new Map(files.map(([file, text]) => [file, text.trimEnd().split('\n')]))};
}

const page = readPage();

const getSourceText = ({file, line}) => page.sources.get(file)?.[line - 1]?.trim() ?? '';

// Returns the sectors that a fully coalesced request for the bytes of `event` would need.
const computeBestSectors = event =>
  Math.min(event.sectors, Math.ceil((listLanes(event.lanes).length * event.bytes) / SECTOR_BYTES));

// Returns the replays or the unnecessary sectors of `event`. A coalesced request that is only misaligned has none.
function computeWaste(event) {
  const excess = event.sectors - computeBestSectors(event);
  return event.bankConflicts + (excess > 1 ? excess : 0);
}

// Returns the access of `events` that a learner should see first: an invalid one, or else the most wasteful.
const findWorstAccess = events =>
  findMax(events, event => (event.invalidLanes ? Infinity : computeWaste(event) + listLanes(event.lanes).length / 64));

// Returns the accesses of `block` at `location`, as one array for each execution of an instruction. The array has the
// event of each warp that takes part.
function listExecutions(block, location) {
  const executionCounts = new Map();
  const events = block.accesses.filter(event => isSameLocation(event.location, location));
  const groups = Map.groupBy(events, ({warp, barrierCount, instruction}) => {
    const key = `${barrierCount} ${instruction}`;
    const count = executionCounts.get(`${key} ${warp}`) ?? 0;
    executionCounts.set(`${key} ${warp}`, count + 1);
    return `${key} ${count}`;
  });
  return [...groups.values()];
}

// Returns the accesses of all sampled blocks of `launch`, as one array for each source line, in the order of the lines.
function groupAccessesByLine(launch) {
  const events = launch.blocks.flatMap(block => block.accesses);
  const groups = Map.groupBy(events, ({location}) => `${location.line} ${location.file}`);
  return [...groups.values()].sort(
    ([{location: a}], [{location: b}]) => a.file.localeCompare(b.file) || a.line - b.line,
  );
}
