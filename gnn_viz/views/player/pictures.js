// A card as an SVG or a PNG. Canvases are drawn once more with an SvgPen, and the rest is traced.
import { el, embeddable } from "./dom.js";
import { FAMILY, paint, SvgPen, svg } from "./svg-pen.js";

const PNG_SCALE = 3;
const LEFT_OUT = ".pictures, .fit, .progress, .cursor, .control, .link, [hidden], mover > mo";
/** XMLSerializer writes these as they are, and no parser then reads the file. */
const INVALID_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const MATHS_FAMILY = "'STIX Two Math', 'Cambria Math', 'Times New Roman', serif";

export function pictureButtons(card) {
  const button = (kind, make) =>
    el(
      "button.action",
      { ariaLabel: `Save as ${kind}`, onclick: () => save(card, kind, make) },
      kind,
    );
  return el("div.pictures", {}, button("SVG", asSvg), button("PNG", asPng));
}

async function save(card, kind, make) {
  if (!card.ready) return;
  const href = URL.createObjectURL(await make(card));
  el("a", { href, download: `${card.spec.name}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function asPng(card) {
  const image = el("img", { src: URL.createObjectURL(await asSvg(card)) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

async function asSvg(card) {
  const source = `url(${await embeddable("text.woff2")})`;
  const font = `@font-face { font-family: "Source Sans"; font-weight: 100 900; src: ${source} }`;
  const canvases = [...card.body.querySelectorAll("canvas.surface")];
  const pens = new Map(canvases.map((canvas) => [canvas, new SvgPen()]));
  for (const [{ surface }, pen] of pens) surface.pen = pen;
  try {
    card.panel.resized?.(card.data);
  } finally {
    for (const canvas of canvases) canvas.surface.pen = canvas.getContext("2d");
    card.panel.resized?.(card.data);
  }
  const { live } = card.panel;
  if (live) pens.set(live.element, live.drawnWith(new SvgPen()));

  const { x, y, width, height } = card.element.getBoundingClientRect();
  const picture = svg("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}` });
  picture.append(svg("style", {}, font), ...traced(card.element, pens));
  const markup = new XMLSerializer().serializeToString(picture);
  return new Blob([markup.replace(INVALID_IN_XML, escapeCharacter)], { type: "image/svg+xml" });
}

function escapeCharacter(character) {
  const code = character.charCodeAt(0).toString(16);
  return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
}

function* traced(element, pens) {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  if (element.matches(LEFT_OUT) || style.display === "none") return;
  const box = { x, y, width, height };
  if (pens.has(element)) return yield svg("svg", box, pens.get(element).element);
  if (element.matches("svg")) return yield svg("svg", box, element.cloneNode(true));
  if (element.matches("canvas")) {
    return yield svg("image", {
      ...box,
      href: element.toDataURL(),
      preserveAspectRatio: "none",
      "image-rendering": "pixelated",
    });
  }
  yield* surroundings(element, box, style);
  const parts = [...element.childNodes].flatMap((child) => [
    ...(child.nodeType === Node.TEXT_NODE ? words(child, style) : traced(child, pens)),
  ]);
  // What has been scrolled out of sight stays out of sight.
  const viewBox = `${x} ${y} ${width} ${height}`;
  yield* style.overflowY === "visible" ? parts : [svg("svg", { ...box, viewBox }, ...parts)];
}

/** Backgrounds, borders, colour ramps, and the lines of fractions and roots. */
function* surroundings(element, box, style) {
  const { x, y, width, height } = box;
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
  const line = (d, colour, thickness) =>
    svg("path", {
      d,
      fill: "none",
      "stroke-width": thickness,
      ...paint("stroke", colour),
      ...dashes,
    });
  const dashes = { "stroke-dasharray": { dashed: "5 3", dotted: "2 2" }[style.borderTopStyle] };
  const fill = paint("fill", style.backgroundColor);
  if (fill["fill-opacity"]) yield svg("rect", { ...box, rx, ...fill });
  if (element.matches(".ramp")) {
    const colours = style.backgroundImage.match(/rgb\(.*?\)/g);
    const stop = (colour, k) =>
      svg("stop", { offset: k / (colours.length - 1), "stop-color": colour });
    yield svg("linearGradient", { id: "ramp" }, ...colours.map(stop));
    yield svg("rect", { ...box, fill: "url(#ramp)" });
  }
  const border = parseFloat(style.borderTopWidth);
  if (border && parseFloat(style.borderBottomWidth)) {
    yield svg("rect", {
      ...box,
      rx,
      fill: "none",
      "stroke-width": border,
      ...dashes,
      ...paint("stroke", style.borderTopColor),
    });
  } else if (border) {
    yield line(`M${x} ${y}h${width}`, style.borderTopColor, border);
  }
  const first = element.firstElementChild?.getBoundingClientRect();
  if (element.matches("mover")) {
    // The only accent is a hat, and other fonts would hide it in its letter.
    const half = Math.min(0.3 * width, 4);
    yield line(
      `M${x + 0.62 * width - half} ${y + 2}l${half} ${-half}l${half} ${half}`,
      style.color,
      1,
    );
  }
  if (element.matches("mfrac")) yield line(`M${x} ${first.bottom + 2}h${width}`, style.color, 1);
  if (element.matches("msqrt")) {
    const foot = `${(x + first.x) / 2} ${y + height}`;
    yield line(
      `M${x} ${y + 0.6 * height}L${foot}L${first.x} ${y + 1}H${x + width}`,
      style.color,
      1,
    );
  }
}

/** A line at a time, each stretched to the width that it has here, whatever font is at hand. */
function* words(node, style) {
  if (style.writingMode !== "horizontal-tb") return;
  const [range, lines] = [new Range(), []];
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const { x, right, y, height } = range.getBoundingClientRect();
    const last = lines.at(-1);
    if (last?.y === y) Object.assign(last, { text: `${last.text} ${word}`, right });
    else lines.push({ text: word, x, right, y, height });
  }
  const maths = node.parentElement.closest("math");
  const size = parseFloat(style.fontSize) * node.parentElement.currentCSSZoom;
  const italic = style.textTransform === "math-auto" && node.data.length === 1;
  for (const { text, x, right, y, height } of lines) {
    const place = {
      x,
      y: y + height / 2 + 0.31 * size,
      textLength: right - x,
      lengthAdjust: "spacingAndGlyphs",
    };
    const font = {
      "font-family": maths
        ? MATHS_FAMILY
        : node.parentElement.closest("pre")
          ? "monospace"
          : FAMILY,
      "font-size": size,
      "font-weight": style.fontWeight,
      "font-style": italic ? "italic" : style.fontStyle,
    };
    yield svg("text", { ...place, ...font, ...paint("fill", style.color) }, text);
  }
}
