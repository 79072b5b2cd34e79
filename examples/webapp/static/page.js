// What every part of the page needs.
import { make } from "./parts.js";

export const $ = (selector) => document.querySelector(selector);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// A screen reader repeats a live region whenever it is written, even with the same words.
export function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

// A name in a script that runs from right to left would carry the digits next to it along.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const isolated = (name) => (RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name);

// The seats' names, with a number after any that an earlier seat has.
export function distinct(names) {
  const shown = [];
  for (const name of names.map((each) => each ?? "Open seat")) {
    let label = name;
    for (let number = 2; shown.includes(label); number++) label = `${name} ${number}`;
    shown.push(label);
  }
  return shown.map(isolated);
}

// Fits the page's account of the rules to a game. `offered` describes the house rules.
export function explain({ columns_to_win, occupied, variants }, offered, labels = []) {
  write("#goal", String(columns_to_win));
  for (const rule of document.querySelectorAll("[data-occupied]")) {
    rule.hidden = rule.dataset.occupied !== occupied;
  }
  const lines = [
    ...offered.filter(({ id }) => variants.includes(id)).map((each) => [each.title, each.description]),
    ...labels.map(({ column, height, text }) => [`Route ${column}${height ? `, space ${height}` : ""}`, text]),
  ];
  $("#house").replaceChildren(...lines.map(([title, text]) => make("p", "", make("b", "", title), `: ${text}`)));
}

// Opens a dialog whose red button does something for good.
export function confirmIn(selector, question, act) {
  write(`${selector} h2`, question);
  $(`${selector} .danger`).onclick = () => {
    $(selector).close();
    act();
  };
  $(selector).showModal();
}
