// The player inside the Streamlit app. One player serves every page, so that what it has
// fetched, and where the user has zoomed and dragged, survive reruns and page switches.
import { decode } from "./decode.js";
import { loadStyle, setText } from "./dom.js";
import { Player } from "./player.js";

const styled = Promise.all(
  ["font.css", "theme.css", "player.css", "worksheet.css", "story.css"].map(loadStyle),
);
const BOTTOM_MARGIN = 10;
let player, address;

/** Asking these twice does no harm, so they wait out a dropped connection. */
const REPEATABLE = ["feeds", "view", "train"];
const RETRY_MILLISECONDS = 1000;
const LOST = "The server does not answer. Is it still running?";

async function post(request) {
  const body = JSON.stringify({ page: address.page, ...request });
  for (;;) {
    const headers = { "X-Workspace": address.token };
    const response = await fetch(`${address.prefix}/workspace`, {
      method: "POST",
      headers,
      body,
    }).catch(() => null);
    if (response) return response;
    if (!REPEATABLE.includes(request.action)) throw new Error(LOST);
    setText(player.notice, `${LOST} Trying again…`);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

async function ask(request) {
  const response = await post(request);
  if (response.status >= 500) throw new Error("The server failed at that. Its log says why.");
  const reply = decode(await response.json());
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** Replaced and not pushed, so that Back leaves the page and does not undo each click. */
function showLink(query) {
  if (location.search.slice(1) === query) return;
  history.replaceState(history.state, "", `${location.pathname}?${query}`);
}

function fillWindow() {
  const { root } = player;
  if (!root.isConnected) return;
  const top = root.getBoundingClientRect().top + (root.closest("section")?.scrollTop ?? 0);
  root.style.setProperty("--height", `${Math.floor(innerHeight - top - BOTTOM_MARGIN)}px`);
}

const pageSize = new ResizeObserver(() => requestAnimationFrame(fillWindow));

export async function mount(parent, message) {
  await styled;
  if (!parent.isConnected) return;
  if (!player) {
    player = new Player(ask, showLink);
    addEventListener("resize", fillWindow);
  }
  address = message;
  globalThis.onbeforeunload = message.unsaved ? (event) => event.preventDefault() : null;
  if (player.root.parentNode !== parent) parent.append(player.root);
  pageSize.disconnect();
  pageSize.observe(parent.closest('[data-testid="stVerticalBlock"]'));
  fillWindow();
  const [red] = getComputedStyle(document.querySelector(".stApp")).backgroundColor.match(/\d+/g);
  player.useTheme(red < 128 ? "dark" : "light");
  player.show(message.scene);
  showLink(message.link);
  if (message.train) player.transport.startTraining();
}
