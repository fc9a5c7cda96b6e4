// DOM construction. All scripts are concatenated into one module, in the order of kScriptNames in html_report.cc.

// Matches the viewport widths for which style.css selects the phone layout.
const phoneQuery = matchMedia('(max-width: 720px)');

// Returns a `tagName` element with `properties` and `children`. A falsy child other than 0 is omitted. A string becomes
// a text node, so text from a report is never parsed as HTML.
function createElement(tagName, properties, ...children) {
  const node = Object.assign(document.createElement(tagName), properties);
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}

// Returns a table with one column for each of `headings`. Each of `rows` is an array of cell contents.
function createTable(className, headings, rows) {
  const createRow = (cellTagName, cells) => {
    const cellNodes = cells.map(cell => createElement(cellTagName, {}, cell));
    return createElement('tr', {}, cellNodes);
  };
  const bodyRows = rows.map(cells => createRow('td', cells));
  const head = createElement('thead', {}, createRow('th', headings));
  const table = createElement('table', {className}, head, createElement('tbody', {}, bodyRows));
  return createElement('div', {className: 'scroll-container'}, table);
}

// Returns a drop-down list of `optionNames`, and a container that holds `renderView(index)` for the selected option.
function createSelectableView(ariaLabel, optionNames, initialIndex, renderView) {
  const view = createElement('div', {}, renderView(initialIndex));
  const options = optionNames.map(name => createElement('option', {}, name));
  const dropdown = createElement('select', {ariaLabel}, options);
  dropdown.selectedIndex = initialIndex;
  dropdown.onchange = () => {
    for (const chart of view.querySelectorAll('.chart')) destroyChart(chart);
    view.replaceChildren(createElement('div', {}, renderView(dropdown.selectedIndex)));
  };
  return {dropdown, view};
}

// Expands the element whose id is `id`, if it is a collapsed <details>.
function expandDetails(id) {
  const target = document.getElementById(id);
  if (target instanceof HTMLDetailsElement) target.open = true;
}

const createLink = (targetId, text) =>
  createElement('a', {href: `#${encodeURIComponent(targetId)}`, onclick: () => expandDetails(targetId)}, text);
const createSection = (id, title, ...children) =>
  createElement('section', {id}, createElement('h2', {}, title), children);
const createCaption = (...children) => createElement('p', {className: 'muted'}, children);
const createAlert = text => createElement('p', {className: 'alert'}, text);
const createBadge = (className, text) => createElement('span', {className: `badge ${className}`}, text);
const addSubtitle = (content, subtitle) => [content, subtitle && createElement('small', {}, subtitle)];
