// A pyvis network kept alive in vis-network, which draws its edges and lets it be zoomed and
// dragged. Building one takes far longer than restyling it, so idle ones wait in a pool.
import { el } from "./dom.js";

const MOST_IDLE = 6;
const idle = [];

export class LiveNetwork {
  #dragged = new Set();

  static take(network) {
    const index = idle.findIndex((live) => live.key === network.key);
    return index < 0 ? new LiveNetwork(network) : idle.splice(index, 1)[0];
  }

  constructor({ key, nodes, edges, options }) {
    Object.assign(this, { key, edges, radius: options.nodes.size });
    this.nodes = nodes.map((node) => node.id);
    this.index = new Map(this.nodes.map((node, k) => [node, k]));
    this.places = nodes.map(({ x, y }) => ({ x, y }));
    this.homes = [...this.places];
    this.reach = ["x", "y"].map((axis) =>
      this.places.reduce((most, at) => Math.max(most, Math.abs(at[axis])), 0),
    );
    this.ends = edges.flatMap((edge) => [this.index.get(edge.from), this.index.get(edge.to)]);
    this.element = el("div.vis");
    this.edgeSet = new vis.DataSet(edges);
    // Edges are added once there is a size to draw at, since vis draws on every change.
    this.vis = new vis.Network(this.element, { nodes, edges: [] }, options);
    this.looks = [];
    for (const event of ["zoom", "dragging", "dragEnd", "click"]) {
      this.vis.on(event, (details) => this.listener?.(event, details));
    }
  }

  release() {
    this.listener = null;
    this.element.remove();
    idle.push(this);
    if (idle.length > MOST_IDLE) idle.shift().vis.destroy();
  }

  /** Fit the box, then apply the user's zoom and drags. `margin` is in radii. */
  arrange({ zoom, centre, moved }, width, height, margin, least) {
    const room = [width, height].map(
      (size, axis) =>
        (size - 12) / (2 * (Math.max(this.reach[axis], least[axis] / 2) + margin * this.radius)),
    );
    this.fitted = Math.min(...room, 1.1);
    const arrangement = JSON.stringify([
      width,
      height,
      zoom,
      centre,
      this.fitted,
      devicePixelRatio,
    ]);
    if (arrangement !== this.arrangement && this.fitted > 0) {
      this.arrangement = arrangement;
      this.vis.setSize(`${width}px`, `${height}px`);
      if (!this.edgesAdded)
        this.vis.setData({ nodes: this.vis.body.data.nodes, edges: this.edgeSet });
      this.edgesAdded = true;
      this.vis.moveTo({ position: centre, scale: this.fitted * zoom });
    }
    const putBack = [...this.#dragged].filter((node) => !moved.has(node));
    const homes = putBack.map((node) => [node, this.homes[this.index.get(node)]]);
    this.#dragged = new Set(moved.keys());
    for (const [node, place] of this.edgesAdded ? [...homes, ...moved] : []) {
      if (this.places[this.index.get(node)] === place) continue;
      this.places[this.index.get(node)] = place;
      this.vis.moveNode(node, place.x, place.y);
    }
  }

  /** Note in `space` what the user has just done, which may have been to drag `nodes`. */
  record(space, nodes = []) {
    space.zoom = this.vis.getScale() / this.fitted;
    space.centre = this.vis.getViewPosition();
    for (const node of nodes) {
      space.moved.set(node, (this.places[this.index.get(node)] = this.vis.getPosition(node)));
    }
  }

  /** Where the nodes are on a canvas of this size. */
  spots(width, height) {
    const [scale, centre] = [this.vis.getScale(), this.vis.getViewPosition()];
    return {
      nodes: this.nodes,
      x: this.places.map(({ x }) => (x - centre.x) * scale + width / 2),
      y: this.places.map(({ y }) => (y - centre.y) * scale + height / 2),
      radius: this.radius * scale,
    };
  }

  /** Draw the edges once more, with this pen. vis has no public way to do so. */
  drawnWith(pen) {
    const { body, renderer } = this.vis;
    pen.translate(body.view.translation.x, body.view.translation.y);
    pen.scale(body.view.scale, body.view.scale);
    renderer._drawEdges(pen);
    renderer._drawArrows(pen);
    return pen;
  }

  colourEdges(colour) {
    if (colour !== this.colour)
      this.vis.setOptions({ edges: { color: { color: colour, inherit: false } } });
    this.colour = colour;
  }

  /** Give edge k the options `looks[k]`, touching only those that changed. */
  restyleEdges(looks) {
    const changed = [];
    looks.forEach((look, id) => {
      const described = JSON.stringify(look);
      if (described !== this.looks[id]) changed.push({ id, ...look });
      this.looks[id] = described;
    });
    if (!changed.length) return;
    // Left alone, vis would draw them a frame later than the rest of the page.
    const { emitter } = this.vis.body;
    emitter.emit("_blockRedraw");
    this.edgeSet.update(changed);
    emitter.emit("_allowRedraw");
    this.vis.redraw();
  }
}
