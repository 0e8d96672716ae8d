// The selected node's fields. Changing one sends the edit that scenes/edit.py gave it.
import { el } from "./dom.js";

const MOST_SUGGESTIONS = 5000;
let lists = 0;

export class Form {
  constructor(card) {
    Object.assign(this, { card, player: card.player });
  }

  draw({ hint, fields, features = [], other }) {
    const { body } = this.card;
    const controls = () => [...body.querySelectorAll("input, button")];
    const focused = controls().indexOf(document.activeElement);
    const parts = [fields, features].map((group) => group.map((field) => this.#field(field)));
    // A box that is taken away while it has the focus would send its text once more.
    for (const control of controls()) control.onchange = null;
    body.replaceChildren(
      hint ?? "",
      ...parts[0],
      el("hr"),
      ...parts[1],
      other ? this.#other(other) : "",
    );
    controls()[focused]?.focus();
  }

  #field({ label, value, edit, suggestions, node }) {
    const send = (...last) => this.player.edit(...edit, ...last);
    if (value === undefined) return el("button.action", { onclick: () => send() }, label);
    if (typeof value === "boolean") {
      const onclick = (event) => event.preventDefault() ?? send();
      return labelled(
        label,
        el("input", { type: "checkbox", role: "switch", checked: value, onclick }),
      );
    }
    if (typeof value === "number") {
      return labelled(
        label,
        box(+value.toPrecision(6), 3, (text) => send(asNumber(text))),
      );
    }
    const idOf = (name) => this.player.ids[this.player.names.indexOf(name)] ?? name;
    const input = box(value, node ? 5 : 11, (text) => send(node ? idOf(text) : text));
    return labelled(label, input, suggestions);
  }

  /** Any other feature, by name and value. */
  #other({ names, edit }) {
    const name = box("", 4, () => {});
    const send = (text) => {
      name.setCustomValidity(names.includes(name.value) ? "" : "No feature has that name.");
      if (name.reportValidity())
        this.player.edit(...edit, names.indexOf(name.value), asNumber(text));
    };
    return el(
      "div.control",
      {},
      labelled("other", name, names),
      labelled("value", box("", 3, send)),
    );
  }
}

/** What is not a number goes as typed, for the server to refuse by name. */
function asNumber(text) {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? value : text;
}

const box = (value, size, send) =>
  el("input", { type: "text", value, size, onchange: (event) => send(event.target.value) });

function labelled(text, input, suggestions = []) {
  const options = suggestions.slice(0, MOST_SUGGESTIONS).map((value) => el("option", { value }));
  const list =
    options.length > 0 && el("datalist", { id: `gnn-viz-suggestions-${lists++}` }, ...options);
  if (list) input.setAttribute("list", list.id);
  return el("label", { title: text }, el("span", {}, text), input, list);
}
