// Heat maps side by side. The focused node's row lights up in each, and a row can be clicked.
import { el, format, formula } from "./dom.js";
import { Surface } from "./surface.js";

const SIGN = 22;
const HEADING = 38;
const LARGEST_CELL = 34;
const SMALLEST_NUMBERED = 15;

export class Matrices {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.cells = new Surface(card.body, "Matrices");
    this.lights = new Surface(card.body, "The selected node's rows");
    this.headings = el("div.headings");
    card.body.append(this.headings);
    card.body.onpointermove = (event) => this.#hover(event);
    card.body.onpointerleave = () => this.player.hover(-1);
    card.body.onclick = (event) => this.player.select(this.#at(event)?.node ?? -1);
  }

  watches() {
    return [this.player.focus];
  }

  resized(data) {
    this.blocks = null;
    this.draw(data);
  }

  draw({ blocks }) {
    if (blocks !== this.blocks || this.theme !== this.player.theme) {
      Object.assign(this, { blocks, theme: this.player.theme });
      this.cells.clear();
      this.boxes = arrange(blocks, this.cells, this.player.names);
      this.boxes.forEach((box) => this.#paint(box));
      const heading = ({ block, x, y, width }) => {
        const element = formula(block.title);
        element.style.cssText = `left: ${x + width / 2}px; top: ${y - HEADING}px`;
        return element;
      };
      this.headings.replaceChildren(...this.boxes.map(heading));
    }
    this.#light();
  }

  #paint(box) {
    const { pen } = this.cells;
    const { theme, names } = this.player;
    const { block, x, y, width, height, across, down } = box;
    const { row, column, value } = block.cells;
    pen.fillStyle = theme.colour("cell");
    pen.fillRect(x, y, width, height);
    const gap = Math.min(across, down) > 6 ? 1 : 0;
    const numbered = down >= SMALLEST_NUMBERED && across >= 21;
    const [wide, tall] = [Math.max(across - gap, 1), Math.max(down - gap, 1)];
    // Cells far smaller than a pixel overlap, so let their density show.
    pen.globalAlpha = across * down < 0.1 ? 0.5 : 1;
    pen.font = theme.font(Math.min(13, across / 2.35, down - 4));
    for (let k = 0; k < value.length; k++) {
      const [left, top, share] = [
        x + column[k] * across,
        y + row[k] * down,
        value[k] / block.limit,
      ];
      pen.fillStyle = theme.ramp(block.ramp, share);
      pen.fillRect(left, top, wide, tall);
      if (!numbered) continue;
      pen.fillStyle =
        block.ramp === "coefficient" && share > 0.6
          ? theme.inkOn("coefficient")
          : theme.colour("ink");
      pen.fillText(
        format(value[k], 2, Math.max(block.limit, block.columns ? 1 : 0)),
        left + wide / 2,
        top + down / 2 + 0.5,
      );
    }
    pen.globalAlpha = 1;
    Object.assign(pen, { fillStyle: theme.colour("muted"), font: theme.font(17) });
    pen.fillText(block.before, x - SIGN / 2, y + height / 2);
    pen.font = theme.font(Math.max(8, Math.min(11, down + 1)));
    const headings = block.columns
      ? Array.from(block.columns, (node) => names[node])
      : block.columnNames;
    if (across >= 9 && headings.every((text) => pen.measureText(text).width < across - 1)) {
      headings.forEach((text, k) => pen.fillText(text, x + (k + 0.5) * across, y - 7));
    }
    if (box.gutter) {
      pen.textAlign = "right";
      block.rows.forEach((node, k) =>
        pen.fillText(names[node].slice(0, 12), x - 4, y + (k + 0.5) * down),
      );
      pen.textAlign = "center";
    }
  }

  /** The node's own row everywhere but in a product's input, where it is the rows that it hears. */
  #light() {
    const pen = this.lights.clear();
    const { theme, focus } = this.player;
    const own = this.blocks[0].rows.indexOf(focus);
    if (own < 0) return;
    const { cells } = this.blocks[0];
    for (const { block, x, y, width, down } of this.boxes.filter((box) => box.block.rows)) {
      const heard = block.before === "×";
      Object.assign(pen, {
        strokeStyle: theme.colour(heard ? "coefficient" : "ink"),
        lineWidth: down > 6 ? 2 : 1,
      });
      const rows = heard ? cells.column.filter((_, k) => cells.row[k] === own) : [own];
      if (heard && down <= 6) {
        pen.fillStyle = theme.colour("coefficient");
        for (const row of rows) pen.fillRect(x - 5, y + row * down, 4, Math.max(down, 1));
        continue;
      }
      for (const row of rows)
        pen.strokeRect(x - 1, y + row * down - 0.5, width + 1, Math.max(down, 2));
    }
  }

  #at(event) {
    const [left, top] = this.cells.pointer(event);
    const box = this.boxes?.find(
      ({ x, y, width, height }) => left >= x && left < x + width && top >= y && top < y + height,
    );
    if (!box) return null;
    const [row, column] = [
      Math.floor((top - box.y) / box.down),
      Math.floor((left - box.x) / box.across),
    ];
    return { block: box.block, row, column, node: box.block.rows?.[row] ?? -1 };
  }

  #hover(event) {
    const at = this.#at(event);
    if (!at) return this.player.hover(-1);
    const { cells, columns, columnNames } = at.block;
    const value =
      cells.value.find((_, k) => cells.row[k] === at.row && cells.column[k] === at.column) ?? 0;
    const name = columns ? `from ${this.player.names[columns[at.column]]}` : columnNames[at.column];
    this.player.hover(at.node, event, `${name}: ${format(value)}`);
  }
}

/** Rows line up across the blocks, and no block is much wider than it is tall. */
function arrange(blocks, { width, height }, names) {
  const rows = blocks[0].shape[0];
  let down = Math.min(LARGEST_CELL, (height - HEADING - 4) / rows);
  const longest = blocks[0].rows.reduce((most, node) => Math.max(most, names[node].length), 0);
  const gutter = down >= 8 ? 6 + 6 * Math.min(12, longest) : 0;
  const widthOf = ({ shape: [, columns], columns: nodes }) =>
    nodes
      ? columns * (down >= SMALLEST_NUMBERED ? Math.max(1.25 * down, 27) : down)
      : Math.min(columns * (down >= SMALLEST_NUMBERED ? 40 : 17), rows * down + 60);
  const widths = blocks.map(widthOf);
  const room = width - gutter - 8 - SIGN * (blocks.length - 1);
  const wanted = widths.reduce((sum, one) => sum + one);
  const squeeze = Math.min(1, room / wanted);
  if (down < SMALLEST_NUMBERED) down *= squeeze;
  let x = gutter + 4 + (room - wanted * squeeze) / 2;
  const y = HEADING + (height - HEADING - rows * down) / 2;
  return blocks.map((block, k) => {
    const [own, columns] = block.shape;
    const tall = block.rows ? down : Math.min(Math.max(down, 17), (rows * down) / own);
    const box = {
      block,
      x,
      y,
      width: widths[k] * squeeze,
      height: own * tall,
      down: tall,
      gutter: k === 0 && gutter,
    };
    x += box.width + SIGN;
    return { ...box, across: box.width / columns };
  });
}
