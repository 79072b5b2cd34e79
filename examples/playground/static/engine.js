// Asks the worker one thing at a time, and replaces it if it hangs or dies.

const PATIENCE_SECONDS = 10;

let worker, ready;
let settle = null; // of the request that is under way

function nextMessage() {
  return new Promise((resolve) => (settle = resolve));
}

function finish(answer) {
  settle?.(answer);
  settle = null;
}

function abandon(message) {
  worker.terminate();
  worker = null;
  finish({ error: { message } });
}

function launch() {
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => finish(data);
  worker.onerror = (event) => {
    event.preventDefault();
    abandon(`Python stopped: ${event.message ?? "it could not be loaded"}`);
  };
  ready = nextMessage();
}

let latest = 0;
let working = null; // the answer that the worker owes

// Resolves to the answer, which may hold an `error`, or to null if a later request replaced this.
export async function ask(request) {
  const mine = ++latest;
  if (working) await interrupt();
  if (mine !== latest) return null;
  if (!worker) launch();
  const loaded = await ready;
  if (mine !== latest) return null;
  if (loaded.error) return loaded;

  const advice = "Does the rule have an endless loop?";
  const timer = setTimeout(
    () => abandon(`Stopped after ${PATIENCE_SECONDS} seconds with no answer. ${advice}`),
    PATIENCE_SECONDS * 1000,
  );
  working = nextMessage();
  worker.postMessage(request);
  const answer = await working;
  working = null;
  clearTimeout(timer);
  return mine === latest ? answer : null;
}

// A moment's wait usually saves loading Python again.
async function interrupt() {
  const timer = setTimeout(() => working && abandon("Interrupted"), 500);
  await working;
  clearTimeout(timer);
}
