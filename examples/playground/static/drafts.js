// Drafts by name, in the browser's storage. Each has a key of its own, so that tabs do not clash.

const PREFIX = "cantstop-playground-draft:";
const LATEST = "cantstop-playground-latest";
const UNNAMED = "cantstop-playground-draft"; // where the page once kept its only draft

const unsaved = new Map(); // what the storage has refused, for as long as the page lasts

// A browser may refuse storage, or have no room left.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const read = (name) => unsaved.get(name) ?? stored((all) => all.getItem(PREFIX + name));
export const hasUnsaved = () => unsaved.size > 0;

export function names() {
  const keys = (stored(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX));
  const all = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
  return [...all].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
}

// Returns whether the draft will outlast the page.
export function write(name, text) {
  unsaved.set(name, text);
  stored((all) => {
    all.setItem(PREFIX + name, text);
    unsaved.delete(name);
    all.setItem(LATEST, name);
  });
  return !unsaved.has(name);
}

export function remove(name) {
  unsaved.delete(name);
  stored((all) => all.removeItem(PREFIX + name));
}

export function freeName(wanted) {
  let name = wanted;
  for (let number = 2; read(name) !== null; number++) name = `${wanted} ${number}`;
  return name;
}

// The draft that was last edited, if there is any.
export function latest() {
  const unnamed = stored((all) => all.getItem(UNNAMED));
  if (unnamed !== null && write(freeName("Your rule"), unnamed)) localStorage.removeItem(UNNAMED);
  const [all, last] = [names(), stored((storage) => storage.getItem(LATEST))];
  return all.includes(last) ? last : all[0];
}
