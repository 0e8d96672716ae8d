// As much of a canvas context as the panels and vis-network use, writing SVG in place of pixels.

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== "") element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Slide programs do not all read an alpha in the colour, so it goes in an attribute of its own. */
export function paint(kind, colour, alpha = 1) {
  probe.fillStyle = colour;
  const [red, green, blue, own = 1] = probe.fillStyle.match(/[\d.]+/g) ?? [];
  if (probe.fillStyle[0] === "#") return { [kind]: probe.fillStyle, [`${kind}-opacity`]: alpha };
  return { [kind]: `rgb(${red},${green},${blue})`, [`${kind}-opacity`]: alpha * own };
}

export const FAMILY = "'Source Sans', Calibri, Carlito, sans-serif";
const probe = new OffscreenCanvas(1, 1).getContext("2d");
const round = (value) => Math.round(100 * value) / 100;

export class SvgPen {
  vector = true;
  element = svg("g");
  #path = "";
  #saved = [];

  constructor() {
    this.reset();
  }

  reset() {
    this.element.replaceChildren();
    Object.assign(this, { globalAlpha: 1, lineWidth: 1, dashes: [], matrix: new DOMMatrix() });
    this.globalCompositeOperation = "source-over";
  }

  save() {
    this.#saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  translate(x, y) {
    this.matrix = this.matrix.translate(x, y);
  }

  scale(across, down) {
    this.matrix = this.matrix.scale(across, down);
  }

  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.#path = "";
  }

  moveTo(x, y) {
    this.#add("M", x, y);
  }

  lineTo(x, y) {
    this.#add(this.#path ? "L" : "M", x, y);
  }

  quadraticCurveTo(...numbers) {
    this.#add("Q", ...numbers);
  }

  closePath() {
    this.#add("Z");
  }

  arc(x, y, radius, start, end) {
    const at = (angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    const turn =
      end - start >= 2 * Math.PI ? 2 * Math.PI : (end - start + 4 * Math.PI) % (2 * Math.PI);
    this.lineTo(...at(start));
    for (const share of [0.5, 1])
      this.#add("A", radius, radius, 0, 0, 1, ...at(start + share * turn));
  }

  roundRect(x, y, width, height) {
    this.#add("M", x, y, x + width, y, x + width, y + height, x, y + height);
    this.closePath();
  }

  fill() {
    this.#put("path", { d: this.#path, ...this.#filled });
  }

  stroke() {
    this.#put("path", { d: this.#path, ...this.#stroked });
  }

  fillRect(x, y, width, height) {
    this.#put("rect", { x, y, width, height, ...this.#filled });
  }

  strokeRect(x, y, width, height) {
    this.#put("rect", { x, y, width, height, ...this.#stroked });
  }

  measureText(text) {
    return Object.assign(probe, { font: this.font }).measureText(text);
  }

  fillText(text, x, y) {
    this.#write(text, x, y, this.#filled);
  }

  strokeText(text, x, y) {
    this.#write(text, x, y, this.#stroked);
  }

  get #filled() {
    return paint("fill", this.fillStyle, this.globalAlpha);
  }

  get #stroked() {
    return {
      fill: "none",
      "stroke-width": round(this.lineWidth),
      "stroke-dasharray": this.dashes.join(" "),
      "stroke-linejoin": "round",
      ...paint("stroke", this.strokeStyle, this.globalAlpha),
    };
  }

  #add(command, ...numbers) {
    this.#path += command + numbers.map(round).join(" ");
  }

  #write(text, x, y, look) {
    const [weight, size] = this.font.split(" ").map(parseFloat);
    const font = { "font-family": FAMILY, "font-size": round(size), "font-weight": weight };
    const anchor = { "text-anchor": this.textAlign === "right" ? "end" : "middle" };
    if (text) this.#put("text", { x, y: y + 0.3 * size, ...font, ...anchor, ...look }, text);
  }

  #put(tag, attributes, ...children) {
    const transform = this.matrix.isIdentity ? "" : String(this.matrix);
    const beneath = this.globalCompositeOperation === "destination-over";
    this.element[beneath ? "prepend" : "append"](
      svg(tag, { ...attributes, transform }, ...children),
    );
  }
}
