// Embeddings as points with trails, on axes that hold every epoch. Dragging draws a lasso.
import { cornerExtent, extent, fit, paintAxes, union } from "./axes.js";
import { calm, el, setText } from "./dom.js";
import {
  describe,
  litBy,
  nodeAt,
  paintHalo,
  paintLines,
  paintMarks,
  paintRing,
  traceOutline,
} from "./marks.js";
import { Labeller, Surface } from "./surface.js";

const MOST_TRAILS = 140;
const TRAIL_POINTS = 48;
const LANDING_MILLISECONDS = 900;

export class Points {
  #loop = null;

  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.surface = new Surface(card.body, "The nodes' embeddings");
    this.note = el("span.corner-note");
    card.body.append(this.note);
    Object.assign(this.surface.canvas, {
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#release(event),
      onpointerleave: () => this.player.hover(-1),
    });
  }

  get #series() {
    return this.card.series[0];
  }

  watches() {
    const { state } = this.card;
    return [
      this.player.ringed.join(),
      this.player.lasso,
      state.trails,
      state.edges,
      this.#series.arrivals,
    ];
  }

  resized(data) {
    this.draw(data);
  }

  draw(data) {
    const { surface, player } = this;
    const { theme, lasso } = player;
    const { state } = this.card;
    const pen = surface.clear();
    const labels = new Labeller(surface, theme);
    const moves = this.#series.axis && !this.#series.spec.slow;
    const frames = moves ? [...this.#series.kept].sort(([one], [other]) => one - other) : [];
    const bundles = moves ? frames.map(([, kept]) => kept.bundle) : [this.#series.at(player.frame)];
    const view = (this.view = fit(
      data.corners
        ? cornerExtent(data.corners)
        : union([...bundles, ...(data.before ? [{ points: data.before }] : [])].map(extent)),
      surface,
    ));

    if (data.corners) paintCorners(pen, theme, view, data.corners);
    else paintAxes(surface, theme, view);
    const { nodes } = data;
    const points = this.#landing(data);
    const radius = Math.max(
      2.2 * theme.scale,
      Math.min(
        7 * theme.scale,
        Math.min(surface.width, surface.height) / 9 / Math.sqrt(nodes.length),
      ),
    );
    const spots = (this.spots = {
      nodes,
      radius,
      x: new Float32Array(nodes.length),
      y: new Float32Array(nodes.length),
    });
    for (let k = 0; k < nodes.length; k++)
      [spots.x[k], spots.y[k]] = [view.x(points[2 * k]), view.y(points[2 * k + 1])];

    if (state.edges)
      paintLines(
        pen,
        spots,
        data.links,
        theme.colour(nodes.length > 500 ? "faint-edge" : "edge"),
        0.8,
      );
    const chosen = player.ringed.map((node) => nodes.indexOf(node)).filter((k) => k >= 0);
    const thinned = state.trails && moves && this.#paintTrails(frames, data, chosen);
    if (data.before) paintMoves(pen, theme, view, spots, data.before);
    paintMarks(pen, theme, spots, data.marks, litBy(lasso, data.stressed));
    for (const k of chosen) {
      paintHalo(pen, theme, spots, k);
      paintMarks(
        pen,
        theme,
        { radius, nodes: [nodes[k]], x: [spots.x[k]], y: [spots.y[k]] },
        data.marks,
      );
      labels.write(player.names[nodes[k]], spots.x[k], spots.y[k] - radius - 17, {
        weight: 700,
        size: 13,
      });
    }
    for (const { label, at } of data.corners ?? []) {
      labels.write(label, view.x(at[0]), view.y(at[1]) + (at[1] > 0.1 ? -18 : 20), {
        weight: 600,
        size: 13,
      });
    }
    const beyond = nodes.filter((_, k) =>
      view.ranges.some(
        ([low, high], axis) => points[2 * k + axis] < low || points[2 * k + axis] > high,
      ),
    );
    setText(
      this.note,
      [thinned, beyond.length && `${beyond.length} far out, drawn at the edge`]
        .filter(Boolean)
        .join("; "),
    );
    if (this.#loop) paintLoop(pen, theme, this.#loop);
  }

  /** When points first have somewhere that they came from, they are seen to travel. */
  #landing({ points, before }) {
    if (before && this.cameFromNowhere && !calm())
      this.landedAt = performance.now() + LANDING_MILLISECONDS;
    this.cameFromNowhere = !before;
    const left = (this.landedAt - performance.now()) / LANDING_MILLISECONDS;
    cancelAnimationFrame(this.animation);
    if (!(before && left > 0)) return points;
    this.animation = requestAnimationFrame(() => this.card.ready && this.draw(this.card.data));
    return points.map((value, k) => value + left * left * (before[k] - value));
  }

  /** Returns a remark if there were too many to draw. */
  #paintTrails(frames, { nodes, marks }, chosen) {
    const { pen } = this.surface;
    const { theme, lasso, frame } = this.player;
    const past = frames.filter(([at]) => at < frame);
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(past.length / TRAIL_POINTS)));
    const path = past.filter((_, k) => k % stride === 0).map(([, kept]) => kept.bundle.points);
    const trail = (k, colour, width) => {
      pen.beginPath();
      for (const points of path)
        pen.lineTo(this.view.x(points[2 * k]), this.view.y(points[2 * k + 1]));
      pen.lineTo(this.spots.x[k], this.spots.y[k]);
      Object.assign(pen, { strokeStyle: theme.colour(colour), lineWidth: width }).stroke();
    };
    const candidates = [...nodes.keys()].filter((k) => !lasso || lasso.has(nodes[k]));
    const every = Math.ceil(candidates.length / MOST_TRAILS);
    pen.globalAlpha = 0.45;
    for (let n = 0; n < candidates.length; n += every) {
      trail(
        candidates[n],
        marks.styles[marks.group[nodes[candidates[n]]]].colour,
        every > 1 ? 1 : 1.4,
      );
    }
    pen.globalAlpha = 1;
    for (const k of chosen) trail(k, "ink", 2);
    return every > 1 && `trails for 1 node in ${every}`;
  }

  #press(event) {
    this.#loop = [this.surface.pointer(event)];
    this.surface.canvas.setPointerCapture(event.pointerId);
  }

  #move(event) {
    if (!this.spots) return;
    const at = this.surface.pointer(event);
    if (this.#loop) {
      this.#loop.push(at);
      this.draw(this.card.data);
    } else {
      const node = nodeAt(this.spots, at);
      this.player.hover(node, event, describe(this.card.data.marks, node));
    }
  }

  #release(event) {
    const [loop, at] = [this.#loop, this.surface.pointer(event)];
    this.#loop = null;
    if (!loop || !this.spots) return;
    if (loop.every(([x, y]) => Math.hypot(x - at[0], y - at[1]) < 6)) {
      this.player.select(nodeAt(this.spots, at));
    } else {
      const { nodes, x, y } = this.spots;
      traceOutline(this.surface.pen, loop);
      const caught = nodes.filter((_, k) =>
        this.surface.pen.isPointInPath(x[k] * devicePixelRatio, y[k] * devicePixelRatio),
      );
      this.player.lasso = caught.length ? new Set(caught) : null;
      this.player.render();
    }
    this.draw(this.card.data);
  }
}

