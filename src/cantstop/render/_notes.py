"""What variants remember, in words that a player can read."""

import re

from .. import DataValue, State, variants
from .._formats._data import visible

_SEAT = re.compile(r"(.+)\.([0-9]{1,2})", re.DOTALL)


def notes_on(state: State) -> dict[int | None, list[str]]:
    """The notes about each player, and under None those about the whole table."""
    players = state.rules.players
    notes: dict[int | None, list[str]] = {seat: [] for seat in (*range(players), None)}
    data = dict(visible(state.data))
    data.pop("extra_turn.held", None)  # bookkeeping
    chances = [v.busts for v in state.rules.variants if isinstance(v, variants.SecondChance)]
    for seat in range(players) if chances else ():
        used = data.pop(f"second_chance.{seat}", 0)
        if isinstance(used, int) and seat not in state.resigned:
            notes[seat].append(f"{counted(max(max(chances) - used, 0), 'second chance')} left")

    numbered = {key: (m[1], int(m[2])) for key in data if (m := _SEAT.fullmatch(key))}
    not_seats = {stem for stem, number in numbered.values() if number >= players}
    for key, value in data.items():
        by_seat = key in numbered and numbered[key][0] not in not_seats
        stem, owner = numbered[key] if by_seat else (key, None)
        label = re.sub(r"[._]+", " ", stem)
        if value is True and by_seat:  # a flag of the whole table is bookkeeping, as a rule
            notes[owner].append(label)
        elif not isinstance(value, bool) and value not in (None, "", ()):
            notes[owner].append(f"{label}: {_worded(value)}")
    return notes


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def _worded(value: DataValue) -> str:
    if isinstance(value, tuple):
        nested = any(isinstance(member, tuple) for member in value)
        return (", " if nested else " ").join(map(_worded, value[:20]))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)
