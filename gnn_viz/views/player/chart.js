// A plotly figure, over the timeline unless `still`. The cursor is a plain element, so moving it redraws nothing.
import { el, loadScript } from "./dom.js";

const MILLISECONDS_BETWEEN_PLOTS = 140;
const MILLISECONDS_BEFORE_LOADING = 400;

export class Chart {
  #plottedAt = -Infinity;

  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.plot = el("div.plot");
    this.cursor = el("div.cursor");
    card.body.append(this.plot);
    // plotly takes most of a second to load: better while the page is read than at the first epoch.
    setTimeout(() => loadScript("plotly.js"), MILLISECONDS_BEFORE_LOADING);
    if (card.spec.options.still) return;
    card.body.append(this.cursor);
    card.body.onpointerdown = card.body.onpointermove = (event) =>
      event.buttons && this.#scrub(event);
  }

  watches() {
    return [this.player.frame];
  }

  resized(data) {
    this.shown = null;
    this.draw(data);
  }

  draw({ figure }) {
    const { margin, xaxis } = figure.layout;
    const share = this.player.frame / xaxis.range?.[1];
    this.cursor.style.inset = `${margin.t}px auto ${margin.b}px calc(${margin.l}px + ${share} * (100% - ${margin.l + margin.r}px))`;
    if (figure === this.shown && this.theme === this.player.theme) return;
    const wait = this.#plottedAt + MILLISECONDS_BETWEEN_PLOTS - performance.now();
    this.timer ??= setTimeout(() => this.#plot(), Math.max(0, wait));
  }

  async #plot() {
    await loadScript("plotly.js");
    this.timer = null;
    if (!this.plot.isConnected) return;
    const { theme } = this.player;
    const { figure } = this.card.data;
    if (!figure) return;
    const { data, layout } = coloured(figure, theme);
    layout.font = {
      family: theme.style.fontFamily,
      size: 11.5 * theme.scale,
      color: theme.colour("muted"),
    };
    for (const key in layout)
      if (key.includes("axis")) layout[key].gridcolor = theme.colour("grid");
    const size = { width: this.card.body.clientWidth, height: this.card.body.clientHeight };
    Plotly.react(this.plot, data, { ...layout, ...size }, { staticPlot: true });
    Object.assign(this, { shown: figure, theme });
    this.#plottedAt = performance.now();
  }

  #scrub(event) {
    const { margin, xaxis } = this.card.data.figure.layout;
    const box = this.card.body.getBoundingClientRect();
    const share = (event.clientX - box.left - margin.l) / (box.width - margin.l - margin.r);
    this.player.transport.seek(share * xaxis.range[1]);
  }

  destroy() {
    clearTimeout(this.timer);
    globalThis.Plotly?.purge(this.plot);
  }
}

/** A copy in which each `var(--name)` has become that colour. */
function coloured(value, theme) {
  if (typeof value === "string" && value.startsWith("var(--"))
    return theme.colour(value.slice(6, -1));
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((part) => coloured(part, theme));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, coloured(part, theme)]),
  );
}
