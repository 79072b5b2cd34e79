// Tells the game as it unfolds: who is playing, what they did, and who has won.
import * as board from "./board.js";
import { $, count, distinct, write } from "./page.js";
import { diceOf, make, seated } from "./parts.js";

const ACTIONS = ["rolled", "advanced", "stopped", "chose", "forfeited", "resigned"];

export const events = []; // all that have been shown
const lastTurns = []; // by seat: how their latest turn ended
let view, names, turn;

export const nameOf = (player) => names[player];
export const lastRoll = () => events.findLast(({ type }) => type === "rolled");
export const turnsIn = (some) => some.filter(({ type }) => type === "turn_started").length;

export function eventsBefore(action) {
  const own = events.filter(({ type }) => ACTIONS.includes(type))[action];
  return events.slice(0, events.indexOf(own));
}

export function sentence(tag, player, deed) {
  return seated(tag, player, make("span", "", make("b", "", nameOf(player)), ` ${deed}`));
}

export function introduce(latest) {
  [view, names] = [latest, distinct(latest.names)];
  for (const line of $("#log").children) {
    const name = line.querySelector("b"); // it may date from when the seat was open
    if (name.textContent !== names[line.dataset.seat]) name.textContent = names[line.dataset.seat];
  }
}

function describe(event) {
  const rolled = () => `rolls ${lastRoll().dice.join(" ")}`;
  const asked = events.at(-2)?.status.question;
  switch (event.type) {
    case "rolled_for_first": return `rolls ${event.dice.join(" ")} for the start`;
    case "rolled": return rolled();
    case "advanced": return `${rolled()}, climbs ${event.move.join(" and ") || "nothing"}`;
    case "busted": return `${rolled()} and busts`;
    case "stopped": return event.status.question ? "wants to stop" : "stops";
    case "chose": return `chooses “${event.choice}”${asked ? ` (${asked.topic})` : ""}`;
    case "drew": return `draws “${event.answer}” (${event.topic})`;
    case "column_claimed": return `claims ${event.column}`;
    case "resigned": return "resigns";
  }
}

// Follows the turn under way, and sums it up once it is over.
function followTurn({ type, player, column, changes }) {
  if (turn) {
    for (const change of changes) {
      if (change.player === turn.player && change.to > change.from) turn.climbed.add(change.column);
    }
    if (type === "rolled") turn.rolls++;
    if (type === "busted") turn.bust = turn.rolls;
    if (type === "column_claimed" && player === turn.player) turn.claimed.push(column);
    if (type === "turn_started" || type === "game_over") lastTurns[turn.player] = summary(turn);
  }
  if (type === "turn_started") turn = { player, rolls: 0, climbed: new Set(), claimed: [] };
}

function summary({ rolls, bust, climbed, claimed }) {
  if (claimed.length) return `claimed ${claimed.join(", ")}`;
  if (bust === rolls) return `bust on roll ${rolls}`;
  if (!rolls) return "";
  return climbed.size ? `climbed ${[...climbed].sort((a, b) => a - b).join(", ")}` : "gained nothing";
}

// The words and numbers that house rules keep. A key that ends in a seat belongs to that player.
export function showNotes({ data }) {
  const notes = Object.entries(data).filter(([, value]) => ["string", "number"].includes(typeof value));
  $("#notes").replaceChildren(...notes.map(([key, value]) => {
    const [, stem, seat] = key.match(/^(.+)\.(\d)$/) ?? [];
    const words = (names[seat] ? stem : key).replaceAll(/[._]/g, " ");
    const text = `${words}: ${value}`;
    return names[seat] ? seated("li", seat, text) : make("li", "", text);
  }));
}

export function tell(event) {
  events.push(event);
  board.update(event);
  followTurn(event);
  showNotes(event.status);
  const deed = describe(event);
  if (deed) write("#caption", `${nameOf(event.player)} ${deed}.`);
  if (event.type === "rolled") $("#dice").replaceChildren(...diceOf(event.dice, view.snapshot.board.dice));
  else if (deed) $("#log").prepend(sentence("li", event.player, deed));
  if (["turn_started", "game_over"].includes(event.type)) $("#dice").replaceChildren();
  showTurn(event.player, event.type);
}

function headline(player, happening) {
  const { phase, winners, question } = events.at(-1).status;
  if (phase === "over") {
    if (winners.every((seat) => view.names[seat] === null)) return "Nobody wins";
    if (names.length === 1) return `Done in ${count(turnsIn(events), "turn")}!`;
    return `${winners.map(nameOf).join(" and ")} ${winners.length === 1 ? "wins" : "win"}!`;
  }
  if (happening === "busted") return "Bust!";
  if (view.names[player] === null) return "Waiting for a friend";
  const what = question?.player === player ? "answer" : "turn";
  return view.yours.includes(player) ? `Your ${what}, ${nameOf(player)}` : `${nameOf(player)}'s ${what}`;
}

// Small screens show only the words, and large ones the summits unless a house rule keeps score.
function standing(seat, { claims, scores, resigned }) {
  if (resigned.includes(seat)) return [make("small", "score", "resigned")];
  const heldBy = (player) => Object.keys(claims).filter((column) => claims[column] === player);
  if (scores.some((score, player) => score !== heldBy(player).length)) {
    return [make("small", "score", count(scores[seat], "point"))];
  }
  const [held, goal] = [heldBy(seat), view.snapshot.board.columns_to_win];
  const length = Math.max(goal, held.length);
  const slots = Array.from({ length }, (_, n) => make("i", held[n] ? "held" : "", held[n] ?? ""));
  return [make("span", "summits", ...slots), make("small", "score", `${held.length}/${goal}`)];
}

export function showTurn(player, happening = "") {
  const { status } = events.at(-1);
  const active = status.winners[0] ?? player;
  write("#headline", headline(player, happening));
  Object.assign($("#turn").dataset, { seat: active, happening });
  $("#players").replaceChildren(...names.map((name, seat) => {
    const who = make("span", "who", make("b", "", name), make("small", "last", lastTurns[seat] ?? ""));
    const chip = seated("li", seat, who, ...standing(seat, status));
    chip.classList.toggle("active", seat === active);
    return chip;
  }));
}
