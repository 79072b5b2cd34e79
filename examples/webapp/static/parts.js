// Small pieces of a page. The playground uses them too.
import { drawBadge } from "./board.js";

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

// Strings become text nodes, so a name is never read as markup.
export function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export function die(face) {
  const pips = PIPS[face - 1];
  const cells = Array.from({ length: 9 }, (_, at) => make("i", pips?.includes(at) ? "pip" : ""));
  const node = make("span", "die", ...(pips ? cells : [make("b", "", face)]));
  return Object.assign(node, { role: "img", ariaLabel: face });
}

// A roll's dice. `groups` counts the dice that are alike, and every second group has another colour.
export function diceOf(faces, groups) {
  const apart = groups.flatMap((size, group) => Array(size).fill(group % 2 === 1));
  return faces.map((face, n) => {
    const node = die(face);
    node.classList.toggle("apart", apart[n]);
    return node;
  });
}

// The second half of a double tap must not press whatever has appeared under it. Browsers count
// taps in `click.detail` each in their own way, so this goes by when and where the presses were.
const DOUBLE_TAP = { ms: 350, pixels: 16 };
let lastPress = { timeStamp: -Infinity };

export function onTap(node, act) {
  let press = null; // none comes before a click from the keyboard
  node.addEventListener("pointerdown", (down) => (press = down));
  node.addEventListener("keydown", () => (press = null));
  node.addEventListener("click", () => {
    const isEcho = press && press.timeStamp - lastPress.timeStamp < DOUBLE_TAP.ms
      && Math.hypot(press.clientX - lastPress.clientX, press.clientY - lastPress.clientY) < DOUBLE_TAP.pixels;
    if (press && !isEcho) lastPress = press;
    press = null;
    if (!isEcho) act();
  });
}

export function seated(tag, player, ...children) {
  const node = make(tag, "");
  node.dataset.seat = player;
  drawBadge(node, player);
  node.append(...children);
  return node;
}

// Only what is impossible shows as 0%, and only what is certain as 100%.
export function percent(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  if (chance < 1 && chance > 0.99) return ">99%";
  return `${Math.round(chance * 100)}%`;
}
