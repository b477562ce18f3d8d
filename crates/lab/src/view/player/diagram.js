// Drawing a problem's diagram. A drawing is a function that redraws one spot from its tile.

function add(parent, tag, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const valueName = (layout, value) => layout.values[value] ?? String(value + 1);

function drawBoard(svg, layout, firstTiles) {
  const side = 48, { columns, boxes } = layout, rows = Math.ceil(layout.spots / columns);
  svg.setAttribute("viewBox", `-2 -2 ${columns * side + 4} ${rows * side + 4}`);
  const squares = firstTiles.map((_, spot) =>
    add(svg, "g", { transform: `translate(${(spot % columns) * side} ${Math.floor(spot / columns) * side})` }));
  const isNote = ({ role, value }) => role === "given" && value === null;
  if (boxes) {
    for (let row = 0; row + boxes[0] <= rows; row += boxes[0]) {
      for (let column = 0; column + boxes[1] <= columns; column += boxes[1]) {
        add(svg, "rect", { class: "box", x: column * side, y: row * side, width: boxes[1] * side, height: boxes[0] * side });
      }
    }
  }
  const isChequered = !boxes && !firstTiles.some(({ role, left }) => role === "wall" || role === "route" || left.length);
  const values = Math.max(layout.values.length, ...firstTiles.flatMap(({ left }) => left.slice(-1).map(last => last + 1)));
  const across = Math.ceil(Math.sqrt(Math.max(values, 1))), step = (side - 4) / across;

  return (spot, tile) => {
    const square = squares[spot], isDark = isChequered && (spot % columns + Math.floor(spot / columns)) % 2;
    square.replaceChildren();
    square.setAttribute("class", `${isNote(tile) ? "note" : tile.role} ${tile.isNew ? "new" : ""} ${isDark ? "dark" : ""}`);
    add(square, "rect", { class: "face", width: side, height: side });
    const size = tile.role === "out" ? 18 : isNote(tile) ? 16 : 30;
    if (tile.text) {
      add(square, "text", { class: isNote(tile) ? "soft" : "value", x: side / 2, y: side / 2, style: `font-size:${Math.min(size, 70 / tile.text.length)}px` }, tile.text);
      return;
    }
    for (const [kind, list] of [["left", tile.left], ["lost", tile.lost]]) {
      for (const value of list) {
        const x = 2 + step * (value % across + 0.5), y = 2 + step * (Math.floor(value / across) + 0.5);
        const name = valueName(layout, value), fontSize = Math.min(13, step * (name.length > 1 ? 0.6 : 0.75));
        add(square, "text", { class: kind, x, y, style: `font-size:${fontSize}px` }, name);
      }
    }
  };
}

// Places in a square of this `size`, by a spring model in which edges pull and all vertices push.
function placeVertices(count, edges, size) {
  const places = Array.from({ length: count }, (_, vertex) => {
    const angle = vertex * 2.39996, radius = Math.sqrt((vertex + 0.5) / count);
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  const length = 1.8 / Math.sqrt(count), pull = Math.min(1, (1.5 * count) / Math.max(1, edges.length));
  for (let heat = 0.2; heat > 0.002; heat *= 0.98) {
    // Gravity keeps lone vertices near.
    const forces = places.map(([x, y]) => [-2 * x, -2 * y]);
    const act = (a, b, strength) => {
      const apart = [0, 1].map(axis => places[a][axis] - places[b][axis]), distance = Math.hypot(...apart) + 1e-6;
      for (const axis of [0, 1]) {
        forces[a][axis] += (strength(distance) * apart[axis]) / distance;
        forces[b][axis] -= (strength(distance) * apart[axis]) / distance;
      }
    };
    for (let a = 0; a < count; a++) for (let b = 0; b < a; b++) act(a, b, distance => length ** 2 / distance);
    for (const [a, b] of edges) act(a, b, distance => (-pull * distance ** 2) / length);
    forces.forEach((force, vertex) => {
      const scale = Math.min(1, heat / (Math.hypot(...force) + 1e-6));
      for (const axis of [0, 1]) places[vertex][axis] += force[axis] * scale;
    });
  }
  const ranges = [0, 1].map(axis => [Math.min, Math.max].map(pick => pick(...places.map(place => place[axis]))));
  return places.map(place => ranges.map(([low, high], axis) => (high - low < 1e-3 ? 0.5 : (place[axis] - low) / (high - low)) * size));
}

const PALETTE = ["#56b4e9", "#f5a623", "#3fd0a0", "#f0a0d0", "#f0e442", "#a9a0ff", "#ff8566", "#c4c4c4"];
const colourOf = value => PALETTE[value] ?? `hsl(${value * 137.5} 60% 70%)`;

function drawGraph(svg, layout) {
  const size = Math.max(420, 105 * Math.sqrt(layout.spots)), radius = 15;
  const places = placeVertices(layout.spots, layout.edges, size);
  svg.setAttribute("viewBox", `-70 -45 ${size + 140} ${size + 90}`);
  add(svg, "path", { class: "edge", opacity: 0.55, d: layout.edges.map(([a, b]) => `M${places[a]}L${places[b]}`).join("") });
  const vertices = places.map(place => add(svg, "g", { transform: `translate(${place})` }));

  return (spot, tile) => {
    const vertex = vertices[spot], hasColour = tile.value !== null;
    vertex.replaceChildren();
    vertex.setAttribute("class", `vertex ${tile.role}`);
    if (tile.isNew) add(vertex, "circle", { class: "halo", r: radius + 9 });
    add(vertex, "circle", { class: "face", r: radius, style: hasColour ? `fill:${colourOf(tile.value)}` : "" });
    add(vertex, "text", { class: hasColour ? "on-colour" : "value", style: "font-size:15px" }, tile.text);
    add(vertex, "text", { class: "name", y: -radius - 10, style: "font-size:13px" }, layout.names[spot].slice(0, 20));
    const dots = [...tile.left, ...tile.lost].sort((a, b) => a - b).slice(0, 12);
    dots.forEach((value, place) => {
      const x = 12 * (place - (dots.length - 1) / 2), y = radius + 10;
      add(vertex, "circle", { cx: x, cy: y, r: 5, fill: colourOf(value), opacity: tile.lost.includes(value) ? 0.5 : 1 });
      if (tile.lost.includes(value)) add(vertex, "path", { class: "landing", d: `M${x - 5} ${y + 5}l10 -10` });
    });
  };
}
