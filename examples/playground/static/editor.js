// The text area: examples, indenting, a draft that outlasts the tab, and pointing at a line.

const DRAFT = "cantstop-playground-draft";
const code = document.querySelector("#code");
const menu = document.querySelector("#examples");

// A browser may refuse storage. The draft then lasts as long as the page.
let draft = null;
try {
  draft = localStorage.getItem(DRAFT);
} catch {}

function keepDraft() {
  draft = code.value;
  menu.options[0].hidden = false;
  menu.selectedIndex = 0;
  try {
    localStorage.setItem(DRAFT, draft);
  } catch {}
}

// Unlike setting the value, this can be undone.
const type = (text) => document.execCommand("insertText", false, text);

export function setUp(examples, play) {
  menu.append(new Option("Your rule"), ...examples.map(({ title }) => new Option(title)));
  menu.options[0].hidden = draft === null;
  menu.selectedIndex = draft === null ? 1 : 0;
  menu.onchange = () => {
    code.value = examples[menu.selectedIndex - 1]?.source ?? draft;
    play();
  };
  code.oninput = keepDraft;
  code.onkeydown = (key) => {
    if (key.key !== "Enter" || key.isComposing) return;
    key.preventDefault();
    if (key.ctrlKey || key.metaKey) return play();
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1);
    type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? "    " : ""}`);
  };
  menu.onchange();
}

export const source = () => code.value;

export function select(number) {
  const lines = code.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  code.focus();
  code.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  code.scrollTop = (number - 4) * parseFloat(getComputedStyle(code).lineHeight);
}
