// Draws the board, and keeps it up to date from the changes that events list.
// The playground uses it too, with any board and up to six players.

const SHAPES = [ // one for each seat, so that colour is not the only clue
  "M-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
  "M-10-10h20v20h-20z",
  "M0-14 13 0 0 14-13 0z",
  "M0-13 13 10h-26z",
  "M0 13 13-10h-26z",
  "M-4-12h8v8h8v8h-8v8h-8v-8h-8v-8h8z",
];
const SCENERY = `
  <circle class="sun" cx="596" cy="226" r="58"/>
  <path class="far" d="M-900 660V470l230-120 150 80 210-150 130 100 130-90 110 70 500 10 120-60
                       90 60 150-110 170 140 160-70 370 150v180z"/>
  <path class="near" d="M-900 660V560l300-90 200 50 220-100 130 70 800 10 130-80 190 100 220-60
                        330 110v90z"/>
  <path class="rock" d="M-130 660-22 508 22 446l44-46 44-84 52-46 48-82 46-38 50-84 54-54
                        56 58 44 76 52 46 44 80 54 48 42 80 50 52 42 62 106 146z"/>
  <path class="snow" d="M256 150l50-84 54-54 56 58 44 76-40-22-28 30-34-36-30 32-30-28z"/>
  <path class="shade" d="M360 12l56 58 44 76 52 46 44 80 54 48 42 80 50 52 42 62 106 146H470
                         l-72-150 34-120-52-130 16-110z"/>
  <path class="ground" d="M-900 700v-58q500-44 900-8t720-4 900 12v58z"/>
  <g id="climb"><g id="routes"></g><g id="pieces"></g><g id="labels"></g></g>`;
const GROUND = 636;
const LABEL_LETTERS = 8; // as many as fit between two routes
let columns, rise; // the board's columns in order, and the distance between spaces
let labelled; // the labels on show, as JSON
const x = (column) => 360 + (columns.indexOf(Number(column)) - (columns.length - 1) / 2) * 60;
const y = (height) => GROUND - height * rise;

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

// Draws an empty board in #board, in place of any other.
export function drawRoutes(heights) {
  [columns, labelled] = [Object.keys(heights).map(Number), "[]"];
  const scale = Math.min(1, 11 / columns.length);
  rise = Math.min(70, 559 / scale / Math.max(...Object.values(heights)));
  routes.clear();
  pieces.clear();
  document.querySelector("#board").innerHTML = SCENERY;
  Object.assign(document.querySelector("#climb").style, { scale, transformOrigin: `360px ${GROUND}px` });
  const r = Math.min(5, rise / 3);
  for (const [column, top] of Object.entries(heights)) {
    const transform = `translate(${x(column)})`;
    const route = draw(document.querySelector("#routes"), "g", { class: "route", transform });
    draw(route, "path", { class: "rope", d: `M0 ${y(1)}V${y(top)}` });
    for (let height = 1; height < top; height++) draw(route, "circle", { cy: y(height), r });
    draw(route, "path", { class: "gain" });
    draw(route, "path", { class: "flag", d: `M0 ${y(top)}v-50l25 9-25 9` });
    draw(route, "circle", { class: "summit", cy: y(top), r: 20 });
    draw(route, "text", { y: y(top) + 7 }).textContent = column;
    routes.set(Number(column), { route, top });
  }
}

export const heightsOf = (board) =>
  Object.fromEntries(board.columns.map((column, n) => [column, board.heights[n]]));

// Draws the whole of a snapshot.
export function drawPosition(snapshot) {
  const placed = (piece, player, heights) =>
    Object.entries(heights).map(([column, to]) => ({ piece, player, column: Number(column), to }));
  const tokens = snapshot.banked.flatMap((heights, player) => placed("token", player, heights));
  drawRoutes(heightsOf(snapshot.board));
  update({ changes: [...tokens, ...placed("marker", null, snapshot.markers)], status: snapshot });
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
    const [from, to] = [heightOf(status.mover, column), heightOf(null, column)];
    route.querySelector(".gain").setAttribute("d", to ? `M0 ${y(from || 0.5)}V${y(to)}` : "");
    route.classList.toggle("claimed", column in status.claims);
    route.dataset.seat = status.claims[column] ?? status.mover;
  }
  drawLabels(status.labels);
}

// A column's name stands at its foot, and a space's above it. A long one is whole in its tooltip.
function drawLabels(labels) {
  if (labelled === JSON.stringify(labels)) return;
  labelled = JSON.stringify(labels);
  const layer = document.querySelector("#labels");
  layer.replaceChildren();
  for (const { column, height, text } of labels) {
    const letters = [...text];
    const isTop = height === routes.get(column).top;
    const label = draw(layer, "g", { transform: `translate(${x(column)} ${y(height ?? 0)})` });
    if (height && !isTop) draw(label, "path", { d: "M0-9 9 0 0 9-9 0z" });
    draw(label, "text", { y: isTop ? -26 : -13 }).textContent =
      letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join("")}…` : text;
    draw(label, "title", {}).textContent = text;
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
