// The three pictures with their controls. Each function takes the page's `selection`, and the width of its figure.

// Returns a labeled list of `items`. `getChange(item)` gives the properties of the selection that choosing it changes.
function createChooser(label, items, selectedItem, formatItem, getChange) {
  const options = items.map(item => createElement('option', {}, formatItem(item)));
  const dropdown = createElement('select', {id: `choose-${label.toLowerCase()}`}, options);
  dropdown.selectedIndex = items.indexOf(selectedItem);
  dropdown.onchange = () => updateSelection(getChange(items[dropdown.selectedIndex]));
  return createElement('label', {className: 'chooser'}, createElement('span', {}, label), dropdown);
}

const createButton = (id, properties, change, ...children) =>
  createElement('button', {id, ...properties, onclick: () => updateSelection(change)}, children);

function createCheckbox(id, label, checked, getChange) {
  const onchange = () => updateSelection(getChange(!checked));
  return createElement('label', {}, createElement('input', {id, type: 'checkbox', checked, onchange}), label);
}

// Returns the selection of `event`, which is an access of `launch`.
function selectAccess(launch, event) {
  const block = launch.blocks.find(({events}) => events[event.index] === event);
  return {launch, tab: 'access', block, event, location: event.location};
}

// Returns the selection of the worst of `events`. It keeps the block and the warp of `selection` if they have one.
function selectNearestAccess(selection, events) {
  const inBlock = events.filter(event => selection.block?.events[event.index] === event);
  const inWarp = inBlock.filter(event => event.warp === selection.event.warp);
  return selectAccess(selection.launch, findWorstAccess([inWarp, inBlock, events].find(list => list.length > 0)));
}

// Returns a button for each warp of the block, which shows the lanes that take part in the execution `events`.
function createWarpChooser({launch, event: selectedEvent}, events) {
  const buttons = listIndices(Math.ceil(launch.threadCount / LANE_COUNT)).map(warp => {
    const event = events.find(other => other.warp === warp);
    const lanes = listIndices(LANE_COUNT).map(lane => {
      const state = hasLane(event?.lanes, lane) ? 'active' : hasLane(event?.invalidLanes, lane) ? 'invalid' : '';
      return createElement('i', {className: state});
    });
    const activeCount = listLanes(event ? event.lanes | event.invalidLanes : 0).length;
    const properties = {
      disabled: !event,
      ariaPressed: event === selectedEvent,
      title: formatCount(activeCount, 'active lane'),
    };
    return createButton(`warp-${warp}`, properties, {event}, `warp ${warp}`, createElement('span', {}, lanes));
  });
  return createElement('div', {className: 'warps'}, buttons);
}

function createAccessPanel(selection, width) {
  const {launch, block, event} = selection;
  if (!event) return createCaption('The sampled blocks of this launch access neither global nor shared memory.');
  const lines = groupAccessesByLine(launch);
  const line = lines.find(events => events.includes(event));
  const executions = listExecutions(block, event.location);
  const execution = executions.find(events => events.includes(event));
  const formatSourceLine = ([{location}]) =>
    location.line === 0 ? formatLine(location) : `${location.line}: ${shortenText(formatCode(location), 70)}`;
  const formatBlock = ({index}) => formatIndex(index, launch.grid);
  const formatExecution = events => {
    const [{kind, region, barrierCount}] = events;
    const position = `${executions.indexOf(events) + 1} of ${executions.length}`;
    return `${position}: ${ACCESS_VERBS[kind]} ${region?.name ?? 'an invalid address'}${barrierCount > 0 ? `, after barrier ${barrierCount}` : ''}`;
  };
  const chooseExecution = events => ({event: events.find(({warp}) => warp === event.warp) ?? events[0]});
  const chooseBlock = other => {
    const events = other.accesses.filter(({location}) => isSameLocation(location, event.location));
    return selectAccess(launch, findWorstAccess(events));
  };
  const blocks = launch.blocks.filter(other => line.some(access => other.events[access.index] === access));
  const createStepButton = (offset, ariaLabel, symbol) => {
    const events = executions[executions.indexOf(execution) + offset];
    return createButton(`step${offset}`, {ariaLabel, disabled: !events}, events && chooseExecution(events), symbol);
  };
  return [
    createElement(
      'div',
      {className: 'controls'},
      createChooser('Line', lines, line, formatSourceLine, events => selectNearestAccess(selection, events)),
      createChooser('Block', blocks, block, formatBlock, chooseBlock),
    ),
    createElement(
      'div',
      {className: 'controls'},
      createChooser('Request', executions, execution, formatExecution, chooseExecution),
      createStepButton(-1, 'Previous request', '‹'),
      createStepButton(1, 'Next request', '›'),
    ),
    drawAccessFigure(launch, block, event, width),
    createCaption(
      'Choose a warp. Each strip shows its active lanes in this request',
      block.omittedEventCount > 0 ? '; an empty strip may also be a request that was not sampled.' : '.',
    ),
    createWarpChooser(selection, execution),
    createCaption(
      event.region?.isShared
        ? 'Consecutive words of shared memory lie in consecutive banks. Lanes that need different words of one bank ' +
            'are served one after another, and lanes that load the same word (∗) are served together.'
        : 'Global memory is transferred in whole sectors, so a request is cheapest when consecutive lanes access ' +
            'consecutive elements.',
      ' A lane is inactive if a condition excludes it, or if its thread has returned or does not exist.',
    ),
  ];
}

const selectRace = (launch, race) => ({launch, tab: 'race', race, location: race.later.location});

function createRacePanel({launch, race}, width) {
  const formatRace = ({element, earlier, later}) =>
    `${element}: ${formatLine(earlier.location)} and ${formatLine(later.location)}`;
  const chooser = createChooser('Race', launch.races, race, formatRace, other => selectRace(launch, other));
  return [
    launch.races.length > 1 && createElement('div', {className: 'controls'}, chooser),
    drawRaceFigure(launch, race, width),
    createCaption(
      'Two accesses to one address race if at least one writes and nothing orders them. The result then depends on ',
      'timing, even if it was correct in this run. Other pairs of threads may race at the same lines.',
    ),
  ];
}

function createTreePanel({launch, node, showsAll = false, isZoomed = false}, width) {
  const tree = layOutTree(launch, showsAll);
  const zoomedWidth = getGutterWidth(Infinity) + 2 * MARGIN + 4 + tree.columns.length * VALUE_PITCH;
  const isVisible = tree.rows.some(({nodes}) => nodes.includes(node));
  const onSelect = other => updateSelection({node: other, location: other.step.location});
  const figureWidth = isZoomed ? Math.max(width, zoomedWidth) : width;
  const figure = drawTreeFigure(launch, tree, isVisible ? node : findDefaultNode(tree), figureWidth, onSelect);
  return [
    createElement(
      'div',
      {className: 'controls options'},
      zoomedWidth > width && createCheckbox('zoom', 'Zoom in', isZoomed, value => ({isZoomed: value})),
      (showsAll || tree.omittedNodeCount > 0) &&
        createCheckbox('show-all', 'Also show values that come from no input', showsAll, value => ({showsAll: value})),
    ),
    createElement('div', {id: 'tree', className: 'scroll-container'}, figure),
    createCaption(
      'Each dot is a value that a thread stores to the array named on the left, or passes to a shuffle. Its column is ',
      'the index of its element, or of its thread. Its lines come from the values that it is computed from. ',
      'Click a dot to trace it back.',
      page.description && tree.columns.length > 64 && ' For a smaller tree, run check again with --size 16.',
    ),
  ];
}
