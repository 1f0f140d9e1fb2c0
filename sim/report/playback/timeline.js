// The band over the time bar: a lane of marks for each side, and a stroke for each step with hits. It plays nothing.

const THUMB_PX = 22; // The time bar's thumb stops half its width from each end, and so do the marks.
const [LANE_PX, MARK_PX, HITS_PX, LABEL_PX] = [19, 16, 12, 110];
// The weightiest kind first. Each has a shape of its own.
const MOMENTS = {
  end: { shape: "M-1.5-6h3v12h-3z" },
  loss: { shape: "M-6-3.5-3.5-6 0-2.5 3.5-6 6-3.5 2.5 0 6 3.5 3.5 6 0 2.5-3.5 6-6 3.5-2.5 0z" },
  fire: { shape: "M0-7 1.8-2.3 6.7-2.2 2.9 1 4.2 5.7 0 3-4.2 5.7-2.9 1-6.7-2.2-1.8-2.3z" },
  sighting: { shape: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0" },
  strike: { shape: "M-6-5H6L0 6z" },
  crippled: { shape: "M0-6.5 6 0 0 6.5-6 0z" },
  turn: { shape: "M-6 6V-4H1V-7L7-2 1 3V0H-2V6z" },
};

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Every other side's is hollow, as its units are. */
function momentShape(mark, side) {
  const stroke = side === undefined ? INK : colourOf(side);
  return svgElement("path", { d: MOMENTS[mark].shape, stroke, fill: side % 2 ? "#fff" : stroke, "data-moment": mark });
}

const momentIcon = (...mark) => svgElement("svg", { viewBox: "-8 -8 16 16", class: "wg-icon" }, momentShape(...mark));
const sideOf = (line) => line.units[0]?.side;

class Timeline {
  drawn = [];

  /** `labelOf` words a step. */
  constructor(svg, lastStep, lanes, labelOf) {
    Object.assign(this, { svg, lastStep, lanes, labelOf });
    svg.style.height = `${lanes * LANE_PX + HITS_PX + 14}px`;
  }

  leftOf(step) {
    return THUMB_PX / 2 + (step / (this.lastStep || 1)) * (this.width - THUMB_PX);
  }

  show(moments, hits) {
    this.width = this.svg.getBoundingClientRect().width;
    if (!this.width) return;
    this.drawn = this.withRoom(moments);
    const marks = this.drawn.map(({ moment, left, top }) => {
      const shape = momentShape(moment.mark, sideOf(moment));
      return svgElement("g", { transform: `translate(${left} ${top})` }, svgElement("title", {}, moment.text), shape);
    });
    this.svg.replaceChildren(...this.labels(), this.strokes(hits), ...marks);
  }

  /** Of marks that would touch, only the weightiest is drawn. */
  withRoom(moments) {
    const kinds = Object.keys(MOMENTS);
    // The loss of a destroyer gives way to a battleship's turn, and to the first shot.
    const rank = ({ mark, weight }) => kinds.indexOf(mark) + 6 * (weight < 0.25 && /loss|crippled/.test(mark));
    const drawn = [];
    for (const moment of moments.toSorted((one, two) => rank(one) - rank(two) || two.weight - one.weight)) {
      const [left, top] = [this.leftOf(moment.step), 14 + LANE_PX * ((sideOf(moment) ?? 0) + 0.5)];
      const isCrowded = drawn.some((other) => other.top === top && Math.abs(other.left - left) < MARK_PX);
      if (!isCrowded && moment.mark !== "end") drawn.push({ moment, left, top });
    }
    return drawn;
  }

  momentNear(left, top) {
    const distance = (mark) => Math.hypot(mark.left - left, mark.top - top);
    return this.drawn.toSorted((one, two) => distance(one) - distance(two))[0]?.moment;
  }

  labels() {
    const gaps = clamp(Math.floor(this.width / LABEL_PX), 1, this.lastStep || 1);
    return Array.from({ length: gaps + 1 }, (_, place) => {
      const step = Math.round((this.lastStep * place) / gaps);
      const [x, anchor] = place === 0 ? [1, "start"] : place === gaps ? [this.width - 1, "end"] : [this.leftOf(step), "middle"];
      return svgElement("text", { x, y: 11, "text-anchor": anchor }, this.labelOf(step));
    });
  }

  /** The more hits, the taller. */
  strokes(hits) {
    const byStep = [...Map.groupBy(hits, ({ step }) => step)];
    const most = byStep.reduce((greatest, [, own]) => Math.max(greatest, own.length), 1);
    const foot = this.lanes * LANE_PX + HITS_PX + 14;
    const stroke = ([step, own]) => `M${this.leftOf(step)} ${foot}v${-HITS_PX * Math.sqrt(own.length / most)}`;
    return svgElement("path", { class: "wg-hits", d: byStep.map(stroke).join("") });
  }
}
