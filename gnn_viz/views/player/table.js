// A table of text. A cell may have a `tone` from -1 to 1, and on a click either light up `nodes`
// or make the changes to the view that it `sets`.
import { el } from "./dom.js";

export class Table {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
  }

  draw({ table: { head, rows, style } }) {
    const heading = (cell, scope) =>
      cell === "" ? el("td") : el("th", { title: cell.text ?? cell, scope }, this.#content(cell));
    const line = ([name, ...cells]) =>
      el("tr", {}, heading(name, "row"), ...cells.map((cell) => this.#cell(cell)));
    const top = el("thead", {}, el("tr", {}, ...head.map((text) => heading(text, "col"))));
    const table = el("table", { className: style ?? "" }, top, el("tbody", {}, ...rows.map(line)));
    table.style.setProperty("--cells", Math.max(rows.length, head.length));
    this.card.body.tabIndex = 0;
    this.card.body.replaceChildren(table);
  }

  #cell(cell) {
    const element = el(cell.strong ? "td.strong" : "td", {}, this.#content(cell));
    if (cell.tone !== undefined)
      element.style.background = this.player.theme.ramp(cell.ramp ?? "value", cell.tone);
    return element;
  }

  #content(cell) {
    const { player } = this;
    if (cell.sets) return el("button.link", { onclick: () => player.set(cell.sets) }, cell.text);
    const onclick = () => {
      player.lasso = cell.nodes.length ? new Set(cell.nodes) : null;
      player.render();
    };
    return cell.nodes ? el("button", { onclick }, cell.text) : (cell.text ?? cell);
  }
}
