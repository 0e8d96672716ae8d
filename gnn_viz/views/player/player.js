// Holds the view's state, and has each panel drawn when what it shows has changed.
import { buildLayout, Card } from "./cards.js";
import { Controls } from "./controls.js";
import { el, setText } from "./dom.js";
import { Feeds } from "./feeds.js";
import { listenToKeys } from "./keys.js";
import { Search } from "./search.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";

const NO_NODE = -1;
const NEEDS_THE_APP = "This saved page cannot compute that. The gnn-viz app can.";
const PREDICT_FIRST = "Make your prediction first, or press Show me.";
const WHILE_ASKING = ["node", "other", "present"];
const SYNC_MILLISECONDS = 120;

export class Player {
  /** How each graph has been zoomed and dragged. */
  spaces = new Map();
  lasso = null;
  /** The node that an edge is being drawn from. */
  linking = NO_NODE;
  hovered = NO_NODE;
  pointed = NO_NODE;
  names = [];
  cards = [];
  #actions = Promise.resolve();
  #pending = 0;
  #unsynced = {};
  #waiting = [];

  /** `ask(request)` resolves to the reply of a server, or of whatever stands in for one. */
  constructor(ask, showLink = () => {}) {
    Object.assign(this, { ask, showLink });
    this.feeds = new Feeds(
      ask,
      (lane) => this.#arrived(lane),
      (error) => this.#complain(error),
    );
    this.transport = new Transport(this);
    this.search = new Search(this);
    this.presenter = el("button.action", {
      onclick: () => this.set({ present: !this.state.present }),
    });
    this.tooltip = el("div.tooltip", { hidden: true });
    this.notice = el("div.notice", { role: "status" });
    this.root = Object.assign(el("div.gnn-viz"), { player: this });
    listenToKeys(this);
  }

  show({ frame, status, state, drags }) {
    const layout = JSON.stringify(frame);
    const changed = layout !== this.layout || status.subject !== this.status.subject;
    // A rerun that changed nothing must not interrupt training, or undo a click still on its way.
    if (changed) {
      this.transport.stop();
      this.state = state;
      this.error = null;
      this.hovered = NO_NODE;
      this.#unsynced = {};
      this.linking = NO_NODE;
    }
    if (drags) this.#dropUndoneDrags(drags);
    this.#update(status);
    if (layout !== this.layout) this.#build(frame);
    this.layout = layout;
    this.render();
    if (changed && status.timeline?.behind) this.transport.startTraining();
  }

