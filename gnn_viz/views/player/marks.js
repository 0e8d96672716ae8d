// Nodes as marks, in graphs and embeddings alike. `spots` is { nodes, x, y, radius }: for each
// mark, the node that it stands for and its place on the canvas.
const TURN = 2 * Math.PI;
// Sides, first corner's angle, and a size that gives about a circle's area.
const POLYGONS = [
  null,
  [4, 1 / 8, 1.25],
  [4, 0, 1.28],
  [6, 0, 1.1],
  [3, -1 / 4, 1.42],
  [5, -1 / 4, 1.15],
  [3, 1 / 4, 1.42],
];
const FADED = 0.16;

export function traceShape(pen, shape, x, y, radius) {
  const polygon = POLYGONS[shape % POLYGONS.length];
  if (!polygon) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, TURN);
    return;
  }
  const [sides, start, size] = polygon;
  for (let corner = 0; corner <= sides; corner++) {
    const angle = TURN * (start + corner / sides);
    pen[corner ? "lineTo" : "moveTo"](
      x + size * radius * Math.cos(angle),
      y + size * radius * Math.sin(angle),
    );
  }
}

const ringGap = (radius) => Math.min(3.5, 0.6 + radius / 4);

/** One mark, around the pen's origin. */
function paintMark(pen, theme, { colour, shape, outline }, radius, ring, cross) {
  pen.lineJoin = pen.lineCap = "round";
  const stroke = (ink, lineWidth) =>
    Object.assign(pen, { strokeStyle: theme.colour(ink), lineWidth }).stroke();
  const trace = (size) => pen.beginPath() ?? traceShape(pen, shape, 0, 0, size);
  trace(radius);
  stroke(outline ?? "card", radius < 4 ? 0.6 : outline ? 3 : 2);
  Object.assign(pen, { fillStyle: theme.colour(colour) }).fill();
  if (ring) {
    trace(radius + ringGap(radius));
    stroke("ink", Math.min(2.2, 0.5 + radius / 6));
  }
  if (!cross) return;
  // A small mark is crossed out; a large one, which carries its name, wears the cross as a badge.
  const [at, arm] =
    radius < 7 ? [0, Math.max(1.6, 0.75 * radius)] : [0.85 * radius, Math.min(5, 0.36 * radius)];
  pen.beginPath();
  for (const slant of [arm, -arm]) {
    pen.moveTo(at - arm, -at - slant);
    pen.lineTo(at + arm, -at + slant);
  }
  stroke("card", at ? 5 : 1.2 + radius / 3);
  stroke("wrong", at ? 2.4 : 0.4 + radius / 4);
}

const stamps = new Map();

/** A mark drawn once, to be copied: far quicker than a path for each of thousands of nodes. */
function stamp(theme, style, radius, ring, cross) {
  const colours = [style.colour, "card"].map((name) => theme.colour(name));
  const key = [colours, style.shape, style.outline, radius, ring, cross, devicePixelRatio].join();
  if (stamps.has(key)) return stamps.get(key);
  if (stamps.size > 2000) stamps.clear();
  const half = Math.ceil((1.45 * (radius + ringGap(radius)) + 2) * devicePixelRatio);
  const canvas = new OffscreenCanvas(2 * half, 2 * half);
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, half, half);
  paintMark(pen, theme, style, radius, ring, cross);
  stamps.set(key, { image: canvas.transferToImageBitmap(), half });
  return stamps.get(key);
}

/** Nodes for which `lit` is false are faded, and drawn beneath the rest. */
export function paintMarks(pen, theme, spots, marks, lit = () => true) {
  const radius = Math.round(spots.radius * 4) / 4;
  const made = [];
  const ratio = devicePixelRatio; // slow to ask for, thousands of times a frame
  pen.save();
  if (!pen.vector) pen.resetTransform();
  for (const pass of [false, true]) {
    pen.globalAlpha = pass ? 1 : FADED;
    spots.nodes.forEach((node, k) => {
      if (Boolean(lit(node)) !== pass || Number.isNaN(spots.x[k])) return;
      const group = marks.group?.[node] ?? 0;
      const ring = marks.ring?.[node] ?? 0;
      const cross = marks.cross?.[node] ?? 0;
      if (pen.vector) {
        pen.save();
        pen.translate(spots.x[k], spots.y[k]);
        paintMark(pen, theme, marks.styles[group], radius, ring, cross);
        return pen.restore();
      }
      const { image, half } = (made[4 * group + 2 * ring + cross] ??= stamp(
        theme,
        marks.styles[group],
        radius,
        ring,
        cross,
      ));
      pen.drawImage(
        image,
        Math.round(spots.x[k] * ratio) - half,
        Math.round(spots.y[k] * ratio) - half,
      );
    });
  }
  pen.restore();
}

export function paintRing(pen, spots, k, colour, { gap = 5, dashed = false } = {}) {
  pen.beginPath();
  pen.arc(spots.x[k], spots.y[k], 1.15 * spots.radius + gap, 0, TURN);
  pen.setLineDash(dashed ? [5, 3.5] : []);
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: dashed ? Math.min(2, spots.radius / 3) : 2.5,
  }).stroke();
  pen.setLineDash([]);
}

/** The glow behind a selected node. */
export function paintHalo(pen, theme, spots, k) {
  pen.beginPath();
  pen.arc(spots.x[k], spots.y[k], 1.3 * spots.radius + 6, 0, TURN);
  Object.assign(pen, {
    fillStyle: `${theme.colour("halo")}66`,
    strokeStyle: theme.colour("halo-edge"),
    lineWidth: 1.5,
  });
  pen.fill();
  pen.stroke();
}

/** Lines between marks; `ends` holds two indices for each. */
export function paintLines(pen, spots, ends, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  // Stroked one by one: a single path that crosses itself thousands of times is very slow.
  for (let k = 0; k < ends.length; k += 2) {
    pen.beginPath();
    pen.moveTo(spots.x[ends[k]], spots.y[ends[k]]);
    pen.lineTo(spots.x[ends[k + 1]], spots.y[ends[k + 1]]);
    pen.stroke();
  }
}

/** Begin a closed path through these [x, y] corners. */
export function traceOutline(pen, corners) {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.closePath();
}

/** The node under the pointer, or -1. */
export function nodeAt(spots, [x, y]) {
  let [found, least] = [-1, Math.max(1.2 * spots.radius, 7) ** 2];
  spots.nodes.forEach((node, k) => {
    const distance = (spots.x[k] - x) ** 2 + (spots.y[k] - y) ** 2;
    if (distance < least) [found, least] = [node, distance];
  });
  return found;
}

/** Which nodes stand out: those in the lasso, or else those that the picture itself stresses. */
export const litBy = (lasso, stressed) => (node) =>
  lasso ? lasso.has(node) : (stressed?.[node] ?? true);

export const describe = (marks, node) =>
  node < 0 || !marks?.group
    ? ""
    : [
        marks.styles[marks.group[node]].label,
        marks.ring?.[node] && (marks.ringMeans ?? "labelled"),
        marks.cross?.[node] && "wrong",
      ]
        .filter(Boolean)
        .join(" · ");
