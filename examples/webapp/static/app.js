// Sends actions, and shows the events that come back. The server decides everything.
import * as board from "./board.js";
import { die, make, percent, seated } from "./parts.js";

const $ = (selector) => document.querySelector(selector);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const PAUSES = { rolled: 650, advanced: 550, busted: 1300, stopped: 600, column_claimed: 800 };

// The address ends in #game for a guest, and in #game/token for the holder of a seat.
const [gameId, token = ""] = location.hash.slice(1).split("/").map(encodeURIComponent);
let rules, view, status;
let heard = 0; // how many events have been shown
let acting = false; // whether a click has yet to reach the server
let queue = Promise.resolve(); // one request at a time, so that no event is shown twice

async function api(path, body) {
  const headers = { "Content-Type": "application/json", "Seat-Token": token };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { headers, ...options }).catch(() => {
    throw new Error("the server is not answering");
  });
  const answer = await response.json().catch(() => ({ message: response.statusText }));
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

function enqueue(task) {
  const report = (error) => ($("#problem").textContent = error?.message ?? "");
  return (queue = queue.then(task).then(report, report));
}

const nameOf = (player) => view.names[player] ?? "Open seat";

function describe(event) {
  switch (event.type) {
    case "rolled_for_first": return `rolls ${event.dice.join(" ")} for the start`;
    case "advanced": return `climbs ${event.move.join(" and ")}`;
    case "busted": return "busts";
    case "stopped": return "stops";
    case "column_claimed": return `claims ${event.column}`;
  }
}

function show(event) {
  status = event.status;
  board.update(event);
  const deed = describe(event);
  if (deed) $("#log").prepend(seated("li", event.player, make("b", "", nameOf(event.player)), deed));
  const told = deed && event.player !== view.you;
  $("#controls").dataset.caption = told ? `${nameOf(event.player)} ${deed}` : "";
  if (event.type === "rolled") $("#dice").replaceChildren(...event.dice.map(die));
  if (event.type === "turn_started") $("#dice").replaceChildren();
  showTurn(event.player, event.type);
}

function showTurn(player, happening) {
  const winners = status.winners.map(nameOf).join(" and ");
  let headline = player === view.you ? "Your turn" : `${nameOf(player)}'s turn`;
  if (view.names[player] === null) headline = "Waiting for a friend";
  if (happening === "busted") headline = "Bust!";
  if (status.phase === "over") headline = winners ? `${winners} wins!` : "A draw";
  $("#headline").textContent = headline;
  Object.assign($("#turn").dataset, { seat: status.winners[0] ?? player, happening });
  $("#players").replaceChildren(...view.names.map((_, seat) => {
    const held = Object.keys(status.claims).filter((column) => status.claims[column] === seat);
    const slots = Array.from({ length: Math.max(rules.columns_to_win, held.length) }, (_, n) =>
      make("i", held[n] ? "held" : "", held[n] ?? ""));
    const chip = seated("li", seat, make("b", "", nameOf(seat)), make("span", "summits", ...slots));
    chip.classList.toggle("active", seat === (status.winners[0] ?? player));
    return chip;
  }));
}

function button(className, label, note, action) {
  const node = make("button", className, label, make("small", "", note));
  const { seen } = view;
  node.disabled = status.player !== view.you;
  node.onpointerenter = node.onfocus = () => board.highlight(action.move ?? []);
  node.onpointerleave = node.onblur = () => board.highlight([]);
  node.onclick = (click) => {
    if (click.detail > 1) return; // the second half of a double click, on the next button
    acting = true;
    clearControls();
    enqueue(async () => {
      acting = false;
      await api(`games/${gameId}/actions`, { action, seen });
      await catchUp();
      if (!click.detail) $("#controls button")?.focus(); // keep the keyboard's place
    });
  };
  return node;
}

function clearControls() {
  $("#controls").replaceChildren();
  board.highlight([]);
}

function controls() {
  if (status.phase === "over") return [Object.assign(make("a", "primary", "Play again"), { href: "./" })];
  if (!status.can_roll) {
    return view.choices.map(({ dice, moves }) => {
      const buttons = moves.map(({ move, risk }) =>
        button("move", move.join(" + "), `${percent(risk)} risk next`, { type: "advance", move }));
      const pairs = dice.map((pair) => make("span", "pair", ...pair.map(die)));
      return make("div", "row", ...pairs, ...(moves.length ? buttons : [make("em", "", "No move")]));
    });
  }
  const meter = make("div", "risk", "Chance to bust", make("b", "", percent(view.risk)));
  meter.style.setProperty("--risk", view.risk);
  const roll = button("primary roll", "Roll", `${percent(1 - view.risk)} safe`, { type: "roll" });
  const stop = button("stop", "Stop", "keep the climb", { type: "stop" });
  stop.disabled ||= !status.can_stop;
  return [meter, make("div", "row", roll, stop)];
}

async function catchUp() {
  const live = heard > 0; // what happened before the page opened is shown at once
  view = await api(`games/${gameId}?after=${heard}`);
  for (const event of view.events) {
    clearControls();
    show(event);
    heard++;
    if (live && event !== view.events.at(-1)) await sleep(PAUSES[event.type] ?? 400);
  }
  const open = view.names.includes(null);
  $("#join").hidden = !open || view.you !== null;
  $("#invite").hidden = !open || view.you === null;
  document.body.className = "playing";
  showTurn(status.player, "");
  if (!acting && !$("#controls").hasChildNodes()) $("#controls").append(...controls());
}

function sitDownOnSubmit(form, path) {
  form.onsubmit = (submit) => {
    submit.preventDefault();
    const fields = new FormData(form);
    const opponents = fields.getAll("opponent").filter(Boolean);
    enqueue(async () => {
      if (form.inert) return; // a double click must not take two seats
      const seat = await api(path, { name: fields.get("player"), opponents });
      form.inert = true;
      location.hash = `${seat.id}/${seat.token}`;
    });
  };
}

onhashchange = () => location.reload();
sitDownOnSubmit($("#lobby"), "games");
sitDownOnSubmit($("#join"), `games/${gameId}/seats`);
$("#invite input").value = new URL(`#${gameId}`, location);
$("#invite input").onfocus = ({ target }) => target.select();
rules = await api("board");
board.drawRoutes(rules.heights);
$("#lobby").hidden = Boolean(gameId);
while (gameId && status?.phase !== "over") {
  await enqueue(catchUp);
  await sleep(800);
}