  /** `rows` are the nodes that the server still has as dragged. */
  #dropUndoneDrags({ space, rows }) {
    const moved = this.spaces.get(`drags/${space}`);
    for (const node of moved?.keys() ?? []) {
      if (rows.includes(node)) continue;
      moved.delete(node);
      this.spacesChanged = {};
    }
  }

  useTheme(name) {
    if (this.root.dataset.theme === name) return;
    this.root.dataset.theme = name;
    this.theme = new Theme(this.root);
  }

  get frame() {
    return this.state[this.status.timeline?.key];
  }

  /** While a question is open, the view that it asks about holds still. */
  get asking() {
    return Boolean(this.story?.card.data?.question && !this.state.answered);
  }

  /** Hover previews; a click pins. */
  get focus() {
    return this.hovered === NO_NODE ? this.state.node : this.hovered;
  }

  set(wanted) {
    const changes = { ...wanted };
    const free = (key) => !this.asking || "answered" in changes || WHILE_ASKING.includes(key);
    for (const key in changes)
      if (!free(key) || this.status.held.includes(key)) delete changes[key];
    if (!Object.keys(changes).length) {
      this.error = this.asking ? PREDICT_FIRST : NEEDS_THE_APP;
      return setText(this.notice, this.error);
    }
    // Edges are knocked out for one node's explanation.
    const isOtherNode = "node" in changes && changes.node !== this.state.node;
    if (isOtherNode && this.state.knocked.length) changes.knocked ??= [];
    Object.assign(this.state, changes);
    Object.assign(this.#unsynced, changes);
    // Frames and sliders change many times a second, but a selection must reach the next page.
    if ("node" in changes) this.#sync();
    else this.syncTimer ??= setTimeout(() => this.#sync(), SYNC_MILLISECONDS);
    this.error = null;
    if ("tool" in changes) this.linking = NO_NODE;
    this.feeds.retry();
    this.render();
  }

  /** Undo every zoom, drag and lasso. */
  forgetArrangement() {
    this.spaces.clear();
    this.lasso = null;
  }

  select(node) {
    if (node === NO_NODE) this.lasso = null;
    const before = this.state.node;
    this.set(before === NO_NODE || before === node ? { node } : { node, other: before });
  }

  /** Preview a node. With a pointer `event`, name it there, with any `detail` beneath. */
  hover(node, event, detail = "") {
    const name = this.names[node];
    this.tooltip.hidden = !event || !(name || detail);
    if (!this.tooltip.hidden) {
      this.tooltip.replaceChildren(el("b", {}, name), el("span", {}, detail));
      const left = Math.min(event.clientX + 14, innerWidth - this.tooltip.offsetWidth - 8);
      this.tooltip.style.translate = `${left}px ${event.clientY + 16}px`;
    }
    if (node === this.hovered) return;
    this.hovered = node;
    this.render();
  }

  /** Mark a node without moving the focus to it. */
  pointAt(node) {
    if (node === this.pointed) return;
    this.pointed = node;
    this.render();
  }

  /** The nodes that wear a ring. */
  get ringed() {
    return [...new Set([this.state.node, this.focus, this.pointed])];
  }

  /** Have the server do something. Resolves to whether it did. */
  act(action, details = {}) {
    if (action !== "view") this.#sync();
    const asked = this.status.subject;
    this.#pending += action !== "view";
    this.#showBusy();
    this.#actions = this.#actions.then(async () => {
      // An edit names its nodes by id, so it still holds after the edit ahead of it.
      const subject = action === "view" || action === "train" ? asked : this.status.subject;
      try {
        const reply = await this.ask({ action, subject, ...details });
        if (reply.outdated || subject !== this.status.subject) return false;
        if (reply.scene) this.show(reply.scene);
        else this.#update(reply.status);
        if (!this.transport.moving) this.showLink(reply.link);
        return true;
      } catch (error) {
        this.#complain(error);
        return false;
      } finally {
        this.#pending -= action !== "view";
        this.#showBusy();
      }
    });
    return this.#actions;
  }

  /** Change the graph. `edit` is as in edits.py. */
  edit(...edit) {
    return this.act("edit", { edit });
  }

  /** Resolves once the frame on screen has what it needs. */
  settled() {
    return this.feeds.waiting ? new Promise((resolve) => this.#waiting.push(resolve)) : null;
  }

  render() {
    if (!this.status || !this.root.isConnected) return;
    this.#present(this.state.present);
    this.controls.refresh();
    this.showGroups(this.state);
    const names = this.feeds.series("names", this.state);
    if (names.at()) names.at().names ??= Array.from({ length: names.at().count }, (_, k) => `${k}`);
    if (names.at()?.names !== this.names) this.lasso = null;
    this.names = names.at()?.names ?? [];
    this.ids = names.at()?.ids ?? this.names;
    const wanted = this.cards.flatMap((card) => card.refresh());
    this.feeds.want([names, ...wanted], this.frame, this.transport);
    this.transport.refresh();
    for (const part of this.root.querySelectorAll(
      ".toolbar > :is(.control, .transport), .weights .body",
    ))
      part.inert = this.asking;
    setText(this.notice, this.error ?? this.status.timeline?.notice ?? "");
    this.#showBusy();
  }

  #showBusy() {
    const catchingUp = this.status.timeline?.behind && !this.error;
    const acting = this.#pending > 0 && !this.transport.moving;
    this.root.ariaBusy = Boolean(catchingUp || acting) || this.cards.some((card) => card.behind);
  }

  /** The page around the player hides its own chrome when it sees the class. */
  #present(on) {
    setText(this.presenter, on ? "Exit" : "Present");
    if (on === this.root.classList.contains("presenting")) return;
    this.root.classList.toggle("presenting", on);
    this.theme = new Theme(this.root);
  }

  #update(status) {
    this.status = status;
    if (status.subject !== this.subject) this.error = null;
    this.subject = status.subject;
    this.feeds.update(status);
    const { timeline } = status;
    if (timeline) this.state[timeline.key] = this.transport.nearest(this.frame);
  }

  #build({ layout, controls, banner }) {
    this.cards.forEach((card) => card.destroy());
    this.controls = new Controls(this);
    const { element, cards, showGroups } = buildLayout(layout, this);
    const above = banner ? [new Card(banner, this)] : [];
    Object.assign(this, { cards: [...above, ...cards], showGroups });
    const built = this.controls.build(controls);
    const questions = built.filter((one) => one.matches(".questions"));
    const bars = [el("div.toolbar", {}, ...built)];
    // Many controls get a row to themselves; a few share one with the timeline.
    if (controls.length > 3 && !banner && this.status.timeline) bars.unshift(el("div.toolbar"));
    if (this.status.timeline) bars[0].append(this.transport.element);
    bars[0].append(this.search.element, this.presenter);
    this.root.replaceChildren(
      ...above.map((card) => card.element),
      ...bars,
      this.notice,
      element,
      ...questions,
      this.tooltip,
    );
  }

  #sync() {
    clearTimeout(this.syncTimer);
    this.syncTimer = null;
    const values = this.#unsynced;
    this.#unsynced = {};
    if (Object.keys(values).length) this.act("view", { values });
  }

  #arrived(lane) {
    if (lane === "ahead") {
      this.pendingRender ??= requestAnimationFrame(() => {
        this.pendingRender = null;
        this.render();
      });
      return;
    }
    this.render();
    if (!this.feeds.waiting) this.#waiting.splice(0).forEach((resolve) => resolve());
  }

  #complain(error) {
    this.error = error.message;
    this.transport.stop();
    setText(this.notice, this.error);
  }
}
