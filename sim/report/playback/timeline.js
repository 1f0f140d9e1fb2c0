// The band over the time bar: a lane of marks for each side, and a stroke for each step with hits. It plays nothing.

import { colourOf, INK } from "./chart/marks.js";

const THUMB_PX = 22; // The time bar's thumb stops half its width from each end, and so do the marks.
const [LABELS_PX, LANE_PX, HITS_PX] = [14, 19, 12]; // the heights of its rows
const ODDS_PX = 64; // of a further row, where the odds through time are known
const [MARK_PX, LABEL_PX, LETTER_PX] = [15, 80, 7];
const MINOR = 0.25; // a moment's weight
// The weightiest kind first. Each has a shape of its own.
const MOMENTS = {
  end: { shape: "M-1.5-6h3v12h-3z" },
  swing: { shape: "M2-7-5 1H-1L-2 7 5-1H1z" },
  loss: { shape: "M-6-3.5-3.5-6 0-2.5 3.5-6 6-3.5 2.5 0 6 3.5 3.5 6 0 2.5-3.5 6-6 3.5-2.5 0z" },
  sighting: { shape: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0" },
  fire: { shape: "M0-7 1.8-2.3 6.7-2.2 2.9 1 4.2 5.7 0 3-4.2 5.7-2.9 1-6.7-2.2-1.8-2.3z" },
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

export const momentIcon = (...mark) => svgElement("svg", { viewBox: "-8 -8 16 16", class: "wg-icon" }, momentShape(...mark));
export const sideOf = (line) => line.units[0]?.side;

export class Timeline {
  drawn = [];

  /** `roundTimes` gives up to so many steps, each with its `label`. */
  constructor(svg, lastStep, lanes, roundTimes, odds) {
    const top = LABELS_PX + (odds ? ODDS_PX + LANE_PX : 0);
    this.svg = svg;
    this.lastStep = lastStep;
    this.roundTimes = roundTimes;
    this.odds = odds;
    this.top = top;
    this.foot = top + lanes * LANE_PX + HITS_PX;
    svg.style.height = `${this.foot}px`;
  }

  leftOf(step) {
    return THUMB_PX / 2 + (step / (this.lastStep || 1)) * (this.width - THUMB_PX);
  }

  /** A side must not read of what is yet to come, so in its view a mark has no words. */
  show(moments, hits, hasWords) {
    this.width = this.svg.getBoundingClientRect().width;
    if (!this.width) return;
    this.drawn = this.withRoom(moments);
    const marks = this.drawn.map(({ moment, left, top }) => {
      const shape = momentShape(moment.mark, sideOf(moment));
      return svgElement("g", { transform: `translate(${left} ${top})` }, svgElement("title", {}, hasWords ? moment.text : moment.mark), shape);
    });
    this.svg.replaceChildren(...this.labels(), ...(hasWords ? this.oddsLines() : []), this.strokes(hits), ...marks);
  }

  /** Of marks that would touch, the weightiest is drawn. One that must not be missed may stand just beside it. */
  withRoom(moments) {
    const kinds = Object.keys(MOMENTS);
    // The loss of a destroyer gives way to a battleship's turn.
    const rank = ({ mark, weight }) => kinds.indexOf(mark) + kinds.length * Number(weight < MINOR && /loss|crippled/.test(mark));
    const drawn = [];
    for (const moment of moments.toSorted((one, two) => rank(one) - rank(two) || two.weight - one.weight)) {
      const lane = moment.mark === "swing" ? -1 : (sideOf(moment) ?? 0);
      const [due, top] = [this.leftOf(moment.step), this.top + LANE_PX * (lane + 0.5)];
      const inTheWay = (left) => drawn.find((other) => other.top === top && Math.abs(other.left - left) < MARK_PX);
      const rival = inTheWay(due);
      const left = rival ? rival.left + (moment.step < rival.moment.step ? -MARK_PX : MARK_PX) : due;
      const mayShift = rank(moment) <= kinds.indexOf("fire") && Math.abs(left - due) <= MARK_PX;
      const fits = !rival || (mayShift && !inTheWay(left) && MARK_PX / 2 < left && left < this.width - MARK_PX / 2);
      if (fits && moment.mark !== "end") drawn.push({ moment, left, top });
    }
    return drawn;
  }

  momentNear(left, top) {
    const distance = (mark) => Math.hypot(mark.left - left, mark.top - top);
    return this.drawn.toSorted((one, two) => distance(one) - distance(two))[0]?.moment;
  }

  /** Each stands to the right of a rule at its step, if there is room. */
  labels() {
    let free = 0;
    return this.roundTimes(Math.max(this.width / LABEL_PX, 2)).flatMap(({ step, label }) => {
      const [x, across] = [this.leftOf(step), 3 + LETTER_PX * label.length];
      if (x < free || x + across > this.width) return [];
      free = x + across + LETTER_PX;
      return [svgElement("path", { class: "wg-hour", d: `M${x} 2V${this.foot}` }), svgElement("text", { x: x + 3, y: 11 }, label)];
    });
  }

  /** Each side's chance of winning, between rules at none, half and certainty. Every other side's line is dashed. */
  oddsLines() {
    if (!this.odds) return [];
    const { steps, sides } = this.odds;
    const topOf = (chance) => LABELS_PX + 2 + (1 - chance) * (ODDS_PX - 4);
    const rules = [0, 0.5, 1].map((chance) => `M${this.leftOf(0)} ${topOf(chance)}H${this.leftOf(this.lastStep)}`);
    const lines = sides.map((chances, side) => {
      const points = chances.map((chance, at) => `${this.leftOf(steps[at])},${topOf(chance)}`).join(" ");
      return svgElement("polyline", { class: "wg-odds", points, stroke: colourOf(side), "stroke-dasharray": side % 2 ? "5 3" : "none" });
    });
    return [svgElement("path", { class: "wg-hour", d: rules.join("") }), ...lines];
  }

  /** The more hits, the taller. */
  strokes(hits) {
    const byStep = [...Map.groupBy(hits, ({ step }) => step)];
    const most = byStep.reduce((greatest, [, own]) => Math.max(greatest, own.length), 1);
    const stroke = ([step, own]) => `M${this.leftOf(step)} ${this.foot}v${-HITS_PX * Math.sqrt(own.length / most)}`;
    return svgElement("path", { class: "wg-hits", d: byStep.map(stroke).join("") });
  }
}
