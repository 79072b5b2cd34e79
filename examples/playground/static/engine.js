// Asks the worker one thing at a time, and replaces it if it hangs or dies.

const PATIENCE_SECONDS = 10; // with a rule
const STALL_SECONDS = 45; // with a download that does not move
const START_SECONDS = 240; // with Python, once all is downloaded

let worker, ready, stall;
let hasFailed = false;
let settle = null; // of the request that is under way

function nextMessage() {
  return new Promise((resolve) => (settle = resolve));
}

function finish(answer) {
  clearTimeout(stall);
  settle?.(answer);
  settle = null;
}

function abandon(answer) {
  worker.terminate();
  worker = worker.onmessage = worker.onerror = null;
  hasFailed ||= "failure" in answer;
  finish(answer);
}

function watchLoading(isDownloading) {
  const seconds = isDownloading ? STALL_SECONDS : START_SECONDS;
  const failure = `${isDownloading ? "Python's download has not moved" : "Python has not started"} in ${seconds} seconds`;
  clearTimeout(stall);
  stall = setTimeout(() => abandon({ failure }), seconds * 1000);
}

function launch() {
  let isLoaded = false;
  worker = new Worker("worker.js", { type: "module", name: hasFailed ? "retry" : "" });
  worker.onmessage = ({ data }) => {
    if ("underWay" in data) return watchLoading(data.underWay > 0);
    if (data.failure) return abandon(data);
    isLoaded = true;
    finish(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    if (isLoaded) return abandon({ error: { message: `Python stopped: ${event.message}` } });
    abandon({ failure: event.message ? `Python could not start: ${event.message}` : "Could not download worker.js" });
  };
  ready = nextMessage();
  watchLoading(true);
}

let latest = 0;
let working = null; // the answer that the worker owes

export let hooks = []; // known once Python has loaded

// Resolves to the answer, or to null if a later request replaced this. The answer may hold the
// rule's `error`, or the `failure` of the page to load.
export async function ask(request) {
  const mine = ++latest;
  if (working) await interrupt();
  if (mine !== latest) return null;
  if (!worker) launch();
  const loaded = await ready;
  if (mine !== latest) return null;
  if (loaded.failure) return loaded;
  hooks = loaded.hooks;

  const message = `Stopped after ${PATIENCE_SECONDS} seconds with no answer. Does the rule have an endless loop?`;
  const timer = setTimeout(() => abandon({ error: { message } }), PATIENCE_SECONDS * 1000);
  working = nextMessage();
  worker.postMessage(request);
  const answer = await working;
  working = null;
  clearTimeout(timer);
  return mine === latest ? answer : null;
}

// A moment's wait usually saves loading Python again.
async function interrupt() {
  const timer = setTimeout(() => working && abandon({ error: { message: "Interrupted" } }), 500);
  await working;
  clearTimeout(timer);
}
