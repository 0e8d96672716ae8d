// A node's sampled tree, in which one node may stand in several places. A click samples again.
import { nodeAt, paintLines, paintMarks } from "./marks.js";
import { Labeller, Surface } from "./surface.js";

const MARKS = { styles: [{ colour: "heard", shape: 0, outline: "coefficient" }] };

export class Tree {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.surface = new Surface(card.body, "The sampled tree");
    Object.assign(this.surface.canvas, {
      onclick: () => this.player.set({ draw: this.player.state.draw + 1 }),
      onpointermove: (event) =>
        this.spots && this.player.hover(nodeAt(this.spots, this.surface.pointer(event)), event),
      onpointerleave: () => this.player.hover(-1),
    });
  }

  resized(data) {
    this.draw(data);
  }

  draw({ levels }) {
    const pen = this.surface.clear();
    const { theme, names } = this.player;
    const { width, height } = this.surface;
    const leaves = levels.at(-1).nodes.length;
    const radius = Math.max(2, Math.min(15, width / leaves / 2.4, height / levels.length / 3));
    // Leaves are evenly spaced, and each parent stands over the middle of its children.
    const across = [levels.at(-1).nodes.map((_, k) => ((k + 0.5) * width) / leaves)];
    for (let depth = levels.length - 1; depth > 0; depth--) {
      const { parents } = levels[depth];
      const middle = (_, k) =>
        (across[0][parents.indexOf(k)] + across[0][parents.lastIndexOf(k)]) / 2;
      across.unshift(levels[depth - 1].nodes.map(middle));
    }
    const down = levels.flatMap(({ nodes }, depth) =>
      nodes.map(() => ((depth + 0.5) * height) / levels.length),
    );
    const spots = {
      nodes: levels.flatMap((level) => level.nodes),
      x: across.flat(),
      y: down,
      radius,
    };
    let [above, start] = [0, 1];
    for (const { parents } of levels.slice(1)) {
      parents.forEach((parent, k) => {
        pen.setLineDash(parents.indexOf(parent) === k ? [4, 4] : []);
        paintLines(pen, spots, [above + parent, start + k], theme.colour("coefficient"), 1.4);
      });
      [above, start] = [start, start + parents.length];
    }
    paintMarks(pen, theme, spots, MARKS);
    const labels = new Labeller(this.surface, theme);
    const short = spots.nodes.every((node) => names[node].length <= 4) && radius > 9;
    spots.nodes.forEach((node, k) =>
      labels.write(names[node], spots.x[k], spots.y[k] + (short ? 0 : radius + 8), {
        size: 11.5,
        weight: 600,
      }),
    );
    this.spots = spots;
  }
}
