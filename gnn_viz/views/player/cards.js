// The scene's rows and columns, and the card around each panel: title, legend and caption.
import { Chart } from "./chart.js";
import { holds } from "./controls.js";
import { el, formula, setText } from "./dom.js";
import { Facts } from "./facts.js";
import { Form } from "./form.js";
import { legend } from "./legend.js";
import { Listing } from "./listing.js";
import { Matrices } from "./matrices.js";
import { NetworkPanel } from "./network.js";
import { pictureButtons } from "./pictures.js";
import { Points } from "./points.js";
import { Progress } from "./progress.js";
import { Story } from "./story.js";
import { Table } from "./table.js";
import { Thumbnails } from "./thumbnails.js";
import { Tree } from "./tree.js";
import { Weights } from "./weights.js";
import { Worksheet } from "./worksheet.js";

const KINDS = {
  chart: Chart,
  facts: Facts,
  form: Form,
  listing: Listing,
  matrices: Matrices,
  network: NetworkPanel,
  points: Points,
  story: Story,
  table: Table,
  thumbnails: Thumbnails,
  tree: Tree,
  weights: Weights,
  worksheet: Worksheet,
};

const NOT_PICTURES = ["facts", "form", "story", "weights"];

export function buildLayout(layout, player) {
  const [cards, parts] = [[], []];
  const build = (spec, conditions) => {
    const when = { ...conditions, ...spec.when };
    let element;
    if (spec.children) {
      element = el(
        `div.${spec.direction}`,
        {},
        ...spec.children.map((child) => build(child, when)),
      );
    } else {
      cards.push(new Card(spec, player));
      ({ element } = cards.at(-1));
    }
    element.style.flex = spec.grow ? `${spec.grow} 1 0` : "none";
    parts.push({ element, when });
    return element;
  };
  const showGroups = (state) =>
    parts.forEach((part) => (part.element.hidden = !holds(part.when, state)));
  return { element: build(layout, {}), cards, showGroups };
}

/**
 * A panel is made with its card, and has `draw(data)`, where `data` merges its feeds' bundles. It
 * may have `watches()`, which lists what else its drawing depends on, and `destroy()`.
 */
export class Card {
  behind = false;
  #drawn = [];

  constructor(spec, player) {
    Object.assign(this, { spec, player });
    this.title = el("h2");
    this.aside = el("span.aside");
    this.legend = el("div.legend");
    this.caption = el("p.caption");
    this.body = el("div.body");
    const header = el(
      "header",
      {},
      this.title,
      ...player.controls.build(spec.controls),
      this.aside,
    );
    this.remark = el("p.remark");
    this.progress = new Progress(player);
    this.element = el(
      `section.card.${spec.kind}`,
      { "data-panel": spec.name, card: this },
      header,
      this.body,
      this.remark,
      this.caption,
    );
    header.append(this.progress.element, this.legend);
    this.panel = new KINDS[spec.kind](this);
    if (!NOT_PICTURES.includes(spec.kind)) this.element.append(pictureButtons(this));
    this.sizes = new ResizeObserver(([{ contentRect }]) => {
      const size = `${contentRect.width}x${contentRect.height}`;
      if (size === this.size) return;
      this.size = size;
      this.body.knownSize = contentRect.width
        ? [this.body.clientWidth, this.body.clientHeight]
        : null;
      // A caption keeps the room it has once needed, so that the picture does not jump about.
      const sameWidth = contentRect.width === this.width;
      this.caption.style.minHeight = sameWidth ? `${this.caption.offsetHeight}px` : "";
      this.width = contentRect.width;
      if (this.ready && !this.element.hidden && !this.data.remark) this.panel.resized?.(this.data);
    });
    this.sizes.observe(this.body);
  }

  get state() {
    return { ...this.player.state, ...this.spec.fixed };
  }

  /** Redraw if need be, and return the series that this card needs. */
  refresh() {
    const { player } = this;
    this.behind = false;
    if (this.element.hidden) return [];
    this.element.classList.toggle(
      "veiled",
      Boolean(this.spec.options.veiled && !player.state.answered),
    );
    this.series = this.spec.feeds.map((name) => player.feeds.series(name, this.state));
    const bundles = this.series.map((series) => series.at(player.frame));
    const ready = bundles.every(Boolean) && player.names.length > 0;
    const lacking = this.series.filter((series) => series.lacks(player.frame));
    this.behind = !ready || lacking.length > 0;
    const underWay = this.progress.show(this.series);
    const slow =
      !underWay && !player.transport.moving && lacking.some((series) => series.spec.slow);
    this.element.dataset.state = slow ? "working" : ready ? "ready" : "loading";
    this.ready = ready;
    if (!ready) {
      this.#drawn = [];
      return this.series;
    }

    const inputs = [player.theme, ...bundles, ...(this.panel.watches?.() ?? [])];
    if (inputs.some((input, k) => input !== this.#drawn[k])) {
      this.#drawn = inputs;
      this.data = Object.assign({}, ...bundles);
      this.#label(this.data);
      setText(this.remark, this.data.remark);
      this.body.hidden = Boolean(this.data.remark);
      if (!this.data.remark) this.panel.draw(this.data);
    }
    return this.series;
  }

  #label(data) {
    const { options, kind } = this.spec;
    this.title.ariaLabel = data.formula ? "Matrix form" : null;
    if (data.formula) this.title.replaceChildren(formula(data.formula));
    else if (kind !== "worksheet") setText(this.title, options.title ?? data.title);
    setText(this.aside, data.aside);
    setText(this.caption, data.caption);
    const [flagged] = data.flagged ?? [];
    if (
      flagged !== undefined &&
      data.network &&
      !data.network.nodes.some(({ id }) => id === flagged)
    ) {
      this.caption.append(el("button", { onclick: () => this.player.select(flagged) }, "Show"));
    }
    const entries =
      (kind === "worksheet" ? data.sheetLegend : options.legend !== false && data.legend) || [];
    const described = JSON.stringify(entries) + this.player.root.dataset.theme;
    if (described !== this.described)
      this.legend.replaceChildren(...legend(entries, this.player.theme));
    this.described = described;
  }

  destroy() {
    this.sizes.disconnect();
    this.panel.destroy?.();
  }
}
