// The timeline: step, play and scrub through frames, and train to make more of them.
import { holds, menu } from "./controls.js";
import { el, nextFrame, setText } from "./dom.js";

const FRAMES_A_SECOND = {
  epoch: { slow: 5, steady: 30, "flat-out": 240 },
  depth: { slow: 0.4, steady: 0.9, "flat-out": 8 },
};
const SPEEDS = [
  ["slow", "Slow"],
  ["steady", "Steady"],
  ["flat-out", "Flat out"],
];
const AS_MANY_AS_FIT = 10000;

export class Transport {
  /** What is moving the timeline, if anything. A loop ends when it is no longer this object. */
  #activity = null;
  #seeks = 0;

  constructor(player) {
    this.player = player;
    const button = (kind, name, onclick, text) =>
      el(`button.${kind}`, { ariaLabel: name, title: name, onclick }, text);
    this.train = el("button.primary.train", { onclick: () => this.#toggleTraining() });
    this.play = button("icon.play", "Play", () => this.#togglePlaying());
    this.reset = button("plain", "Reset", () => this.#reset(), "Reset");
    this.speed = menu({ label: "Speed", options: SPEEDS }, (speed) => player.set({ speed }));
    this.range = el("input.timeline", {
      type: "range",
      ariaLabel: "Timeline",
      oninput: () => this.seek(+this.range.value),
    });
    this.reading = el("output.reading");
    this.element = el(
      "div.transport",
      {},
      this.train,
      this.reset,
      button("icon.back", "Step back", () => this.step(-1)),
      this.play,
      button("icon.forward", "Step forward", () => this.step(1)),
      this.range,
      this.reading,
      this.speed.element,
    );
  }

  get #timeline() {
    return this.player.status.timeline;
  }

  get moving() {
    return this.#activity !== null;
  }

  get flatOut() {
    const hurry = this.player.state.speed === "flat-out" || this.#timeline?.behind;
    return Boolean(this.#activity?.training && hurry);
  }

  /** Whether the panels on screen follow the timeline. */
  get isActive() {
    return Boolean(this.#timeline) && holds(this.#timeline.when, this.player.state);
  }

  refresh() {
    if (!this.#timeline) return;
    this.element.hidden = !this.isActive && !this.moving;
    const { frames, goal, finished, more, key } = this.#timeline;
    const { frame, state } = this.player;
    const [last, trains] = [frames.at(-1), goal !== null];
    const end = Math.max(goal ?? 0, last);
    this.train.hidden = !trains;
    // A lesson has Restart, which also brings back any training that its step came with.
    this.reset.hidden = !trains || Boolean(this.player.story);
    this.train.disabled = finished && !more;
    const offer = finished && more ? `Train ${more} more` : "Train";
    setText(this.train, this.#activity?.training ? "Pause" : offer);
    this.play.classList.toggle("primary", !trains);
    this.play.disabled = last === 0;
    this.play.ariaPressed = Boolean(this.#activity?.playing);
    Object.assign(this.range, { max: end, value: frame });
    this.range.style.setProperty("--at", frame / (end || 1));
    this.range.style.setProperty("--known", last / (end || 1));
    setText(this.reading, `${key === "depth" ? "layer" : key} ${frame} / ${end}`);
    this.speed.show(state.speed);
  }

  nearest(frame) {
    const closer = (one, other) => (Math.abs(other - frame) < Math.abs(one - frame) ? other : one);
    return this.#timeline.frames.reduce(closer);
  }

  stop() {
    this.#activity = null;
  }

  seek(frame) {
    this.stop();
    this.#seeks++;
    this.#go(this.nearest(frame));
  }

  /** Past the last epoch, a step trains one more. */
  async step(by) {
    const { frames, goal, more } = this.#timeline;
    const next = frames[frames.indexOf(this.player.frame) + by];
    if (next !== undefined) return this.seek(next);
    this.stop();
    if (by > 0 && goal !== null && more) await this.#trainFor(1, 1);
    this.player.render();
  }

  toggle() {
    const { frames, finished } = this.#timeline;
    const untrained = !finished && this.player.frame === frames.at(-1);
    return untrained && !this.#activity?.playing ? this.#toggleTraining() : this.#togglePlaying();
  }

  startTraining() {
    if (!this.moving && (!this.#timeline.finished || this.#timeline.behind)) this.#toggleTraining();
  }

  #go(frame) {
    this.player.set({ [this.#timeline.key]: frame });
  }

  #togglePlaying() {
    if (this.moving) return this.#pause();
    const { frames } = this.#timeline;
    if (this.player.frame === frames.at(-1)) this.#go(frames[0]);
    return this.#run({ playing: true }, (count) => {
      const index = Math.min(frames.indexOf(this.player.frame) + count, frames.length - 1);
      this.#go(frames[index]);
      return index < frames.length - 1;
    });
  }

  #toggleTraining() {
    if (this.#activity?.training) return this.#pause();
    let more = this.#timeline.finished ? this.#timeline.more : 0;
    return this.#run({ training: true }, async (count) => {
      const catchingUp = this.#timeline.behind;
      const trained = await this.#trainFor(this.flatOut ? AS_MANY_AS_FIT : count, more);
      more = 0;
      await this.player.settled();
      return trained && (catchingUp ? this.#timeline?.behind : !this.#timeline?.finished);
    });
  }

  async #trainFor(epochs, more) {
    const seeks = this.#seeks;
    if (
      !(await this.player.act("train", { epochs, more, patient: epochs > 1 || this.moving })) ||
      !this.#timeline?.goal
    )
      return false;
    if (seeks === this.#seeks) this.#go(this.#timeline.cursor);
    return true;
  }

  /** Call `advance` with the number of frames that have come due, until it returns false. */
  async #run(activity, advance) {
    this.#activity = activity;
    this.player.render();
    let [due, then] = [0.7, performance.now()];
    while (this.#activity === activity) {
      const rate = FRAMES_A_SECOND[this.#timeline.key][this.player.state.speed];
      const now = performance.now();
      due += (Math.min(now - then, 250) / 1000) * rate;
      then = now;
      const count = Math.floor(due);
      due -= count;
      const goOn = this.player.root.isConnected && (!count || (await advance(count)));
      if (!goOn && this.#activity === activity)
        return this.player.error ? this.stop() : this.#pause();
      await nextFrame();
    }
  }

  #pause() {
    this.stop();
    // Setting the frame once more brings the address bar up to date.
    if (this.#timeline) this.#go(this.player.frame);
  }

  async #reset() {
    this.stop();
    this.#seeks++;
    if (await this.player.act("reset")) this.#go(0);
  }
}
