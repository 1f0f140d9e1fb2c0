// A chart of pieces, with their names, a scale and north. Like all in this folder, it knows nothing of time.
//
// A piece has `x`, `y`, `heading`, `kind`, `side` and `name`. It may have `look` ("wreck" or "reported"), `isChosen`,
// `size`, and `share` of its life. Where names would crowd, the earlier pieces have theirs.

import { boundsOf, Camera } from "./camera.js";
import { drawGround } from "./ground.js";
import { colourOf, FAINT, freshPen, INK, MARKS, NORTH_ARROW, RING, rule, stamp, write } from "./marks.js";
import { clamp, measured, measureFor, roundFigure } from "./measures.js";

const REACH_PX = 24;
const INSET_SHARE = 0.2; // of the chart's width
const INSET_BEYOND = 3; // It is drawn when the pieces span so many views.

const box = (left, top, across, down) => ({ left, top, right: left + across, bottom: top + down });
const meet = (one, two) => one.left < two.right && two.left < one.right && one.top < two.bottom && two.top < one.bottom;

export class Chart {
  inView = [];
  hasRoom = false; // A hidden chart has none, and must not be aimed or drawn.
  insetCorner = 0;
  nameWidths = new Map();

  /** `ground` is as `drawGround` takes it, and `distance` is the measure for the scale. */
  constructor(canvas, ground, distance, leastSpanYd) {
    this.canvas = canvas;
    this.ground = ground;
    this.distance = distance;
    this.camera = new Camera(leastSpanYd);
  }

  /** Call it when the canvas changes size. To ask at each drawing would make the browser lay out the page each time. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.hasRoom = Boolean(width && height);
    if (this.hasRoom) Object.assign(this.camera, { width, height });
  }

  /** `underlay` may draw with the pen between the ground and the pieces. */
  draw(pieces, underlay) {
    const { camera } = this;
    const [pen, view] = [freshPen(this.canvas, camera), box(-12, -12, camera.width + 24, camera.height + 24)];
    for (const piece of pieces) piece.at = camera.toScreen(piece);
    this.inView = pieces.filter(({ at }) => meet(box(...at, 0, 0), view));
    const gridNote = drawGround(pen, camera, this.ground);
    underlay?.(pen);
    for (const piece of this.inView.toReversed()) drawPiece(pen, piece);
    const bearings = this.ground.is_mapped ? [this.drawScale(pen, gridNote), drawNorth(pen)] : [];
    this.drawNames(pen, [...bearings, this.drawInset(pen, pieces)].filter(Boolean));
  }

  pieceNear(left, top) {
    const distance = ({ at }) => Math.hypot(at[0] - left, at[1] - top);
    return this.inView.filter((one) => distance(one) < REACH_PX).sort((one, two) => distance(one) - distance(two))[0];
  }

  /** About the chosen piece if it is in view, since the middle of a battle is mostly empty sea. */
  zoom(factor) {
    this.camera.zoom(factor, ...(this.inView.find(({ isChosen }) => isChosen)?.at ?? []));
  }

  /** A name goes on the first free side of its piece. With none free it is left out, until the view is closer. */
  drawNames(pen, furniture) {
    const { width, height } = this.camera;
    const hullOf = ({ at, share = 1 }) => box(at[0] - 8, at[1] - 8, 16, share < 1 ? 24 : 16);
    const [taken, hulls] = [furniture, this.inView.map(hullOf)];
    const isClear = (one) =>
      one.left > 0 && one.top > 0 && one.right < width && one.bottom < height && !taken.some((two) => meet(one, two));
    for (const { name, look, isChosen, at: [x, y] } of this.inView) {
      if (!name) continue;
      if (!this.nameWidths.has(name)) this.nameWidths.set(name, pen.measureText(name).width);
      const across = this.nameWidths.get(name);
      const corners = [[x + 17, y - 7], [x - 17 - across, y - 7], [x - across / 2, y - 31], [x - across / 2, y + 18]];
      const clear = corners.map((corner) => box(...corner, across, 14)).filter(isClear);
      const spot = clear.find((one) => !hulls.some((hull) => meet(one, hull))) ?? (isChosen && clear[0]);
      if (!spot) continue;
      taken.push(box(spot.left - 6, spot.top, across + 12, 14));
      write(pen, name, spot.left, spot.top + 11, look ? FAINT : INK);
    }
  }

