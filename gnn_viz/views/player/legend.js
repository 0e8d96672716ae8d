// Keys to colours, shapes and ramps.
import { el, format } from "./dom.js";
import { traceShape } from "./marks.js";

const MOST_ENTRIES = 14;

export function legend(entries, theme) {
  const keys = entries.slice(0, MOST_ENTRIES).map((entry) => key(entry, theme));
  const rest = entries.length - keys.length;
  return rest ? [...keys, el("span", {}, `and ${rest} more`)] : keys;
}

function key(entry, theme) {
  if (entry.ramp) {
    const positions = entry.low === 0 ? [0, 1] : [-1, 0, 1];
    const ramp = el("i.ramp");
    ramp.style.background = `linear-gradient(90deg, ${positions.map((at) => theme.ramp(entry.ramp, at))})`;
    return el(
      "span",
      {},
      entry.label && el("em", {}, entry.label),
      format(entry.low, 2),
      ramp,
      format(entry.high, 2),
    );
  }
  let mark = el(`i.${entry.symbol ?? `line.${entry.dash}`}`);
  if (entry.symbol === "cross") mark.append("✕");
  if (entry.shape !== undefined) {
    mark = el("canvas", { width: 24, height: 24 });
    const pen = mark.getContext("2d");
    pen.fillStyle = theme.colour(entry.colour);
    traceShape(pen, entry.shape, 12, 12, 9);
    pen.fill();
  } else if (entry.colour) {
    mark.style.color = theme.colour(entry.colour);
  }
  return el("span", {}, mark, entry.label);
}
