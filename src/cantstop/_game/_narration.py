"""Works out the events of an action from the positions around it."""

from collections.abc import Iterator, Mapping
from typing import Any

from .. import events
from .._core._core import State
from .._core._phase import Phase
from ..events import Change, Event
from ._actions import Kind
from ._record import Record, Step, actor, ends_turn

_NOTHING: Mapping[int, int] = {}
_WITHOUT_DETAILS: Mapping[Kind, type[Event]] = {
    Kind.STOP: events.Stopped,
    Kind.FORFEIT: events.Forfeited,
    Kind.RESIGN: events.Resigned,
}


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
    kind, value, state, _ = step
    player = actor(before, step)
    around: dict[str, Any] = {"before": before, "state": state}
    own: dict[str, Any] = {"player": player, "changes": _changes(before, state), **around}
    told: list[Event]
    if kind is Kind.ADVANCE:
        told = [events.Advanced(move=value, **own)]
    elif kind is Kind.CHOOSE:
        told = [events.Chose(choice=value, **own)]
    elif kind in _WITHOUT_DETAILS:
        told = [_WITHOUT_DETAILS[kind](**own)]
    else:
        moves = before.legal_moves(value)
        told = [events.Rolled(dice=value, moves=moves, typed=kind is Kind.TYPED_ROLL, **own)]
        if not moves:
            told.append(events.Busted(player=player, **around))
    held = before.claims
    for column, claimant in sorted(state.claims.items()):
        if held.get(column) != claimant:
            told.append(events.ColumnClaimed(player=claimant, column=column, **around))
    if state.is_over:
        told.append(events.GameOver(player=player, winners=state.winners, **around))
    elif state.phase is Phase.ROLL and ends_turn(before, step):
        told.append(events.TurnStarted(player=state.player, **around))
    return tuple(told)


def undo_event(restored: State, step: Step) -> events.Undone:
    changes = _changes(step[2], restored)
    return events.Undone(
        player=actor(restored, step), before=step[2], state=restored, changes=changes
    )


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
