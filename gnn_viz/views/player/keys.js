// Space plays, arrows step, Page Up and Down turn, and "/" searches, with no click needed first.

export function listenToKeys(player) {
  // A control reached by Tab keeps its own keys; one that was merely clicked does not.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener(
    "keydown",
    (event) => {
      tabbed ||= event.key === "Tab";
      if (!player.root.isConnected || event.altKey) return;
      const { target } = event;
      const closedMenu = target.matches('[role="combobox"][aria-expanded="false"]');
      const typing = target.matches('textarea, input:not([type="range"], [type="checkbox"])');
      // A clicker's keys turn the page wherever the focus is in the player.
      const clicker = event.key.startsWith("Page") && player.root.contains(target);
      if (!clicker && ((typing && !closedMenu) || target.matches('[role="slider"]'))) return;
      const command = event.ctrlKey || event.metaKey;
      if (!command && !clicker && tabbed && target.matches("button, a, input, select, summary"))
        return;
      const action = command ? commands(player, event) : actions(player)[event.key];
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      target.blur();
      action();
    },
    true,
  );
}

function commands(player, { key, shiftKey }) {
  const action = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  return player.status.possible.includes(action) && (() => player.act(action));
}

function actions(player) {
  const { transport, search, story, state } = player;
  const turn = (by) =>
    story ? () => story.turn(by) : transport.isActive && (() => transport.step(by));
  const always = {
    "/": () => search.element.focus(),
    PageUp: turn(-1),
    PageDown: turn(1),
    Home: story ? () => story.restart() : transport.isActive && (() => transport.seek(0)),
    Escape: state.present && (() => player.set({ present: false })),
  };
  if (!transport.isActive || player.asking) return always;
  return {
    ...always,
    " ": () => transport.toggle(),
    ArrowLeft: () => transport.step(-1),
    ArrowRight: () => transport.step(1),
  };
}
