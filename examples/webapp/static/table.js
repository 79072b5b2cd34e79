// One game: sends actions, and polls for the events that follow. The server decides everything.
import { Missing, Refusal, api, dismiss, dismissIfLapsed, notify, report, reportUnsent } from "./api.js";
import { drawRoutes, heightsOf } from "./board.js";
import { controls, pairings, setControls, showHint } from "./controls.js";
import { sitDownOnSubmit } from "./lobby.js";
import { $, confirmIn, count, explain, sleep, write } from "./page.js";
import { make } from "./parts.js";
import { showReview } from "./review.js";
import { keepSeat, tokenFor } from "./seats.js";
import { events, introduce, lastRoll, nameOf, showTurn, tell, turnsIn } from "./story.js";

const POLL = 800; // times are in ms
const PAUSES = { rolled: 650, advanced: 550, busted: 1300, stopped: 600, column_claimed: 900, drew: 1200 };
const OWN_BUST = 1900;
const LONGEST_TURN = 4000; // others' rolls and moves are hurried to take no more, on average
const HURRIED = ["rolled", "advanced"];

// An address of the form #game/token hands a seat over, and is then cut down to #game.
const [id, handedOver] = location.hash.slice(1).split("/");
let token = encodeURIComponent(handedOver ?? "") || tokenFor(id);
let view, houseRules;
let drawn = null; // what the controls were last drawn for
let acting = false; // whether a click has yet to reach the server
let skipping = false;
let queue = Promise.resolve();

const ask = (path, options) => api(`games/${encodeURIComponent(id)}${path}`, { token, ...options });
const isOver = () => view.snapshot.phase === "over";
const stillIn = () => view.yours.filter((seat) => !isOver() && !view.snapshot.resigned.includes(seat));

// One task at a time, so that no event is shown twice.
function enqueue(task) {
  const done = queue.then(task);
  queue = done.catch(() => {});
  return done;
}

function send(path, body, onFailure) {
  [acting, skipping, drawn] = [true, true, null];
  dismiss();
  write("#caption", "");
  setControls();
  enqueue(async () => {
    await ask(path, { body }).catch(onFailure);
    acting = false;
    await catchUp();
  }).catch(report);
}

function pausesAfter(fresh) {
  const isOwn = ({ player }) => view.yours.includes(player);
  const isHurried = (event) => HURRIED.includes(event.type) && !isOwn(event);
  const unhurried = fresh.filter(isHurried).reduce((sum, { type }) => sum + PAUSES[type], 0);
  const pace = Math.min(1, (LONGEST_TURN * Math.max(1, turnsIn(fresh) - 1)) / unhurried);
  return fresh.map((event, n) => {
    if (n === fresh.length - 1) return 0;
    if (event.type === "busted" && isOwn(event)) return OWN_BUST;
    return (PAUSES[event.type] ?? 400) * (isHurried(event) ? pace : 1);
  });
}

async function replay(fresh) {
  const pauses = pausesAfter(fresh);
  const isLong = pauses.reduce((sum, pause) => sum + pause) >= 2000;
  skipping = acting || document.hidden || !events.length; // nobody is there to watch it
  setControls();
  $("#skip").hidden = !isLong;
  for (const [n, event] of fresh.entries()) {
    tell(event);
    if (skipping || !pauses[n]) continue;
    const bust = event.type === "busted" && lastRoll();
    $("#controls").replaceChildren(...pairings(bust?.choices ?? []));
    const skipped = new Promise((resolve) => ($("#skip").onclick = () => resolve((skipping = true))));
    await Promise.race([skipped, sleep(pauses[n])]);
  }
}

function play(action) {
  const { seen } = view;
  const what = `Your ${{ advance: "move", choose: "choice" }[action.type] ?? action.type}`;
  send("/actions", { action, seen }, reportUnsent(what, () => view.seen !== seen));
}

