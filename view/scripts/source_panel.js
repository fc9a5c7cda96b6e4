// Lists a source file. A line that has a picture in the selected launch is a button.

// Returns a [className, text] pair for each kind of access in `events`, which belong to one line.
function summarizeAccesses(events) {
  const badges = events.some(event => event.invalidLanes) ? [['error', 'invalid address']] : [];
  const validEvents = events.filter(event => event.region);
  for (const group of Map.groupBy(validEvents, event => `${event.kind} ${event.region.isShared}`).values()) {
    const worst = findMax(group, event => event.sectors + event.bankConflicts);
    const cost = worst.region.isShared
      ? formatCount(worst.bankConflicts, 'replay')
      : formatCount(worst.sectors, 'sector');
    badges.push([group.some(event => computeWaste(event) > 0) ? 'warning' : '', `${worst.kind}: ${cost}`]);
  }
  return badges;
}

// Returns, by line number, the badges of the lines of `file` and a function that gives the selection of each line.
function annotateLines(launch, file) {
  const annotations = new Map();
  const annotate = (location, badges, getChange) => {
    if (location.file !== file) return;
    const previous = annotations.get(location.line);
    const newBadges = badges.filter(([, text]) => !previous?.badges.some(([, other]) => other === text));
    annotations.set(location.line, {getChange, ...previous, badges: [...(previous?.badges ?? []), ...newBadges]});
  };
  for (const events of launch ? groupAccessesByLine(launch) : []) {
    annotate(events[0].location, summarizeAccesses(events), () => selectNearestAccess(selection, events));
  }
  for (const {kind, location} of launch?.steps ?? []) {
    if (kind === 'shuffle') annotate(location, [['', kind]], () => ({tab: 'tree', location}));
  }
  for (const finding of page.findings) {
    for (const location of finding.locations) {
      annotate(location, [['error', finding.kind]], () => ({...selectFinding(finding), location}));
    }
  }
  return annotations;
}

function createListing(launch, file) {
  const annotations = annotateLines(launch, file);
  const rows = (page.sources.get(file) ?? []).map((text, index) => {
    const annotation = annotations.get(index + 1);
    const badges = annotation?.badges.map(([className, label]) => createBadge(className, label));
    const children = [
      createElement('span', {className: 'line-number'}, index + 1),
      createElement('code', {}, text, badges && createElement('span', {className: 'badges'}, badges)),
    ];
    if (!annotation) return createElement('div', {}, children);
    const onclick = () => {
      updateSelection(annotation.getChange());
      document.getElementById('picture').scrollIntoView({block: 'nearest'});
    };
    return createElement('button', {onclick}, children);
  });
  const listing = createElement('div', {className: 'listing'});
  for (const row of rows) listing.append(row);
  return listing;
}

// The listing is rebuilt only for another launch or file, so that it keeps its scroll position and focus.
function renderSourcePanel(panel, {launch, location, tab, race}) {
  const file = page.sources.has(location?.file) ? location.file : page.sources.keys().next().value;
  if (file === undefined) return;
  if (panel.launch !== launch || panel.file !== file) {
    const files = [...page.sources.keys()];
    const chooser = createChooser('File', files, file, String, other => ({location: {file: other, line: 0}}));
    panel.replaceChildren(createElement('div', {className: 'controls'}, chooser), createListing(launch, file));
    Object.assign(panel, {launch, file});
  }
  const listing = panel.lastChild;
  for (const row of listing.querySelectorAll('[aria-current]')) row.ariaCurrent = null;
  for (const other of tab === 'race' ? [race.earlier.location, race.later.location] : [location]) {
    const row = other?.file === file && listing.children[other.line - 1];
    if (!row) continue;
    row.ariaCurrent = true;
    const top = row.offsetTop - listing.scrollTop;
    if (top < 0 || top + row.offsetHeight > listing.clientHeight) listing.scrollTop += top - listing.clientHeight / 2;
  }
}
