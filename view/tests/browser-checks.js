// Uses every control of a page, and checks each picture. browser-test treats any console output as a failure. It then
// finds the page's first picture and the text of every other one in <main>.

const seenTexts = new Set();

function checkPicture() {
  const figure = document.querySelector('#picture svg');
  const bounds = figure.getBoundingClientRect();
  for (const text of figure.querySelectorAll('text')) {
    const {left, right, width} = text.getBoundingClientRect();
    console.assert(width === 0 || (left >= bounds.left && right <= bounds.right), `clipped text: ${text.textContent}`);
  }
  console.assert(document.documentElement.scrollWidth <= innerWidth, 'the document is wider than the viewport');
  seenTexts.add([...figure.querySelectorAll('text:not(.tick)')].map(text => text.textContent).join(' '));
}

// Chooses each of the first options of the list `id`, if it exists, and calls `visit`.
function chooseOptions(id, visit) {
  const optionCount = document.getElementById(id)?.length ?? 0;
  for (const index of listIndices(Math.min(optionCount, 6))) {
    const dropdown = document.getElementById(id);
    dropdown.selectedIndex = index;
    dropdown.dispatchEvent(new Event('change'));
    console.assert(document.getElementById(id).selectedIndex === index, `${id} does not keep option ${index}`);
    visit();
  }
}

function clickAndCheck(id) {
  const control = document.getElementById(id);
  control?.click();
  if (control) checkPicture();
}

// The drawing derives sectors and replays from the addresses, and must agree with the emulator's counts.
for (const event of page.launches.flatMap(({blocks}) => blocks).flatMap(({accesses}) => accesses)) {
  if (!event.region) continue;
  const drawnCount = event.region.isShared
    ? computeSum(scheduleBankPasses(event), ({passes}) => passes.length - 1)
    : groupBySector(event).size;
  console.assert(drawnCount === event.sectors + event.bankConflicts, `wrong count at ${formatLine(event.location)}`);
}

const firstPicture = document.querySelector('#picture svg').ariaLabel;
checkPicture();
for (const index of page.findings.keys()) clickAndCheck(`finding-${index}`);
chooseOptions('choose-launch', () => {
  for (const id of ['tab-race', 'tab-tree', 'show-all', 'show-all', 'zoom', 'zoom']) clickAndCheck(id);
  if (selection.tab === 'tree') {
    document.querySelector('#tree svg').dispatchEvent(new MouseEvent('click', {clientX: innerWidth, clientY: 0}));
    console.assert(selection.node !== undefined, 'a click selects no node');
  }
  clickAndCheck('tab-access');
  chooseOptions('choose-line', () => {
    chooseOptions('choose-block', checkPicture);
    for (const id of ['step1', 'warp-1']) clickAndCheck(id);
  });
  for (const button of document.querySelectorAll('.listing button')) {
    if (button.isConnected) button.click();
    console.assert(!button.isConnected || button.ariaCurrent, `a click does not select ${button.textContent}`);
  }
});
document.querySelector('main').append(`first picture: ${firstPicture}|`, ...seenTexts, 'browser checks completed');
