// Talks to the server, and says so for as long as something is wrong.
import { $, write } from "./page.js";

const SLOW = 3000; // after this many ms, say that the server is silent
const LOST = 35000; // and after this many give up, by when the server has stopped waiting for a lock

export class Refusal extends Error {}
export class Missing extends Refusal {}
class Silence extends Error {}

const never = () => false;
let hasLapsed = never; // whether the notice on show is no longer true

const saySilent = () => write("#silence", "The server is not answering.");
export const isSilent = () => Boolean($("#silence").textContent);

async function exchange(path, token, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "Seat-Token": token },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(LOST),
  });
  const hasJson = response.status !== 204 && response.headers.get("Content-Type") === "application/json";
  return [response, hasJson ? await response.json() : {}];
}

// `patient` is for the answers that take thought.
export async function api(path, { token = "", body, patient = false } = {}) {
  const warning = patient ? undefined : setTimeout(saySilent, SLOW);
  const [response, answer] = await exchange(path, token, body).catch(() => []);
  clearTimeout(warning);
  if (!response || response.status >= 500) { // a proxy answers 502 for a server that is down
    saySilent();
    throw new Silence();
  }
  write("#silence", "");
  if (response.ok) return answer;
  const Kind = response.status === 404 ? Missing : Refusal;
  throw new Kind(answer.message ?? "the server refused that");
}

// A notice stays until the player dismisses it or tries again, or until it has lapsed.
export function notify(text, lapsed = never) {
  // WebKit does not restyle `:has(:empty)` when text comes, so CSS cannot do this.
  $("#refusal").parentElement.hidden = !text;
  write("#refusal", text);
  hasLapsed = lapsed;
}

export const dismiss = () => notify("");
export const dismissIfLapsed = () => hasLapsed() && dismiss();

// A `catch` for requests that the page repeats by itself.
export function report(error) {
  if (error instanceof Refusal) notify(error.message);
  else if (!(error instanceof Silence)) throw error;
}

// A `catch` for those that the player would have to repeat.
export const reportUnsent = (what, lapsed) => (error) =>
  error instanceof Silence ? notify(`${what} did not get through. Try again.`, lapsed) : report(error);
