// Draws the board, and keeps it up to date from the changes that events list.

const SHAPES = [ // one for each seat, so that colour is not the only clue
  "M-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
  "M-10-10h20v20h-20z",
  "M0-14 13 0 0 14-13 0z",
  "M0-13 13 10h-26z",
];
const GROUND = 636;
const x = (column) => 360 + (column - 7) * 60;
const y = (height) => GROUND - height * 43;

const routes = new Map(); // by column
const pieces = new Map(); // by "player column"; a marker's player is null

function draw(parent, tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

export function drawBadge(parent, player) {
  const badge = draw(parent, "svg", { class: "badge", viewBox: "-15 -15 30 30" });
  draw(badge, "path", { class: "token", d: SHAPES[player] });
}

export function drawRoutes(heights) {
  for (const [column, top] of Object.entries(heights)) {
    const transform = `translate(${x(column)})`;
    const route = draw(document.querySelector("#routes"), "g", { class: "route", transform });
    draw(route, "path", { class: "rope", d: `M0 ${y(1)}V${y(top)}` });
    for (let height = 1; height < top; height++) draw(route, "circle", { cy: y(height), r: 5 });
    draw(route, "path", { class: "gain" });
    draw(route, "path", { class: "flag", d: `M0 ${y(top)}v-50l25 9-25 9` });
    draw(route, "circle", { class: "summit", cy: y(top), r: 20 });
    draw(route, "text", { y: y(top) + 7 }).textContent = column;
    routes.set(Number(column), { route, top });
  }
}

export function update({ changes, status }) {
  for (const { piece, player, column, to } of changes) {
    const key = `${player} ${column}`;
    const node = pieces.get(key)?.node ?? drawPiece(piece, player);
    pieces.set(key, { node, player, column, height: to });
  }
  const heightOf = (player, column) => pieces.get(`${player} ${column}`)?.height ?? 0;
  for (const { node, player, column, height } of pieces.values()) {
    node.classList.toggle("off", !height);
    node.classList.toggle("on-top", height === routes.get(column).top);
    if (!height) continue; // it fades where it stood
    const sharing = [...SHAPES.keys()].filter((each) => heightOf(each, column) === height);
    const aside = player === null ? 0 : (sharing.indexOf(player) + 0.5) / sharing.length - 0.5;
    node.style.translate = `${x(column) + aside * 42}px ${y(height)}px`;
  }
  for (const [column, { route }] of routes) {
    const [from, to] = [heightOf(status.player, column), heightOf(null, column)];
    route.querySelector(".gain").setAttribute("d", to ? `M0 ${y(from || 0.5)}V${y(to)}` : "");
    route.classList.toggle("claimed", column in status.claims);
    route.dataset.seat = status.claims[column] ?? status.player;
  }
}

export function highlight(columns) {
  for (const [column, { route }] of routes) route.classList.toggle("lit", columns.includes(column));
}

function drawPiece(piece, player) {
  const layer = document.querySelector("#pieces");
  const node = draw(layer, "path", { class: piece, d: SHAPES[player ?? 0] });
  if (player !== null) {
    node.dataset.seat = player;
    layer.prepend(node); // under the markers
  }
  return node;
}
