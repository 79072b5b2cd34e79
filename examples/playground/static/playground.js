// Shows the game, and passes on what the players do. table.py decides everything.
import * as board from "./board.js";
import * as editor from "./editor.js";
import { ask, hooks } from "./engine.js";
import { diceOf, make, onTap, percent, seated } from "./parts.js";

const $ = (selector) => document.querySelector(selector);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const BOT_PAUSE = 450; // milliseconds before each of a bot's actions
const BUST_PAUSE = 900;
const MAX_LOG = 200;

let view, status;
let samples = null;
let games = 0; // how many have been started, so that an old one's pauses lead nowhere

function nameOf(seat) {
  if (view.bots[seat]) return view.bots.length > 2 ? `Expert ${seat}` : "Expert";
  return view.bots.length === 1 || view.bots.includes(true) ? "You" : `Player ${seat + 1}`;
}

const spell = (move) => move.join(" + ") || "Pass";
const isUnderWay = ({ phase }) => phase === "choose" || phase === "decide";
const showDice = (faces, groups = view.snapshot.board.dice) => $("#dice").replaceChildren(...diceOf(faces, groups));

function describe(event) {
  switch (event.type) {
    case "rolled": return `rolled ${event.dice.join(" ")}`;
    case "advanced": return event.move.length ? `climbed ${spell(event.move)}` : "passed";
    case "chose": return `chose “${event.choice}”`;
    case "drew": return `drew “${event.answer}” for ${event.topic}`;
    case "busted": return "went bust";
    case "stopped": return event.status.mover === event.player && isUnderWay(event.status) ? "asked to stop" : "stopped";
    case "column_claimed": return `claimed ${event.column}`;
  }
}

function log(entry) {
  $("#log").prepend(entry);
  $("#log").children[MAX_LOG]?.remove();
}

function show(event, typedDice) {
  status = event.status;
  board.update(event);
  const deed = describe(event);
  if (deed) log(seated("li", event.player, make("b", "", nameOf(event.player)), deed));
  if (event.type !== "rolled") return;
  showDice(event.dice);
  if ($("#next").value === typedDice) $("#next").value = "";
}

function headline() {
  const name = nameOf(status.player);
  if (status.question) return `${name}: ${status.question.topic}?`;
  if (status.phase !== "over") return name === "You" ? "Your turn" : `${name}'s turn`;
  return status.winners.length ? `${status.winners.map(nameOf).join(" and ")} won` : "Nobody won";
}

function showTurn() {
  const active = status.phase === "over" ? status.winners : [status.player];
  $("#turn").dataset.seat = active[0] ?? status.player;
  $("#headline").textContent = headline();
  if (status.dice && !$("#dice").hasChildNodes()) showDice(status.dice);
  $("#players").replaceChildren(...status.scores.map((score, seat) => {
    const chance = view.chances ? `${percent(view.chances[seat])} to win` : "";
    const row = seated("li", seat, make("b", "", nameOf(seat)), make("small", "", chance),
      make("span", "score", score));
    row.classList.toggle("active", active.includes(seat));
    return row;
  }));
  const remembered = Object.entries(status.data);
  $("#data").textContent = remembered.map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join("\n");
}

function button(className, label, note, act) {
  const node = make("button", className, label, make("small", "", note));
  onTap(node, act);
  return node;
}

function control({ action, risk }) {
  const toBust = risk === null ? "" : `${percent(risk)} to bust`;
  const [className, label, note] = {
    advance: ["move", action.move && spell(action.move), toBust && `then ${toBust}`],
    roll: ["primary roll", "Roll", toBust],
    stop: ["stop", "Stop", "keep the climb"],
    choose: ["choice", action.choice, ""],
  }[action.type];
  const node = button(className, label, note, () => {
    $("#turn").focus({ preventScroll: true }); // it keeps the keyboard's place for the next action
    send({ do: "act", action });
  });
  node.onpointerenter = () => board.highlight(action.move ?? []);
  node.onfocus = () => node.matches(":focus-visible") && board.highlight(action.move ?? []);
  node.onpointerleave = node.onblur = () => board.highlight([]);
  return node;
}

function offer(...controls) {
  const hasFocus = $("#turn").contains(document.activeElement);
  $("#controls").replaceChildren(...controls);
  if (hasFocus) controls[0]?.focus({ preventScroll: true });
}

function link(label, act) {
  return Object.assign(make("button", "", label), { onclick: act });
}

function report(headline, ...parts) {
  $("#headline").textContent = headline;
  $("#problem").replaceChildren(...parts);
  $("#problem").scrollIntoView({ block: "nearest" });
  if ($("#turn").contains(document.activeElement)) $("#problem button")?.focus();
}

