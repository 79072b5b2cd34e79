// The text area: samples, drafts and files, indenting, and pointing at a line.
// Nothing that was typed is lost without asking: every keystroke is in some draft.
import * as drafts from "./drafts.js";

const $ = (selector) => document.querySelector(selector);
const [code, menu, nameField] = [$("#code"), $("#examples"), $("#name")];
const MAX_FILE = 1_000_000; // bytes

let samples = [];
let current = { title: "My rule" }; // a sample, or a draft: its `name`, and its text as last `seen`

const say = (words) => ($("#notice").textContent = words);
const titleOf = (shown) => shown.name ?? shown.title.split(":")[0];

function list() {
  const group = (label, options) => {
    const node = Object.assign(document.createElement("optgroup"), { label });
    node.append(...options);
    return options.length ? [node] : [];
  };
  const own = new Set([...drafts.names(), ...(current.name ? [current.name] : [])]);
  menu.replaceChildren(
    ...group("Your drafts", [...own].map((name) => new Option(name, `draft ${name}`))),
    ...group("Samples", samples.map(({ title }, index) => new Option(title, `sample ${index}`))),
  );
  menu.value = current.name ? `draft ${current.name}` : `sample ${samples.indexOf(current)}`;
  if (document.activeElement !== nameField) nameField.value = titleOf(current);
  $("#delete").disabled = !current.name;
}

function keepAs(name) {
  current = { name, seen: code.value };
  const isSafe = drafts.write(name, code.value);
  if (!isSafe) say("This browser will not keep your draft. Download it before you leave.");
  list();
  return isSafe;
}

// A sample becomes a new draft. So does a draft that another tab has changed.
function keep() {
  const { name, seen } = current;
  if (name && (drafts.read(name) ?? seen) === seen) return keepAs(name);
  const fresh = drafts.freeName(titleOf(current));
  say(name ? `Another tab has changed “${name}”, so this is now “${fresh}”.` : "");
  keepAs(fresh);
}

function show(shown, text) {
  [current, code.value, code.scrollTop] = [shown, text, 0];
  say("");
  list();
}

function showDraft(name) {
  const text = drafts.read(name);
  if (text === null) return list(); // another tab has just deleted it
  show({ name, seen: text }, text);
}

const showSample = (index) => show(samples[index], samples[index].source);

function rename() {
  const [old, wanted] = [current, nameField.value.trim()];
  if (!wanted || wanted === old.name) return (nameField.value = titleOf(old));
  const name = drafts.freeName(wanted);
  say(name === wanted ? "" : `There is a draft “${wanted}” already, so this is “${name}”.`);
  if (keepAs(name) && old.name && drafts.read(old.name) === old.seen) drafts.remove(old.name);
  nameField.value = name;
  list();
}

function download() {
  const href = URL.createObjectURL(new Blob([code.value], { type: "text/x-python" }));
  const stem = titleOf(current).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_"); // fit to import
  Object.assign(document.createElement("a"), { href, download: `${stem}.py` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function textOf(file) {
  if (file.size > MAX_FILE) throw new Error("it is over 1 MB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  throw new Error("it is not text in UTF-8");
}

async function openFile(file, play) {
  try {
    show(current, await textOf(file));
  } catch (error) {
    return say(`Cannot open ${file.name}: ${error.message}.`);
  }
  keepAs(drafts.freeName(file.name.replace(/\.\w+$/, "").trim() || "My rule"));
  play();
}

// Unlike setting the value, this can be undone.
const type = (text) => document.execCommand("insertText", false, text);

// `play` starts a game, and `goPlay` also takes the designer there.
export function setUp(play, goPlay) {
  menu.onchange = () => {
    const [, kind, which] = menu.value.match(/(\w+) (.*)/s);
    (kind === "draft" ? showDraft : showSample)(which);
    play();
  };
  code.oninput = keep;
  code.onkeydown = (key) => {
    if (key.key !== "Enter" || key.isComposing) return;
    key.preventDefault();
    if (key.ctrlKey || key.metaKey) return goPlay();
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1);
    type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? "    " : ""}`);
  };
  nameField.onchange = rename;
  $("#download").onclick = download;
  $("#open").onclick = () => $("#file").click();
  $("#file").onchange = ({ target }) => {
    if (target.files.length) openFile(target.files[0], play).finally(() => (target.value = ""));
  };
  $("#delete").onclick = () => {
    const { name, seen } = current;
    const changed = (drafts.read(name) ?? seen) === seen ? "" : " Another tab has changed it.";
    if (!confirm(`Delete the draft “${name}” for good?${changed}`)) return;
    drafts.remove(name);
    show({ title: "My rule" }, "");
    offer(samples);
    play();
  };
  addEventListener("storage", list);
  addEventListener("beforeunload", (leaving) => drafts.hasUnsaved() && leaving.preventDefault());

  const latest = drafts.latest();
  if (code.value) keep(); // typed while the page was loading
  else if (latest) showDraft(latest);
}

export function offer(all) {
  samples = all;
  if (!current.name && !code.value && samples.length) showSample(0);
  else list();
}

export const source = () => code.value;

export function select(number) {
  const lines = code.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  code.focus();
  code.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  code.scrollTop = (number - 4) * parseFloat(getComputedStyle(code).lineHeight);
  code.scrollIntoView({ block: "nearest" });
}
