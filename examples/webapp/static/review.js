// After the game: how well each player chose, and each of their mistakes, to see on the board.
import * as board from "./board.js";
import { inWords } from "./controls.js";
import { $, count } from "./page.js";
import { diceOf, make } from "./parts.js";
import { eventsBefore, sentence, showNotes, turnsIn } from "./story.js";

function show(position) {
  board.drawPosition(position);
  showNotes(position);
  $("#dice").replaceChildren(...diceOf(position.dice ?? [], position.board.dice));
}

function mistake({ index, player, position, chosen, best, cost }, price, end) {
  const turn = turnsIn(eventsBefore(index).filter((event) => event.player === player));
  const [did, better] = [chosen, best].map((option) => inWords(option.action, option));
  const markers = Object.entries(position.markers).map(([column, height]) => `${column} at ${height}`);
  const node = make(
    "button",
    "mistake",
    make("span", "pair", ...diceOf(position.dice ?? [], position.board.dice)),
    `Turn ${Math.max(turn, 1)}: ${chosen.action === "choose" ? `chose “${chosen.choice}”` : `chose to ${did}`}`,
    make("small", "", markers.length ? `Markers: ${markers.join(", ")}.` : "No marker out."),
    make("small", "", `The Expert would ${better}. Cost: ${price(cost)}.`),
  );
  node.ariaPressed = false;
  node.onclick = () => {
    const pressed = node.ariaPressed !== "true";
    for (const each of document.querySelectorAll(".mistake")) each.ariaPressed = pressed && each === node;
    show(pressed ? position : end);
    board.highlight(pressed ? best.move ?? [] : []);
    $("#board").scrollIntoView({ block: "nearest" });
  };
  return node;
}

export function showReview(decisions, end) {
  const { players } = end.board;
  const [scale, unit, least] = players === 1 ? [1, "turns", "0.01"] : [100, "points", "0.1"];
  const price = (cost) => {
    const rounded = (scale * cost).toFixed(least.length - 2);
    return cost && !Number(rounded) ? `under ${least} ${unit}` : `${rounded} ${unit}`;
  };
  const note = players === 1 ? "" : " Costs are in points of the chance to win.";
  $("#review").replaceChildren(make("p", "", `Pick a mistake to see it on the board.${note}`));
  for (let seat = 0; seat < players; seat++) {
    const own = decisions.filter(({ player }) => player === seat);
    const mistakes = own.filter(({ cost }) => cost > 0).sort((a, b) => b.cost - a.cost);
    const total = own.reduce((sum, { cost }) => sum + cost, 0);
    $("#review").append(
      sentence("h3", seat, `gave up ${price(total)} in ${count(own.length, "choice")}.`),
      ...mistakes.map((each) => mistake(each, price, end)),
    );
  }
}
