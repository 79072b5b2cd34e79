// What every part of the page needs.

export const $ = (selector) => document.querySelector(selector);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// A screen reader repeats a live region whenever it is written, even with the same words.
export function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

// The seats' names, with a number after any that an earlier seat has.
export function distinct(names) {
  const shown = [];
  for (const name of names.map((each) => each ?? "Open seat")) {
    let label = name;
    for (let number = 2; shown.includes(label); number++) label = `${name} ${number}`;
    shown.push(label);
  }
  return shown;
}

export function explain({ columns_to_win, occupied }) {
  write("#goal", String(columns_to_win));
  for (const rule of document.querySelectorAll("[data-occupied]")) {
    rule.hidden = rule.dataset.occupied !== occupied;
  }
}
