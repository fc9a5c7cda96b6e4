// Holds the reader's selection, chooses the first one, and renders the page.

const TABS = {
  race: {title: 'Race', isAvailable: launch => launch.races.length > 0, createPanel: createRacePanel},
  access: {title: 'Memory access', isAvailable: () => true, createPanel: createAccessPanel},
  tree: {title: 'Tree', isAvailable: launch => launch.nodes.length > 0, createPanel: createTreePanel},
};

// It has the `launch`, the `tab` and the source `location`, and the properties that each panel reads.
let selection = {};

function selectTab({launch, event, race}, tab) {
  const locations = {access: event?.location, race: race?.later.location, tree: launch.steps[0]?.location};
  return {tab, location: locations[tab]};
}

// The reasons to open a picture, from the weakest.
const PRIORITIES = {default: 0, tree: 1, waste: 2, wrongTree: 3, invalidAccess: 4, race: 5};

// Returns a complete selection of the most instructive picture of `launch`, with its `priority` and its line's `waste`.
function selectLaunch(launch) {
  const lines = groupAccessesByLine(launch);
  const invalidLine = lines.find(events => events.some(event => event.invalidLanes));
  const worstLine = invalidLine ?? findMax(lines, events => computeSum(events, computeWaste));
  const waste = computeSum(worstLine ?? [], computeWaste);
  const access = worstLine && selectAccess(launch, findWorstAccess(worstLine));
  const state = {launch, block: undefined, event: undefined, node: undefined, ...access, race: launch.races[0]};
  const hasWrongResult = page.findings.some(({kind}) => kind === 'wrong-result');
  const [, tab, priority] = [
    [state.race, 'race', PRIORITIES.race],
    [invalidLine, 'access', PRIORITIES.invalidAccess],
    [hasWrongResult && hasTree(launch), 'tree', PRIORITIES.wrongTree],
    [waste > 0, 'access', PRIORITIES.waste],
    [hasTree(launch), 'tree', PRIORITIES.tree],
    [true, 'access', PRIORITIES.default],
  ].find(([applies]) => applies);
  return {...state, ...selectTab(state, tab), priority, waste};
}

// Returns the selection of the picture of `finding`, or only of its line if it has no picture.
function selectFinding({kind, locations}) {
  const isMentioned = location => locations.some(other => isSameLocation(other, location));
  for (const launch of page.launches) {
    const race = launch.races.find(
      ({earlier, later}) =>
        locations.every(location => [earlier, later].some(access => isSameLocation(access.location, location))) &&
        isMentioned(earlier.location) &&
        isMentioned(later.location),
    );
    if (kind === 'race' && race) return {...selectLaunch(launch), ...selectRace(launch, race)};
    const accesses = launch.blocks.flatMap(block => block.accesses);
    const event = accesses.find(access => access.invalidLanes && isMentioned(access.location));
    if (kind === 'out-of-bounds' && event) return {...selectLaunch(launch), ...selectAccess(launch, event)};
  }
  for (const launch of locations.length > 0 ? page.launches : []) {
    const events = groupAccessesByLine(launch).find(([{location}]) => isSameLocation(location, locations[0]));
    if (events) return {...selectLaunch(launch), ...selectAccess(launch, findWorstAccess(events))};
  }
  return locations.length > 0 ? {location: locations[0]} : {};
}

function createFinding(finding, index) {
  const {kind, message, cause, locations, size, shape, input, input_values: inputValues} = finding;
  const caseText = size > 0 && ` (${shape ? `shape ${shape}` : `size ${size}`}, ${input} input)`;
  const link =
    locations.length > 0 &&
    createButton(`finding-${index}`, {}, selectFinding(finding), `Show ${formatLine(locations[0])}`);
  const values = inputValues.length > 0 && createElement('pre', {}, inputValues.join('\n'));
  const heading = createElement('p', {}, createBadge('error', kind), message, caseText);
  return createElement('div', {className: 'finding'}, heading, values, createCaption(cause, ' ', link));
}

