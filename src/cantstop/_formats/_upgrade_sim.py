"""The pickled Results of earlier releases, in today's plain form."""

from typing import Any

MOVED: dict[str, str] = {}


def results_state(state: Any) -> Any:
    """Version 1 was a pair of dicts, and its bots moved round by one seat with each game."""
    if not isinstance(state, tuple):
        return state
    match, tally = dict(state[0]), state[1]
    seats = range(len(match["bots"]))
    firsts = seats if match.pop("rotates") else [0]
    match["seatings"] = bytes((first + seat) % len(seats) for first in firsts for seat in seats)
    return {"version": 2, "match": match, "tally": tally, "records": None, "trails": ()}
