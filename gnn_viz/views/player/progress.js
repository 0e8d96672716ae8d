// How far a card's long work has got, with a button to stop it. See progress.py.
import { el, setText } from "./dom.js";

export class Progress {
  constructor(player) {
    this.player = player;
    this.bar = el("progress", { ariaLabel: "Progress" });
    this.button = el("button.action", { onclick: () => this.#toggle() });
    this.element = el("div.control.progress", { hidden: true }, this.bar, this.button);
  }

  /** Returns whether any of these series has only a part result. */
  show(series) {
    const share = (one) => one.at(this.player.frame)?.progress;
    this.partial = series.find((one) => share(one) !== undefined);
    this.element.hidden = !this.partial;
    if (!this.partial) return false;
    this.bar.value = share(this.partial);
    setText(this.button, this.partial.stopped ? "Go on" : "Stop");
    return true;
  }

  #toggle() {
    this.partial.stopped = !this.partial.stopped;
    this.player.render();
  }
}