function createHeader() {
  const [firstFinding, ...others] = page.findings.map(createFinding);
  const verdict = page.findings.length === 0 ? 'No findings' : formatCount(page.findings.length, 'finding');
  const summary = createElement('summary', {}, formatCount(others.length, 'more finding'));
  return createElement(
    'header',
    {},
    createElement('h1', {}, page.title),
    createCaption(verdict, page.description && `. The pictures show ${page.description}`, '.'),
    firstFinding,
    others.length > 0 && createElement('details', {}, summary, others),
  );
}

function describeSample({launch}) {
  const total = page.launchCount === null ? '' : ` of ${formatNumber(page.launchCount)}`;
  const launches = `Traced launches: ${page.launches.length}${total}. `;
  const rule =
    `The trace has the first ${page.maxLaunchesPerKernel} launches of each kernel, at most ${page.maxLaunches} and ` +
    'fewer if they are large, and later launches that have a new race. ';
  const blocks = launch.blocks.map(({index}) => formatIndex(index, launch.grid)).join(', ');
  const omittedCount = computeSum(launch.blocks, block => block.omittedEventCount);
  return [
    launches,
    page.launches.length !== page.launchCount && rule,
    `Traced blocks of this launch: ${launch.blocks.length} of ${formatNumber(computeVolume(launch.grid))}, namely ${blocks}. `,
    omittedCount > 0 &&
      `They omit ${formatCount(omittedCount, 'request')}, because a warp records at most the first ${page.maxExecutions} executions of an instruction. `,
    launch.isAborted && 'A fault or a limit aborted this launch. ',
    'The badges in the source give the worst traced request of each line. The pictures follow the compiled code, in ',
    'which the optimizer may have merged, moved or removed accesses.',
  ];
}

function createPicture(width) {
  const {launch, tab} = selection;
  const formatExtents = extents => extents.slice(0, extents.findLastIndex(extent => extent > 1) + 1).join('×') || '1';
  const formatLaunch = ({index, name, grid, block}) =>
    `${index + 1}: ${shortenText(name, 60)}<<<${formatExtents(grid)}, ${formatExtents(block)}>>>`;
  const tabs = Object.entries(TABS)
    .filter(([, {isAvailable}]) => isAvailable(launch))
    .map(([name, {title}]) =>
      createButton(`tab-${name}`, {ariaPressed: name === tab}, selectTab(selection, name), title),
    );
  return createElement(
    'div',
    {},
    createElement(
      'div',
      {className: 'controls'},
      createChooser('Launch', page.launches, launch, formatLaunch, selectLaunch),
    ),
    tabs.length > 1 && createElement('nav', {}, tabs),
    TABS[tab].createPanel(selection, width),
  );
}

function updateSelection(change) {
  selection = {...selection, ...change};
  const picture = document.getElementById('picture');
  const focusedId = document.activeElement.id;
  const treeScroll = document.getElementById('tree')?.scrollLeft ?? 0;
  if (selection.launch) {
    picture.replaceChildren(createPicture(Math.max(300, picture.clientWidth)));
    document.getElementById('sample').replaceChildren(createCaption(describeSample(selection)));
  }
  renderSourcePanel(document.getElementById('source'), selection);
  document.getElementById('tree')?.scrollTo(treeScroll, 0);
  if (focusedId) document.getElementById(focusedId)?.focus({preventScroll: true});
}

function renderPage() {
  document.title = `${page.title} – primlab`;
  const picture = createElement('section', {id: 'picture'}, createAlert('There is no picture, because no kernel ran.'));
  const columns = createElement('div', {className: 'columns'}, picture, createElement('section', {id: 'source'}));
  document.querySelector('main').replaceChildren(createHeader(), columns, createElement('footer', {id: 'sample'}));
  const [best] = page.launches.map(selectLaunch).sort((a, b) => b.priority - a.priority || b.waste - a.waste);
  const finding = page.findings.find(({locations}) => locations.length > 0);
  const showsFault = best?.priority >= PRIORITIES.invalidAccess;
  updateSelection({...best, ...(finding && !showsFault && selectFinding(finding))});
  let width = picture.clientWidth;
  addEventListener('resize', () => {
    if (width !== picture.clientWidth) updateSelection({});
    width = picture.clientWidth;
  });
}

renderPage();
