// Builds an SVG figure from top to bottom. The layout measures no text, so that a figure is the same on every machine.

const MARGIN = 14;
const LINE_HEIGHT = 17;
const CHARACTER_WIDTHS = {title: 8.2, text: 6.9, note: 6.3, code: 7.3};

const formatNumber = number => number.toLocaleString('en-US');
const formatCount = (count, noun, plural = `${noun}s`) => `${formatNumber(count)} ${count === 1 ? noun : plural}`;
const formatLine = ({line}) => (line === 0 ? 'library code' : `line ${line}`);
const shortenText = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const roundCoordinate = value => Math.round(value * 10) / 10;

// Formats a linear thread or block `index` as the findings do, such as "7" or "(3, 1)".
function formatIndex(index, [width, height, depth]) {
  const coordinates = [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)];
  return height * depth === 1 ? `${index}` : `(${coordinates.slice(0, depth === 1 ? 2 : 3).join(', ')})`;
}

// Returns "tile[3]" for a named `region`, and "element 3" for one such as "the allocation from line 14".
const formatElement = (region, index) => (region.name.includes(' ') ? `element ${index}` : `${region.name}[${index}]`);

// Formats the ascending `indices` as ranges, such as "0–3, 8".
function formatRanges(indices) {
  const ranges = [];
  for (const index of indices) {
    if (ranges.at(-1)?.last === index - 1) ranges.at(-1).last = index;
    else ranges.push({first: index, last: index});
  }
  const texts = ranges.map(({first, last}) => (first === last ? `${first}` : `${first}–${last}`));
  return (texts.length > 6 ? [...texts.slice(0, 4), '…', texts.at(-1)] : texts).join(', ');
}

// Splits `text` into lines that fit in `width` pixels in the font of `style`, which is a key of CHARACTER_WIDTHS.
function wrapText(text, width, style) {
  const length = Math.floor(width / CHARACTER_WIDTHS[style]);
  return text.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S{${length}}`, 'gsu')) ?? [];
}

// Returns the code of the line at `location`, without a trailing comment.
const formatCode = location => shortenText(getSourceText(location).replace(/\s+\/\/[^"]*$/, ''), 160);

// `text` becomes a text node, so it is never parsed as markup.
function createSvgElement(tagName, attributes, text) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tagName);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === 'number' ? roundCoordinate(value) : value);
  }
  if (text !== undefined) element.textContent = text;
  return element;
}

class Figure {
  constructor(width) {
    this.width = width;
    this.innerWidth = width - 2 * MARGIN;
    this.y = MARGIN - 4; // The top of the free space.
    this.svg = createSvgElement('svg', {class: 'figure', role: 'img'});
    this.background = this.addBox(0.5, 0.5, width - 1, 0, 'background');
    this.paragraphs = [];
  }

  addElement(tagName, attributes, text) {
    return this.svg.appendChild(createSvgElement(tagName, attributes, text));
  }

  addBox(x, y, width, height, className, tooltip) {
    const box = this.addElement('rect', {x, y, width, height, class: className});
    if (tooltip) box.append(createSvgElement('title', {}, tooltip));
    return box;
  }

  addText(x, y, text, className) {
    return this.addElement('text', {x, y, class: className}, text);
  }

  // Adds one path with a line for each [x1, y1, x2, y2] of `segments`.
  addLines(segments, className, attributes = {}) {
    const commands = segments
      .map(segment => segment.map(roundCoordinate))
      .map(([a, b, c, d]) => `M${a} ${b}L${c} ${d}`);
    if (segments.length > 0) this.addElement('path', {d: commands.join(''), class: className, ...attributes});
  }

  // Adds wrapped `text` at `y`, and returns its height.
  addWrappedText(x, y, width, text, style, className = '') {
    const lines = wrapText(text, width, style);
    for (const [index, line] of lines.entries()) {
      this.addText(x, y + LINE_HEIGHT * (index + 1) - 4, line, `${style} ${className}`.trim());
    }
    return lines.length * LINE_HEIGHT;
  }

  addParagraph(text, style, className) {
    this.y += this.addWrappedText(MARGIN, this.y, this.innerWidth, text, style, className) + 3;
    this.paragraphs.push(text);
  }

  // Adds a swatch and a label for each [className, label] of `entries`.
  addLegend(entries) {
    let x = MARGIN;
    for (const [className, label] of entries) {
      const width = 30 + label.length * CHARACTER_WIDTHS.note;
      if (x > MARGIN && x + width - 14 > this.width - MARGIN) [x, this.y] = [MARGIN, this.y + LINE_HEIGHT];
      this.addBox(x, this.y + 3, 11, 11, className);
      this.addText(x + 16, this.y + 13, label, 'note');
      x += width;
    }
    this.y += LINE_HEIGHT;
  }

  // Returns the <svg> element, which has the paragraphs as its text alternative.
  finish() {
    const height = Math.ceil(this.y + MARGIN - 4);
    this.background.setAttribute('height', height - 1);
    this.svg.setAttribute('width', this.width);
    this.svg.setAttribute('height', height);
    this.svg.setAttribute('viewBox', `0 0 ${this.width} ${height}`);
    this.svg.ariaLabel = this.paragraphs.join(' ');
    return this.svg;
  }
}
