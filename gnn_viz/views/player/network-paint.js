// What goes on top of a network's edges: marks, names, strips of values, and messages.
import { entry } from "./decode.js";
import { format } from "./dom.js";
import { litBy, paintHalo, paintLines, paintMarks, paintRing } from "./marks.js";
import { Labeller } from "./surface.js";
import { incoming } from "./worksheet.js";

const PLAIN = { styles: [{ colour: "card", shape: 0, outline: "outline" }] };
const DOTS = { styles: [{ colour: "outline", shape: 0 }] };
const HEARD = [...PLAIN.styles, { colour: "heard", shape: 0, outline: "coefficient" }];
const HEARD_DOTS = [
  { colour: "faint", shape: 0 },
  { colour: "coefficient", shape: 0 },
];
const LARGEST_OVERVIEW_RADIUS = 11;
const MOST_NAMES = 130;
const LONGEST_NAME = 22;

export function paintNetwork(scene) {
  const { surface, live, player, spots, data } = scene;
  const { pen } = surface;
  const { theme, lasso, focus } = player;
  const { overview } = data.network;
  if (!data.strips) spots.radius *= Math.sqrt(theme.scale);
  if (overview) spots.radius = Math.max(1.7, Math.min(spots.radius, LARGEST_OVERVIEW_RADIUS));
  const labels = new Labeller(surface, theme);
  if (!overview) spots.x.forEach((x, k) => labels.avoid(x, spots.y[k], 0.55 * spots.radius));
  const indices = (nodes) => Array.from(nodes, (node) => live.index.get(node));

  const messages = data.sheet?.coefficients ? messagesInto(focus, scene) : [];
  if (data.sheet && !overview) paintMessageLines(messages, scene);
  else if (!data.arrows && !(data.lines && !overview))
    paintLines(pen, spots, edgesAt(live, focus), theme.colour("ink"), overview ? 1 : 1.6);

  let marks = data.marks ?? (overview ? DOTS : PLAIN);
  if (data.field && !data.marks)
    marks = { group: data.field, styles: overview ? HEARD_DOTS : HEARD };
  else if ((data.lines || data.tonedLines) && !data.marks) marks = { styles: HEARD_DOTS };
  paintMarks(pen, theme, spots, marks, litBy(lasso, data.stressed));
  // On an overview these go over the marks, or they would not be seen.
  pen.globalCompositeOperation = overview ? "source-over" : "destination-over";
  const violet = theme.colour("coefficient");
  if (data.lines) paintLines(pen, spots, indices(data.lines), violet, overview ? 1.4 : 2.5);
  for (const { ends, tone } of data.tonedLines ?? [])
    paintLines(pen, spots, indices(ends), theme.ramp("ratio", tone), 1 + 1.5 * tone);
  pen.setLineDash([7, 5]);
  if (data.dashes) paintLines(pen, spots, indices(data.dashes), violet, 2.5);
  pen.setLineDash([]);
  const green = `${theme.colour("class-2")}38`;
  if (data.highlights) paintLines(pen, spots, indices(data.highlights), green, 1.5 * spots.radius);
  pen.globalCompositeOperation = "source-over";

  for (const k of indices(data.flagged ?? [])) {
    if (k !== undefined)
      paintRing(pen, spots, k, theme.colour("flag"), {
        gap: spots.radius < 4 ? 0.5 : 2.5,
        dashed: true,
      });
  }
  // Among thousands of marks, a halo beneath them would be lost.
  pen.globalCompositeOperation = overview ? "source-over" : "destination-over";
  for (const k of indices(player.ringed)) if (k !== undefined) paintHalo(pen, theme, spots, k);
  pen.globalCompositeOperation = "source-over";
  const stripHeight = data.strips ? paintStrips(scene) : 0;
  // Labels are placed in order of importance: the focus, then its numbers, then other names.
  const paintOtherNames = scene.named && paintNames(labels, marks, stripHeight, scene);
  if (!overview || spots.radius > 6) paintCoefficients(messages, labels, scene);
  if (data.arrows) paintArrowValues(labels, scene);
  if (paintOtherNames) paintOtherNames();
  if (scene.travelled < 1) paintTravellers(messages, scene);
}

function edgesAt(live, node) {
  const [at, ends] = [live.index.get(node), []];
  for (let k = 0; at !== undefined && k < live.ends.length; k += 2) {
    if (live.ends[k] === at || live.ends[k + 1] === at) ends.push(live.ends[k], live.ends[k + 1]);
  }
  return ends;
}

/** Each message as its coefficient, and its place `at(share)` of the way along its path. */
function messagesInto(node, { data: { sheet }, live, spots }) {
  const target = live.index.get(node);
  const edges = target === undefined ? [] : incoming(sheet, node);
  return edges.flatMap((edge) => {
    const source = live.index.get(sheet.senders[edge]);
    if (source === undefined) return [];
    const [x, y, loop] = [spots.x[target], spots.y[target], 0.9 * spots.radius];
    const straight = (share) => [
      spots.x[source] + share * (x - spots.x[source]),
      spots.y[source] + share * (y - spots.y[source]),
    ];
    const around = (share) => {
      const angle = Math.PI * (0.75 + 2 * share);
      return [x + 1.3 * loop + loop * Math.cos(angle), y - 1.3 * loop + loop * Math.sin(angle)];
    };
    const own = source === target;
    return [{ coefficient: sheet.coefficients[edge], at: own ? around : straight, own }];
  });
}

