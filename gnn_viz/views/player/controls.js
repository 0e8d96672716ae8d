// Tabs, menus, switches and sliders, each of which sets one field of the view.
import { el, setText } from "./dom.js";

/** Whether the state has the value, or one of the values, that `when` gives for each field. */
export const holds = (when, state) =>
  Object.entries(when).every(([key, wanted]) => [wanted].flat().includes(state[key]));

export class Controls {
  #built = [];

  constructor(player) {
    this.player = player;
  }

  build(specs) {
    return specs.map((spec) => {
      const set = (value) => this.player.set({ [spec.key]: value });
      const built = KINDS[spec.kind](spec, set, this.player);
      built.element.dataset.control = spec.key;
      this.#built.push({ spec, ...built });
      return built.element;
    });
  }

  /** Show the controls that apply, and bring each one's value within its options. */
  refresh() {
    const { state } = this.player;
    for (const { spec, element, show } of this.#built) {
      element.hidden = !holds(spec.when, state);
      if (element.hidden) continue;
      const values = spec.options.map(([value]) => value);
      if (values.length && !values.includes(state[spec.key])) {
        state[spec.key] = state[spec.key] > Math.max(...values) ? Math.max(...values) : values[0];
      }
      // One option is no choice.
      element.hidden = values.length === 1;
      show(state[spec.key]);
    }
  }
}

export function menu({ label, options }, set) {
  const select = el(
    "select",
    { onchange: () => set(options[select.selectedIndex][0]) },
    ...options.map(([, text]) => el("option", {}, text)),
  );
  return {
    element: el("label.control", {}, el("span", {}, label), select),
    show: (value) => (select.selectedIndex = options.findIndex(([option]) => option === value)),
  };
}

const KINDS = {
  menu,

  action({ key, label }, _, player) {
    const element = el("button.action", { onclick: () => player.act(key) }, label);
    return { element, show: () => (element.disabled = !player.status.possible.includes(key)) };
  },

  again({ key, label }, set, player) {
    return {
      element: el("button.action", { onclick: () => set(player.state[key] + 1) }, label),
      show() {},
    };
  },

  text({ label }, set) {
    const box = el("input", {
      type: "text",
      size: 10,
      maxLength: 60,
      oninput: () => set(box.value),
    });
    return {
      element: el("label.control", {}, el("span", {}, label), box),
      show: (value) => box.value !== value && (box.value = value),
    };
  },

  tabs({ label, options }, set) {
    const buttons = options.map(([value, text]) =>
      el("button", { onclick: () => set(value) }, text),
    );
    const tabs = el("div.tabs", { role: "group", ariaLabel: label }, ...buttons);
    return {
      element: el("div.control", {}, el("span", {}, label), tabs),
      show: (value) =>
        buttons.forEach((button, k) => (button.ariaPressed = options[k][0] === value)),
    };
  },

  questions(spec, set) {
    const built = KINDS.tabs(spec, set);
    built.element.className = "questions";
    return built;
  },

  switch({ label }, set) {
    const box = el("input", { type: "checkbox", role: "switch", onchange: () => set(box.checked) });
    return { element: el("label.control", {}, box, label), show: (on) => (box.checked = on) };
  },

  slider({ label, limits: [min, max, step] }, set) {
    const range = el("input", { type: "range", min, max, step, oninput: () => set(+range.value) });
    const reading = el("output");
    return {
      element: el("label.control", {}, el("span", {}, label), range, reading),
      show(value) {
        range.value = value;
        setText(reading, value.toFixed(step < 1 ? 2 : 0));
      },
    };
  },
};
