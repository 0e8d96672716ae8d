// The graph panel: a live network beneath, and a canvas of marks, values and messages on top.
import { calm, el, loadScript, setText } from "./dom.js";
import { LiveNetwork } from "./live-network.js";
import { describe, nodeAt, paintLines } from "./marks.js";
import { paintNetwork } from "./network-paint.js";
import { Surface } from "./surface.js";
import { useTool } from "./tools.js";

const MESSAGE_MILLISECONDS = 1000;
const untouched = () => ({ zoom: 1, centre: { x: 0, y: 0 } });

await loadScript("vis-network.js");

export class NetworkPanel {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.surface = new Surface(card.body, "The graph");
    this.note = el("span.corner-note");
    this.fit = el("button.fit", { hidden: true, onclick: () => this.#refit() }, "Fit");
    card.body.append(this.note, this.fit);
    card.body.onpointermove = (event) => event.buttons || this.#hover(event);
    card.body.onpointerleave = () => this.player.hover(-1);
  }

  watches() {
    const { ringed, lasso, state, spacesChanged } = this.player;
    return [
      ringed.join(),
      state.node,
      lasso,
      state.least_weight,
      state.least_ratio,
      spacesChanged,
      this.player.linking,
    ];
  }

  draw(data) {
    const { network } = data;
    if (this.live?.key !== network.key) {
      this.live?.release();
      this.live = LiveNetwork.take(network);
      this.live.listener = (event, details) => this.#handle(event, details);
      this.card.body.prepend(this.live.element);
    }
    this.live.colourEdges(this.player.theme.colour(network.overview ? "faint-edge" : "edge"));
    if (data.arrows) this.live.restyleEdges(this.#arrowLooks(data));
    if (this.card.spec.options.note !== false) setText(this.note, data.fieldNote);
    if (this.card.spec.options.messages) this.#sendMessages(data.sheet);
    this.resized(data);
  }

  resized(data) {
    const { body } = this.card;
    const [width, height] = body.knownSize ?? [body.clientWidth, body.clientHeight];
    const margin = data.strips || data.arrows ? 2.3 : 1.6;
    // While editing, the whole canvas shows, so that the picture holds still as nodes come and go.
    const least = this.card.spec.options.editable ? data.network.canvas : [0, 0];
    this.live.arrange(this.#space, width, height, margin, least);
    this.#paint();
  }

  destroy() {
    cancelAnimationFrame(this.animation);
    this.live?.release();
    this.live = null;
  }

  /** Zoom is shared by all versions of an edited graph; drags are by row, so they are not. */
  get #space() {
    const { spaces } = this.player;
    const { space, camera } = this.card.data.network;
    if (!spaces.has(camera)) spaces.set(camera, untouched());
    if (!spaces.has(`drags/${space}`)) spaces.set(`drags/${space}`, new Map());
    return Object.assign(spaces.get(camera), { moved: spaces.get(`drags/${space}`) });
  }

  #paint() {
    if (!this.card.ready || this.card.data.remark) return;
    const { surface, live, player } = this;
    surface.clear();
    this.spots = live.spots(surface.width, surface.height);
    const travelled = (performance.now() - this.sentAt) / MESSAGE_MILLISECONDS;
    const named = this.card.spec.options.names !== false;
    paintNetwork({
      surface,
      live,
      player,
      spots: this.spots,
      data: this.card.data,
      travelled,
      named,
    });
    const from = live.index.get(player.linking);
    if (from !== undefined && this.pointer) {
      const band = {
        x: [this.spots.x[from], this.pointer[0]],
        y: [this.spots.y[from], this.pointer[1]],
      };
      paintLines(surface.pen, band, [0, 1], player.theme.colour("accent"), 2);
    }
    const { zoom, centre } = this.#space;
    this.fit.hidden = Math.abs(zoom - 1) < 0.01 && Math.hypot(centre.x, centre.y) < 5;
    cancelAnimationFrame(this.animation);
    if (travelled < 1) this.animation = requestAnimationFrame(() => this.#paint());
  }

  #sendMessages(sheet) {
    const { node } = this.player.state;
    if ((sheet !== this.sent?.sheet || node !== this.sent.node) && !calm())
      this.sentAt = performance.now();
    this.sent = { sheet, node };
  }

  #arrowLooks({ arrows, network }) {
    const { theme, state, focus } = this.player;
    const thickest = Math.max(6, network.options.nodes.size / 1.9);
    const focused = this.live.index.has(focus);
    return network.edges.map((edge, k) => {
      const opacity = !focused ? 0.9 : edge.to === focus ? 1 : 0.55;
      if (arrows.dashed?.[k]) {
        const color = { color: theme.colour("ink"), opacity: 1, inherit: false };
        return { hidden: false, width: thickest / 2.5, dashes: [thickest, thickest], color };
      }
      return {
        hidden: arrows.values[k] < state[arrows.threshold],
        width: Math.round(3 * (0.6 + thickest * arrows.width[k])) / 3,
        dashes: false,
        color: { color: theme.ramp(arrows.ramp, arrows.tone[k]), opacity, inherit: false },
      };
    });
  }

  #handle(event, details) {
    const { player } = this;
    if (!this.card.ready) return;
    if (event === "click") this.#click(details);
    else {
      this.live.record(this.#space, details.nodes);
      this.#shareSpace();
      if (event !== "dragEnd") return;
      this.live.vis.unselectAll();
      for (const node of this.card.data.network.placed ? details.nodes : []) {
        const { x, y } = this.#space.moved.get(node);
        player.act("drag", { node: player.ids[node], to: [x, -y] });
      }
    }
  }

  #click({ pointer }) {
    const { player, live, card } = this;
    const node = nodeAt(this.spots, [pointer.DOM.x, pointer.DOM.y]);
    live.vis.unselectAll();
    if (card.spec.options.editable && player.state.tool !== "select") {
      useTool(player, { node, pointer, live, placed: card.data.network.placed });
      return;
    }
    const changes = node < 0 && this.#setByEdgeAt(pointer.DOM);
    if (changes) return player.set(changes);
    // Beside an edge that can be clicked, a near miss must not lose the node.
    if (node >= 0 || !card.data.arrows?.sets) player.select(node);
    if (node >= 0 && card.spec.options.labels && player.state.clicking === "label") {
      player.edit("flip", player.ids[node]);
    }
  }

  #setByEdgeAt(place) {
    const sets = this.card.data.arrows?.sets;
    return sets?.[this.live.vis.getEdgeAt(place)];
  }

  #refit() {
    Object.assign(this.#space, untouched());
    this.#shareSpace();
  }

  /** Other panels that show this graph follow. */
  #shareSpace() {
    this.player.spacesChanged = {};
    this.player.render();
  }

  #hover(event) {
    if (!this.spots || !this.card.ready) return;
    const node = nodeAt(this.spots, this.surface.pointer(event));
    this.pointer = this.surface.pointer(event);
    const [x, y] = this.pointer;
    this.card.body.style.cursor = node >= 0 || this.#setByEdgeAt({ x, y }) ? "pointer" : "";
    if (this.player.linking >= 0) this.#paint();
    this.player.hover(node, event, describe(this.card.data.marks, node));
  }
}
