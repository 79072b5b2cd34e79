// The ways to a seat: start a game, join one, or go back to one.
import { Missing, api, dismiss, report } from "./api.js";
import { $, distinct, explain } from "./page.js";
import { make } from "./parts.js";
import { keepSeat, keptSeats } from "./seats.js";

export function sitDownOnSubmit(form, path, fillIn) {
  let sent = false; // a double click must not take two seats
  form.onsubmit = async (submit) => {
    submit.preventDefault();
    if (sent) return;
    sent = true;
    dismiss();
    const body = { name: form.elements.player.value, ...fillIn?.() };
    const seat = await api(path, { body }).catch(report);
    sent = Boolean(seat);
    if (!seat) return;
    if (!location.hash) history.pushState(null, ""); // so that Back leads to the lobby
    keepSeat(seat.id, seat.token);
    location.reload();
  };
}

function seatRow(ordinal, levels) {
  const row = $("#seat").content.firstElementChild.cloneNode(true);
  const [kind, name] = row.children;
  kind.ariaLabel = `${ordinal} seat`;
  name.ariaLabel = `${ordinal} player's name`;
  kind.append(...levels.map((level) => new Option(`Bot: ${level}`, level)));
  kind.onchange = () => (name.hidden = kind.value !== "here");
  return row;
}

function chosenRules() {
  const { columns_to_win, occupied } = $("#lobby").elements;
  return { columns_to_win: Number(columns_to_win.value), occupied: occupied.value };
}

function chosenGame() {
  const opponents = [...$("#seats").querySelectorAll(".row")]
    .map(({ children: [kind, name] }) => (kind.value === "here" ? { name: name.value } : kind.value))
    .filter(Boolean);
  return { opponents: opponents.length ? opponents : undefined, rules: chosenRules() };
}

function standing({ names, yours, state }) {
  if (state.phase === "over") return "finished";
  if (yours.includes(state.player)) return "your turn";
  return names.includes(null) ? "a seat is open" : "waiting";
}

async function listGames() {
  for (const { id, token } of keptSeats()) {
    const view = await api(`games/${id}?after=${Number.MAX_SAFE_INTEGER}`, { token }).catch((error) => {
      if (!(error instanceof Missing)) throw error; // it may be in another database
    });
    if (!view) continue;
    const link = Object.assign(make("a", "", distinct(view.names).join(", ")), { href: `#${id}` });
    $("#games ul").append(make("li", "", link, make("small", "", standing(view))));
    $("#games").hidden = false;
  }
}

export function openLobby(levels) {
  $("#seats").append(...["Second", "Third", "Fourth"].map((ordinal) => seatRow(ordinal, levels)));
  $("#seats select").value = "expert";
  $("#lobby").onchange = () => explain(chosenRules());
  explain(chosenRules());
  sitDownOnSubmit($("#lobby"), "games", chosenGame);
  document.body.className = "lobby";
  listGames().catch(report);
}
