// A small picture of each head's attention. Clicking one shows it large.
import { holds } from "./controls.js";
import { el } from "./dom.js";
import { paintLines } from "./marks.js";
import { Surface } from "./surface.js";

const FAINTEST_TONE = 0.12;

export class Thumbnails {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
  }

  watches() {
    const { attention_layer, head } = this.player.state;
    return [attention_layer, head];
  }

  resized(data) {
    this.draw(data);
  }

  draw({ thumbnails, network }) {
    const tiles = thumbnails.flatMap((row) => row.tiles);
    const shape = tiles.map((tile) => tile.label).join();
    if (shape !== this.shape) this.#build(thumbnails);
    this.shape = shape;
    tiles.forEach((tile, k) => {
      this.surfaces[k].parent.ariaPressed = holds(tile.sets, this.player.state);
    });
    const pens = this.surfaces.map((surface) => surface.clear());
    const halves = this.#halves(network, this.surfaces[0]);
    const { theme } = this.player;
    tiles.forEach(({ tones }, k) => {
      const pen = pens[k];
      const { width, height } = this.surfaces[0];
      if (pen.vector) paintHalves(pen, theme, halves.ends);
      else pen.drawImage(halves.uniform, 0, 0, width, height);
      halves.ends.forEach((ends, edge) => {
        const tone = tones[edge] / 100;
        if (Math.abs(tone) >= FAINTEST_TONE)
          paintLines(pen, ends, [0, 1], theme.ramp("ratio", tone), 1.2 + 1.6 * Math.max(0, tone));
      });
    });
  }

  #build(rows) {
    this.surfaces = [];
    const button = ({ label, sets }) => {
      const element = el(
        "button.tile",
        { ariaLabel: label, title: label, onclick: () => this.player.set(sets) },
        el("span", {}, sets.head),
      );
      this.surfaces.push(new Surface(element, label));
      return element;
    };
    this.card.body.style.setProperty(
      "--columns",
      Math.min(8, Math.max(3, ...rows.map((row) => row.tiles.length))),
    );
    this.card.body.replaceChildren(
      ...rows.map((row) =>
        el(
          "div.tiles",
          { style: `--lines: ${Math.ceil(row.tiles.length / 8)}` },
          el("span", {}, row.label),
          ...row.tiles.map(button),
        ),
      ),
    );
  }

  /**
   * A message is the half of its edge nearer its target, so that both directions show. Most are
   * near uniform, so all of them are drawn once that way, and the picture is reused.
   */
  #halves(network, { width, height, canvas }) {
    const { theme } = this.player;
    const key = [network.key, width, height, theme.colour("uniform")].join();
    if (this.halves?.key === key) return this.halves;
    const reach = (axis) => Math.max(1, ...network.nodes.map((node) => Math.abs(node[axis])));
    const scale = Math.min((width - 10) / reach("x"), (height - 10) / reach("y")) / 2;
    const places = new Map(
      network.nodes.map(({ id, x, y }) => [id, [width / 2 + scale * x, height / 2 + scale * y]]),
    );
    const ends = network.edges.map((edge) => {
      const [from, to] = [places.get(edge.from), places.get(edge.to)];
      return { x: [(from[0] + to[0]) / 2, to[0]], y: [(from[1] + to[1]) / 2, to[1]] };
    });
    const picture = new OffscreenCanvas(canvas.width || 1, canvas.height || 1);
    const pen = picture.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    paintHalves(pen, theme, ends);
    this.halves = { key, ends, uniform: picture.transferToImageBitmap() };
    return this.halves;
  }
}

function paintHalves(pen, theme, halves) {
  for (const ends of halves) paintLines(pen, ends, [0, 1], theme.colour("uniform"), 1);
}
