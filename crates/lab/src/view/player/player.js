// Replaying the frames. Each is its kind, its label, its caption, a picture in text, perhaps a new layout in a list,
// and the tiles that have changed.

const [play, back, step, scrub, speed, statusLine, diagram, picture, key, pane, tree] =
  ["play", "back", "step", "scrub", "speed", "status", "diagram", "picture", "key", "pane", "tree"].map(id => document.getElementById(id));

// Lay the whole tree out once. Each frame then has its node, and perhaps an element that it reveals.
const column = 30 + 7 * Math.min(28, Math.max(0, ...frames.map(([, label]) => label.length)));
let node = null, deadEnd = null, y = 0, width = 0;
const moments = frames.map(([kind, label]) => {
  let element = null;
  if (kind === "start" || kind === "try") {
    const parent = kind === "try" ? node : null;
    if (!parent || parent.hasChild) y += 22;
    element = add(tree, "g", {});
    node = { parent, x: parent ? parent.x + column : 16, y, element };
    add(element, "circle", { class: "soft", cx: node.x, cy: y, r: 2.5 });
    if (parent) {
      parent.hasChild = true;
      add(element, "path", { class: "edge", d: `M${parent.x} ${parent.y}V${y}H${node.x}` });
      add(element, "text", { x: parent.x + 10, y: y - 4 }, label.slice(0, 28));
    }
    width = Math.max(width, node.x + 90);
  } else if (kind === "undo") {
    node = node.parent;
  } else if (kind === "jump") {
    element = add(tree, "g", {});
    add(element, "path", { class: "jump", d: `M${deadEnd.x} ${deadEnd.y}Q${(deadEnd.x + node.x) / 2} ${deadEnd.y + 22} ${node.x} ${node.y}` });
    add(element, "circle", { class: "landing", cx: node.x, cy: node.y, r: 6 });
  } else if (kind !== "restart") {
    const [style, sign] = kind === "dead" ? ["bad", "✗"] : ["good", "✓ solution"];
    // A node that a jump landed on has an edge where its sign would be.
    element = add(tree, "text", { class: style, x: node.x + 7, y: node.y + (node.hasChild ? 15 : 4) }, sign);
    deadEnd = node;
  }
  return { node, element };
});
tree.setAttribute("width", width);
tree.setAttribute("height", y + 30);
scrub.max = Math.max(0, frames.length - 1);

const tileOf = ([, role, text, value, left, lost, isNew]) => ({ role, text, value, left, lost, isNew });
// The frame whose layout is drawn, how to draw a spot of it, and what each spot shows.
let drawn = { first: -1, drawSpot: null, changes: [] };

function showDiagram(at) {
  const first = frames.findLastIndex((frame, index) => index <= at && frame[4]), layout = frames[first]?.[4][0];
  diagram.style.display = key.style.display = layout ? "" : "none";
  if (!layout) return;
  if (first !== drawn.first) {
    diagram.replaceChildren();
    const draw = layout.edges ? drawGraph : drawBoard;
    drawn = { first, drawSpot: draw(diagram, layout, frames[first][5].map(tileOf)), changes: [] };
  }
  const latest = [];
  for (const frame of frames.slice(first, at + 1)) for (const change of frame[5]) latest[change[0]] = change;
  latest.forEach((change, spot) => change !== drawn.changes[spot] && drawn.drawSpot(spot, tileOf(change)));
  drawn.changes = latest;
}

let at = 0, timer = null;
function show(wanted) {
  at = Math.max(0, Math.min(frames.length - 1, wanted));
  scrub.value = at;
  const [, , caption, text] = frames[at] ?? ["", "", "the answer needed no search", ""];
  const cut = total > frames.length ? ` (the first of ${total})` : "";
  statusLine.textContent = `Step ${Math.min(at + 1, frames.length)} of ${frames.length}${cut}: ${caption}`;
  picture.textContent = text;
  showDiagram(at);
  moments.forEach(({ element }, index) => element?.setAttribute("display", index <= at ? "inline" : "none"));
  tree.querySelectorAll(".here").forEach(element => element.classList.remove("here"));
  const here = moments[at]?.node;
  for (let above = here; above; above = above.parent) above.element.classList.add("here");
  if (here) pane.scrollTo(here.x - pane.clientWidth * 0.6, here.y - pane.clientHeight / 2);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  const stride = Math.ceil(speed.value / 50);
  const tick = () => (at < frames.length - 1 ? show(at + stride) : setPlaying(false));
  timer = isPlaying ? setInterval(tick, (1000 * stride) / speed.value) : null;
  play.textContent = isPlaying ? "Pause" : "Play";
}

function jump(to) {
  setPlaying(false);
  show(to);
}

play.onclick = () => {
  if (!timer && at === frames.length - 1) show(0);
  setPlaying(!timer);
};
back.onclick = () => jump(at - 1);
step.onclick = () => jump(at + 1);
scrub.oninput = () => jump(Number(scrub.value));
speed.onchange = () => setPlaying(Boolean(timer));
// An address that ends in #12 opens at that step.
show((Number(location.hash.slice(1)) || 1) - 1);
