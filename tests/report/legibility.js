// The body of a function of `keys`, which returns what a reader of this page could not read. See legibility.py.
const LEAST_PX = 11, SLACK_PX = 1;
// A line's box is taller than its letters, so lines that are set close overlap where no ink does.
const INK = 0.7;
const faults = new Set();
const tell = (kind, ...texts) => faults.add(`${kind}: ${texts.map(text => `"${text.slice(0, 60)}"`).join(" and ")}`);
const root = document.documentElement, isPrint = matchMedia("print").matches;

function isShown(element) {
  const box = element.closest("svg") ? element : boxOf(element);
  if (!box.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  // Words that are only for a screen reader are kept in a box of one pixel.
  return !clippersOf(element).some(({ rect }) => rect.width <= 1 && rect.height <= 1);
}

function boxOf(element) {
  return getComputedStyle(element).display === "contents" ? boxOf(element.parentElement) : element;
}

const clippers = new Map([[document.body, []]]);
function clippersOf(element) {
  if (!clippers.has(element)) {
    const { overflowX, overflowY } = getComputedStyle(element);
    const clips = element.localName === "svg" || overflowX !== "visible" || overflowY !== "visible";
    const own = clips ? [{ rect: element.getBoundingClientRect(), scrolls: /auto|scroll/.test(overflowY) }] : [];
    clippers.set(element, [...own, ...clippersOf(element.parentElement)]);
  }
  return clippers.get(element);
}

function cornersOf({ x, y, width, height }, matrix = new DOMMatrix()) {
  const top = y + (height * (1 - INK)) / 2, bottom = top + height * INK, { a, b, c, d, e, f } = matrix;
  return [[x, top], [x + width, top], [x + width, bottom], [x, bottom]].map(
    ([across, down]) => [a * across + c * down + e, b * across + d * down + f],
  );
}

const range = document.createRange();
// The four corners of each line of a text node, and the size of its type on the screen.
function measure(node) {
  const element = node.parentElement, size = parseFloat(getComputedStyle(element).fontSize);
  if (element instanceof SVGTextContentElement) {
    const matrix = element.getScreenCTM();
    return { lines: [cornersOf(element.getBBox(), matrix)], size: size * Math.hypot(matrix.c, matrix.d) };
  }
  range.setStart(node, node.data.search(/\S/));
  range.setEnd(node, node.data.trimEnd().length);
  return { lines: [...range.getClientRects()].filter(rect => rect.width).map(rect => cornersOf(rect)), size };
}

function spanOf(corners, [x, y]) {
  const along = corners.map(corner => corner[0] * x + corner[1] * y);
  return [Math.min(...along), Math.max(...along)];
}

// Two convex shapes are apart if there is a gap between them along one of their edges.
function overlap(one, other) {
  return [one, other].every(corners => [0, 1].every(edge => {
    const [x, y] = [0, 1].map(axis => corners[edge + 1][axis] - corners[edge][axis]), length = Math.hypot(x, y);
    const [first, second] = [one, other].map(shape => spanOf(shape, [x / length, y / length]));
    return Math.min(first[1], second[1]) - Math.max(first[0], second[0]) > SLACK_PX;
  }));
}

// Tells of a line that is cut off, and returns whether it is in view. On a screen, a box may scroll up and down.
function checkEdges({ element, text, corners, top, bottom }) {
  const [left, right] = spanOf(corners, [1, 0]);
  if (left + scrollX < -SLACK_PX || right + scrollX > root.clientWidth + SLACK_PX) tell("clipped", text);
  for (const { rect, scrolls } of clippersOf(element)) {
    if (left < rect.left - SLACK_PX || right > rect.right + SLACK_PX) tell("clipped", text);
    if (top < rect.top - SLACK_PX || bottom > rect.bottom + SLACK_PX) {
      if (isPrint || !scrolls) tell("clipped", text);
      return false;
    }
  }
  return true;
}

function checkOverlaps(lines) {
  lines.sort((one, other) => one.top - other.top);
  lines.forEach((one, place) => {
    for (let next = place + 1; next < lines.length && lines[next].top < one.bottom; next++) {
      const other = lines[next];
      if (one.owner !== other.owner && overlap(one.corners, other.corners)) tell("overlap", one.text, other.text);
    }
  });
}

function checkKeys(prose) {
  for (const word of prose.split(/\s+/)) {
    const isAddress = /:\/\/|\w\.(com|org|net|gov|mil|edu|uk|de|au|info)\b/.test(word);
    const isPath = /[a-z][a-z\d)]\.[a-z(][a-z\d-]|[a-z]\.\d+\.[a-z]/.test(word), isSnake = /[a-z\d]_[a-z\d]/.test(word);
    const isKey = (word.match(/[\w-]+/g) ?? []).some(part => keys.includes(part));
    if (!isAddress && (isPath || isSnake || isKey)) tell("raw key", word);
  }
}

function blockOf(element) {
  const isInline = element.localName === "tspan" || getComputedStyle(element).display === "inline";
  return isInline && element.localName !== "text" ? blockOf(element.parentElement) : element;
}

const inView = [], prose = new Map(), walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
for (let node; (node = walker.nextNode()); ) {
  const element = node.parentElement, text = node.data.trim(), block = blockOf(element);
  const isFolded = element.matches("details:not([open])");
  if (isFolded || element.closest("script, style, title, desc, canvas, textarea") || !isShown(element)) continue;
  // A key may be broken over several nodes, so each block is read whole.
  prose.set(block, (prose.get(block) ?? "") + (element.closest("code, pre") ? " " : node.data));
  if (!text) continue;
  const { lines, size } = measure(node), owner = element instanceof SVGElement ? element : node;
  if (lines.length && size < LEAST_PX - 0.01) tell(`small (${size.toFixed(1)} px)`, text);
  for (const corners of lines) {
    const [top, bottom] = spanOf(corners, [0, 1]), line = { owner, element, text, corners, top, bottom };
    if (checkEdges(line)) inView.push(line);
  }
}
checkOverlaps(inView);
prose.forEach(checkKeys);
if (root.scrollWidth > root.clientWidth) faults.add(`sideways: the page is ${root.scrollWidth} px wide`);
return [...faults];
