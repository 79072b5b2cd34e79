// After the game: how well each player chose, and their costliest choices, to see on the board.
import * as board from "./board.js";
import { inWords } from "./controls.js";
import { $, count } from "./page.js";
import { make } from "./parts.js";
import { events, sentence, turnsIn } from "./story.js";

const SHOWN = 3; // mistakes for each player
const NOTICEABLE = 0.002; // the values are estimates, so a smaller cost means little

// Shows the board as it was before an event, or with no index as the game ended.
function rewind(heights, index) {
  board.drawRoutes(heights);
  events.slice(0, index).forEach(board.update);
}

function mistake({ index, player, chosen, best, cost }, price, heights) {
  const turn = turnsIn(events.slice(0, index).filter((event) => event.player === player));
  const [did, better] = [chosen, best].map(({ action, move }) => inWords(action, move));
  const note = make("small", "", `The Expert would ${better}. Cost: ${price(cost)}.`);
  const node = make("button", "mistake", `Turn ${turn}: chose to ${did}`, note);
  node.ariaPressed = false;
  node.onclick = () => {
    const pressed = node.ariaPressed !== "true";
    for (const each of document.querySelectorAll(".mistake")) each.ariaPressed = pressed && each === node;
    rewind(heights, pressed ? index : undefined);
  };
  return node;
}

export function showReview(decisions, { players }, heights) {
  const price = (cost) =>
    players === 1 ? `${cost.toFixed(2)} turns` : `${(100 * cost).toFixed(1)} points`;
  const unit = players === 1 ? "" : " Costs are in points of the chance to win.";
  $("#review").replaceChildren(make("p", "", `Pick a choice to see it on the board.${unit}`));
  for (let seat = 0; seat < players; seat++) {
    const own = decisions.filter(({ player }) => player === seat);
    const mistakes = own.filter(({ cost }) => cost > NOTICEABLE).sort((a, b) => b.cost - a.cost);
    const total = own.reduce((sum, { cost }) => sum + cost, 0);
    $("#review").append(
      sentence("h3", seat, `gave up ${price(total)} in ${count(own.length, "choice")}.`),
      ...mistakes.slice(0, SHOWN).map((each) => mistake(each, price, heights)),
    );
  }
}
