// The ways to a seat: start a game, join one, or go back to one.
import { Refusal, api, dismiss, isSilent, report, reportUnsent } from "./api.js";
import { $, confirmIn, distinct, explain, sleep } from "./page.js";
import { make } from "./parts.js";
import { forgetSeat, keepSeat, keptSeats } from "./seats.js";

export function sitDownOnSubmit(form, path, fillIn) {
  let sent = false; // a double click must not take two seats
  form.onsubmit = async (submit) => {
    submit.preventDefault();
    if (sent) return;
    sent = true;
    dismiss();
    const body = { name: form.elements.player.value, ...fillIn?.() };
    const seat = await api(path, { body }).catch(reportUnsent("Your request for a seat"));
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
  const variants = new FormData($("#lobby")).getAll("variants");
  return { columns_to_win: Number(columns_to_win.value), occupied: occupied.value, variants };
}

function chosenGame() {
  const opponents = [...$("#seats").querySelectorAll(".row")]
    .map(({ children: [kind, name] }) => (kind.value === "here" ? { name: name.value } : kind.value))
    .filter(Boolean);
  return { opponents: opponents.length ? opponents : undefined, rules: chosenRules() };
}

function variantBox({ id, title }) {
  const box = Object.assign(make("input", ""), { type: "checkbox", name: "variants", value: id });
  return make("label", "", box, title);
}

function standing({ names, yours, snapshot }) {
  if (snapshot.phase === "over") return "finished";
  if (yours.includes(snapshot.player)) return "your turn";
  return names.includes(null) ? "a seat is open" : "waiting";
}

function gameRow({ id, opened }, view) {
  const title = distinct(view.names).join(", ");
  const link = Object.assign(make("a", "", title), { href: `#${id}` });
  const date = new Date(view.started ?? opened);
  const time = make("time", "", date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
  time.dateTime = date.toISOString();
  const remove = Object.assign(make("button", "quiet", "Remove"), { ariaLabel: `Remove ${title}` });
  const row = make("li", "", make("span", "", link, make("small", "", time, ` · ${standing(view)}`)), remove);
  remove.onclick = () => {
    $("#removing .unfinished").hidden = view.snapshot.phase === "over";
    confirmIn("#removing", `Remove ${title}?`, () => {
      forgetSeat(id);
      row.remove();
      $("#games").hidden = !$("#games li");
    });
  };
  return row;
}

async function listGames() {
  const rows = await Promise.all(keptSeats().map(async (seat) => {
    try {
      return gameRow(seat, await api(`games/${seat.id}?after=${Number.MAX_SAFE_INTEGER}`, seat));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error; // it may be in another database
    }
  }));
  $("#games ul").replaceChildren(...rows.filter(Boolean));
  $("#games").hidden = !$("#games li");
}

export async function openLobby({ levels, variants }) {
  $("#seats").append(...["Second", "Third", "Fourth"].map((ordinal) => seatRow(ordinal, levels)));
  $("#seats select").value = "expert";
  $("#variants div").append(...variants.map(variantBox));
  $("#lobby").onchange = () => explain(chosenRules(), variants);
  explain(chosenRules(), variants);
  sitDownOnSubmit($("#lobby"), "games", chosenGame);
  document.body.className = "lobby";
  await listGames().catch(report);
  for (;;) {
    await sleep(1000);
    if (isSilent()) await api("board").then(listGames).catch(report); // to learn when it is back
  }
}
