// Tells the game as it unfolds: who is playing, what they did, and who has won.
import * as board from "./board.js";
import { $, count, distinct, write } from "./page.js";
import { die, make, seated } from "./parts.js";

export const events = []; // all that have been shown
let view, names;

export const nameOf = (player) => names[player];
export const turnsIn = (some) => some.filter(({ type }) => type === "turn_started").length;
export const hasResigned = (seat) => Boolean(events.at(-1).status.resigned?.includes(seat));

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
  const rolled = () => `rolls ${events.findLast(({ type }) => type === "rolled").dice.join(" ")}`;
  switch (event.type) {
    case "rolled_for_first": return `rolls ${event.dice.join(" ")} for the start`;
    case "rolled": return rolled();
    case "advanced": return `${rolled()}, climbs ${event.move.join(" and ")}`;
    case "busted": return `${rolled()} and busts`;
    case "stopped": return "stops";
    case "column_claimed": return `claims ${event.column}`;
    case "resigned": return "resigns";
  }
}

export function tell(event) {
  events.push(event);
  board.update(event);
  const deed = describe(event);
  if (deed) write("#caption", `${nameOf(event.player)} ${deed}.`);
  if (event.type === "rolled") $("#dice").replaceChildren(...event.dice.map(die));
  else if (deed) $("#log").prepend(sentence("li", event.player, deed));
  if (["turn_started", "game_over"].includes(event.type)) $("#dice").replaceChildren();
  showTurn(event.player, event.type);
}

function headline(player, happening) {
  const { phase, winners } = events.at(-1).status;
  if (phase === "over") {
    if (winners.every((seat) => view.names[seat] === null)) return "Nobody wins";
    if (names.length === 1) return `Done in ${count(turnsIn(events), "turn")}!`;
    return `${winners.map(nameOf).join(" and ")} wins!`;
  }
  if (happening === "busted") return "Bust!";
  if (view.names[player] === null) return "Waiting for a friend";
  return view.yours.includes(player) ? `Your turn, ${nameOf(player)}` : `${nameOf(player)}'s turn`;
}

export function showTurn(player, happening = "") {
  const { claims, winners } = events.at(-1).status;
  const active = winners[0] ?? player;
  write("#headline", headline(player, happening));
  Object.assign($("#turn").dataset, { seat: active, happening });
  $("#players").replaceChildren(...names.map((name, seat) => {
    const held = Object.keys(claims).filter((column) => claims[column] === seat);
    const length = Math.max(view.state.rules.columns_to_win, held.length);
    const slots = Array.from({ length }, (_, n) => make("i", held[n] ? "held" : "", held[n] ?? ""));
    const summits = hasResigned(seat) ? [make("small", "", "resigned")] : slots;
    const chip = seated("li", seat, make("b", "", name), make("span", "summits", ...summits));
    chip.classList.toggle("active", seat === active);
    return chip;
  }));
}
