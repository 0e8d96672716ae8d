// Times, in the page, from an input at the start of a frame until its answer has been painted.
const frame = () => new Promise(requestAnimationFrame);
const painted = () => scheduler.postTask(() => {});
const rest = () => new Promise((resolve) => setTimeout(resolve, 150));

async function median(rounds, act) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    await rest();
    await frame();
    const start = performance.now();
    await act(round);
    await painted();
    times.push(performance.now() - start);
  }
  return times.sort((one, other) => one - other)[rounds >> 1] / 1000;
}

async function drawn() {
  const root = document.querySelector(".gnn-viz");
  while (root.ariaBusy === "true") await painted();
}

globalThis.timings = {
  plain: () =>
    median(7, () => {
      const done = new Promise((resolve, reject) => {
        setTimeout(reject, 20000, new Error("The plain page did not draw."));
        globalThis.onmessage = ({ data }) => typeof data === "number" && resolve();
      });
      document.querySelector(".stButton button").click();
      return done;
    }),

  step: () =>
    median(15, () => {
      document.querySelector("button.forward").click();
      return drawn();
    }),

  scrub: () =>
    median(15, (round) => {
      const timeline = document.querySelector(".timeline");
      timeline.value = (37 * (round + 1)) % timeline.max;
      timeline.dispatchEvent(new Event("input"));
      return drawn();
    }),

  click: () =>
    median(15, (round) => {
      const { player } = document.querySelector(".gnn-viz");
      player.hover(-1);
      player.select(2 * round + 1);
      return drawn();
    }),

  /** Plays flat out, so that every display frame has a new epoch to draw. */
  async play() {
    const rate = async (going) => {
      const start = performance.now();
      let frames = 0;
      for (; going(frames); frames++) await frame();
      return (1000 * frames) / (performance.now() - start);
    };
    const display = await rate((frames) => frames < 60);
    const rates = [];
    for (let round = 0; round < 5; round++) {
      await rest();
      document.querySelector("button.play").click();
      rates.push(await rate(() => document.querySelector(".gnn-viz").player.transport.moving));
    }
    return { display, ours: rates.sort((one, other) => one - other)[2] };
  },

  hover: () =>
    median(15, (round) => {
      const { body, panel } = document.querySelector('[data-panel="graph"]').card;
      const { left, top } = body.getBoundingClientRect();
      const at = { clientX: left + panel.spots.x[round], clientY: top + panel.spots.y[round] };
      body.dispatchEvent(new PointerEvent("pointermove", at));
      return drawn();
    }),
};
