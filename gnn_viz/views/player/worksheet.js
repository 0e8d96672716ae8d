// Fills a template from worksheets/ with one node's numbers. It only indexes: see sheet.py.
import { entry } from "./decode.js";
import { el, format, formula, patchChildren, setText } from "./dom.js";

const SMALLEST_ZOOM = 0.75;
const LARGEST_ZOOM = 1.35;
const MOST_ROWS = 200;

/** The sheet's edges into this node; none if the sheet does not cover it. */
export function incoming(sheet, node) {
  const at = sheet.nodes.indexOf(node);
  return at < 0
    ? []
    : Array.from(
        { length: sheet.offsets[at + 1] - sheet.offsets[at] },
        (_, k) => sheet.offsets[at] + k,
      );
}

export class Worksheet {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
    card.body.onpointerover = (event) => this.#point(event);
    card.body.onpointerleave = () => this.#point(null);
    card.body.onpointerup = (event) => {
      const node = event.target.closest("button[data-node]")?.dataset.node;
      if (node) this.player.select(+node);
    };
  }

  watches() {
    return [this.player.focus, this.player.state.node];
  }

  draw({ sheet }) {
    const { player, card } = this;
    const pinned = player.state.node;
    const node = sheet.nodes.includes(player.focus) ? player.focus : pinned;
    if (!sheet.nodes.includes(node)) {
      setText(card.title, "");
      const rule = sheet.steps[0].formula;
      card.body.replaceChildren(
        el(
          "div.empty",
          {},
          rule && formula(rule),
          "Click a node, or find it by name, to see its arithmetic.",
        ),
      );
      return;
    }
    setText(
      card.title,
      sheet.title.replace("{node}", () => player.names[node]),
    );
    const place = { sheet, node, at: sheet.nodes.indexOf(node), player };
    patchChildren(
      card.body,
      sheet.steps.map((one) => step(one, place)),
    );
    const longest = Math.max(
      3,
      ...incoming(sheet, node)
        .slice(0, MOST_ROWS)
        .map((edge) => player.names[sheet.senders[edge]].length),
    );
    const shape = [longest, sheet.steps.map((one) => one.formula)].join();
    if (shape !== this.shape) this.resized();
    this.shape = shape;
  }

  /** Shrink the sheet a little, if that saves scrolling sideways. */
  resized() {
    const { body } = this.card;
    const wanted = Math.min(
      LARGEST_ZOOM,
      (this.card.spec.options.zoom ?? 1) * this.player.theme.scale,
    );
    body.style.setProperty("--zoom", wanted);
    const boxes = [body, ...body.querySelectorAll(".scroll")];
    const fits = Math.min(...boxes.map((box) => box.clientWidth / box.scrollWidth));
    if (fits < 1) body.style.setProperty("--zoom", Math.max(SMALLEST_ZOOM, 0.96 * fits * wanted));
  }

  /** A term lights up its sender elsewhere, while the sheet stays on its own node. */
  #point(event) {
    const value = event?.target.dataset.value;
    if (value) event.target.title = (+value).toPrecision(6);
    this.player.pointAt(+(event?.target.closest("tr[data-node]")?.dataset.node ?? -1));
  }
}

function step({ title, note, formula: mathml, rows, limit }, where) {
  const place = { ...where, limit };
  const edges = incoming(place.sheet, place.node);
  const lines = (row) => {
    if (row.role !== "edge") return [line(row, place)];
    const terms = edges.slice(0, MOST_ROWS).map((edge) => line(row, { ...place, edge }));
    const rest = edges.length - terms.length;
    const remark = rest
      ? `and ${rest} more, which the total includes`
      : edges.length
        ? ""
        : "no edges enter this node";
    return remark
      ? [...terms, el("tr", {}, el("td.remark", { colSpan: row.cells.length }, remark))]
      : terms;
  };
  const part = (tag, ...roles) =>
    el(tag, {}, ...rows.filter((row) => roles.includes(row.role)).flatMap(lines));
  return el(
    edges.length <= 6 ? "div.step.short" : "div.step",
    {},
    title && el("h3", {}, title, el("small", {}, note)),
    mathml && formula(mathml, place.player.names[place.node]),
    el(
      "div.scroll",
      { tabIndex: 0 },
      el("table", {}, part("thead", "head"), part("tbody", "edge", "line"), part("tfoot", "total")),
    ),
  );
}

