// Keeps the bundles that panels draw, and fetches them: first what is on screen, then the rest
// of the timeline, so that stepping and scrubbing find their frames already here.
import { weigh } from "./decode.js";

const KEPT_BYTES = 300e6;
const AHEAD_BYTES = 30e6;
const MOST_AHEAD = 1100;
const NEXT_FRAMES = 16;
const BATCH = 48;

export class Feeds {
  #series = new Map();
  #busy = new Set();
  #wanted = [];
  #bytes = 0;
  #stalled = false;

  constructor(ask, onArrival, onError) {
    Object.assign(this, { ask, onArrival, onError });
  }

  update(status) {
    this.status = status;
    this.#stalled = false;
  }

  /** One feed under one state, whatever the frame. */
  series(name, state) {
    const spec = this.status.feeds[name];
    const axis = spec.depends.find((key) => key === this.status.timeline?.key);
    const values = spec.depends.filter((key) => key !== axis).map((key) => [key, state[key]]);
    const key = JSON.stringify([name, spec.subject, values]);
    const series = this.#series.get(key) ?? new Series(name, axis, Object.fromEntries(values));
    // Insertion order is the order of last use.
    this.#series.delete(key);
    this.#series.set(key, Object.assign(series, { spec }));
    return series;
  }

  /** Fetch these series, from `frame` outwards, but only what the transport has time for. */
  want(series, frame, { moving, flatOut }) {
    this.hurried = flatOut;
    this.#wanted = [...new Set(series)].filter((one) => !(one.spec.slow && moving));
    this.frame = frame;
    this.#pump();
  }

  retry() {
    this.#stalled = false;
  }

  get idle() {
    return this.#busy.size === 0;
  }

  get waiting() {
    return this.#busy.has("now");
  }

  #pump() {
    if (this.#stalled) return;
    const now = this.#wanted.filter((one) => one.lacks(this.frame)).map((one) => [one, this.frame]);
    this.#fetch(
      "now",
      now.filter(([one]) => !one.spec.slow),
    );
    this.#fetch(
      "slow",
      now.filter(([one]) => one.spec.slow),
    );
    if (!this.#busy.has("now") && !this.#busy.has("ahead")) this.#fetch("ahead", this.#ahead());
  }

  #ahead() {
    const framed = this.#wanted.filter((one) => one.axis && !one.spec.slow);
    if (!framed.length || this.hurried) return [];
    const bytes = framed.reduce((sum, one) => sum + one.typicalBytes, 0);
    let room = Math.min(MOST_AHEAD, Math.max(NEXT_FRAMES, AHEAD_BYTES / bytes));
    const batch = [];
    for (const frame of outwards(this.status.timeline.frames, this.frame)) {
      for (const one of framed) {
        if (one.lacks(frame) && !batch.some(([s, f]) => s === one && f === frame))
          batch.push([one, frame]);
      }
      if (--room < 0 || batch.length >= BATCH) break;
    }
    return batch;
  }

  async #fetch(lane, items) {
    if (!items.length || this.#busy.has(lane)) return;
    this.#busy.add(lane);
    const { status } = this;
    const revisions = items.map(([one]) => one.revision);
    const wanted = items.map(([one, frame]) => [one.name, one.valuesAt(frame)]);
    const patient =
      lane !== "now" || items.every(([one, frame]) => one.at(frame)?.progress !== undefined);
    try {
      const reply = await this.ask({ action: "feeds", subject: status.subject, wanted, patient });
      if (reply.outdated) this.#stalled = status === this.status;
      reply.bundles?.forEach((bundle, k) => {
        this.#bytes += items[k][0].keep(items[k][1], bundle, revisions[k]);
      });
    } catch (error) {
      this.#stalled = status === this.status;
      if (this.#stalled) this.onError(error);
    }
    this.#busy.delete(lane);
    this.#forgetOldest();
    this.#pump();
    this.onArrival(lane);
  }

  #forgetOldest() {
    for (const [key, series] of this.#series) {
      if (this.#bytes < KEPT_BYTES) return;
      this.#bytes -= series.shed(this.#wanted.includes(series) ? this.frame : null);
      if (!series.kept.size) this.#series.delete(key);
    }
  }
}

class Series {
  kept = new Map();
  typicalBytes = 0;
  arrivals = 0;
  /** Whether the user has asked for no more than the part result. */
  stopped = false;

  constructor(name, axis, values) {
    Object.assign(this, { name, axis, values });
  }

  get revision() {
    return String(this.spec.revision);
  }

  valuesAt(frame) {
    return this.axis ? { ...this.values, [this.axis]: frame } : this.values;
  }

  lacks(frame) {
    const kept = this.kept.get(this.axis ? frame : 0);
    return kept?.revision !== this.revision || ("progress" in kept.bundle && !this.stopped);
  }

  /** Returns the change in bytes held. */
  keep(frame, bundle, revision) {
    const at = this.axis ? frame : 0;
    const before = this.kept.get(at)?.bytes ?? 0;
    this.typicalBytes = weigh(bundle);
    this.arrivals++;
    this.kept.set(at, { bundle, revision, bytes: this.typicalBytes });
    return this.typicalBytes - before;
  }

  /** Drop all but what lies near `frame`, and return the bytes freed. */
  shed(frame) {
    let freed = 0;
    for (const [at, { bytes }] of this.kept) {
      if (frame !== null && (!this.axis || Math.abs(at - frame) <= NEXT_FRAMES)) continue;
      this.kept.delete(at);
      freed += bytes;
    }
    return freed;
  }

  /** The frame's bundle or, until that comes, the nearest one here. */
  at(frame) {
    let nearest = this.axis ? frame : 0;
    if (!this.kept.has(nearest)) {
      nearest = Infinity;
      for (const at of this.kept.keys()) {
        if (Math.abs(at - frame) < Math.abs(nearest - frame)) nearest = at;
      }
    }
    return this.kept.get(nearest)?.bundle;
  }
}

/** The next few frames, then the whole timeline from coarse to fine. */
function* outwards(frames, current) {
  const index = Math.max(0, frames.indexOf(current));
  yield* frames.slice(Math.max(0, index - 1), index + NEXT_FRAMES);
  yield frames[0];
  yield frames.at(-1);
  for (let stride = 2 ** Math.floor(Math.log2(frames.length)); stride >= 1; stride /= 2) {
    for (let k = stride; k < frames.length; k += 2 * stride) yield frames[k];
  }
}
