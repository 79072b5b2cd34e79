// The buttons of a turn, and the hints on them.
import * as board from "./board.js";
import { $, write } from "./page.js";
import { die, make, percent } from "./parts.js";

export const inWords = (type, move) => (move ? `climb ${move.join(" and ")}` : type);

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
  node.onclick = (click) => {
    if (click.detail <= 1) play(action); // not the second half of a double click, on the next button
  };
  node.value = inWords(action.type, action.move);
  return node;
}

export function meter(risk) {
  const node = make("div", "risk", "Chance to bust", make("b", "", percent(risk)));
  node.style.setProperty("--risk", risk);
  return node;
}

export function rollOrStop(risk, status, play) {
  const roll = button("primary roll", "Roll", `${percent(1 - risk)} safe`, { type: "roll" }, play);
  const why = status.phase === "roll" ? "roll first" : "not on a rival's token";
  const stop = button("stop", "Stop", status.can_stop ? "keep the climb" : why, { type: "stop" }, play);
  stop.disabled = !status.can_stop;
  return [meter(risk), make("div", "row", roll, stop)];
}

// Without `play`, the moves are only on show.
export function pairings(choices, play) {
  return choices.map(({ dice, moves }) => {
    const offered = moves.map(({ move, risk }) => {
      const [label, note] = [move.join(" + "), `${percent(risk)} risk next`];
      return play ? button("move", label, note, { type: "advance", move }, play) : make("em", "", label);
    });
    const pairs = dice.map((pair) => make("span", "pair", ...pair.map(die)));
    return make("div", "row", ...pairs, ...(moves.length ? offered : [make("em", "", "No move")]));
  });
}

export function showHint(options, solitaire) {
  const best = inWords(options[0].action, options[0].move);
  for (const node of $("#controls").querySelectorAll("button:enabled")) {
    const { value } = options.find(({ action, move }) => inWords(action, move) === node.value);
    node.lastChild.textContent = solitaire ? `${value.toFixed(1)} turns left` : `${percent(value)} to win`;
    node.classList.toggle("best", node.value === best);
  }
  write("#caption", `The Expert would ${best}.`);
}
