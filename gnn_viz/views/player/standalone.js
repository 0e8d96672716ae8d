// The player in an exported file, where the bundles that cargo.py packed stand in for the server.
import { TYPES } from "./decode.js";
import { carried, dataUrl, el, setText } from "./dom.js";

const FOLLOWING = ["node", "epoch", "speed", "present"];

function unpacked(name) {
  const text = atob(document.getElementById(name).textContent);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function carry(name, type = "text/javascript;charset=utf-8") {
  if (!document.getElementById(name)) return;
  const file = new Blob([await unpacked(name).blob()], { type });
  carried.set(name, await dataUrl(file));
}

function interleaved(planes) {
  const [bytes, words] = [new Uint8Array(planes.length), planes.length / 4];
  for (let k = 0; k < bytes.length; k++) bytes[k] = planes[(k & 3) * words + (k >> 2)];
  return bytes.buffer;
}

const [{ pages, first, bundles }, planes, font] = await Promise.all([
  unpacked("contents").json(),
  unpacked("arrays").arrayBuffer(),
  unpacked("maths.ttf").arrayBuffer(),
  carry("vis-network.js"),
  carry("plotly.js"),
  carry("text.woff2", "font/woff2"),
]);
const arrays = interleaved(new Uint8Array(planes));
document.fonts.add(new FontFace("STIX Two Math", font));
const text = new FontFace("Source Sans", `url(${carried.get("text.woff2")})`, {
  weight: "100 900",
});
document.fonts.add(await text.load());

function revived(_, value) {
  if (!value?.$array) return value;
  const length = value.shape.reduce((all, side) => all * side, 1);
  return Object.assign(new TYPES[value.$array](arrays, value.at, length), { shape: value.shape });
}

let page;

/** The frame's bundle or, where the page was thinned, the nearest, which then says so. */
function bundle([name, values]) {
  const axis = page.scene.status.timeline?.key;
  const { [axis]: frame, ...others } = values;
  if ("draw" in others) others.draw %= page.draws;
  page.index ??= new Map(
    page.series.map(([feed, state, kept]) => [JSON.stringify([feed, state]), kept]),
  );
  const kept = page.index.get(JSON.stringify([name, others]));
  if (!kept) return { remark: "This saved page does not hold that view." };
  const nearer = (one, other) => (Math.abs(other - frame) < Math.abs(one - frame) ? other : one);
  const nearest = Object.keys(kept).map(Number).reduce(nearer);
  const made = JSON.parse(bundles[kept[nearest]], revived);
  if (frame !== undefined && nearest !== frame)
    made.aside = `${axis === "depth" ? "layer" : axis} ${nearest}, the nearest that this page holds`;
  return made;
}

function turnTo(index, following) {
  page = pages[index];
  setText(document.querySelector("body > header p"), page.note);
  tabs.forEach((tab, k) => (tab.ariaCurrent = k === index));
  const scene = structuredClone(page.scene);
  const free = following.filter((key) => player.state && !scene.status.held.includes(key));
  for (const key of free) scene.state[key] = player.state[key];
  // The same step, entered again, must start afresh.
  scene.frame.visit = performance.now();
  return scene;
}

async function ask({ action, wanted, index }) {
  if (action === "feeds") return { bundles: wanted.map(bundle) };
  if (action === "step") return { scene: turnTo(index, ["present"]) };
  if (action === "view" || action === "drag") return { status: page.scene.status };
  throw new Error("This saved page cannot change the graph. The gnn-viz app can.");
}

const { Player } = await import("./player.js");
const player = new Player(ask);
const tab = ({ title }, k) =>
  el("button", { onclick: () => player.show(turnTo(k, FOLLOWING)) }, title);
const tabs = pages.length > 1 && pages[0].title ? pages.map(tab) : [];
document.querySelector("body > header nav").append(...tabs);
document.querySelector("main").append(player.root);

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => player.useTheme(dark.matches ? "dark" : "light") ?? player.render();
dark.onchange();
player.show(turnTo(first, []));
