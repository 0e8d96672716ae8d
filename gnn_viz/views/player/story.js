// A lesson's step: its text, its question, and the way to the other steps.
import { menu } from "./controls.js";
import { el } from "./dom.js";

const [ABSOLUTE, RELATIVE] = [0.0101, 0.005];

/** `markup` has been through prose.py, which leaves nothing that can run. */
const prose = (markup) => el("div.prose", { innerHTML: markup });

export class Story {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
    this.player.story = this;
  }

  watches() {
    return [this.player.state.answered];
  }

  draw({ heading, text, task, question }) {
    const side = question
      ? this.#question(question)
      : task && [el("h3", {}, "Try it"), prose(task)];
    this.card.body.replaceChildren(
      this.#navigation(),
      el("div.telling", { tabIndex: 0 }, el("h2", {}, heading), prose(text)),
      side ? el("div.task", { tabIndex: 0 }, ...side) : "",
    );
  }

  /** Forward reveals an open question's answer first, so that one clicker key gives the lecture. */
  turn(by) {
    const { question } = this.card.data ?? {};
    if (by > 0 && question && !this.player.state.answered) return this.#reveal(question);
    const place = this.#neighbour(by);
    if (place) this.#go(...place);
  }

  restart() {
    this.#go(this.card.data.lesson, this.card.data.index);
  }

  destroy() {
    this.player.story = null;
  }

  #neighbour(by) {
    if (!this.card.data) return;
    const { lessons, lesson, index } = this.card.data;
    const all = lessons.flatMap(([name, , count]) =>
      Array.from({ length: count }, (_, k) => [name, k]),
    );
    return all[all.findIndex(([name, k]) => name === lesson && k === index) + by];
  }

  #go(lesson, index) {
    this.player.transport.stop();
    this.player.forgetArrangement();
    this.player.act("step", { lesson, index });
  }

  #navigation() {
    const { lessons, lesson, index } = this.card.data;
    const [, title, count] = lessons.find(([name]) => name === lesson);
    const options = lessons.map(([name, text], k) => [name, `${k + 1}. ${text}`]);
    const chooser = menu({ label: "Lesson", options }, (name) => this.#go(name, 0));
    chooser.show(lesson);
    const dot = (_, k) =>
      el("button.dot", {
        ariaLabel: `Step ${k + 1}`,
        ariaCurrent: k === index,
        onclick: () => this.#go(lesson, k),
      });
    const turn = (kind, text, place) =>
      el(`button.${kind}`, { disabled: !place, onclick: () => this.#go(...place) }, text);
    const next = this.#neighbour(1);
    return el(
      "nav",
      { ariaLabel: "Lesson steps" },
      lessons.length > 1 ? chooser.element : el("b", {}, title),
      el(
        "div.dots",
        {},
        ...Array.from({ length: count }, dot),
        el("span", {}, `${index + 1} / ${count}`),
      ),
      el(
        "div.control",
        {},
        turn("action", "Back", this.#neighbour(-1)),
        turn("action", "Restart", [lesson, index]),
        turn("action.primary", next && next[0] !== lesson ? "Next lesson" : "Next", next),
      ),
    );
  }

  #question(question) {
    const { ask, numbers, options, right, said, working } = question;
    if (this.player.state.answered) {
      const verdict = { true: "Right:", false: `Not ${this.guess}. It is` }[this.right] ?? "It is";
      return [el("h3", { role: "status" }, `${verdict} ${said}`), prose(working)];
    }
    const judge = (guess, isRight) => {
      Object.assign(this, { guess, right: isRight });
      this.#reveal(question);
    };
    const boxes = (numbers ?? []).map((_, k) =>
      el("input", {
        type: "text",
        inputMode: "decimal",
        required: true,
        oninput: ({ target }) => target.setCustomValidity(""),
        ariaLabel: `Value ${k + 1}`,
      }),
    );
    const onsubmit = (event) => {
      event.preventDefault();
      const guess = boxes.map((box) => box.value.replace(/[[\]()]|,\s*$/g, "").trim());
      const unread = boxes.find((_, k) => !Number.isFinite(asNumber(guess[k])));
      unread?.setCustomValidity("Type one number, such as 0.5 or 2/3.");
      if (unread) return unread.reportValidity();
      judge(
        guess.join(", "),
        guess.every((text, k) => near(asNumber(text), numbers[k])),
      );
    };
    const button = (text, onclick) => el("button.action", { type: "button", onclick }, text);
    const answers = options
      ? options.map((option) => button(option, () => judge(option, right.includes(option))))
      : [...boxes, el("button.action.primary", {}, "Check")];
    const show = el(
      "button.link",
      { type: "button", onclick: () => this.#reveal(question) },
      "Show me",
    );
    return [el("h3", {}, "Predict"), prose(ask), el("form", { onsubmit }, ...answers, show)];
  }

  #reveal({ reveal }) {
    this.player.transport.stop();
    const { status, transport } = this.player;
    const key = status.timeline?.key;
    this.player.set(key ? { ...reveal, [key]: transport.nearest(reveal[key]) } : reveal);
  }
}

/** Takes 0.67, 0,67 and 2/3 alike. */
function asNumber(text) {
  const [above, below = 1] = text.replace(",", ".").replace("−", "-").split("/");
  return above / below;
}

const near = (guess, answer) => Math.abs(guess - answer) <= ABSOLUTE + RELATIVE * Math.abs(answer);
