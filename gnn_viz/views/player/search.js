// Finds a node by name, which is also how the keyboard selects one.
import { el } from "./dom.js";

const SUGGESTIONS = 12;
let made = 0;

export class Search {
  constructor(player) {
    this.player = player;
    this.list = el("datalist", { id: `gnn-viz-names-${made++}` });
    this.element = el("input.search", {
      type: "search",
      placeholder: "Find a node",
      ariaLabel: "Find a node",
      oninput: (event) => (event.inputType ? this.#suggest() : this.#choose()),
      // A handler that returned false would swallow the key.
      onkeydown: (event) => (event.key === "Enter" ? this.#choose() : undefined),
    });
    this.element.setAttribute("list", this.list.id);
    document.body.append(this.list);
  }

  #matches() {
    const { names } = this.player;
    const typed = this.element.value.trim();
    const found = [names.indexOf(typed)].filter((node) => node >= 0);
    for (let node = 0; typed && node < names.length && found.length < SUGGESTIONS; node++) {
      const matches = names[node].toLowerCase().includes(typed.toLowerCase());
      if (matches && node !== found[0]) found.push(node);
    }
    return found;
  }

  #suggest() {
    this.element.setCustomValidity("");
    const options = this.#matches().map((node) => el("option", { value: this.player.names[node] }));
    this.list.replaceChildren(...options);
  }

  #choose() {
    const [node] = this.#matches();
    if (node !== undefined) {
      this.element.value = "";
      this.element.blur();
      this.player.select(node);
    } else if (this.element.value) {
      this.element.setCustomValidity("No node has that name.");
      this.element.reportValidity();
    }
  }
}
