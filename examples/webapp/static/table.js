// One game: sends actions, and polls for the events that follow. The server decides everything.
import { Missing, Refusal, api, dismiss, report } from "./api.js";
import { meter, pairings, rollOrStop, setControls, showHint } from "./controls.js";
import { sitDownOnSubmit } from "./lobby.js";
import { $, count, explain, sleep, write } from "./page.js";
import { make } from "./parts.js";
import { showReview } from "./review.js";
import { keepSeat, tokenFor } from "./seats.js";
import { events, hasResigned, introduce, nameOf, showTurn, tell } from "./story.js";

const POLL = 800; // times are in ms
const PAUSES = { rolled: 650, advanced: 550, busted: 1300, stopped: 600, column_claimed: 800 };
const LONGEST_REPLAY = 8000;

// An address of the form #game/token hands a seat over, and is then cut down to #game.
const [id, handedOver] = location.hash.slice(1).split("/").map(encodeURIComponent);
const token = handedOver || tokenFor(id);
let view;
let drawn = null; // what the controls were last drawn for
let acting = false; // whether a click has yet to reach the server
let skipping = false;
let queue = Promise.resolve();

const ask = (path, body) => api(`games/${id}${path}`, { token, body });
const isOver = () => events.at(-1)?.status.phase === "over";

// One task at a time, so that no event is shown twice.
function enqueue(task) {
  const done = queue.then(task);
  queue = done.catch(() => {});
  return done;
}

function send(path, body) {
  [acting, skipping, drawn] = [true, true, null];
  dismiss();
  write("#caption", "");
  setControls();
  enqueue(async () => {
    await ask(path, body).catch(report);
    acting = false;
    await catchUp();
  }).catch(report);
}

async function replay(fresh) {
  const pauses = fresh.map(({ type }, n) => (n < fresh.length - 1 ? PAUSES[type] ?? 400 : 0));
  const length = pauses.reduce((sum, pause) => sum + pause);
  skipping = acting || document.hidden || !events.length; // nobody is there to watch it
  setControls();
  $("#skip").hidden = length < 2000;
  for (const [n, event] of fresh.entries()) {
    tell(event);
    if (skipping || !pauses[n]) continue;
    const skipped = new Promise((resolve) => ($("#skip").onclick = () => resolve((skipping = true))));
    await Promise.race([skipped, sleep(pauses[n] * Math.min(1, LONGEST_REPLAY / length))]);
  }
}

function controls(status) {
  const { seen, risk, choices } = view;
  const play = (action) => send("/actions", { action, seen });
  if (isOver()) return [Object.assign(make("a", "primary", "Play again"), { href: "./" })];
  if (status.player !== view.you) return status.can_roll ? [meter(risk)] : pairings(choices);
  return status.can_roll ? rollOrStop(risk, status, play) : pairings(choices, play);
}

function draw() {
  const { status } = events.at(-1);
  const { rules, markers } = view.state;
  const open = view.names.includes(null) && !isOver();
  const guest = view.you === null;
  document.body.className = open && guest ? "joining" : "playing";
  $("#invite").hidden = !open;
  $("#watching").hidden = !guest || isOver();
  $("#resign").hidden = guest || isOver() || hasResigned(view.you);
  explain(rules);
  showTurn(status.player);
  setControls(...controls(status));
  if (isOver() || status.player !== view.you) return; // the caption tells what was done last
  const free = rules.markers - Object.keys(markers).length;
  const prompt = status.can_roll ? "" : "Pick a move. ";
  write("#caption", `${prompt}${free ? count(free, "marker") : "No marker"} free.`);
}

async function catchUp() {
  view = await ask(`?after=${events.length}`);
  introduce(view);
  if (view.events.length) await replay(view.events);
  const latest = JSON.stringify([view.seen, view.names]);
  if (acting || latest === drawn) return;
  drawn = latest;
  draw();
}

async function hint() {
  dismiss();
  const asked = drawn;
  const { seen, options } = await ask("/hint");
  if (asked === drawn && seen === view.seen) showHint(options, view.names.length === 1);
}

function confirmResigning() {
  const player = view.you;
  write("#resigning h2", `Resign, ${nameOf(player)}?`);
  $("#resigning .danger").onclick = () => {
    $("#resigning").close();
    $("#controls").focus();
    send("/resignations", { player });
  };
  $("#resigning").showModal();
}

async function copyInvitation() {
  $("#invite input").select();
  try {
    await navigator.clipboard.writeText($("#invite input").value);
    write("#invite span", "Copied. Send it to a friend");
  } catch {
    write("#invite span", "Copy this link by hand"); // as on a site without HTTPS
  }
}

async function review(heights) {
  try {
    showReview((await ask("/review")).decisions, view.state.rules, heights);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    write("#review", `There is no review: ${error.message}.`);
  }
  $("#review").hidden = false;
}

function settleIn() {
  if (view.you !== null) keepSeat(id, token);
  else if (location.hash !== `#${id}`) location.replace(`#${id}`); // it handed over no seat
  $("#controls").focus({ preventScroll: true });
}

export async function openTable(heights) {
  sitDownOnSubmit($("#join"), `games/${id}/seats`);
  $("#invite input").value = new URL(`#${id}`, location);
  $("#invite button").onclick = copyInvitation;
  $("#hint").onclick = () => hint().catch(report);
  $("#help").onclick = () => $("#rules").showModal();
  $("#resign").onclick = confirmResigning;
  for (;;) {
    try {
      const arriving = !view;
      await enqueue(catchUp);
      if (arriving) settleIn();
      if (isOver()) return await review(heights);
    } catch (error) {
      if (error instanceof Missing) return void (document.body.className = "lost");
      report(error);
    }
    await sleep(POLL);
  }
}
