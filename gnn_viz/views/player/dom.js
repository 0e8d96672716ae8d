// Elements, numbers and files. Text always goes in as text; only `formula` takes markup.

/** `el("button.primary", { onclick }, "Train")`. Names with a hyphen are attributes. */
export function el(description, properties = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

/** Make `parent`'s children look like `children`, keeping what it can: far less to lay out. */
export function patchChildren(parent, children) {
  children.forEach((fresh, k) => {
    const old = parent.childNodes[k];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.nodeName === "CANVAS") old.replaceWith(fresh);
    else if (old.nodeType === Node.TEXT_NODE) setText(old, fresh.data);
    else if (!old.isEqualNode(fresh) || fresh.querySelector("canvas")) {
      for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
        const value = fresh.getAttribute(name);
        if (value === null) old.removeAttribute(name);
        else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
      }
      patchChildren(old, [...fresh.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

const LONGEST_SUBSCRIPT = 4;
const parsed = new Map();

/** MathML from formulas.py, with the node's name as a subscript if it is short enough. */
export function formula(mathml, nodeName = "") {
  if (!parsed.has(mathml)) parsed.set(mathml, el("span.formula", { innerHTML: mathml }));
  const element = parsed.get(mathml).cloneNode(true);
  if (nodeName && nodeName.length <= LONGEST_SUBSCRIPT) {
    for (const slot of element.querySelectorAll("[data-slot]")) slot.textContent = nodeName;
  }
  return element;
}

/** Beside a much larger `limit`, a tiny value is rounded away and not given an exponent. */
export function format(value, digits = 3, limit = Math.abs(value) > 0.03 ? 1 : Math.abs(value)) {
  const size = Math.abs(value);
  let text;
  if (digits === 2 && limit < 0.5 && limit >= 0.003 && size) {
    text = value.toFixed(3).replace("0.", ".");
  } else if (size >= 1e4 || (size > 0 && limit < 3 * 10 ** -digits)) {
    text = value.toExponential(digits > 2 ? 1 : 0).replace("+", "");
  } else {
    const decimals = Math.max(0, digits - Math.max(0, Math.floor(Math.log10(size))));
    text = Number.isInteger(value) ? String(value) : value.toFixed(decimals);
  }
  return text.replaceAll("-", "−");
}

export const nextFrame = () => new Promise(requestAnimationFrame);
export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const loading = new Map();

/** An exported page carries its files, and puts their addresses here. */
export const carried = new Map();

export function dataUrl(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result)));
}

export async function embeddable(name) {
  return carried.get(name) ?? dataUrl(await (await fetch(new URL(name, import.meta.url))).blob());
}

function load(name, make) {
  if (!loading.has(name)) {
    const element = make(carried.get(name) ?? new URL(name, import.meta.url).href);
    loading.set(
      name,
      new Promise((onload, onerror) => Object.assign(element, { onload, onerror })),
    );
    document.head.append(element);
  }
  return loading.get(name);
}

export const loadScript = (name) => load(name, (src) => el("script", { src }));
export const loadStyle = (name) => load(name, (href) => el("link", { rel: "stylesheet", href }));