  /** Like the other furniture, it returns the room that it takes. */
  drawScale(pen, gridNote) {
    const { camera } = this;
    const mostYd = 110 / camera.scale;
    const measure = measureFor(mostYd * 2.5, this.distance);
    const yards = roundFigure(mostYd / measure.size) * measure.size;
    const [right, top] = [12 + yards * camera.scale, camera.height - 12];
    const words = measured(yards, { ...measure, decimals: 3 });
    rule(pen, [[[12, top - 6], [12, top], [right, top], [right, top - 6]]], INK, { width: 1.5 });
    write(pen, words, right + 6, top + 1);
    write(pen, gridNote, 12, top - 14);
    const across = Math.max(right + 6 + pen.measureText(words).width, 12 + pen.measureText(gridNote).width);
    return box(0, top - (gridNote ? 30 : 14), across, 44);
  }

  /** All the pieces in small, with the view marked, when most of the sea that they cover is out of it. */
  drawInset(pen, pieces) {
    const { camera } = this;
    const { x, y, spanX, spanY } = boundsOf([...pieces, camera]);
    if (Math.max(spanX / camera.width, spanY / camera.height) * camera.scale < INSET_BEYOND) return undefined;
    const size = clamp(INSET_SHARE * camera.width, 76, 130);
    const frame = this.placeInset(size);
    const small = Object.assign(new Camera(), { x, y, width: size, height: size });
    small.scale = (size - 20) / Math.max(spanX, spanY);
    pen.save();
    pen.translate(frame.left, frame.top);
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: FAINT, lineWidth: 1 });
    pen.fillRect(0, 0, size, size);
    pen.strokeRect(0, 0, size, size);
    for (const piece of pieces) if (piece.look !== "wreck") MARKS.dot(pen, small.toScreen(piece), piece.side);
    const [across, down] = [camera.width, camera.height].map((side) => Math.max((side * small.scale) / camera.scale, 10));
    const [left, top] = small.toScreen(camera);
    pen.strokeStyle = INK;
    pen.strokeRect(left - across / 2, top - down / 2, across, down);
    pen.restore();
    return frame;
  }

  /** It changes corners only when it would hide pieces, so that it does not flit about. */
  placeInset(size) {
    const { width, height } = this.camera;
    const corners = [6, height - size - 6].map((top) => box(width - size - 6, top, size, size));
    const hidden = corners.map((one) => this.inView.filter(({ at }) => meet(box(at[0] - 9, at[1] - 9, 18, 18), one)).length);
    if (hidden[1 - this.insetCorner] < hidden[this.insetCorner]) this.insetCorner = 1 - this.insetCorner;
    return corners[this.insetCorner];
  }
}

function drawPiece(pen, piece) {
  const { at, look, size = 1, share = 1 } = piece;
  if (piece.isChosen) stamp(pen, RING, at, { stroke: INK, width: 1 });
  if (look === "wreck") return MARKS.wreck(pen, at, colourOf(piece.side));
  if (look === "reported") return MARKS.reported(pen, at, colourOf(piece.side), size);
  MARKS.unit(pen, at, piece, piece.heading);
  if (share === 1) return;
  for (const [colour, length] of [["#b8c2cb", 1], [INK, share]]) {
    pen.fillStyle = colour;
    pen.fillRect(at[0] - 9 * size, at[1] + 13 * size, 18 * size * length, 3 * size);
  }
}

function drawNorth(pen) {
  stamp(pen, NORTH_ARROW, [20, 38], { fill: INK, stroke: INK, width: 1 });
  write(pen, "N", 15.5, 20);
  return box(0, 0, 40, 56);
}
