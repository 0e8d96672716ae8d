// A row of figures with their names.
import { el } from "./dom.js";

export class Facts {
  constructor(card) {
    this.card = card;
  }

  draw({ facts = [] }) {
    const tiles = facts.map(({ value, bars, label }) =>
      el("div.fact", {}, bars ? histogram(bars) : el("b", {}, value), el("span", {}, label)),
    );
    this.card.body.replaceChildren(...tiles);
  }
}

function histogram(counts) {
  const tallest = Math.max(...counts);
  const bar = (count) =>
    el("i", { style: `height: ${count ? Math.max(6, (100 * count) / tallest) : 0}%` });
  return el("div.histogram", {}, ...Array.from(counts, bar));
}
