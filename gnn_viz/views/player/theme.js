// The colours in theme.css, for canvases.
const RAMPS = {
  value: ["negative", "cell", "positive"],
  coefficient: ["negative", "cell", "coefficient"],
  effect: ["below", "cell", "coefficient"],
  attention: ["faint", "faint", "coefficient"],
  ratio: ["below", "uniform", "coefficient"],
};
const LEVELS = 40;

export class Theme {
  #known = new Map();

  constructor(root) {
    this.style = getComputedStyle(root);
    this.scale = +this.style.getPropertyValue("--scale") || 1;
  }

  /** A name in theme.css, or a ramp's name and a position on it. */
  colour(name) {
    if (name.includes(" ")) return this.ramp(...name.split(" "));
    return this.#remember(name, () => this.style.getPropertyValue(`--${name}`).trim());
  }

  /** The colour of `position`, from -1 to 1, on one of the ramps. */
  ramp(name, position) {
    const level = Math.round(Math.max(-1, Math.min(1, position || 0)) * LEVELS);
    return this.#remember(name + level, () => {
      const [low, middle, high] = RAMPS[name].map((stop) => channels(this.colour(stop)));
      const [end, share] = [level < 0 ? low : high, Math.abs(level) / LEVELS];
      const mixed = middle.map((start, k) => Math.round(start + share * (end[k] - start)));
      return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
    });
  }

  /** Dark or white, whichever reads better on this colour. */
  inkOn(name) {
    return this.#remember(`on-${name}`, () => {
      const [red, green, blue] = channels(this.colour(name));
      return 0.3 * red + 0.59 * green + 0.11 * blue > 145 ? "#14161f" : "#ffffff";
    });
  }

  font(size, weight = 400) {
    return `${weight} ${size}px ${this.#remember("font", () => this.style.fontFamily)}`;
  }

  #remember(key, make) {
    if (!this.#known.get(key)) this.#known.set(key, make());
    return this.#known.get(key);
  }
}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
