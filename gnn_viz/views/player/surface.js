// A canvas that fills its parent, sharp at any pixel density.
import { el } from "./dom.js";

export class Surface {
  constructor(parent, label) {
    this.parent = parent;
    this.canvas = el("canvas.surface", { role: "img", ariaLabel: label, surface: this });
    this.pen = this.canvas.getContext("2d");
    parent.append(this.canvas);
  }

  /** Blank it, and return its pen, which measures in CSS pixels. */
  clear() {
    const { canvas, pen, parent } = this;
    // Asking the page for a size makes it lay out everything that has changed so far.
    [this.width, this.height] = parent.knownSize ?? [parent.clientWidth, parent.clientHeight];
    const [width, height] = [this.width, this.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.reset();
    if (!pen.vector) pen.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  }

  pointer(event) {
    const box = this.canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
}

/** Writes labels in the order asked, and skips any that would cover an earlier one. */
export class Labeller {
  #taken = [];

  constructor(surface, theme) {
    Object.assign(this, { surface, theme });
  }

  /** Keep labels off a square of this half-size. */
  avoid(x, y, half) {
    this.#taken.push({ x, y, across: half, down: half });
  }

  /** Returns whether there was room. */
  write(
    text,
    x,
    y,
    { size = 12, weight = 400, colour = "ink", boxed = false, always = false } = {},
  ) {
    const { pen, width, height } = this.surface;
    size *= this.theme.scale;
    if (x < 0 || x > width || y < 0 || y > height) return false;
    pen.font = this.theme.font(size, weight);
    const [across, down] = [pen.measureText(text).width / 2 + 3, size / 2 + 1];
    x = Math.max(across, Math.min(width - across, x));
    const covers = (box) =>
      Math.abs(box.x - x) < box.across + across && Math.abs(box.y - y) < box.down + down;
    if (!always && this.#taken.some(covers)) return false;
    this.#taken.push({ x, y, across, down });
    pen.fillStyle = pen.strokeStyle = this.theme.colour("card");
    pen.lineWidth = 3;
    if (boxed) {
      pen.beginPath();
      pen.roundRect(x - across, y - down, 2 * across, 2 * down, 4);
      pen.fill();
    } else {
      pen.strokeText(text, x, y + 0.5);
    }
    pen.fillStyle = this.theme.colour(colour);
    pen.fillText(text, x, y + 0.5);
    return true;
  }
}