function draw() {
  const { board, dice, labels, markers, player, phase, question } = view.snapshot;
  const open = view.names.includes(null) && !isOver();
  const guest = view.you === null;
  document.body.className = open && guest ? "joining" : "playing";
  $("#invite").hidden = !open;
  $("#watching").hidden = !guest || isOver();
  $("#resign").hidden = !stillIn().length;
  explain(board, houseRules, labels);
  showTurn(player);
  if (isOver()) return setControls(Object.assign(make("a", "primary", "Play again"), { href: "./" }));
  setControls(...controls(view, player === view.you && play));
  if (question && dice) {
    const moves = lastRoll()?.moves.map((move) => move.join(" + "));
    if (moves) write("#caption", moves.length ? `The dice offer ${moves.join(", ")}.` : "The dice would bust.");
  }
  if (player !== view.you || question || events.at(-2)?.type === "drew") return; // the caption tells more
  const free = board.markers - Object.keys(markers).length;
  const prompt = phase === "move" ? "Pick a move. " : "";
  write("#caption", `${prompt}${free ? count(free, "marker") : "No marker"} free.`);
}

async function catchUp() {
  view = await ask(`?after=${events.length}`);
  if (!events.length) drawRoutes(heightsOf(view.snapshot.board));
  introduce(view);
  dismissIfLapsed();
  if (view.events.length) await replay(view.events);
  const latest = JSON.stringify([view.seen, view.names, view.yours]);
  if (acting || latest === drawn) return;
  drawn = latest;
  draw();
}

async function hint() {
  dismiss();
  const asked = drawn;
  const failed = reportUnsent("Your request for a hint", () => drawn !== asked);
  const answer = await ask("/hint", { patient: true }).catch(failed);
  if (asked === drawn && answer?.seen === view.seen) showHint(answer.options, view.names.length === 1);
}

function confirmResigning() {
  const [seats, who] = [stillIn(), $("#resigning select")];
  who.replaceChildren(...seats.map((seat) => new Option(nameOf(seat), seat, false, seat === view.you)));
  who.parentElement.hidden = seats.length === 1;
  confirmIn("#resigning", seats.length === 1 ? `Resign, ${nameOf(seats[0])}?` : "Resign?", () => {
    const player = Number(who.value);
    $("#controls").focus();
    send("/resignations", { player }, reportUnsent("Your resignation", () => !stillIn().includes(player)));
  });
}

async function copyInvitation() {
  $("#invite input").select();
  try {
    await navigator.clipboard.writeText($("#invite input").value);
    write("#invite button", "Copied");
    write("#invite span", "Copied. Send it to a friend");
  } catch {
    write("#invite span", "Copy this link by hand"); // as on a site without HTTPS
  }
}

async function review() {
  try {
    showReview((await ask("/review", { patient: true })).decisions, view.snapshot);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    write("#review", `There is no review: ${error.message}.`);
  }
  $("#review").hidden = false;
}

async function arrive() {
  await enqueue(catchUp);
  if (view.you === null && handedOver !== undefined) {
    token = tokenFor(id); // a false token does not displace a true one
    history.replaceState(history.state, "", `#${id}`);
    await enqueue(catchUp);
    const seatless = view.you === null ? "gives you no seat" : "hands over no seat, and you keep your own";
    notify(`This link ${seatless}. It may have been cut short: ask for it again.`);
  }
  if (view.you !== null) keepSeat(id, token);
  $("#controls").focus({ preventScroll: true });
}

export async function openTable({ variants }) {
  houseRules = variants;
  sitDownOnSubmit($("#join"), `games/${encodeURIComponent(id)}/seats`);
  $("#invite input").value = new URL(`#${id}`, location);
  $("#invite button").onclick = copyInvitation;
  $("#hint").onclick = hint;
  $("#help").onclick = () => $("#rules").showModal();
  $("#resign").onclick = confirmResigning;
  for (let arrived = false; ; await sleep(POLL)) {
    try {
      await (arrived ? enqueue(catchUp) : arrive());
      arrived = true;
      if (isOver()) return await enqueue(review);
    } catch (error) {
      if (error instanceof Missing) return void (document.body.className = "lost");
      report(error);
    }
  }
}
