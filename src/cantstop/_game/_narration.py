"""Works out the events of an action from the positions around it."""

from collections.abc import Iterator, Mapping
from typing import Any

from .. import events
from .._core._phase import Phase
from .._core._state import State
from ..events import Change, Event
from ._actions import Kind
from ._record import Record, Step

_NOTHING: Mapping[int, int] = {}


def opening_events(record: Record) -> tuple[Event, ...]:
    """The history of a game in which nobody has acted."""
    start = record.start
    told: list[tuple[type[Event], dict[str, Any]]] = [
        (events.RolledForFirst, {"player": player, "dice": dice}) for player, dice in record.contest
    ]
    if start.is_over:
        told.append((events.GameOver, {"player": start.player, "winners": start.winners}))
    else:
        told.append((events.TurnStarted, {"player": start.player}))
    told[0][1]["changes"] = _changes(None, start)
    return tuple(event_type(before=start, state=start, **details) for event_type, details in told)


def action_events(before: State, step: Step) -> tuple[Event, ...]:
    kind, values, state, _ = step
    around: dict[str, Any] = {"before": before, "state": state}
    player, changes = before.player, _changes(before, state)
    told: list[Event]
    if kind == Kind.ADVANCE:
        told = [events.Advanced(player=player, move=values, changes=changes, **around)]
    elif kind == Kind.STOP:
        told = [events.Stopped(player=player, changes=changes, **around)]
    else:
        moves = before.legal_moves(values)
        told = [events.Rolled(player=player, dice=values, moves=moves, changes=changes, **around)]
        if not moves:
            told.append(events.Busted(player=player, **around))
    held = before.claims
    for column, claimant in sorted(state.claims.items()):
        if held.get(column) != claimant:
            told.append(events.ColumnClaimed(player=claimant, column=column, **around))
    if state.is_over:
        told.append(events.GameOver(player=player, winners=state.winners, **around))
    elif state.phase is Phase.ROLL:
        told.append(events.TurnStarted(player=state.player, **around))
    return tuple(told)


def undo_events(before: State, state: State) -> tuple[Event, ...]:
    changes = _changes(before, state)
    return (events.Undone(player=state.player, before=before, state=state, changes=changes),)


def _changes(before: State | None, after: State) -> tuple[Change, ...]:
    """The pieces that stand elsewhere than they did; no `before` is an empty board."""
    markers = _NOTHING if before is None else before.markers
    banked = [_NOTHING] * after.rules.players if before is None else before.banked
    changes = [Change("marker", None, *moved) for moved in _moved(markers, after.markers)]
    for player, (old, new) in enumerate(zip(banked, after.banked, strict=True)):
        if old != new:
            changes += (Change("token", player, *moved) for moved in _moved(old, new))
    return tuple(changes)


def _moved(old: Mapping[int, int], new: Mapping[int, int]) -> Iterator[tuple[int, int, int]]:
    for column in sorted({*old, *new}):
        was, now = old.get(column, 0), new.get(column, 0)
        if was != now:
            yield column, was, now
