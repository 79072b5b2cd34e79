// The buttons of a turn, and the hints on them.
import * as board from "./board.js";
import { $, write } from "./page.js";
import { die, make, onTap, percent } from "./parts.js";

const STOPPING = {
  keeps: "keep the climb",
  wins: "and win the game",
  may_win: "and win, if allowed",
  ends: "and end the game",
  not_rolled: "roll first",
  shared_space: "not on a rival's token",
};
const NO_STEP = {
  column_claimed: "is claimed",
  marker_at_top: "is at the top",
  no_free_marker: "has no marker",
  no_such_column: "has no route",
};

export function inWords(type, { move, choice }) {
  if (type === "choose") return `choose “${choice}”`;
  return type === "advance" ? `climb ${move.join(" and ") || "nothing"}` : type;
}

// The focus waits on the group and never on a button, so a second Enter plays nothing,
// and Tab leads to the first of the next buttons.
export function setControls(...nodes) {
  if ($("#turn").contains(document.activeElement)) $("#controls").focus({ preventScroll: true });
  $("#controls").replaceChildren(...nodes);
  $("#hint").hidden = $("#controls").querySelectorAll("button:enabled").length < 2;
  $("#skip").hidden = true;
  board.highlight([]);
}

function button(className, label, note, action, play) {
  const node = make("button", className, label, make("small", "", note));
  node.onpointerenter = node.onfocus = () => board.highlight(action.move ?? []);
  node.onpointerleave = node.onblur = () => board.highlight([]);
  onTap(node, () => play(action));
  node.value = inWords(action.type, action);
  return node;
}

function meter(risk) {
  const node = make("div", "risk", "Chance to bust", make("b", "", percent(risk)));
  node.style.setProperty("--risk", risk);
  return node;
}

function rollOrStop({ risk, stop: effect, snapshot }, play) {
  const roll = button("primary roll", "Roll", `${percent(1 - risk)} safe`, { type: "roll" }, play);
  const stop = button("stop", "Stop", STOPPING[effect] ?? "not allowed now", { type: "stop" }, play);
  stop.disabled = !snapshot.can_stop;
  if (effect === "wins") [roll.className, stop.className] = ["roll", "primary stop"];
  return make("div", "row", roll, stop);
}

function moveButton({ move, risk }, play) {
  const label = move.join(" + ") || "Pass";
  const note = risk === null ? "" : `${percent(risk)} risk next`;
  return play ? button("move", label, note, { type: "advance", move }, play) : make("em", "", label);
}

export function pairings(choices, play) {
  return choices.map(({ dice, moves, why }) => {
    const pairs = dice.map((pair) => make("span", "pair", ...pair.map(die)));
    const reasons = Object.entries(why).map(([column, cause]) =>
      make("small", "", `${column} ${NO_STEP[cause] ?? "is not allowed"}`));
    const offered = moves.map((move) => moveButton(move, play));
    return make("div", "row", ...pairs, ...(moves.length ? offered : [make("em", "", ...reasons)]));
  });
}

// Everything that the player who must act can do. Without `play`, it is only on show.
export function controls(view, play) {
  const { can_roll, moves, question, choices } = view.snapshot;
  const paired = view.choices.flatMap((pairing) => pairing.moves.map(({ move }) => String(move)));
  const unpaired = moves.filter((move) => !paired.includes(String(move))); // a house rule adds them
  const others = [
    ...unpaired.map((move) => moveButton({ move, risk: null }, play)),
    ...choices.map((choice) =>
      play ? button("choice", choice, "", { type: "choose", choice }, play) : make("em", "", choice)),
  ];
  return [
    question && make("p", "question", question.topic),
    can_roll && meter(view.risk),
    can_roll && play && rollOrStop(view, play),
    ...pairings(view.choices, play),
    others.length && make("div", "row options", ...others),
  ].filter(Boolean);
}

export function showHint(options, solitaire) {
  const best = inWords(options[0].action, options[0]);
  for (const node of $("#controls").querySelectorAll("button:enabled")) {
    const { value } = options.find((option) => inWords(option.action, option) === node.value);
    node.lastChild.textContent = solitaire ? `${value.toFixed(1)} turns left` : `${percent(value)} to win`;
    node.classList.toggle("best", node.value === best);
  }
  write("#caption", `The Expert would ${best}.`);
}
