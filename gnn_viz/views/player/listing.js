// Python source, with its comments and keywords tinted.
import { el } from "./dom.js";

const TOKENS = /(#.*|\b(?:def|return|from|import)\b)/;

export class Listing {
  constructor(card) {
    this.card = card;
  }

  draw({ code }) {
    const tinted = (text, k) => (k % 2 ? el(text[0] === "#" ? "i" : "b", {}, text) : text);
    this.card.body.replaceChildren(el("pre", { tabIndex: 0 }, ...code.split(TOKENS).map(tinted)));
  }
}
