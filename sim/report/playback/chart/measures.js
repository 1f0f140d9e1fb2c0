// Numbers and units. A measure is the `size` of a unit in yards or knots, and its name for `one` and for `many`.

const NAUTICAL_MILES = { size: 1852 / 0.9144, one: "nautical mile", many: "nautical miles", decimals: 0 };
const MOST_YARDS = 50000; // that anyone would give in yards

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
export const grouped = new Intl.NumberFormat("en").format;

export function measured(amount, { size, one, many, decimals }) {
  const number = Number((amount / size).toFixed(decimals)) + 0;
  return `${grouped(number)} ${number === 1 ? one : many}`;
}

/** A game's own cells are kept at any distance. */
export const measureFor = (yards, usual) => (usual.size === 1 && yards > MOST_YARDS ? NAUTICAL_MILES : usual);
export const distanceInWords = (yards, usual) => measured(yards, measureFor(yards, usual));

/** The largest of 1, 2, 5, 10, 20 ... that is no more than `most`. */
export function roundFigure(most) {
  const decade = 10 ** Math.floor(Math.log10(most));
  return decade * [5, 2, 1].find((digit) => digit * decade <= most || digit === 1);
}