function complain({ message, line, scene }) {
  const parts = [...(line ? [link(`Line ${line}`, () => editor.select(line))] : []), message];
  if (scene) {
    const dice = scene.dice?.join(" ");
    board.drawPosition(scene);
    showDice(scene.dice ?? [], scene.groups);
    const again = link("Play from there", () => {
      [$("#start").value, $("#next").value] = [scene.position, scene.rolls ? dice : ""];
      goPlay();
    });
    parts.push(make("div", "", `Position: ${scene.position}${dice ? `\nDice: ${dice}` : ""}`), make("div", "", again));
  }
  report("Mend the rule, and play again", ...parts);
}

function apologize(failure) {
  const words = `${failure}. This is no fault of your rule.`;
  report("The page could not load", link("Try again", goPlay), words);
}

// The dice or the position that were typed are wrong. A game that is under way goes on.
function point(slip, request) {
  $("#slip").textContent = slip;
  $("#bench").open = true;
  if (request.do === "start") $("#headline").textContent = "The game cannot start";
  else if (request.do === "act") offer(...view.offers.map(control));
  else offer(button("choice", "Go on", "", () => send(request)));
  $("#slip").scrollIntoView({ block: "nearest" });
}

function listHooks() {
  const entries = hooks.flatMap(({ call, about }) => [make("dt", "", call), make("dd", "", about)]);
  if (!$("#hooks dl").hasChildNodes()) $("#hooks dl").append(...entries);
}

// Sends a request, and then plays the bots' actions until a person must act.
async function send(request) {
  const game = games;
  while (game === games) {
    $("#slip").replaceChildren();
    $("#controls").replaceChildren();
    board.highlight([]);
    const dice = $("#next").value;
    const answer = await ask(request.do === "start" ? request : { ...request, dice });
    if (answer === null || game !== games) return;
    if (answer.failure) return apologize(answer.failure);
    listHooks();
    if (!answer.slip && !answer.error) {
      view = answer;
      if (request.do === "start") board.drawRoutes(board.heightsOf(view.snapshot.board));
      for (const event of view.events) show(event, dice);
    }
    if (answer.printed) log(make("li", "printed", answer.printed));
    if (answer.slip) return point(answer.slip, request);
    if (answer.error) return complain(answer.error);
    if (view.events.some(({ type }) => type === "busted")) {
      $("#headline").textContent = "Bust!";
      await sleep(BUST_PAUSE);
      if (game !== games) return;
    }
    if (view.events.some(({ type }) => type === "turn_started")) $("#dice").replaceChildren();
    showTurn();
    if (status.phase === "over") return offer(button("choice again", "Play again", "", goPlay));
    if (!view.bots[status.player]) return offer(...view.offers.map(control));
    await sleep(BOT_PAUSE);
    request = { do: "bot" };
  }
}

async function fetchSamples() {
  const response = await fetch("site.json", { cache: "no-cache", signal: AbortSignal.timeout(45_000) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const { examples } = await response.json();
  if (!samples) editor.offer((samples = examples));
}

async function play() {
  const game = ++games;
  for (const part of ["#problem", "#log", "#dice", "#controls", "#players", "#data"]) $(part).replaceChildren();
  $("#headline").textContent = "Starting…";
  try {
    if (!samples) await fetchSamples();
  } catch (error) {
    return game === games && apologize(`Could not download site.json: ${error.message}`);
  }
  if (game !== games) return;
  const [seed, position] = [new URLSearchParams(location.search).get("seed"), $("#start").value];
  if (position) $("#bench").open = true; // so that it is plain why this is not the opening
  send({ do: "start", source: editor.source(), level: $("#opponent").value || null, seed, position });
}

// On a small screen the game is below the editor.
function goPlay() {
  play();
  $("#turn").focus({ preventScroll: true });
  $(".scene").scrollIntoView({ block: "start" });
  $("#turn").scrollIntoView({ block: "nearest" });
}

$("#play").onclick = $("#restart").onclick = goPlay;
$("#opponent").onchange = play;
$("#here").onclick = () => ($("#start").value = view?.position ?? "");
$("#start").onkeydown = (key) => {
  if (key.key !== "Enter") return;
  key.preventDefault();
  goPlay();
};
// The focus moves on to the next action, so a key that is held down would play the whole game.
$("#turn").onkeydown = (key) => {
  if (key.repeat && ["Enter", " "].includes(key.key)) key.preventDefault();
};
editor.setUp(play, goPlay);
play();
