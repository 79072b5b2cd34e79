// Talks to the server, and says so when that goes wrong.
import { $, write } from "./page.js";

const SLOW = 3000; // after this many ms, say that the server is silent
const LOST = 35000; // and after this many give up, by when the server has stopped waiting for a lock

export class Refusal extends Error {}
export class Missing extends Refusal {}
class Silence extends Error {}

const saySilent = () => write("#silence", "The server is not answering.");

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

export async function api(path, { token = "", body } = {}) {
  const warning = setTimeout(saySilent, SLOW);
  const [response, answer] = await exchange(path, token, body).catch(() => []);
  clearTimeout(warning);
  if (!response) {
    saySilent();
    throw new Silence();
  }
  write("#silence", "");
  if (response.ok) return answer;
  const Kind = response.status === 404 ? Missing : Refusal;
  throw new Kind(answer.message ?? "something went wrong on the server");
}

// A `catch` for requests. A refusal stays on show until the player dismisses it or tries again.
export function report(error) {
  if (error instanceof Refusal) write("#refusal", error.message);
  else if (!(error instanceof Silence)) throw error;
}

export const dismiss = () => write("#refusal", "");
