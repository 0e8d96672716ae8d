// What a click on the canvas does while the graph is being edited.

/** `placed` says whether the picture has the nodes where the graph itself has them. */
export function useTool(player, { node, pointer, live, placed }) {
  const { ids, linking, state } = player;
  if (state.tool === "label") {
    if (node >= 0) player.edit("set_label", ids[node], state.brush);
  } else if (state.tool === "erase") {
    const edge = live.edges[live.vis.getEdgeAt(pointer.DOM)];
    if (node >= 0) player.edit("remove_node", ids[node]);
    else if (edge) player.edit("remove_edge", ids[edge.from], ids[edge.to]);
  } else if (node < 0) {
    // A neighbourhood shows only what is joined to its middle, so there a new node is joined to it.
    const neighbour = ids[linking] ?? (placed ? null : ids[live.nodes[0]]);
    const place = [Math.round(pointer.canvas.x), -Math.round(pointer.canvas.y)];
    player.edit("add_node", ...(placed ? place : [0, 0]), neighbour);
  } else if (linking >= 0 && linking !== node) {
    player.linking = -1;
    player.edit("add_edge", ids[linking], ids[node]);
  } else {
    player.linking = linking === node ? -1 : node;
    player.select(node);
  }
}
