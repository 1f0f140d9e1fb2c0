// The marks of the chart and its key, drawn in pixels.

export const [INK, FAINT] = ["#1c2733", "#55626f"];
// Okabe and Ito's colours. So that they are never the only sign, every other side is hollow, and a third is numbered.
const SIDE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
export const colourOf = (side) => SIDE_COLOURS[side % SIDE_COLOURS.length];

// Each points north.
const AEROPLANE = new Path2D("M0-7 1.4-3 8 0V2L1.2 1 1 4.5 3.5 6V7H-3.5V6L-1 4.5-1.2 1-8 2V0L-1.4-3Z");
const OUTLINES = {
  ship: new Path2D("M0-10Q4-4 3.5 2L2.6 8H-2.6L-3.5 2Q-4-4 0-10Z"),
  troops: new Path2D("M-8-3H-2.5L0-7 2.5-3H8V4H-8Z"),
  airfield: new Path2D("M-6-6H6V6H-6Z"),
  aircraft: AEROPLANE,
  flight: AEROPLANE,
};
const CROSS = new Path2D("M-5-5 5 5M-5 5 5-5");
const BURST = new Path2D("M0-9 2-4 7-6 4-1 9 2 4 3 4 8 0 5-4 8-4 3-9 2-4-1-7-6-2-4Z");
const TORPEDO = new Path2D("M0-4 2 3H-2Z");
export const RING = new Path2D("M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0");
const SIGHTS = new Path2D("M-14-7v-7h7M7-14h7v7M14 7v7h-7M-7 14h-7v-7");
const QUERY = new Path2D("M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-2.3-1.7a2.3 2.3 0 1 1 2.3 2.3v1M0 3v1.4");
const DOT = new Path2D("M-2-2h4v4h-4z");
export const NORTH_ARROW = new Path2D("M0-13 6 10 0 5-6 10Z");

/** Size a canvas for the screen's density, wipe it, and return its pen. */
export function freshPen(canvas, room) {
  const [width, height] = [room.width, room.height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { lineJoin: "round", font: "12px system-ui, sans-serif" });
}

export function stamp(pen, outline, [left, top], { fill = "", stroke, width = 1.5, heading = 0, alpha = 1, size = 1 }) {
  pen.save();
  pen.translate(left, top);
  pen.scale(size, size);
  pen.rotate((heading * Math.PI) / 180);
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, globalAlpha: alpha });
  if (fill) pen.fill(outline);
  pen.stroke(outline);
  pen.restore();
}

/** Stroke several lines, each a list of points, in one go. */
export function rule(pen, lines, colour, { width = 1, alpha = 1, dash = [] } = {}) {
  pen.save();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  pen.setLineDash(dash);
  pen.beginPath();
  for (const [first, ...rest] of lines) {
    pen.moveTo(...first);
    for (const point of rest) pen.lineTo(...point);
  }
  pen.stroke();
  pen.restore();
}

export function write(pen, text, left, top, colour = INK) {
  Object.assign(pen, { strokeStyle: "#ffffffd0", lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, left, top);
  pen.fillText(text, left, top);
}

export const MARKS = {
  /** A solid one has a pale edge, so that those in a close line can be counted. */
  unit(pen, at, { kind, side, size = 1 }, heading) {
    const [fill, stroke, width] = side % 2 ? ["#fff", colourOf(side), 1.5] : [colourOf(side), "#fff", 0.8];
    stamp(pen, OUTLINES[kind], at, { stroke, fill, heading, width, size: side % 2 ? size : 1.2 * size });
    if (side > 1) write(pen, String(side + 1), at[0] + 4, at[1]);
  },
  wreck: (pen, at, colour = INK) => stamp(pen, CROSS, at, { stroke: colour, width: 2.5 }),
  reported: (pen, at, colour = INK, size = 1) => stamp(pen, QUERY, at, { stroke: colour, width: 1.2, size }),
  target: (pen, at, size = 1) => stamp(pen, SIGHTS, at, { stroke: INK, width: 1.2 / size, size }),
  dot: (pen, at, side) => stamp(pen, DOT, at, { stroke: colourOf(side), fill: side % 2 ? "#fff" : colourOf(side), width: 1 }),
  hit: (pen, at, alpha, size) => stamp(pen, BURST, at, { fill: "#f0e442", stroke: INK, width: 0.7, alpha, size }),
  torpedo: (pen, at, heading = 90) => stamp(pen, TORPEDO, at, { fill: INK, stroke: INK, width: 1, heading }),
  shot: (pen, lines, colour, hits) => rule(pen, lines, colour, hits ? { width: 1.5 } : { alpha: 0.55, dash: [2, 4] }),
};
