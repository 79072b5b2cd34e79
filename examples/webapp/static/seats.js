// Keeps the secret of each seat in the browser, and out of the address, which people share.

const PREFIX = "cantstop seat ";

// A tab remembers its own seat too, so two tabs can differ, and blocked storage loses only the list.
export function keepSeat(id, token) {
  history.replaceState({ token }, "", `#${id}`);
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ id, token, opened: Date.now() }));
  } catch {
    // Storage is blocked or full.
  }
}

export const forgetSeat = (id) => localStorage.removeItem(PREFIX + id);

// The latest opened first.
export function keptSeats() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.opened - a.opened);
  } catch {
    return [];
  }
}

export function tokenFor(id) {
  return history.state?.token ?? keptSeats().find((seat) => seat.id === id)?.token;
}
