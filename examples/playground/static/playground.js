// Shows the game, and passes on what the players do. table.py decides everything.
import * as board from "./board.js";
import * as editor from "./editor.js";
import { ask } from "./engine.js";
import { die, make, percent, seated } from "./parts.js";

const $ = (selector) => document.querySelector(selector);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const BOT_PAUSE = 450; // milliseconds before each of a bot's actions
const BUST_PAUSE = 900;
const MAX_LOG = 200;

let view, status;
let games = 0; // how many have been started, so that an old one's pauses lead nowhere

function nameOf(seat) {
  if (view.bots[seat]) return view.bots.length > 2 ? `Expert ${seat}` : "Expert";
  return view.bots.length === 1 || view.bots.includes(true) ? "You" : `Player ${seat + 1}`;
}

const spell = (move) => move.join(" + ") || "Pass";

function describe(event) {
  switch (event.type) {
    case "rolled": return `rolled ${event.dice.join(" ")}`;
    case "advanced": return event.move.length ? `climbed ${spell(event.move)}` : "passed";
    case "chose": return `chose “${event.choice}”`;
    case "busted": return "went bust";
    case "stopped": return "stopped";
    case "column_claimed": return `claimed ${event.column}`;
  }
}

function log(entry) {
  $("#log").prepend(entry);
  $("#log").children[MAX_LOG]?.remove();
}

function show(event) {
  status = event.status;
  board.update(event);
  const deed = describe(event);
  if (deed) log(seated("li", event.player, make("b", "", nameOf(event.player)), deed));
  if (event.type === "rolled") $("#dice").replaceChildren(...event.dice.map(die));
}

function headline() {
  const name = nameOf(status.player);
  if (status.phase !== "over") return name === "You" ? "Your turn" : `${name}'s turn`;
  return status.winners.length ? `${status.winners.map(nameOf).join(" and ")} won` : "Nobody won";
}

function showTurn() {
  const active = status.phase === "over" ? status.winners : [status.player];
  $("#turn").dataset.seat = active[0] ?? status.player;
  $("#headline").textContent = headline();
  if (status.dice && !$("#dice").hasChildNodes()) $("#dice").append(...status.dice.map(die));
  $("#players").replaceChildren(...view.scores.map((score, seat) => {
    const chance = view.chances ? `${percent(view.chances[seat])} to win` : "";
    const row = seated("li", seat, make("b", "", nameOf(seat)), make("small", "", chance),
      make("span", "score", score));
    row.classList.toggle("active", active.includes(seat));
    return row;
  }));
  const remembered = Object.entries(status.data);
  $("#data").textContent = remembered.map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join("\n");
}

function button(className, label, note, action) {
  const node = make("button", className, label, make("small", "", note));
  node.onpointerenter = node.onfocus = () => board.highlight(action.move ?? []);
  node.onpointerleave = node.onblur = () => board.highlight([]);
  node.onclick = async (click) => {
    if (click.detail > 1) return; // the second half of a double click, on the next button
    // The card keeps the keyboard's place: Tab leads on, and a second Enter plays nothing.
    if (!click.detail) $("#turn").focus();
    await send({ do: "act", action });
  };
  return node;
}

function controls() {
  const toBust = (risk) => (risk === null ? "" : `${percent(risk)} to bust`);
  return [
    ...view.moves.map(({ move, risk }) =>
      button("move", spell(move), risk === null ? "" : `then ${toBust(risk)}`, { type: "advance", move })),
    ...(status.can_roll ? [button("primary roll", "Roll", toBust(view.risk), { type: "roll" })] : []),
    ...(status.can_stop ? [button("stop", "Stop", "keep the climb", { type: "stop" })] : []),
    ...view.choices.map((choice) => button("choice", choice, "", { type: "choose", choice })),
  ];
}

function complain({ message, line }) {
  $("#problem").replaceChildren(message);
  if (line) {
    const link = Object.assign(make("button", "", `Line ${line}`), { type: "button" });
    link.onclick = () => editor.select(line);
    $("#problem").prepend(link);
  }
  $("#headline").textContent = "Mend the rule, and play again";
}

// Sends a request, and then plays the bots' actions until a person must act.
async function send(request) {
  const game = games;
  while (game === games) {
    $("#controls").replaceChildren();
    board.highlight([]);
    const answer = await ask(request);
    if (answer === null) return;
    if (answer.printed) log(make("li", "printed", answer.printed));
    if (answer.error) return complain(answer.error);
    view = answer;
    if (request.do === "start") board.drawRoutes(view.heights);
    view.events.forEach(show);
    if (view.events.some(({ type }) => type === "busted")) {
      $("#headline").textContent = "Bust!";
      await sleep(BUST_PAUSE);
      if (game !== games) return;
    }
    if (status.phase === "roll") $("#dice").replaceChildren();
    showTurn();
    if (status.phase === "over") return;
    if (!view.bots[status.player]) return $("#controls").append(...controls());
    await sleep(BOT_PAUSE);
    request = { do: "bot" };
  }
}

function play() {
  games++;
  for (const part of ["#problem", "#log", "#dice", "#players", "#data"]) $(part).replaceChildren();
  $("#headline").textContent = "Starting…";
  const seed = new URLSearchParams(location.search).get("seed");
  send({ do: "start", source: editor.source(), level: $("#opponent").value || null, seed });
}

$("#play").onclick = $("#opponent").onchange = play;
const site = await (await fetch("site.json")).json();
editor.setUp(site.examples, play);