function line({ role, cells }, place) {
  const row = el(
    `tr.${role}`,
    {},
    ...cells.map((cell) => el(`td.${cell.kind}`, {}, ...[CELLS[cell.kind](cell, place)].flat())),
  );
  if (role === "edge") {
    row.dataset.node = place.sheet.senders[place.edge];
    row.classList.toggle(
      "lit",
      +row.dataset.node === place.player.hovered && +row.dataset.node !== place.node,
    );
  }
  return row;
}

const slot = (cell, { at, edge }) =>
  cell.by === "all" ? cell.values : entry(cell.values, cell.by === "edge" ? edge : at);

const CELLS = {
  text: (cell) => cell.text,

  count: (_, { sheet, node }) => `senders (${incoming(sheet, node).length})`,

  maths: (cell, { player, node }) => formula(cell.mathml, player.names[node]),

  sender(_, { sheet, edge, node, player }) {
    const sender = sheet.senders[edge];
    const name = player.names[sender];
    return [
      el("button", { "data-node": sender, title: name, tabIndex: -1 }, name),
      sender === node && el("small", {}, "self"),
    ];
  },

  number(cell, place) {
    const values = [...slot(cell, place)];
    const exact = values.at(-1);
    const text = cell.pattern
      .replaceAll("{}", () => format(values.shift(), 3, 1))
      .replace("+ −", "− ");
    return el(cell.term ? `span.term-${cell.term}` : "span", { "data-value": exact }, text);
  },

  vector: (cell, place) =>
    Array.from(slot(cell, place), (value) =>
      el(
        "i",
        {
          "data-value": value,

          style: `background: ${place.player.theme.ramp("value", value / place.limit)}`,
        },
        format(value, cell.digits, place.limit),
      ),
    ),

  names: (cell, place) =>
    Array.from(slot(cell, place), (k) => el("i", { title: cell.names[k] }, cell.names[k])),

  bar(cell, place) {
    const [length, ...ticks] = Array.from(
      slot(cell, place),
      (value) => (100 * value) / (cell.full?.[place.at] ?? 1),
    );
    const marks = ticks.map((left, k) => el(k ? "i.pin" : "i.tick", { style: `left: ${left}%` }));
    return el(
      "div",
      {},
      el("b", { style: `width: ${length}%; background: var(--${cell.colour})` }),
      ...marks,
    );
  },

  heat(cell, place) {
    const rows = Array.from(slot(cell, place), (row) => [...entry(cell.matrix, row)]);
    const [values, height, width] = [rows.flat(), rows.length, rows[0].length];
    const canvas = el("canvas", { width, height, role: "img", ariaLabel: "The weight matrix" });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    values.forEach((value, k) => {
      pen.fillStyle = place.player.theme.ramp("value", value / cell.limit);
      pen.fillRect(k % width, Math.floor(k / width), 1, 1);
    });
    canvas.style.cssText = `width: ${Math.min(130, 26 * width)}px; height: ${Math.min(104, 20 * height)}px`;
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      const [row, column] = [
        (offsetY * height) / canvas.clientHeight,
        (offsetX * width) / canvas.clientWidth,
      ].map(Math.floor);
      canvas.title = `row ${row + 1}, column ${column + 1}: ${format(values[row * width + column])}`;
    };
    return [canvas, el("small", {}, `strongest colour ±${format(cell.limit, 2)}`)];
  },
};
