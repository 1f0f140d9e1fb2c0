// Which part of the sea is in view. Yards run east and north; pixels run right and down.

import { clamp } from "./measures.js";

const MARGIN_PX = 64;
const [LEAST_PX_PER_YD, MOST_PX_PER_YD] = [5e-5, 100];
const FOLLOWING_SPAN_YD = 30000;

export class Camera {
  x = 0;
  y = 0;
  scale = 1; // pixels to a yard
  width = 1;
  height = 1;
  mode = "action"; // or "all", "follow" or "free"

  /** It never closes in to less than `leastSpanYd` by itself. */
  constructor(leastSpanYd) {
    this.leastSpanYd = leastSpanYd;
  }

  /** @returns {[number, number]} */
  toScreen({ x, y }) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  toChart(left, top) {
    return { x: this.x + (left - this.width / 2) / this.scale, y: this.y - (top - this.height / 2) / this.scale };
  }

  /** The south-west and north-east corners of the view. */
  get corners() {
    return [this.toChart(0, this.height), this.toChart(this.width, 0)];
  }

  centreOn({ x, y }) {
    Object.assign(this, { x, y });
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y += down / this.scale;
    this.mode = "free";
  }

  /** The spot under the given pixel stays there. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const spot = this.toChart(left, top);
    this.scale = clamp(this.scale * factor, LEAST_PX_PER_YD, MOST_PX_PER_YD);
    if (this.mode === "follow") return;
    const [nowLeft, nowTop] = this.toScreen(spot);
    this.pan(left - nowLeft, top - nowTop);
  }

  follow() {
    this.mode = "follow";
    this.scale = Math.max(this.scale, this.width / FOLLOWING_SPAN_YD);
  }

  /** Go the share `ease` of the way to the view that holds all these places. */
  frame(places, ease) {
    if (!places.length) return;
    const { x, y, spanX, spanY } = boundsOf(places);
    const room = (pixels, span) => Math.max(pixels - 2 * MARGIN_PX, 0.7 * pixels) / Math.max(span, this.leastSpanYd);
    this.x += ease * (x - this.x);
    this.y += ease * (y - this.y);
    this.scale *= (Math.min(room(this.width, spanX), room(this.height, spanY)) / this.scale) ** ease;
  }
}

export function boundsOf(places) {
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (west + east) / 2, y: (south + north) / 2, spanX: east - west, spanY: north - south };
}
