// Grids of numbers to edit. Together they are the view's `weights`: see labs/weights.py.
import { el, formula } from "./dom.js";

const LARGEST = 100;

export class Weights {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
  }

  watches() {
    return [this.player.state.weights];
  }

  draw({ grids }) {
    if (grids !== this.grids) this.#build(grids);
    this.grids = grids;
    if (this.player.status.held.includes("weights"))
      this.card.aside.textContent = "fixed in a saved page; only the gnn-viz app can change them";
    const { weights } = this.player.state;
    const starts = grids.flatMap((grid) => grid.rows.flat());
    this.values = weights.length === starts.length ? weights : starts;
    this.boxes.forEach((box, k) => box !== document.activeElement && (box.value = this.values[k]));
  }

  #build(grids) {
    this.boxes = [];
    const box = () => {
      const k = this.boxes.length;
      const limits = { min: -LARGEST, max: LARGEST, step: "any", required: true };
      const oninput = () =>
        input.checkValidity() &&
        this.player.set({ weights: this.values.with(k, input.valueAsNumber) });
      const input = el("input", {
        type: "number",
        ariaLabel: `Weight ${k + 1}`,
        ...limits,
        oninput,
      });
      input.disabled = this.player.status.held.includes("weights");
      this.boxes.push(input);
      return input;
    };
    const grid = ({ symbol, rows }) =>
      el(
        "div.control",
        {},
        formula(symbol),
        el("div.grid", { style: `--columns: ${rows[0].length}` }, ...rows.flat().map(box)),
      );
    this.card.body.replaceChildren(...grids.map(grid));
  }
}