function paintMessageLines(messages, { surface: { pen }, player: { theme } }) {
  Object.assign(pen, { strokeStyle: theme.colour("coefficient"), lineWidth: 2.5 });
  for (const { at, own } of messages) {
    const pieces = own ? 24 : 1;
    pen.beginPath();
    for (let piece = 0; piece <= pieces; piece++) pen.lineTo(...at(piece / pieces));
    pen.stroke();
  }
}

function paintCoefficients(messages, labels, { spots }) {
  const style = {
    size: spots.radius > 20 ? 14 : 11.5,
    weight: 600,
    colour: "coefficient",
    boxed: true,
  };
  for (const { at, coefficient } of messages) {
    [0.5, 0.35, 0.65].some((share) => labels.write(format(coefficient), ...at(share), style));
  }
}

function paintTravellers(messages, { surface: { pen }, player: { theme }, spots, travelled }) {
  const share = travelled * travelled * (3 - 2 * travelled);
  pen.globalAlpha = Math.min(1, 6 * travelled, 6 * (1 - travelled));
  pen.fillStyle = theme.colour("coefficient");
  for (const { at } of messages) {
    pen.beginPath();
    pen.arc(...at(share), Math.max(4, spots.radius / 4), 0, 2 * Math.PI);
    pen.fill();
  }
  pen.globalAlpha = 1;
}

/** The focused node's weights, each beside its arrow. Where two collide, the larger is written. */
function paintArrowValues(labels, { data: { arrows, network }, live, spots, player }) {
  const style = { size: spots.radius > 20 ? 14 : 11.5, weight: 600, boxed: true };
  const least = player.state[arrows.threshold] ?? -Infinity;
  const labelled = [...network.edges.keys()]
    .filter((k) => network.edges[k].to === player.focus && arrows.values[k] >= least)
    .sort((left, right) => Math.abs(arrows.values[right]) - Math.abs(arrows.values[left]));
  labelled.forEach((k) => {
    const [source, target] = live.ends.slice(2 * k, 2 * k + 2);
    const [dx, dy] = [spots.x[target] - spots.x[source], spots.y[target] - spots.y[source]];
    const loop = source === target ? 1.55 * spots.radius : 0;
    const at = [
      spots.x[source] + dx / 2 + 0.065 * dy + loop,
      spots.y[source] + dy / 2 - 0.065 * dx - loop,
    ];
    labels.write(format(arrows.values[k], 2) + (arrows.unit ?? ""), ...at, style);
  });
}

/** Returns their height. Cells show their numbers where there is room. */
function paintStrips({ surface: { pen }, player: { theme }, data: { strips }, live, spots }) {
  const count = strips.values.shape[1];
  const width = Math.min(
    40,
    (Math.max(3, Math.min(5, spots.radius / 5)) * spots.radius) / count,
    1.9 * spots.radius,
  );
  const numbered = width >= 21;
  const height = numbered ? 19 : Math.max(5, Math.min(11, 0.55 * spots.radius));
  Object.assign(pen, {
    font: theme.font(Math.min(13, width / 2.5), 500),
    strokeStyle: theme.colour("outline"),
    lineWidth: 0.6,
  });
  strips.nodes.forEach((node, row) => {
    const k = live.index.get(node);
    const [left, top] = [
      spots.x[k] - (count * width) / 2,
      spots.y[k] + (numbered ? 0.9 : 0.75) * spots.radius,
    ];
    entry(strips.values, row).forEach((value, column) => {
      pen.fillStyle = theme.ramp("value", value / strips.limit);
      pen.fillRect(left + column * width, top, width, height);
      pen.fillStyle = theme.colour("ink");
      if (numbered)
        pen.fillText(
          format(value, 2, strips.limit),
          left + (column + 0.5) * width,
          top + height / 2 + 1,
        );
    });
    pen.strokeRect(left, top, count * width, height);
  });
  return height;
}

/** A short name goes inside its mark, and a long one below. Returns the job of placing all but the focus. */
function paintNames(labels, marks, stripHeight, { surface, player, spots, live }) {
  const { pen, width, height } = surface;
  const { theme, names, lasso } = player;
  const { radius } = spots;
  const below = (k, weight) => {
    const name = names[spots.nodes[k]];
    const text = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    labels.write(text, spots.x[k], spots.y[k] + radius + stripHeight + 10, {
      size: 11.5,
      weight,
      always: weight > 400,
    });
  };
  const longest = spots.nodes.reduce((most, node) => Math.max(most, names[node].length), 0);
  const size = Math.min(1.15 * radius, (3.3 * radius) / longest, 22);
  const onScreen = (k) =>
    spots.x[k] > 0 && spots.x[k] < width && spots.y[k] > 0 && spots.y[k] < height;
  const visible = [...spots.nodes.keys()].filter(onScreen);
  if (size >= 8) {
    pen.font = theme.font(size, 600);
    for (const k of visible) {
      const node = spots.nodes[k];
      pen.globalAlpha = !lasso || lasso.has(node) ? 1 : 0.3;
      pen.fillStyle = theme.inkOn(marks.styles[marks.group?.[node] ?? 0].colour);
      pen.fillText(names[node], spots.x[k], spots.y[k] + (stripHeight ? -0.5 : 1));
    }
    pen.globalAlpha = 1;
    return;
  }
  if (live.index.has(player.focus)) below(live.index.get(player.focus), 700);
  if (visible.length > MOST_NAMES || radius < 5) return;
  return () => {
    const degree = new Int32Array(spots.nodes.length);
    for (const end of live.ends) degree[end]++;
    for (const k of visible.sort((one, other) => degree[other] - degree[one])) below(k, 400);
  };
}
