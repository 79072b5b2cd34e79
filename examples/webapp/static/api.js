// Talks to the server, and says so when that goes wrong.
import { $, write } from "./page.js";

const SLOW = 3000; // after this many ms, say that the server is silent
const LOST = 35000; // and after this many give up, by when the server has stopped waiting for a lock

export class Refusal extends Error {}
export class Missing extends Refusal {}
class Silence extends Error {}

const saySilent = () => write("#silence", "The server is not answering.");

export async function api(path, { token = "", body } = {}) {
  const warning = setTimeout(saySilent, SLOW);
  let response, text;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", "Seat-Token": token },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(LOST),
    });
    text = await response.text();
  } catch {
    // As good as no answer.
  }
  clearTimeout(warning);
  if (text === undefined || response.status >= 500) {
    saySilent();
    throw new Silence();
  }
  write("#silence", "");
  const answer = response.headers.get("Content-Type") === "application/json" && text ? JSON.parse(text) : {};
  if (response.ok) return answer;
  throw new (response.status === 404 ? Missing : Refusal)(answer.message ?? response.statusText);
}

// A `catch` for requests. A refusal stays on show until the player dismisses it or tries again.
export function report(error) {
  if (error instanceof Refusal) write("#refusal", error.message);
  else if (!(error instanceof Silence)) throw error;
}

export const dismiss = () => write("#refusal", "");
