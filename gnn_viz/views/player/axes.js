// The range that an embedding needs, and the axes that show it.
import { format } from "./dom.js";

const ONE_OUTLIER_IN = 1000;
const MARGIN = { left: 36, right: 12, top: 10, bottom: 20 };

const extents = new WeakMap();

/** [left, right, bottom, top] of a bundle's points, but for a few far-out ones among very many. */
export function extent(bundle) {
  if (!extents.has(bundle)) {
    const sides = [0, 1].flatMap((axis) => {
      const values = bundle.points
        .filter((value, k) => k % 2 === axis && !Number.isNaN(value))
        .sort();
      const spare = Math.floor(values.length / ONE_OUTLIER_IN);
      const [low, high] = [values[spare], values.at(-1 - spare)];
      const slack = 0.15 * (high - low);
      return [Math.max(values[0], low - slack), Math.min(values.at(-1), high + slack)];
    });
    extents.set(bundle, sides);
  }
  return extents.get(bundle);
}

export const union = (boxes) =>
  boxes.reduce((all, box) => all.map((side, k) => (k % 2 ? Math.max : Math.min)(side, box[k])));
export const cornerExtent = (corners) =>
  union(corners.map(({ at: [x, y] }) => [x - 0.1, x + 0.1, y - 0.1, y + 0.1]));

const within = (size, at) => Math.max(0, Math.min(size, at));

/** Scales from data to pixels, the same on both axes so that distances are true. */
export function fit([left, right, bottom, top], { width, height }) {
  const room = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  // Differences as small as rounding must not be blown up into a picture.
  const finest = 1e-6 * Math.max(...[left, right, bottom, top].map(Math.abs));
  const perPixel =
    Math.max(finest, 1.1 * Math.max((right - left) / room[0], (top - bottom) / room[1])) || 0.01;
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  return {
    perPixel,
    x: (value) => MARGIN.left + within(room[0], room[0] / 2 + (value - middleX) / perPixel),
    y: (value) => MARGIN.top + within(room[1], room[1] / 2 - (value - middleY) / perPixel),
    ranges: [middleX, middleY].map((middle, axis) =>
      [-1, 1].map((side) => middle + (side * perPixel * room[axis]) / 2),
    ),
  };
}

export function paintAxes({ pen, width, height }, theme, view) {
  const rough = 55 * view.perPixel;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough);
  Object.assign(pen, { font: theme.font(11 * theme.scale), lineWidth: 1 });
  view.ranges.forEach(([low, high], axis) => {
    const first = Math.ceil(low / step);
    for (let n = 0; n < 60 && (first + n) * step <= high; n++) {
      const value = (first + n) * step;
      const at = Math.round((axis ? view.y : view.x)(value));
      pen.fillStyle = theme.colour(value ? "grid" : "border");
      if (axis) pen.fillRect(MARGIN.left, at, width - MARGIN.left - MARGIN.right, 1);
      else pen.fillRect(at, MARGIN.top, 1, height - MARGIN.top - MARGIN.bottom);
      pen.fillStyle = theme.colour("muted");
      const text = format(value, 4).replace(/(\.\d*?[1-9])0+$|\.0+$/, "$1");
      pen.fillText(text, axis ? MARGIN.left / 2 : at, axis ? at : height - MARGIN.bottom / 2);
    }
  });
}