function paintCorners(pen, theme, view, corners) {
  const places = corners.map(({ at }) => [view.x(at[0]), view.y(at[1])]);
  traceOutline(pen, places);
  Object.assign(pen, { strokeStyle: theme.colour("border"), lineWidth: 1.5 }).stroke();
  corners.forEach(({ colour }, k) => {
    paintRing(pen, { x: [places[k][0]], y: [places[k][1]], radius: 5 }, 0, theme.colour(colour));
  });
}

/** A line from where each point was to where it is. */
function paintMoves(pen, theme, view, spots, before) {
  Object.assign(pen, {
    strokeStyle: theme.colour("flag"),
    lineWidth: spots.nodes.length > 500 ? 0.6 : 1.5,
  });
  spots.nodes.forEach((_, k) => {
    const [x, y] = [view.x(before[2 * k]), view.y(before[2 * k + 1])];
    if (!(Math.hypot(x - spots.x[k], y - spots.y[k]) > 1)) return;
    pen.beginPath();
    pen.arc(x, y, 2, 0, 2 * Math.PI);
    pen.moveTo(x, y);
    pen.lineTo(spots.x[k], spots.y[k]);
    pen.stroke();
  });
}

function paintLoop(pen, theme, loop) {
  Object.assign(pen, {
    strokeStyle: theme.colour("accent"),
    fillStyle: `${theme.colour("accent")}22`,
    lineWidth: 1.5,
  });
  traceOutline(pen, loop);
  pen.fill();
  pen.stroke();
}
